/* Measuring processes on one host take turns, whichever users run them. */
#ifndef SYS_TURN_H
#define SYS_TURN_H

#include <sys/types.h>

/* Set for every command that abbench runs. A process that sees it is inside another's turn. */
#define TURN_VARIABLE "ABBENCH_MEASURING"

/*
 * Waits until no other process is measuring, or for an interrupt. The turn lasts until this process
 * ends. `on_wait` is told of each holder; its id is 0 from another PID namespace.
 */
void turn_take(void (*on_wait)(pid_t holder));

#endif
