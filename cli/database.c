#include "cli/database.h"

#include "core/memory.h"
#include "sys/files.h"

#include <libgen.h>
#include <stdlib.h>

static int choose_path(char **path, const struct arguments *arguments, struct error *error)
{
    char *folder = NULL;
    *path = copy_text(option_value(arguments, "db"));
    if (!*path && user_folder(&folder, "XDG_STATE_HOME", ".local/state", error) < 0) {
        return -1;
    }
    *path = *path ? *path : format_text("%s/abbench.db", folder);
    free(folder);
    return 0;
}

int database_open(struct store **store, const struct arguments *arguments, enum store_mode mode,
                  struct error *error)
{
    char *path = NULL;
    if (choose_path(&path, arguments, error) < 0) {
        return -1;
    }
    char *parent = copy_text(path);
    int status = mode == STORE_CREATE && make_folders(dirname(parent), error) < 0
                     ? fail(error, "%s; name a writable place with --db", error->message)
                     : store_open(store, path, mode, error);
    free(parent);
    free(path);
    return status;
}
