/* The numbered SQL files of this folder, embedded by the build. A released one never changes. */
#ifndef SCHEMA_MIGRATIONS_H
#define SCHEMA_MIGRATIONS_H

/* schema_migrations[N] takes a database from version N to N + 1. */
extern const char *const schema_migrations[];
extern const int schema_version;

#endif
