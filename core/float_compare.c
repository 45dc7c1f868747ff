#include "core/float_compare.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

struct source {
    const struct float_file *file;
    struct float_reader reader;
    struct float_element element;
};

struct worst {
    uint64_t index, line;
    double got, expected;
};

static int blame(const struct source *source, struct error *error)
{
    return fail(error, "%s %s: %s", source->file->owner, source->file->name, error->message);
}

static int open_source(struct source *source, const struct float_file *file,
                       enum float_format format, struct error *error)
{
    source->file = file;
    return float_reader_open(&source->reader, file->file, file->name, format, error) < 0
               ? blame(source, error)
               : 0;
}

static struct phrase joined(const uint64_t *numbers, int count)
{
    struct phrase text = phrase_of("%s", "");
    for (int i = 0; i < count; i++) {
        text = phrase_of("%s%s%" PRIu64, text.text, i ? ", " : "", numbers[i]);
    }
    return text;
}

static bool is_transposed(const struct float_reader *reader)
{
    int long_dimensions = 0;
    for (int i = 0; i < reader->dimensions; i++) {
        long_dimensions += reader->shape[i] > 1;
    }
    return reader->column_major && long_dimensions > 1;
}

static int check_layouts(const struct source *got, const struct source *expected,
                         struct error *error)
{
    struct phrase shape = joined(got->reader.shape, got->reader.dimensions);
    struct phrase expected_shape = joined(expected->reader.shape, expected->reader.dimensions);
    if (got->reader.format == FLOATS_NPY && expected->reader.format == FLOATS_NPY &&
        strcmp(shape.text, expected_shape.text) != 0) {
        return fail(error, "%s %s has the shape (%s), and %s (%s)", got->file->owner,
                    got->file->name, shape.text, expected->file->owner, expected_shape.text);
    }
    if (is_transposed(&got->reader) != is_transposed(&expected->reader)) {
        return fail(error,
                    "only one side of %s is in Fortran order; save both through "
                    "numpy.ascontiguousarray",
                    got->file->name);
    }
    return 0;
}

static struct phrase position_of(const struct worst *worst, const struct float_reader *reader)
{
    if (reader->format == FLOATS_TEXT) {
        return phrase_of("%" PRIu64 " (line %" PRIu64 ")", worst->index, worst->line);
    }
    if (reader->dimensions < 2) {
        return phrase_of("%" PRIu64, worst->index);
    }
    uint64_t indices[FLOAT_MAX_DIMENSIONS];
    uint64_t rest = worst->index;
    for (int step = 0; step < reader->dimensions; step++) {
        int axis = reader->column_major ? step : reader->dimensions - 1 - step;
        indices[axis] = rest % reader->shape[axis];
        rest /= reader->shape[axis];
    }
    return phrase_of("%" PRIu64 " [%s]", worst->index, joined(indices, reader->dimensions).text);
}

static double allowed_error(double expected, struct float_tolerance tolerance)
{
    return isfinite(expected) ? tolerance.atol + tolerance.rtol * fabs(expected) : 0;
}

static double share_of_bound(double got, double expected, struct float_tolerance tolerance)
{
    if (got == expected) {
        return 0;
    }
    if (!isfinite(got) || !isfinite(expected)) {
        return INFINITY;
    }
    double bound = allowed_error(expected, tolerance);
    double share = fabs(got - expected) / bound;
    return fabs(got - expected) > bound ? fmax(share, nextafter(1, 2)) : share;
}

/* Moves both to their next numbers: 1, or 0 at their end. Words in two texts must be the same. */
static int next_pair(struct source *got, struct source *expected, struct error *error)
{
    struct source *sources[] = {got, expected};
    bool both_text = got->reader.format == FLOATS_TEXT && expected->reader.format == FLOATS_TEXT;
    int more[2];
    do {
        for (int i = 0; i < 2; i++) {
            do {
                more[i] = float_reader_next(&sources[i]->reader, &sources[i]->element, error);
            } while (more[i] > 0 && !both_text && sources[i]->element.is_word);
            if (more[i] < 0) {
                return blame(sources[i], error);
            }
        }
        if (more[0] != more[1]) {
            const struct source *shorter = sources[more[0]];
            return fail(error, "%s %s ends after %" PRIu64 " numbers, and %s goes on%s",
                        shorter->file->owner, shorter->file->name, shorter->reader.count,
                        sources[more[1]]->file->owner,
                        both_text ? "; a comma always separates two numbers" : "");
        }
        if ((got->element.is_word || expected->element.is_word) &&
            strcasecmp(got->element.word, expected->element.word) != 0) {
            return fail(error, "line %" PRIu64 " of %s %s has '%.60s' where %s has '%.60s'",
                        got->reader.line, got->file->owner, got->file->name, got->element.word,
                        expected->file->owner, expected->element.word);
        }
    } while (got->element.is_word);
    return more[0];
}

int floats_compare(struct float_comparison *comparison, const struct float_file *got,
                   const struct float_file *expected, enum float_format format,
                   struct float_tolerance tolerance, struct error *error)
{
    struct source ours;
    struct source theirs;
    if (open_source(&ours, got, format, error) < 0 ||
        open_source(&theirs, expected, format, error) < 0 ||
        check_layouts(&ours, &theirs, error) < 0) {
        return -1;
    }
    *comparison = (struct float_comparison){.worst_share = -1};
    struct worst worst = {0};
    int more = 0;
    for (; (more = next_pair(&ours, &theirs, error)) > 0; comparison->checked++) {
        struct worst here = {comparison->checked, ours.reader.line, ours.element.value,
                             theirs.element.value};
        double share = share_of_bound(here.got, here.expected, tolerance);
        comparison->mismatches += share > 1;
        /* With no tolerance at all every mismatch is infinitely bad, so the larger error wins. */
        bool tie_won = share == comparison->worst_share &&
                       fabs(here.got - here.expected) > fabs(worst.got - worst.expected);
        if (share > comparison->worst_share || tie_won) {
            comparison->worst_share = share;
            worst = here;
        }
    }
    if (more < 0) {
        return -1;
    }
    if (comparison->checked == 0) {
        return fail(error, "%s %s holds no numbers to compare", got->owner, got->name);
    }
    comparison->worst =
        phrase_of("element %s is %.9g against %.9g, off by %.3g with %.3g allowed",
                  position_of(&worst, &ours.reader).text, worst.got, worst.expected,
                  worst.got == worst.expected ? 0 : fabs(worst.got - worst.expected),
                  allowed_error(worst.expected, tolerance));
    if (comparison->mismatches > 0) {
        return fail(error,
                    "%" PRIu64 " of %" PRIu64 " numbers in %s %s differ from %s; the worst, %s",
                    comparison->mismatches, comparison->checked, got->owner, got->name,
                    expected->owner, comparison->worst.text);
    }
    return 0;
}
