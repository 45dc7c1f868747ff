#ifndef CORE_VERSION_H
#define CORE_VERSION_H

#include <stdbool.h>

#define ABBENCH_VERSION "0.1.0"

/* What this binary was built from; both are NULL outside a git checkout. */
extern const char *const abbench_commit;
extern const char *const abbench_tree;

/* Whether the work tree differed from that commit. */
extern const bool abbench_modified;

#endif
