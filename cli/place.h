/* Where commands run: the cache folder, and the sandbox options of `compare` and `suite`. */
#ifndef CLI_PLACE_H
#define CLI_PLACE_H

#include "cli/arguments.h"
#include "runner/workspace.h"
#include "store/store.h"

/* Start from zero, and close it even after a failure. */
struct place {
    bool is_sandboxed;
    struct sandbox sandbox;
    char *cache;
    struct workspace workspace;
};

int place_read_options(struct place *place, const struct arguments *arguments, struct error *error);

/* The database and `private_folder`, either of which may be NULL, stay out of the sandbox. */
int place_open(struct place *place, const struct store *store, const char *private_folder,
               struct error *error);

void place_close(struct place *place);

#endif
