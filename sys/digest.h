/* SHA-256, from OpenSSL. */
#ifndef SYS_DIGEST_H
#define SYS_DIGEST_H

#include <stddef.h>

struct digest;

struct digest_text {
    char hex[65];
};

struct digest *digest_new(void);
void digest_add(struct digest *digest, const void *bytes, size_t size);

/* With its NUL, so that two texts never run together. NULL counts as empty. */
void digest_add_text(struct digest *digest, const char *text);

/* Frees the digest. */
struct digest_text digest_finish(struct digest *digest);

#endif
