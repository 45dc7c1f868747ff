#include "core/text.h"

#include "core/memory.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

/* 0 if no well-formed character starts here. */
static size_t utf8_length(const unsigned char *bytes)
{
    if (bytes[0] < 0x80) {
        return 1;
    }
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4) {
        return 0;
    }
    size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    unsigned code = bytes[0] & 0xffU >> (length + 1);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
    return overlong || code > 0x10ffff || (code >= 0xd800 && code < 0xe000) ? 0 : length;
}

char *text_as_utf8(const char *text)
{
    char *copy = allocate(strlen(text) + 1, 3);
    for (char *end = copy; *text;) {
        size_t length = utf8_length((const unsigned char *)text);
        end = length ? mempcpy(end, text, length) : stpcpy(end, "\xef\xbf\xbd");
        text += length ? length : 1;
    }
    return copy;
}

char *text_from_file(const char *bytes, size_t size)
{
    bool utf16 = size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2));
    size_t room = 2 * size;
    char *text = allocate(room + 1, 1);
    if (utf16) {
        iconv_t converter = iconv_open("UTF-8", "UTF-16");
        char *end = text;
        iconv(converter, (char **)&bytes, &size, &end, &room);
        iconv_close(converter);
    } else {
        memcpy(text, bytes, size);
    }
    char *valid = text_as_utf8(text);
    free(text);
    return valid;
}

/* How many bytes from here a terminal would act on instead of showing. */
static size_t control_length(const unsigned char *bytes)
{
    if (bytes[0] == 0x1b && bytes[1] == '[') {
        size_t length = 2;
        while (bytes[length] >= 0x20 && bytes[length] < 0x40) {
            length++;
        }
        return length + (bytes[length] >= 0x40 && bytes[length] < 0x7f);
    }
    if (bytes[0] == 0xc2 && bytes[1] >= 0x80 && bytes[1] < 0xa0) {
        return 2;
    }
    return (bytes[0] < 0x20 && bytes[0] != '\n' && bytes[0] != '\t') || bytes[0] == 0x7f;
}

void text_strip_controls(char *text)
{
    char *end = text;
    while (*text) {
        size_t skipped = control_length((const unsigned char *)text);
        if (skipped) {
            text += skipped;
        } else {
            *end++ = *text++;
        }
    }
    *end = '\0';
}

static char *without_controls(const char *text)
{
    char *clean = text_as_utf8(text);
    text_strip_controls(clean);
    return clean;
}

void text_write_plain(FILE *out, const char *text, const char *line_break)
{
    char *clean = without_controls(text);
    for (const char *next = clean; *next; next++) {
        if (*next == '\n') {
            fputs(line_break, out);
        } else {
            fputc(*next, out);
        }
    }
    free(clean);
}

void text_write_markdown(FILE *out, const char *text)
{
    char *clean = without_controls(text);
    for (const char *next = clean; *next; next++) {
        if (strchr("\\`*_[]<>|~&$!#", *next)) {
            fputc('\\', out);
        }
        fputc(*next == '\n' ? ' ' : *next, out);
        /* Forges find mentions, references, emoji and links after unescaping, so break them up. */
        bool www = next - clean >= 2 && strncasecmp(next - 2, "www.", 4) == 0;
        if ((strchr("@#:", *next) && next[1] != ' ' && next[1] != '\0') || www) {
            fputs("&#8288;", out);
        }
    }
    free(clean);
}

void text_write_code_block(FILE *out, const char *text)
{
    char *clean = without_controls(text);
    size_t fence_length = 3;
    for (const char *run = clean; (run = strchr(run, '`'));) {
        size_t length = strspn(run, "`");
        fence_length = length >= fence_length ? length + 1 : fence_length;
        run += length;
    }
    char *fence = memset(allocate(fence_length + 1, 1), '`', fence_length);
    fprintf(out, "%stext\n%s\n%s\n", fence, clean, fence);
    free(fence);
    free(clean);
}

void text_write_shell_word(FILE *out, const char *word)
{
    if (*word && word[strspn(word, NAME_CHARACTERS "-+=/.,:%@")] == '\0') {
        fputs(word, out);
        return;
    }
    fputc('\'', out);
    for (; *word; word++) {
        if (*word == '\'') {
            fputs("'\\'", out);
        }
        fputc(*word, out);
    }
    fputc('\'', out);
}

bool text_is_one_of(const char *text, const char *alternatives)
{
    for (;;) {
        size_t length = strcspn(alternatives, "|");
        if (length == strlen(text) && strncmp(alternatives, text, length) == 0) {
            return true;
        }
        if (alternatives[length] == '\0') {
            return false;
        }
        alternatives += length + 1;
    }
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Over the first 63 bytes of each. Two swapped letters are one edit. */
static size_t edit_distance(const char *a, const char *b)
{
    unsigned char edits[64][64] = {0};
    size_t a_length = strnlen(a, COUNT_OF(edits) - 1);
    size_t b_length = strnlen(b, COUNT_OF(edits) - 1);
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = least(edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
                             least(edits[i - 1][j], edits[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                best = least(best, edits[i - 2][j - 2] + 1);
            }
            edits[i][j] = (unsigned char)best;
        }
    }
    return edits[a_length][b_length];
}

void choices_add(struct choices *choices, const char *word)
{
    size_t distance = edit_distance(choices->typed, word);
    if (!choices->nearest || distance < choices->distance) {
        choices->nearest = word;
        choices->distance = distance;
    }
    size_t used = strlen(choices->list);
    snprintf(choices->list + used, sizeof choices->list - used, "%s%s", used ? ", " : "", word);
}
