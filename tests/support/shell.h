/* Driving the real program, which is first on PATH. */
#ifndef TESTS_SUPPORT_SHELL_H
#define TESTS_SUPPORT_SHELL_H

#include "tests/support/test.h"

#include <sys/types.h>

/* Of the latest sh(). `json` is NULL unless stdout was JSON. */
extern struct shell_result {
    char *out, *err;
    json_t *json;
} last;

/* Returns the exit status, or 128 plus the signal. */
int sh(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define assert_exits(status, ...)                                                                  \
    do {                                                                                           \
        int actual_status = sh(__VA_ARGS__);                                                       \
        ck_assert_msg(actual_status == (status), "exit %d, not %d: %.900s%.900s", actual_status,   \
                      status, last.err, last.out);                                                 \
    } while (0)

/* Starts a command in the background, as the returned process itself. */
pid_t sh_start(const char *command);
int sh_wait(pid_t process);

/* Repeats a command until it succeeds; the test's timeout bounds it. */
void sh_until(const char *command);

char *read_file(const char *path);

/* Makes the folders too. */
void write_file(const char *path, const char *text);

/* For use outside a test: runs a command and drops its output. */
bool sh_succeeds(const char *command);

/* "it needs NAME" if that program is not on PATH, or NULL. */
const char *no_program(const char *name);

#endif
