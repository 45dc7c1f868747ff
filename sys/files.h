#ifndef SYS_FILES_H
#define SYS_FILES_H

#include "core/error.h"

/* Makes every missing folder of `path`, for this user alone. */
int make_folders(const char *path, struct error *error);

/*
 * abbench's folder under an XDG base such as "XDG_STATE_HOME", or else under `in_home`, such as
 * ".local/state". The caller frees it.
 */
int user_folder(char **path, const char *variable, const char *in_home, struct error *error);

/*
 * The rest of the first line that starts with `prefix`, without blanks, colons or quotes around
 * it. NULL if there is no such file or line. The caller frees it.
 */
char *read_field(const char *path, const char *prefix);

#endif
