/* A user's git project in ./project, which becomes the current folder. */
#ifndef TESTS_SUPPORT_PROJECT_H
#define TESTS_SUPPORT_PROJECT_H

#include "tests/support/shell.h"

/* Its program prints a cost that the build copies from the file `cost`, so verdicts are exact. */
#define COUNTED "run: cat built\n    extract: '(\\d+)'\n    exact: true\n"
#define BUILD "build: cp cost built\n"

/* Commits `suite` and a cost of 100 on main, and starts a branch. */
void project_start(const char *suite);

/* Runs the commands, and commits whatever they changed. */
void project_commit(const char *commands);

/* Why the sandbox cannot be tested here, or NULL. */
const char *no_sandbox(void);

#endif
