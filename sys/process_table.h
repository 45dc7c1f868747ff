/* Other processes, as /proc shows them. */
#ifndef SYS_PROCESS_TABLE_H
#define SYS_PROCESS_TABLE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* 0 if there is no such process. */
pid_t process_parent(pid_t process);

/* A process is in its own family. */
bool process_is_in_family_of(pid_t process, pid_t ancestor);

void process_for_each(void (*visit)(pid_t process, void *data), void *data);

struct process_usage {
    uint64_t memory_bytes; /* resident, and not backed by a file on disk */
    uint64_t threads;
};

/* Of every visible process but this one. */
struct process_usage process_usage_of_others(void);

/* Whether process ids here are the ones that a driver sees. */
bool process_ids_are_the_hosts(void);

#endif
