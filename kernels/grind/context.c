#include "kernels/grind/context.h"

#include "kernels/cpu/cores.h"
#include "kernels/cuda/devices.h"
#include "kernels/grind/status.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* No version's struct will be this large, so such a size was never set. */
enum { MAX_STRUCT_BYTES = 4096 };

static grind_status check_size(size_t size, const char *type)
{
    if (size < sizeof size || size > MAX_STRUCT_BYTES) {
        return grind_fail(GRIND_ERROR_ARGUMENT, "%s.size is %zu; set it to sizeof(%s)", type, size,
                          type);
    }
    return GRIND_OK;
}

grind_status copy_options(void *ours, size_t our_size, const void *theirs, const char *type)
{
    memset(ours, 0, our_size);
    if (!theirs) {
        return GRIND_OK;
    }
    size_t their_size = *(const size_t *)theirs;
    if (check_size(their_size, type) != GRIND_OK) {
        return GRIND_ERROR_ARGUMENT;
    }
    for (size_t i = our_size; i < their_size; i++) {
        if (((const unsigned char *)theirs)[i] != 0) {
            return grind_fail(GRIND_ERROR_ARGUMENT,
                              "%s sets a field that libgrind %s lacks; upgrade the library", type,
                              GRIND_VERSION);
        }
    }
    memcpy(ours, theirs, their_size < our_size ? their_size : our_size);
    return GRIND_OK;
}

void context_note_fallback(grind_context *context)
{
    char message[640];
    snprintf(message, sizeof message, "[gpu] %s; falling back to the CPU", grind_last_error());
    context->fallbacks++;
    if (context->options.log) {
        context->options.log(context->options.log_data, message);
    } else {
        fprintf(stderr, "%s\n", message);
    }
}

static grind_status open_cpu(struct cpu_searcher *cpu, const grind_options *options)
{
    cpu->kernel = scan_kernel_for((grind_backend)options->backend);
    if (!cpu->kernel) {
        return grind_fail(GRIND_ERROR_UNAVAILABLE, "this processor has no %s; use the cpu back end",
                          options->backend == GRIND_BACKEND_AVX2 ? "AVX2" : "AVX-512");
    }
    if (options->backend == GRIND_BACKEND_PORTABLE) {
        cpu->threads = 1;
    } else {
        cpu->threads = options->threads ? options->threads : cpu_usable_cores();
    }
    if (cpu->threads > 1 && !(cpu->pool = pool_create(cpu->threads - 1))) {
        return grind_fail(GRIND_ERROR_RESOURCES,
                          "cannot start %u threads; ask for fewer, or raise the process limit",
                          cpu->threads);
    }
    return GRIND_OK;
}

/* A host without a GPU is normal. A GPU that is there and fails is worth a warning. */
static void open_device_if_present(grind_context *context)
{
    grind_options *options = &context->options;
    const char *why_none = NULL;
    if (cuda_device_count(&why_none) == 0) {
        return;
    }
    grind_status status = device_searcher_open(&context->gpu, options->device);
    if (status == GRIND_OK && options->crossover_factor == 0) {
        status = measure_crossover(&options->crossover_factor, &context->cpu, &context->gpu);
    }
    if (status != GRIND_OK) {
        context_note_fallback(context);
        device_searcher_close(&context->gpu);
    }
}

static grind_status check_options(const grind_options *options)
{
    if (options->backend > GRIND_BACKEND_CUDA) {
        return grind_fail(GRIND_ERROR_ARGUMENT, "unknown back end %u; use a GRIND_BACKEND_ value",
                          options->backend);
    }
    if (options->threads > GRIND_MAX_THREADS) {
        return grind_fail(GRIND_ERROR_ARGUMENT, "%u threads is too many; use 0 to %d",
                          options->threads, GRIND_MAX_THREADS);
    }
    if (options->crossover_factor > GRIND_KECCAK_MAX_FACTOR) {
        return grind_fail(GRIND_ERROR_ARGUMENT, "crossover factor %u is too large; use 0 to %d",
                          options->crossover_factor, GRIND_KECCAK_MAX_FACTOR);
    }
    return GRIND_OK;
}

grind_status grind_create(grind_context **context, const grind_options *options)
{
    if (!context) {
        return grind_fail(GRIND_ERROR_ARGUMENT, "grind_create needs a place for the context");
    }
    *context = NULL;
    grind_options chosen;
    if (copy_options(&chosen, sizeof chosen, options, "grind_options") != GRIND_OK ||
        check_options(&chosen) != GRIND_OK) {
        return GRIND_ERROR_ARGUMENT;
    }
    grind_context *created = calloc(1, sizeof *created);
    if (!created) {
        return grind_fail(GRIND_ERROR_RESOURCES, "out of memory");
    }
    created->options = chosen;
    grind_status status = chosen.backend == GRIND_BACKEND_CUDA
                              ? device_searcher_open(&created->gpu, chosen.device)
                              : open_cpu(&created->cpu, &chosen);
    if (status != GRIND_OK) {
        grind_destroy(created);
        return status;
    }
    if (chosen.backend == GRIND_BACKEND_AUTO) {
        open_device_if_present(created);
    }
    *context = created;
    return GRIND_OK;
}

void grind_destroy(grind_context *context)
{
    if (context) {
        device_searcher_close(&context->gpu);
        pool_destroy(context->cpu.pool);
        free(context);
    }
}

grind_status grind_get_info(const grind_context *context, grind_info *info)
{
    if (!context || !info) {
        return grind_fail(GRIND_ERROR_ARGUMENT, "grind_get_info needs a context and a grind_info");
    }
    if (check_size(info->size, "grind_info") != GRIND_OK) {
        return GRIND_ERROR_ARGUMENT;
    }
    bool chooses = context->cpu.kernel && context->gpu.device;
    grind_info ours = {
        .size = info->size,
        .cpu_kernel = context->cpu.kernel ? context->cpu.kernel->name : NULL,
        .threads = context->cpu.threads,
        .device = context->gpu.device ? (int32_t)context->gpu.ordinal : -1,
        .crossover_factor = chooses ? context->options.crossover_factor : 0,
        .cpu_dispatches = context->cpu_dispatches,
        .device_dispatches = context->device_dispatches,
        .fallbacks = context->fallbacks,
    };
    memset(info, 0, ours.size);
    memcpy(info, &ours, ours.size < sizeof ours ? ours.size : sizeof ours);
    return GRIND_OK;
}

const char *grind_version(void)
{
    return GRIND_VERSION;
}
