#include "tests/support/shell.h"

#include "sys/files.h"

#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

struct shell_result last;

char *read_file(const char *path)
{
    FILE *file = fopen(path, "re");
    ck_assert_msg(file, "cannot read %s", path);
    char *text = NULL;
    size_t size = 0;
    if (getdelim(&text, &size, '\0', file) < 0) {
        replace_text(&text, "");
    }
    fclose(file);
    return text;
}

void write_file(const char *path, const char *text)
{
    struct phrase folder = phrase_of("%s", path);
    assert_ok(make_folders(dirname(folder.text), &error));
    FILE *file = fopen(path, "we");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static pid_t start_shell(const char *script)
{
    pid_t process = fork();
    if (process == 0) {
        execl("/bin/sh", "sh", "-c", script, NULL);
        _exit(127);
    }
    return process;
}

pid_t sh_start(const char *command)
{
    char *script = format_text("exec %s </dev/null >background.out 2>background.err", command);
    pid_t process = start_shell(script);
    free(script);
    return process;
}

int sh_wait(pid_t process)
{
    int status = 0;
    waitpid(process, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int sh(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *command = format_text_from(format, arguments);
    va_end(arguments);
    char *script = format_text("exec </dev/null >~/.stdout 2>~/.stderr\n%s", command);
    int status = sh_wait(start_shell(script));
    free(script);
    free(command);

    free(last.out);
    free(last.err);
    json_decref(last.json);
    last.out = read_file(phrase_of("%s/.stdout", getenv("HOME")).text);
    last.err = read_file(phrase_of("%s/.stderr", getenv("HOME")).text);
    last.json = json_loads(last.out, 0, NULL);
    assert_lacks(last.err, "Sanitizer");
    assert_lacks(last.err, "runtime error");
    return status;
}

void sh_until(const char *command)
{
    while (sh("%s", command) != 0) {
        usleep(20000);
    }
}

bool sh_succeeds(const char *command)
{
    return sh_wait(start_shell(phrase_of("%s >/dev/null 2>&1", command).text)) == 0;
}

const char *no_program(const char *name)
{
    static struct phrase reason;
    reason = phrase_of("it needs %s", name);
    return sh_succeeds(phrase_of("command -v %s", name).text) ? NULL : reason.text;
}
