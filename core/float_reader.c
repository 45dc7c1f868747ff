#include "core/float_reader.h"

#include "core/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NPY_SIGNATURE "\x93NUMPY"
enum { NPY_MAX_HEADER_BYTES = 65535 };

const char *const float_format_names[FLOAT_FORMATS] = {"auto", "npy", "f32", "f64", "text"};

/* Returns how many of the bytes there were. */
static unsigned read_integer(uint64_t *value, FILE *file, unsigned width, bool big_endian)
{
    *value = 0;
    for (unsigned i = 0; i < width; i++) {
        int byte = getc_unlocked(file);
        if (byte == EOF) {
            return i;
        }
        *value |= (uint64_t)byte << 8 * (big_endian ? width - 1 - i : i);
    }
    return width;
}

/* What follows a key in the header, which is a Python dictionary. */
static const char *npy_field(const char *header, const char *key)
{
    const char *found = strstr(header, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": (") : "";
}

static int read_npy_shape(struct float_reader *reader, const char *text, struct error *error)
{
    reader->promised = 1;
    while (*text >= '0' && *text <= '9' && reader->dimensions < FLOAT_MAX_DIMENSIONS) {
        char *end = NULL;
        uint64_t length = reader->shape[reader->dimensions++] = strtoull(text, &end, 10);
        if (__builtin_mul_overflow(reader->promised, length, &reader->promised)) {
            break;
        }
        text = end + strspn(end, "L, ");
    }
    return *text == ')' ? 0 : fail(error, "its .npy header has no usable shape");
}

static int read_npy_header(struct float_reader *reader, struct error *error)
{
    uint64_t version = 0;
    uint64_t size = 0;
    read_integer(&version, reader->file, 2, false);
    read_integer(&size, reader->file, version == 1 ? 2 : 4, false);
    if (version < 1 || version > 3 || size > NPY_MAX_HEADER_BYTES) {
        return fail(error, "its .npy header is damaged, or newer than version 3");
    }
    char *header = allocate(size + 1, 1);
    bool whole = fread(header, 1, size, reader->file) == size;
    const char *type = npy_field(header, "descr");
    int status = 0;
    if (!whole) {
        status = fail(error, "it ends inside its .npy header");
    } else if (strspn(type, "<>=") != 1 || type[1] != 'f' || strspn(type + 2, "248") != 1) {
        status = fail(error, "its .npy type is '%.*s'; save it as float16, float32 or float64",
                      (int)strnlen(type, strcspn(type, "'\"") % 32), type);
    } else {
        reader->big_endian = *type == '>';
        reader->width = (unsigned)(type[2] - '0');
        reader->column_major = *npy_field(header, "fortran_order") == 'T';
        status = read_npy_shape(reader, npy_field(header, "shape"), error);
    }
    free(header);
    return status;
}

static enum float_format format_by_name(const char *name)
{
    const char *ending = strrchr(name, '.');
    for (int format = FLOATS_NPY; ending && format < FLOATS_TEXT; format++) {
        if (strcasecmp(ending + 1, float_format_names[format]) == 0) {
            return format;
        }
    }
    return FLOATS_TEXT;
}

static int read_character(struct float_reader *reader)
{
    uint64_t code = 0;
    unsigned got = read_integer(&code, reader->file, reader->width, reader->big_endian);
    return got == reader->width ? (int)code : EOF;
}

static void open_text(struct float_reader *reader, const unsigned char *start)
{
    bool utf16 = memcmp(start, "\xff\xfe", 2) == 0 || memcmp(start, "\xfe\xff", 2) == 0;
    reader->width = utf16 ? 2 : 1;
    reader->big_endian = start[0] == 0xfe;
    reader->line = 1;
    fseek(reader->file, utf16 ? 2 : memcmp(start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0, SEEK_SET);
    reader->lookahead = read_character(reader);
}

int float_reader_open(struct float_reader *reader, FILE *file, const char *name,
                      enum float_format format, struct error *error)
{
    unsigned char start[sizeof NPY_SIGNATURE - 1] = {0};
    rewind(file);
    bool is_npy = fread(start, 1, sizeof start, file) == sizeof start &&
                  memcmp(start, NPY_SIGNATURE, sizeof start) == 0;
    format = is_npy ? FLOATS_NPY : format == FLOATS_AUTO ? format_by_name(name) : format;
    *reader = (struct float_reader){.file = file, .format = format};
    if (format == FLOATS_NPY) {
        return is_npy ? read_npy_header(reader, error) : fail(error, "it is not a .npy file");
    }
    if (format == FLOATS_TEXT) {
        open_text(reader, start);
    } else {
        reader->width = format == FLOATS_F32 ? 4 : 8;
        rewind(file);
    }
    return 0;
}

static double from_bits(uint64_t bits, unsigned width)
{
    if (width == 8) {
        double value = 0;
        return *(double *)memcpy(&value, &bits, sizeof value);
    }
    if (width == 4) {
        uint32_t word = (uint32_t)bits;
        float value = 0;
        return *(float *)memcpy(&value, &word, sizeof value);
    }
    int exponent = (int)(bits >> 10 & 31);
    double fraction = (double)(bits & 1023);
    double size = exponent == 31  ? (fraction > 0 ? NAN : INFINITY)
                  : exponent == 0 ? ldexp(fraction, -24)
                                  : ldexp(fraction + 1024, exponent - 25);
    return bits >> 15 ? -size : size;
}

static int next_binary(struct float_reader *reader, struct float_element *element,
                       struct error *error)
{
    uint64_t bits = 0;
    unsigned got = read_integer(&bits, reader->file, reader->width, reader->big_endian);
    if (reader->format == FLOATS_NPY && (got > 0) != (reader->count < reader->promised)) {
        return fail(error, "it holds %s than the %" PRIu64 " elements that its header promises",
                    got ? "more" : "fewer", reader->promised);
    }
    if (got > 0 && got < reader->width) {
        return fail(error, "it ends inside an element of %u bytes; check the float format",
                    reader->width);
    }
    element->value = from_bits(bits, reader->width);
    return got > 0;
}

static bool is_separator(int character)
{
    return character > 0 && character < 128 && strchr(" \t\r\n\f\v\x1a,;:=[](){}\"'", character);
}

static void advance(struct float_reader *reader)
{
    int passed = reader->lookahead;
    reader->lookahead = read_character(reader);
    reader->line += passed == '\n' || (passed == '\r' && reader->lookahead != '\n');
}

static int next_text(struct float_reader *reader, struct float_element *element,
                     struct error *error)
{
    while (is_separator(reader->lookahead)) {
        advance(reader);
    }
    size_t length = 0;
    for (; reader->lookahead != EOF && !is_separator(reader->lookahead); advance(reader)) {
        if ((reader->lookahead < ' ' && reader->lookahead != '\033') ||
            length + 1 == FLOAT_WORD_BYTES) {
            return fail(error,
                        "line %" PRIu64 " is not text; for raw floats, set the float format "
                        "to f32 or f64",
                        reader->line);
        }
        element->word[length++] = (char)(reader->lookahead > 0xff ? '?' : reader->lookahead);
    }
    element->word[length] = '\0';
    char *end = NULL;
    element->value = strtod(element->word, &end);
    element->is_word = *end != '\0';
    return length > 0;
}

int float_reader_next(struct float_reader *reader, struct float_element *element,
                      struct error *error)
{
    element->is_word = false;
    int status = (reader->format == FLOATS_TEXT ? next_text : next_binary)(reader, element, error);
    reader->count += status > 0 && !element->is_word;
    return status;
}
