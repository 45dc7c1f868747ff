/*
 * Locks on single bytes of the file beside the database. Byte 0 is the turn to write or checkpoint:
 * SQLite before 3.51.3 can corrupt a database when two connections do those at once. Byte N shows
 * that attempt N's process lives, since the kernel releases it even after kill -9.
 */
#ifndef STORE_LOCK_H
#define STORE_LOCK_H

#include <stdbool.h>
#include <stdint.h>

enum { LOCK_WRITE_TURN = 0 };

bool lock_take(int fd, int64_t byte);
void lock_release(int fd, int64_t byte);
bool lock_is_held_elsewhere(int fd, int64_t byte);

#endif
