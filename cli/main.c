#include "cli/commands.h"
#include "cli/output.h"
#include "core/memory.h"
#include "core/text.h"
#include "core/version.h"
#include "sys/git.h"
#include "sys/interrupt.h"
#include "sys/process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const struct command *const commands[] = {
    &run_command,  &compare_command, &suite_command,   &list_command,
    &show_command, &grind_command,   &devices_command, &doctor_command,
};

static void write_usage(void)
{
    puts("abbench: is B faster than A, by how much, and was its answer right?\n\n"
         "Usage: abbench COMMAND [OPTION...]\n\nCommands:");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        printf("  %-9s %s\n", commands[i]->name, commands[i]->summary);
    }
    puts(
        "\nabbench COMMAND --help lists a command's options; abbench --version gives the version.\n"
        "Exit status: 0 done, 1 a gate failed or a run was invalid, 2 bad usage or input,\n"
        "3 a gate stayed undecided.");
}

static int find_command(const struct command **command, const char *name, struct error *error)
{
    struct choices choices = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0) {
            *command = commands[i];
            return 0;
        }
        choices_add(&choices, commands[i]->name);
    }
    return fail(error, "unknown %s '%.80s'; start with one of: %s",
                *name == '-' ? "option" : "command", name, choices.list);
}

static int dispatch(int word_count, char **words, struct error *error)
{
    const char *first = word_count > 1 ? words[1] : "help";
    bool help = !strcmp(first, "help") || !strcmp(first, "--help") || !strcmp(first, "-h");
    if (help && word_count <= 2) {
        write_usage();
        return EXIT_DONE;
    }
    if (strcmp(first, "--version") == 0) {
        printf("abbench %s (%.12s%s)\n", ABBENCH_VERSION,
               abbench_commit ? abbench_commit : "no commit", abbench_modified ? ", modified" : "");
        return EXIT_DONE;
    }
    const struct command *command = NULL;
    if (find_command(&command, help ? words[2] : first, error) < 0) {
        return -1;
    }
    struct arguments arguments = {.wants_help = help};
    int status = help ? 0 : arguments_parse(&arguments, command, words, error);
    if (status == 0 && arguments.wants_help) {
        command_write_help(stdout, command);
    } else if (status == 0) {
        status = command->run(&arguments, error);
    }
    arguments_free(&arguments);
    return status;
}

static void *json_allocate(size_t size)
{
    return require_memory(malloc(size));
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], SUPERVISOR_ARGUMENT) == 0) {
        supervisor_main();
    }
    if (argc == 2 && strcmp(argv[1], FETCH_ARGUMENT) == 0) {
        return repo_fetch_main();
    }
    signal(SIGCHLD, SIG_DFL); /* if the parent ignored it, no child could be waited for */
    json_set_alloc_funcs(json_allocate, free);
    struct error error = {0};
    int status = dispatch(argc, argv, &error);
    if (status >= 0 && (fflush(stdout) != 0 || ferror(stdout))) {
        status = fail(&error, "cannot write the result: %s", strerror(errno));
    }
    if (status < 0 && !interrupt_requested()) {
        output_message(error.message);
    }
    interrupt_finish();
    return status < 0 ? EXIT_USAGE : status;
}
