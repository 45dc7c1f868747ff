#ifndef KERNELS_GRIND_STATUS_H
#define KERNELS_GRIND_STATUS_H

#include "kernels/grind/grind.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Sets the text behind grind_last_error() and returns `status`. */
grind_status grind_fail(grind_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#ifdef __cplusplus
}
#endif

#endif
