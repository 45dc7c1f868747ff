/*
 * A command's output, in bounded memory. While the command runs its output is only copied; lines
 * are read and digests taken afterwards, unless a buffer fills up first.
 */
#ifndef SYS_CAPTURE_H
#define SYS_CAPTURE_H

#include "sys/digest.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum stream { STREAM_OUT, STREAM_ERR, STREAMS };
enum { CAPTURE_BUFFER_BYTES = 64 << 20, CAPTURE_TAIL_BYTES = 2048, CAPTURE_LINE_BYTES = 1 << 16 };

/* Set the first five as needed, and zero the rest. */
struct capture {
    /* Gets each line without colour codes; stdout's come last. A longer line comes in pieces. */
    void (*on_line)(void *data, const char *line);
    void *data;
    bool keeps_stdout;
    bool digests_stdout;
    FILE *echo; /* gets both streams as they come */

    struct capture_buffer {
        char *bytes;
        size_t size;
        bool overflowed; /* so `bytes` is only the end */
    } buffers[STREAMS];
    struct digest *running_digest;
    struct digest_text stdout_digest;
    char tail[CAPTURE_TAIL_BYTES];
    size_t tail_size;
};

/* Before each command. */
void capture_reset(struct capture *capture);
void capture_add(struct capture *capture, enum stream stream, const char *bytes, size_t size);
void capture_finish(struct capture *capture);
void capture_free(struct capture *capture);

/* The last lines of both streams, each after a line break; "" if there were none. Caller frees. */
char *capture_tail(const struct capture *capture);

#endif
