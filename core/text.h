/* Showing other people's text so that it stays text. */
#ifndef CORE_TEXT_H
#define CORE_TEXT_H

#include <stdbool.h>
#include <stdio.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* `alternatives` is as in "lower|higher". */
bool text_is_one_of(const char *text, const char *alternatives);

/* A copy in which bytes that are not UTF-8 have become U+FFFD. */
char *text_as_utf8(const char *text);

/* The same for a file's bytes, which a byte-order mark may show to be UTF-16. */
char *text_from_file(const char *bytes, size_t size);

/* Removes escape sequences, and control characters other than tabs and line feeds. */
void text_strip_controls(char *text);

/*
 * Writes text without its escape sequences and control characters. A line break becomes
 * `line_break`.
 */
void text_write_plain(FILE *out, const char *text, const char *line_break);

/* On one line, with no markup, link or mention left in it. */
void text_write_markdown(FILE *out, const char *text);

/* As a fenced block that the text cannot close. */
void text_write_code_block(FILE *out, const char *text);

/* As one word for a POSIX shell. */
void text_write_shell_word(FILE *out, const char *word);

/* Collects the valid words, to tell someone who typed another which one they may have meant. */
struct choices {
    const char *typed;
    const char *nearest;
    size_t distance;
    char list[512]; /* "a, b, c" */
};

void choices_add(struct choices *choices, const char *word);

#endif
