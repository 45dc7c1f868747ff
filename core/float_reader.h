/* Reads an array of floats from a file, an element at a time. */
#ifndef CORE_FLOAT_READER_H
#define CORE_FLOAT_READER_H

#include "core/error.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum float_format { FLOATS_AUTO, FLOATS_NPY, FLOATS_F32, FLOATS_F64, FLOATS_TEXT, FLOAT_FORMATS };
enum { FLOAT_MAX_DIMENSIONS = 32, FLOAT_WORD_BYTES = 400 };

extern const char *const float_format_names[FLOAT_FORMATS];

struct float_reader {
    FILE *file;
    enum float_format format;
    unsigned width; /* bytes in a binary element, or in a unit of text */
    bool big_endian;
    uint64_t count; /* read so far */

    /* .npy */
    bool column_major;
    int dimensions;
    uint64_t shape[FLOAT_MAX_DIMENSIONS];
    uint64_t promised;

    /* text */
    uint64_t line;
    int lookahead;
};

/* A number, or in text a word that is none, such as a column's heading. */
struct float_element {
    bool is_word;
    double value;
    char word[FLOAT_WORD_BYTES];
};

/* FLOATS_AUTO goes by the .npy signature, then the name's ending, and else takes it for text. */
int float_reader_open(struct float_reader *reader, FILE *file, const char *name,
                      enum float_format format, struct error *error);

/* Returns 1 for an element, 0 at the end, or -1. */
int float_reader_next(struct float_reader *reader, struct float_element *element,
                      struct error *error);

#endif
