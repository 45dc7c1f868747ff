#include "cli/commands.h"
#include "cli/output.h"
#include "core/parse.h"
#include "runner/backend.h"
#include "sys/clock.h"

#include <inttypes.h>

struct request {
    uint8_t seed[GRIND_KECCAK_SEED_BYTES];
    uint64_t factor, start, threads, nonce;
    struct backend backend;
    bool json;
};

static int read_request(struct request *request, const struct arguments *arguments,
                        struct error *error)
{
    const char *seed = option_value(arguments, "seed");
    const char *backend = option_value(arguments, "backend");
    request->json = option_value(arguments, "json");
    if (!seed) {
        return fail(error, "--seed is missing; give 32 bytes as 64 hex digits");
    }
    if (parse_hex(request->seed, sizeof request->seed, seed, error) < 0) {
        return option_blame("seed", error);
    }
    if (!option_value(arguments, "factor")) {
        return fail(error, "--factor is missing; give the number of leading zero bits, 1 to 64");
    }
    if (backend_parse(&request->backend, backend ? backend : "auto", error) < 0) {
        return option_blame("backend", error);
    }
    if (option_integer(&request->factor, arguments, "factor", 1, GRIND_KECCAK_MAX_FACTOR, error) ||
        option_integer(&request->start, arguments, "start", 0, UINT64_MAX, error) ||
        option_integer(&request->threads, arguments, "threads", 1, GRIND_MAX_THREADS, error) ||
        option_integer(&request->nonce, arguments, "verify", 0, UINT64_MAX, error)) {
        return -1;
    }
    return 0;
}

static int verify(const struct request *request)
{
    bool valid = grind_keccak_verify(request->seed, request->factor, request->nonce) == GRIND_OK;
    if (request->json) {
        output_json(json_pack("{so si sb}", "nonce", json_of_u64(request->nonce), "factor",
                              (int)request->factor, "valid", valid));
    } else {
        puts(valid ? "valid" : "invalid");
    }
    return valid ? EXIT_DONE : EXIT_REJECTED;
}

static json_t *search_json(const struct request *request, const grind_info *info, int64_t time)
{
    const char *on_cpu = request->backend.kind->label ? request->backend.kind->label : "cpu";
    /* clang-format off */
    return json_pack("{so si ss sI sI sI}",
                     "nonce", json_of_u64(request->nonce),
                     "factor", (int)request->factor,
                     "backend", info->cpu_dispatches ? on_cpu : "cuda",
                     "time_ns", (json_int_t)time,
                     "device_dispatches", (json_int_t)info->device_dispatches,
                     "fallbacks", (json_int_t)info->fallbacks);
    /* clang-format on */
}

static int search(struct request *request, struct error *error)
{
    grind_context *context = NULL;
    if (backend_open_grind(&context, &request->backend, request->threads, error) < 0) {
        return -1;
    }
    const grind_search_options options = {.size = sizeof options, .start = request->start};
    grind_info info = {.size = sizeof info};
    int64_t started = clock_ns();
    grind_status status =
        grind_keccak_search(context, request->seed, request->factor, &options, &request->nonce);
    int64_t time = clock_ns() - started;
    grind_get_info(context, &info);
    grind_destroy(context);

    if (status != GRIND_OK) {
        output_message(grind_last_error());
        return EXIT_REJECTED;
    }
    if (request->json) {
        output_json(search_json(request, &info, time));
    } else {
        printf("%" PRIu64 "\n", request->nonce);
    }
    return EXIT_DONE;
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct request request = {0};
    if (read_request(&request, arguments, error) < 0) {
        return -1;
    }
    return option_value(arguments, "verify") ? verify(&request) : search(&request, error);
}

static const struct option options[] = {
    {"seed", "HEX", "32 bytes"},
    {"factor", "N", "leading zero bits, 1 to 64"},
    {"backend", "BACKEND", "auto (the default), portable, cpu, avx2, avx512 or cuda[:N]"},
    {"verify", "NONCE", "check this nonce instead of searching; exit 1 if it is invalid"},
    {"start", "NONCE", "search from here (default 0)"},
    {"threads", "N", "CPU threads (default: all usable cores)"},
    {0},
};

const struct command grind_command = {
    .name = "grind",
    .operand_names = "--seed HEX --factor N",
    .summary = "Print the smallest Keccak proof-of-work nonce, or check one",
    .shared_options = TAKES_JSON,
    .options = options,
    .run = run,
};
