#include "sys/capture.h"

#include "core/memory.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

enum { TAIL_LINES = 20 };

static void copy_as_text(char *text, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        text[i] = (char)(bytes[i] == '\0' ? ' ' : bytes[i] == '\r' ? '\n' : bytes[i]);
    }
    text[size] = '\0';
}

/* Returns how much it used: all of it at the end of the output, and else up to a line's end. */
static size_t deliver_lines(const struct capture *capture, const char *bytes, size_t size,
                            bool at_end)
{
    static _Thread_local char line[CAPTURE_LINE_BYTES + 1];
    size_t start = 0;
    for (size_t end = 0; end <= size; end++) {
        bool line_break = end < size && (bytes[end] == '\n' || bytes[end] == '\r');
        if (!line_break && end - start < CAPTURE_LINE_BYTES && !(at_end && end == size)) {
            continue;
        }
        if (end > start) {
            copy_as_text(line, bytes + start, end - start);
            text_strip_controls(line);
            capture->on_line(capture->data, line);
        }
        start = end + line_break;
    }
    return start;
}

static size_t consume(struct capture *capture, enum stream stream, bool at_end)
{
    const struct capture_buffer *buffer = &capture->buffers[stream];
    size_t used = capture->on_line ? deliver_lines(capture, buffer->bytes, buffer->size, at_end)
                                   : buffer->size;
    if (stream == STREAM_OUT && capture->digests_stdout) {
        if (!capture->running_digest) {
            capture->running_digest = digest_new();
        }
        digest_add(capture->running_digest, buffer->bytes, used);
    }
    return used;
}

static void add_to_tail(struct capture *capture, const char *bytes, size_t size)
{
    size_t added = size < CAPTURE_TAIL_BYTES ? size : CAPTURE_TAIL_BYTES;
    size_t room = CAPTURE_TAIL_BYTES - added;
    size_t kept = capture->tail_size < room ? capture->tail_size : room;
    memmove(capture->tail, capture->tail + capture->tail_size - kept, kept);
    memcpy(capture->tail + kept, bytes + size - added, added);
    capture->tail_size = kept + added;
}

void capture_add(struct capture *capture, enum stream stream, const char *bytes, size_t size)
{
    struct capture_buffer *buffer = &capture->buffers[stream];
    bool wanted = stream == STREAM_OUT && (capture->keeps_stdout || capture->digests_stdout);
    add_to_tail(capture, bytes, size);
    if (capture->echo) {
        fwrite(bytes, 1, size, capture->echo);
    }
    if (!wanted && !capture->on_line) {
        return;
    }
    if (!buffer->bytes) {
        /* Only the pages that are written take memory. */
        buffer->bytes = require_memory(malloc(CAPTURE_BUFFER_BYTES));
    }
    if (buffer->size + size > CAPTURE_BUFFER_BYTES) {
        size_t used = consume(capture, stream, false);
        buffer->size -= used;
        memmove(buffer->bytes, buffer->bytes + used, buffer->size);
        buffer->overflowed = true;
    }
    memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
}

void capture_finish(struct capture *capture)
{
    consume(capture, STREAM_ERR, true);
    consume(capture, STREAM_OUT, true);
    if (capture->running_digest) {
        capture->stdout_digest = digest_finish(capture->running_digest);
        capture->running_digest = NULL;
    }
}

void capture_reset(struct capture *capture)
{
    for (int stream = 0; stream < STREAMS; stream++) {
        capture->buffers[stream].size = 0;
        capture->buffers[stream].overflowed = false;
    }
    if (capture->running_digest) {
        digest_finish(capture->running_digest);
        capture->running_digest = NULL;
    }
    capture->tail_size = 0;
}

void capture_free(struct capture *capture)
{
    capture_reset(capture);
    free(capture->buffers[STREAM_OUT].bytes);
    free(capture->buffers[STREAM_ERR].bytes);
}

char *capture_tail(const struct capture *capture)
{
    char text[CAPTURE_TAIL_BYTES + 1];
    copy_as_text(text, capture->tail, capture->tail_size);
    text_strip_controls(text);
    const char *lines[TAIL_LINES];
    size_t count = 0;
    char *rest = text;
    for (const char *line; (line = strtok_r(rest, "\n", &rest));) {
        lines[count++ % TAIL_LINES] = line;
    }
    char *tail = allocate(sizeof text + 1, 1);
    char *end = tail;
    for (size_t i = count > TAIL_LINES ? count - TAIL_LINES : 0; i < count; i++) {
        end = stpcpy(stpcpy(end, "\n"), lines[i % TAIL_LINES]);
    }
    return tail;
}
