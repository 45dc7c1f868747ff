/*
 * The supervisor's child, which starts the command and times it.
 *
 * It is a process of its own because a fresh fork has next to no resident pages, which the kernel
 * would count as the command's peak, and because it can then spawn without the cost of a fork.
 */
#ifndef SYS_STOPWATCH_H
#define SYS_STOPWATCH_H

#include "sys/supervisor_protocol.h"

#include <sys/resource.h>

struct supervised_command {
    struct request_header header;
    const char *folder;
    char *line;
    char **environment;
};

/* `result` is memory shared with the supervisor. Its `end` is set last. */
_Noreturn void stopwatch_run(const struct supervised_command *command,
                             struct process_result *result);

void stopwatch_add_usage(struct process_result *result, const struct rusage *usage);

/* Says what failed, with errno's reason, where the command's log will show it. */
_Noreturn void stopwatch_die(const char *what);

#endif
