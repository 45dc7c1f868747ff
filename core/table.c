#include "core/table.h"

#include "core/memory.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

static int characters(const char *text)
{
    int count = 0;
    for (; *text; text++) {
        count += (*text & 0xc0) != 0x80;
    }
    return count;
}

static void write_cell(FILE *out, const char *text, int width, const char *alignment)
{
    int padding = width - characters(text);
    bool last = alignment[1] == '\0';
    fprintf(out, "%*s", *alignment == 'r' ? padding : 0, "");
    text_write_plain(out, text, " ");
    fprintf(out, "%*s%s", *alignment == 'l' && !last ? padding : 0, "", last ? "\n" : "  ");
}

void table_write(FILE *out, const char *indent, const char *alignment, const char *const *headings,
                 const struct phrase *cells, size_t rows)
{
    size_t columns = strlen(alignment);
    int *widths = allocate(columns, sizeof *widths);
    for (size_t column = 0; column < columns; column++) {
        widths[column] = characters(headings[column]);
        for (size_t row = 0; row < rows; row++) {
            int width = characters(cells[row * columns + column].text);
            widths[column] = width > widths[column] ? width : widths[column];
        }
    }
    for (size_t line = 0; line <= rows; line++) {
        fputs(indent, out);
        for (size_t column = 0; column < columns; column++) {
            const char *text = line ? cells[(line - 1) * columns + column].text : headings[column];
            write_cell(out, text, widths[column], alignment + column);
        }
    }
    free(widths);
}
