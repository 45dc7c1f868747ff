#include "cli/output.h"

#include "core/phrases.h"
#include "core/text.h"
#include "sys/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, REDRAW_NS = 100000000 };

static bool bar_is_shown;

void output_json(json_t *json)
{
    json_dumpf(json, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(json);
}

void output_clear_progress(void)
{
    if (bar_is_shown) {
        fputs("\r\033[K", stderr);
        bar_is_shown = false;
    }
}

void output_message(const char *message)
{
    output_clear_progress();
    fputs("abbench: ", stderr);
    text_write_plain(stderr, message, "\n  ");
    fputc('\n', stderr);
}

static struct phrase time_left(const struct progress *progress)
{
    if (isnan(progress->seconds_left)) {
        return phrase_of("%s", progress->warming_up ? "warming up" : "starting");
    }
    long seconds = lround(ceil(progress->seconds_left));
    return phrase_of("%ld:%02ld left%s", seconds / 60, seconds % 60,
                     progress->may_continue ? " (more if undecided)" : "");
}

static void draw_bar(const struct progress *progress)
{
    char bar[BAR_WIDTH + 1] = {0};
    for (unsigned i = 0; i < BAR_WIDTH; i++) {
        bar[i] = i < BAR_WIDTH * progress->done / progress->planned ? '#' : '-';
    }
    struct phrase line = phrase_of("%s [%s] %u/%u runs, %s", progress->benchmark, bar,
                                   progress->done, progress->planned, time_left(progress).text);
    /* A line that wraps cannot be drawn over. */
    struct winsize size = {0};
    bool sized = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    fprintf(stderr, "\r%.*s\033[K", sized ? size.ws_col - 1 : 79, line.text);
    bar_is_shown = true;
}

void output_progress(const struct progress *progress)
{
    static int64_t drawn_at;
    static unsigned announced_plan;
    const char *terminal = getenv("TERM");
    if (isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0)) {
        /* The first estimate is worth showing at once: the next execution may take minutes. */
        if (progress->done <= SIDES || clock_ns() - drawn_at > REDRAW_NS) {
            draw_bar(progress);
            drawn_at = clock_ns();
        }
    } else if (progress->done == 0 || progress->planned != announced_plan) {
        output_message(phrase_of("%s: %u/%u runs, %s", progress->benchmark, progress->done,
                                 progress->planned, time_left(progress).text)
                           .text);
        announced_plan = progress->planned;
    }
}
