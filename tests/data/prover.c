/* A program written against libgrind 1.0. It must build and run unchanged for good. */
#include <grind.h>

#include <inttypes.h>
#include <stdio.h>

int main(void)
{
    const uint8_t seed[GRIND_KECCAK_SEED_BYTES] = {0x20, 0x33, 0xdb, 0x06, 0x7e, 0x90, 0x51, 0x24,
                                                   0xef, 0x78, 0xea, 0x82, 0x37, 0xc7, 0x19, 0x90,
                                                   0xf6, 0xcb, 0xbc, 0x5b, 0xeb, 0xda, 0x4f, 0xec,
                                                   0x57, 0x84, 0x9d, 0x81, 0xd9, 0x45, 0xc3, 0xea};
    grind_context *context = NULL;
    uint64_t nonce = 0;
    if (grind_create(&context, NULL) != GRIND_OK ||
        grind_keccak_search(context, seed, 20, NULL, &nonce) != GRIND_OK) {
        fprintf(stderr, "%s\n", grind_last_error());
        return 1;
    }
    printf("%" PRIu64 "\n", nonce);
    grind_destroy(context);
    return 0;
}
