#include "kernels/grind/status.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local char last_error[512];

grind_status grind_fail(grind_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(last_error, sizeof last_error, format, arguments);
    va_end(arguments);
    return status;
}

const char *grind_last_error(void)
{
    return last_error;
}
