#include "runner/outputs.h"

#include "runner/freshness.h"
#include "runner/reasons.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_OUTPUT_GIB = 16 };

void outputs_free(struct outputs *outputs)
{
    for (size_t i = 0; i < outputs->count; i++) {
        if (outputs->items[i].copy) {
            fclose(outputs->items[i].copy);
        }
    }
    free(outputs->items);
    outputs->items = NULL;
    outputs->count = 0;
}

/* Leaves it empty unless the start is text. */
static void set_preview(struct output *output, const char *bytes, size_t size)
{
    size_t length = 0;
    for (; length < size && length + 1 < sizeof output->preview && bytes[length] != '\n';
         length++) {
        if (bytes[length] < ' ' || bytes[length] > '~') {
            return;
        }
    }
    snprintf(output->preview, sizeof output->preview, "%.*s", (int)length, length ? bytes : "");
}

static int check_copy(struct output *output, struct error *error)
{
    if (!output->copy || fflush(output->copy) != 0 || ferror(output->copy)) {
        return fail_because(error, REASON_FAILED, "cannot keep a copy of %s in /tmp: %s",
                            output->name, strerror(errno));
    }
    return 0;
}

static int keep_file(struct outputs *outputs, const struct placement *placement, enum tree tree,
                     const char *name, struct error *error)
{
    struct output *output = APPEND(outputs->items, outputs->count);
    output->name = name_within_tree(name);
    int fd = workspace_open_file(placement->workspace, tree, output->name);
    if (fd < 0) {
        return fail_because(error, REASON_FAILED, "cannot read %s: %s", name, strerror(errno));
    }
    if (lseek(fd, 0, SEEK_END) > (off_t)MAX_OUTPUT_GIB << 30 || lseek(fd, 0, SEEK_SET) != 0) {
        close(fd);
        return fail_because(error, REASON_LIMIT,
                            "%s is over %d GiB; verify it with a check instead", name,
                            MAX_OUTPUT_GIB);
    }
    bool floats = benchmark_compares_floats(placement->benchmark);
    struct digest *digest = digest_new();
    output->copy = floats ? tmpfile() : NULL;
    char bytes[1 << 16];
    ssize_t count = 0;
    for (bool first = true; (count = read(fd, bytes, sizeof bytes)) > 0; first = false) {
        if (first) {
            set_preview(output, bytes, (size_t)count);
        }
        if (output->copy) {
            fwrite(bytes, 1, (size_t)count, output->copy);
        } else {
            digest_add(digest, bytes, (size_t)count);
        }
    }
    int status =
        count < 0 ? fail_because(error, REASON_FAILED, "cannot read %s: %s", name, strerror(errno))
                  : 0;
    close(fd);
    output->digest = digest_finish(digest);
    return status == 0 && floats ? check_copy(output, error) : status;
}

static int keep_stdout(struct outputs *outputs, const struct benchmark *benchmark,
                       const struct capture *capture, struct error *error)
{
    const struct capture_buffer *buffer = &capture->buffers[STREAM_OUT];
    struct output *output = APPEND(outputs->items, outputs->count);
    output->name = "stdout";
    output->digest = capture->stdout_digest;
    set_preview(output, buffer->bytes, buffer->overflowed ? 0 : buffer->size);
    if (!benchmark_compares_floats(benchmark)) {
        return 0;
    }
    if (buffer->overflowed) {
        return fail_because(error, REASON_LIMIT,
                            "stdout is over %d MiB; write the floats to a file and name it",
                            CAPTURE_BUFFER_BYTES >> 20);
    }
    output->copy = tmpfile();
    if (output->copy && buffer->size > 0) {
        fwrite(buffer->bytes, 1, buffer->size, output->copy);
    }
    return check_copy(output, error);
}

int outputs_collect(struct outputs *outputs, const struct placement *placement, enum side side,
                    const struct capture *capture, struct error *error)
{
    const struct words *names = &placement->benchmark->outputs;
    outputs_free(outputs);
    outputs->owner = side == SIDE_A ? "A's" : "B's";
    for (size_t i = 0; i < names->count; i++) {
        if (keep_file(outputs, placement, placement->trees[side], names->items[i], error) < 0) {
            return -1;
        }
    }
    return names->count ? 0 : keep_stdout(outputs, placement->benchmark, capture, error);
}

int outputs_read_reference(struct outputs *outputs, const struct placement *placement,
                           struct error *error)
{
    outputs->owner = "the reference";
    if (keep_file(outputs, placement, placement->checker, placement->benchmark->reference, error) <
        0) {
        return fail(error, "reference: %s", error->message);
    }
    return 0;
}

static enum float_format format_of(const struct benchmark *benchmark)
{
    for (int format = 0; benchmark->float_format && format < FLOAT_FORMATS; format++) {
        if (strcmp(benchmark->float_format, float_format_names[format]) == 0) {
            return format;
        }
    }
    return FLOATS_AUTO;
}

static int compare_floats(const struct float_file *got, const struct float_file *expected,
                          const struct benchmark *benchmark, json_t *details, struct error *error)
{
    struct float_tolerance tolerance = {fmax(benchmark->tolerance.atol, 0),
                                        fmax(benchmark->tolerance.rtol, 0)};
    struct float_comparison comparison;
    if (floats_compare(&comparison, got, expected, format_of(benchmark), tolerance, error) < 0) {
        return fail_because(error, REASON_WRONG_RESULT, "%s", error->message);
    }
    double worst_so_far = json_member_number(json_object_get(details, "worst_element"), "share");
    if (!(worst_so_far >= comparison.worst_share)) {
        json_t *text = json_of_text(phrase_of("%s: %s", got->name, comparison.worst.text).text);
        json_object_set_new(details, "worst_element",
                            json_pack("{sf so}", "share", comparison.worst_share, "text", text));
    }
    return 0;
}

int outputs_compare(const struct outputs *got, const struct outputs *expected,
                    const struct benchmark *benchmark, json_t *details, struct error *error)
{
    for (size_t i = 0; i < got->count; i++) {
        const struct output *ours = &got->items[i];
        const struct output *theirs = &expected->items[i];
        if (ours->copy) {
            const struct float_file files[] = {{ours->copy, ours->name, got->owner},
                                               {theirs->copy, theirs->name, expected->owner}};
            if (compare_floats(&files[0], &files[1], benchmark, details, error) < 0) {
                return -1;
            }
        } else if (strcmp(ours->digest.hex, theirs->digest.hex) != 0) {
            bool starts_differ = strcmp(ours->preview, theirs->preview) != 0;
            struct phrase starts =
                starts_differ ? phrase_of("'%s' against '%s'", ours->preview, theirs->preview)
                              : phrase_of("SHA-256 %.12s against %.12s", ours->digest.hex,
                                          theirs->digest.hex);
            return fail_because(error, REASON_WRONG_RESULT, "%s %s differs from %s: %s", got->owner,
                                ours->name, expected->owner, starts.text);
        }
    }
    return 0;
}
