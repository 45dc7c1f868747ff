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

char *format_text_from(const char *format, va_list arguments)
{
    char *text = NULL;
    return require_memory(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_from(format, arguments);
    va_end(arguments);
    return text;
}

void words_add(struct words *words, const char *format, ...)
{
    size_t slots = words->count + 1;
    if (!words->items) {
        words->items = allocate(1, sizeof *words->items);
    }
    APPEND(words->items, slots);
    va_list arguments;
    va_start(arguments, format);
    words->items[words->count++] = format_text_from(format, arguments);
    va_end(arguments);
}

void words_set_variable(struct words *environment, const char *name, const char *value)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < environment->count; i++) {
        char **variable = &environment->items[i];
        if (strncmp(*variable, name, length) == 0 && (*variable)[length] == '=') {
            free(*variable);
            *variable = format_text("%s=%s", name, value);
            return;
        }
    }
    words_add(environment, "%s=%s", name, value);
}

void words_free(struct words *words)
{
    for (size_t i = 0; i < words->count; i++) {
        free(words->items[i]);
    }
    free(words->items);
    *words = (struct words){0};
}

void replace_text(char **field, const char *text)
{
    char *copy = copy_text(text);
    free(*field);
    *field = copy;
}
