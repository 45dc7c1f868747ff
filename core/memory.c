#include "core/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *require_memory(void *pointer)
{
    if (!pointer) {
        fputs("abbench: out of memory\n", stderr);
        abort();
    }
    return pointer;
}

void *allocate(size_t count, size_t size)
{
    return require_memory(calloc(count ? count : 1, size));
}

void *append_element(void *array_pointer, size_t *count, size_t size)
{
    char *array = NULL;
    memcpy(&array, array_pointer, sizeof array);
    /* The capacity is the next power of two, so it needs no field. */
    if ((*count & (*count - 1)) == 0) {
        array = require_memory(reallocarray(array, *count ? 2 * *count : 1, size));
        memcpy(array_pointer, &array, sizeof array);
    }
    return memset(array + (*count)++ * size, 0, size);
}

char *copy_text(const char *text)
{
    return text ? require_memory(strdup(text)) : NULL;
}

char *format_text(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return require_memory(length < 0 ? NULL : text);
}

void replace_text(char **field, const char *text)
{
    char *copy = copy_text(text);
    free(*field);
    *field = copy;
}
