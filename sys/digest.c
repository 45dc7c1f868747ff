#include "sys/digest.h"

#include "core/memory.h"

#include <openssl/evp.h>
#include <stdio.h>
#include <string.h>

struct digest *digest_new(void)
{
    EVP_MD_CTX *context = require_memory(EVP_MD_CTX_new());
    return require_memory(EVP_DigestInit_ex(context, EVP_sha256(), NULL) ? context : NULL);
}

void digest_add(struct digest *digest, const void *bytes, size_t size)
{
    EVP_DigestUpdate((EVP_MD_CTX *)digest, bytes, size);
}

void digest_add_text(struct digest *digest, const char *text)
{
    digest_add(digest, text ? text : "", text ? strlen(text) + 1 : 1);
}

struct digest_text digest_finish(struct digest *digest)
{
    unsigned char bytes[32];
    struct digest_text text;
    EVP_DigestFinal_ex((EVP_MD_CTX *)digest, bytes, NULL);
    EVP_MD_CTX_free((EVP_MD_CTX *)digest);
    for (size_t i = 0; i < sizeof bytes; i++) {
        snprintf(text.hex + 2 * i, sizeof "ff", "%02x", bytes[i]);
    }
    return text;
}
