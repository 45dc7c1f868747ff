/* Commands and their options as tables, from which both parsing and help come. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "core/error.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum exit_code { EXIT_DONE = 0, EXIT_REJECTED = 1, EXIT_USAGE = 2, EXIT_UNDECIDED = 3 };

/* A table of these ends with a NULL name. In a name, '_' stands for the '-' that users type. */
struct option {
    const char *name;
    const char *value_name; /* NULL for a flag; "[a|b]" for one of those words or none */
    const char *help;
};

struct arguments {
    const struct command *command;
    char **words; /* the whole command line */
    struct given_option {
        const char *name;
        const char *value;
    } * options;
    size_t option_count;
    const char **operands;
    size_t operand_count;
    bool wants_help;
};

/* The options that several commands share. */
enum {
    TAKES_JSON = 1,
    TAKES_DB = 2,
    TAKES_PLAN = 4,
    TAKES_SANDBOX = 8,
    TAKES_BENCHMARK = 16,
    MEASURES = TAKES_PLAN | TAKES_DB | TAKES_JSON
};

struct command {
    const char *name;
    const char *operand_names;
    const char *summary;
    size_t min_operands, max_operands;
    unsigned shared_options;
    const struct option *options;
    void (*write_more_help)(FILE *out);
    /* Returns an exit code, or -1 with `error` set. */
    int (*run)(const struct arguments *arguments, struct error *error);
};

/* `words` is argv, with the command's name second. Free the arguments even after a failure. */
int arguments_parse(struct arguments *arguments, const struct command *command, char **words,
                    struct error *error);
void arguments_free(struct arguments *arguments);

/* The last value given, "" for a flag, or NULL. */
const char *option_value(const struct arguments *arguments, const char *name);

/* For an option that repeats. Start `cursor` at 0; gives NULL at the end. */
const char *option_next(const struct arguments *arguments, const char *name, size_t *cursor);

/* Leaves *value alone if the option is absent. */
int option_integer(uint64_t *value, const struct arguments *arguments, const char *name,
                   uint64_t min, uint64_t max, struct error *error);

/* For an option that repeats, and takes KEY=VALUE. */
int option_each_pair(const struct arguments *arguments, const char *name,
                     int (*take)(void *data, const char *key, const char *value,
                                 struct error *error),
                     void *data, struct error *error);

/* Puts the option's name before the error's message. Returns -1. */
int option_blame(const char *name, struct error *error);

void command_write_help(FILE *out, const struct command *command);

#endif
