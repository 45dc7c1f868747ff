#include "cli/arguments.h"

#include "core/benchmark.h"
#include "core/parse.h"
#include "core/phrases.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

enum { HELP_COLUMN = 22 };

struct option_list {
    struct option *items;
    size_t count;
};

static void add_option(struct option_list *list, struct option option)
{
    *(struct option *)APPEND(list->items, list->count) = option;
}

static const struct option sandbox_options[] = {
    {"sandbox", "[bwrap|none]", "run everything inside bubblewrap"},
    {"sandbox_mount", "PATH", "show this read-only inside; may be repeated"},
    {"sandbox_env", "NAME", "pass this variable inside; may be repeated"},
    {"sandbox_network", NULL, "let builds, and only builds, use the network"},
    {"sandbox_memory", "SIZE", "limit inside (default: nine tenths of the host's)"},
    {"sandbox_processes", "N", "limit on processes and threads inside (default 4096)"},
    {"cache", "DIR", "for builds and work (default $XDG_CACHE_HOME/abbench)"},
    {0},
};

static void add_options(struct option_list *list, const struct option *table)
{
    for (; table && table->name; table++) {
        add_option(list, *table);
    }
}

static void add_settings(struct option_list *list, const struct setting *table)
{
    for (; table->key; table++) {
        if (table->help) {
            add_option(list, (struct option){table->key, table->value_name, table->help});
        }
    }
}

static struct option_list options_of(const struct command *command)
{
    struct option_list list = {0};
    if (command->shared_options & TAKES_BENCHMARK) {
        add_settings(&list, benchmark_settings_table);
        add_settings(&list, arm_settings_table);
    }
    add_options(&list, command->options);
    if (command->shared_options & TAKES_SANDBOX) {
        add_options(&list, sandbox_options);
    }
    if (command->shared_options & TAKES_PLAN) {
        for (const struct plan_setting *setting = plan_settings; setting->key; setting++) {
            add_option(&list, (struct option){setting->key, setting->value_name, setting->help});
        }
        add_option(&list, (struct option){"markdown", "FILE", "also write a Markdown report"});
    }
    if (command->shared_options & TAKES_DB) {
        add_option(&list, (struct option){"db", "FILE",
                                          "database (default $XDG_STATE_HOME/abbench/abbench.db)"});
    }
    if (command->shared_options & TAKES_JSON) {
        add_option(&list, (struct option){"json", NULL, "print JSON"});
    }
    return list;
}

static struct phrase as_typed(const char *name)
{
    struct phrase typed = phrase_of("--%s", name);
    for (char *underscore = typed.text; (underscore = strchr(underscore, '_'));) {
        *underscore = '-';
    }
    return typed;
}

/* Takes no abbreviations: a later option would make one ambiguous and break the script using it. */
static int find_option(const struct option **found, const struct option_list *list,
                       const char *typed, const char *command, struct error *error)
{
    struct choices choices = {.typed = typed + strspn(typed, "-")};
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(as_typed(list->items[i].name).text, typed) == 0) {
            *found = &list->items[i];
            return 0;
        }
        choices_add(&choices, list->items[i].name);
    }
    if (choices.nearest && choices.distance <= 2) {
        return fail(error, "unknown option '%s'; did you mean %s?", typed,
                    as_typed(choices.nearest).text);
    }
    return fail(error, "unknown option '%s'; abbench %s --help lists them", typed, command);
}

/* Moves *words past a separate value. */
static int take_option(struct arguments *arguments, const struct option_list *list, char ***words,
                       struct error *error)
{
    const char *word = **words;
    const char *equals = strchr(word, '=');
    struct phrase typed = phrase_of("%.*s", (int)strcspn(word, "="), word);
    const struct option *option = NULL;
    if (find_option(&option, list, typed.text, arguments->command->name, error) < 0) {
        return -1;
    }
    if (equals && !option->value_name) {
        return fail(error, "%s takes no value; leave out '%.80s'", typed.text, equals);
    }
    const char *given_value = equals ? equals + 1 : (*words)[1];
    bool has_value = option->value_name;
    if (has_value && *option->value_name == '[') {
        const char *choices = option->value_name + 1;
        has_value =
            given_value &&
            text_is_one_of(given_value, phrase_of("%.*s", (int)strlen(choices) - 1, choices).text);
    }
    const char *value = has_value ? given_value : equals ? NULL : "";
    *words += has_value && !equals && value;
    if (!value || (has_value && *value == '\0')) {
        return fail(error, "%s needs a value: %s %s", typed.text, typed.text, option->value_name);
    }
    struct given_option *given = APPEND(arguments->options, arguments->option_count);
    *given = (struct given_option){option->name, value};
    return 0;
}

static int check_operands(const struct arguments *arguments, struct error *error)
{
    const struct command *command = arguments->command;
    if (arguments->operand_count > command->max_operands) {
        return fail(error, "unexpected argument '%.80s'; usage: abbench %s %s",
                    arguments->operands[command->max_operands], command->name,
                    command->operand_names);
    }
    if (arguments->operand_count < command->min_operands) {
        return fail(error, "an argument is missing; usage: abbench %s %s", command->name,
                    command->operand_names);
    }
    return 0;
}

int arguments_parse(struct arguments *arguments, const struct command *command, char **words,
                    struct error *error)
{
    *arguments = (struct arguments){.command = command, .words = words};
    struct option_list list = options_of(command);
    bool options_ended = false;
    int status = 0;
    for (words += 2; status == 0 && *words; words++) {
        if (options_ended || (*words)[0] != '-' || (*words)[1] == '\0') {
            *(const char **)APPEND(arguments->operands, arguments->operand_count) = *words;
        } else if (strcmp(*words, "--") == 0) {
            options_ended = true;
        } else if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0) {
            arguments->wants_help = true;
        } else {
            status = take_option(arguments, &list, &words, error);
        }
    }
    free(list.items);
    return status < 0 || arguments->wants_help ? status : check_operands(arguments, error);
}

void arguments_free(struct arguments *arguments)
{
    free(arguments->options);
    free(arguments->operands);
}

const char *option_next(const struct arguments *arguments, const char *name, size_t *cursor)
{
    while (*cursor < arguments->option_count) {
        const struct given_option *given = &arguments->options[(*cursor)++];
        if (strcmp(given->name, name) == 0) {
            return given->value;
        }
    }
    return NULL;
}

const char *option_value(const struct arguments *arguments, const char *name)
{
    const char *last = NULL;
    size_t cursor = 0;
    for (const char *value; (value = option_next(arguments, name, &cursor));) {
        last = value;
    }
    return last;
}

int option_blame(const char *name, struct error *error)
{
    return fail(error, "%s: %s", as_typed(name).text, error->message);
}

int option_integer(uint64_t *value, const struct arguments *arguments, const char *name,
                   uint64_t min, uint64_t max, struct error *error)
{
    const char *text = option_value(arguments, name);
    return text && parse_integer(value, text, min, max, error) < 0 ? option_blame(name, error) : 0;
}

int option_each_pair(const struct arguments *arguments, const char *name,
                     int (*take)(void *data, const char *key, const char *value,
                                 struct error *error),
                     void *data, struct error *error)
{
    size_t cursor = 0;
    for (const char *text; (text = option_next(arguments, name, &cursor));) {
        int length = (int)strcspn(text, "=");
        int status =
            length == 0 || text[length] == '\0'
                ? fail(error, "'%.80s' is not of the form KEY=VALUE", text)
                : take(data, phrase_of("%.*s", length, text).text, text + length + 1, error);
        if (status < 0) {
            return option_blame(name, error);
        }
    }
    return 0;
}

void command_write_help(FILE *out, const struct command *command)
{
    fprintf(out, "Usage: abbench %s %s%s[OPTION...]\n\n%s.\n\nOptions:\n", command->name,
            command->operand_names, *command->operand_names ? " " : "", command->summary);
    struct option_list list = options_of(command);
    for (size_t i = 0; i < list.count; i++) {
        const struct option *option = &list.items[i];
        const char *value_name = option->value_name ? option->value_name : "";
        struct phrase usage = phrase_of("%s %s", as_typed(option->name).text, value_name);
        bool fits = strlen(usage.text) <= HELP_COLUMN;
        fprintf(out, "  %-*s%s%*s %s\n", HELP_COLUMN, usage.text, fits ? "" : "\n",
                fits ? 0 : HELP_COLUMN + 2, "", option->help);
    }
    free(list.items);
    if (command->write_more_help) {
        command->write_more_help(out);
    }
}
