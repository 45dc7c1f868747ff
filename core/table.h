/* Aligned columns for a terminal. */
#ifndef CORE_TABLE_H
#define CORE_TABLE_H

#include "core/phrases.h"

#include <stdio.h>

/* `alignment` has an 'l' or 'r' per column. `cells` is row after row, below the headings. */
void table_write(FILE *out, const char *indent, const char *alignment, const char *const *headings,
                 const struct phrase *cells, size_t rows);

#endif
