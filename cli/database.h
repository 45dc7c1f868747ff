#ifndef CLI_DATABASE_H
#define CLI_DATABASE_H

#include "cli/arguments.h"
#include "store/store.h"

/* Opens --db, or the default database. */
int database_open(struct store **store, const struct arguments *arguments, enum store_mode mode,
                  struct error *error);

#endif
