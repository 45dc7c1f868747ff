/* Whole folders. None of these follows a symbolic link, since a stranger's build may make them. */
#ifndef SYS_FOLDERS_H
#define SYS_FOLDERS_H

#include "core/error.h"

#include <stdbool.h>
#include <stdint.h>

/* A path that does not exist is fine. */
int folder_remove(const char *path, struct error *error);

/* Keeps times and links, and shares blocks where the file system can. `to` must not exist. */
int folder_copy(const char *from, const char *to, struct error *error);

uint64_t folder_disk_bytes(const char *path);

int folder_give_to(const char *path, unsigned user, struct error *error);

/*
 * Opens a regular file to read, or returns -1 with errno set. Unless the folder is `trusted`, the
 * name must stay inside it and pass through no link.
 */
int folder_open_file(const char *folder, const char *name, bool trusted);

#endif
