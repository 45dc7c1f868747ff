/* Turns Ctrl-C and its kin into a request, so that a run can record how it ended. */
#ifndef SYS_INTERRUPT_H
#define SYS_INTERRUPT_H

#include <stdbool.h>

/* Catches SIGINT, SIGTERM and SIGHUP, except the one that nohup has made this process ignore. */
void interrupt_catch(void);

bool interrupt_requested(void);

/* If one was caught, dies of it now, as the shell expects. */
void interrupt_finish(void);

#endif
