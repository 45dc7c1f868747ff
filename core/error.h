/* Fallible functions return 0, or -1 after filling in the caller's `struct error`. */
#ifndef CORE_ERROR_H
#define CORE_ERROR_H

struct error {
    const char *code; /* a static reason code where the failure makes a run invalid; else NULL */
    char message[4096];
};

/* The arguments may include error->message, to add context to it. A NULL `code` keeps the old. */
void error_set(struct error *error, const char *code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Macros, so that compilers and analysers see the -1. */
#define fail(error, ...) (error_set(error, NULL, __VA_ARGS__), -1)
#define fail_because(error, code, ...) (error_set(error, code, __VA_ARGS__), -1)

#endif
