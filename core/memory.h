/* Allocation that ends the program when memory runs out. Whatever was committed is safe by then. */
#ifndef CORE_MEMORY_H
#define CORE_MEMORY_H

#include <stdarg.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Zeroed. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* Adds one zeroed element to the array behind `array_pointer`, and returns it. */
void *append_element(void *array_pointer, size_t *count, size_t size)
    __attribute__((returns_nonnull));
#define APPEND(array, count) append_element(&(array), &(count), sizeof *(array))

/* NULL for NULL. */
char *copy_text(const char *text);

char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

char *format_text_from(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0), returns_nonnull));

/* Frees *field and stores a copy of `text` there. */
void replace_text(char **field, const char *text);

/* A list of texts that it owns. Once it has any, it ends with NULL, as argv and environ do. */
struct words {
    char **items;
    size_t count;
};

void words_add(struct words *words, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* In a list of NAME=VALUE, replaces or adds one. */
void words_set_variable(struct words *environment, const char *name, const char *value);

void words_free(struct words *words);

/* Returns `pointer`, unless it is NULL. */
void *require_memory(void *pointer) __attribute__((returns_nonnull));

#endif
