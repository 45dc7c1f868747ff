#include "kernels/cuda/devices.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "core/phrases.h"
#include "runner/backend.h"
#include "runner/host.h"

static void add_cpu_backends(json_t *devices)
{
    json_t *host = host_describe();
    for (const struct backend_kind *kind = backend_kinds; kind->name; kind++) {
        grind_context *context = NULL;
        grind_info info = {.size = sizeof info};
        struct error lacking = {0};
        if (kind->label && kind->grind != GRIND_BACKEND_CUDA &&
            backend_open_grind(&context, &(struct backend){kind, 0}, 0, &lacking) == 0) {
            grind_get_info(context, &info);
            grind_destroy(context);
            json_array_append_new(devices,
                                  json_pack("{ss ss sO ss si}", "id", kind->name, "backend",
                                            kind->label, "name", json_object_get(host, "cpu"),
                                            "kernel", info.cpu_kernel, "threads", info.threads));
        }
    }
    json_decref(host);
}

static void add_cuda_devices(json_t *devices, const char **why_none)
{
    unsigned count = cuda_device_count(why_none);
    for (unsigned ordinal = 0; ordinal < count; ordinal++) {
        json_t *device = host_describe_cuda_device(ordinal);
        if (device) {
            json_object_set_new(device, "id", json_sprintf("cuda:%u", ordinal));
            json_array_append_new(devices, device);
        }
    }
}

static void print_device(const json_t *device)
{
    printf("%-9s %s, ", json_member_text(device, "id", ""),
           json_member_text(device, "name", "CPU"));
    double threads = json_member_number(device, "threads");
    if (threads > 0) {
        printf("%s kernel, %g thread%s\n", json_member_text(device, "kernel", ""), threads,
               threads == 1 ? "" : "s");
        return;
    }
    printf("%s, compute capability %g.%g, %g multiprocessors, driver %s (CUDA %s)\n",
           phrase_quantity(json_member_number(device, "memory_bytes"), "B").text,
           json_member_number(device, "compute_capability_major"),
           json_member_number(device, "compute_capability_minor"),
           json_member_number(device, "multiprocessors"),
           json_member_text(device, "driver", "unknown"),
           json_member_text(device, "driver_cuda", ""));
}

static int run(const struct arguments *arguments, struct error *error)
{
    (void)error;
    const char *why_no_cuda = NULL;
    json_t *devices = json_array();
    add_cpu_backends(devices);
    add_cuda_devices(devices, &why_no_cuda);
    if (option_value(arguments, "json")) {
        output_json(
            json_pack("{so s{ss*}}", "devices", devices, "unavailable", "cuda", why_no_cuda));
        return EXIT_DONE;
    }
    for (size_t i = 0; i < json_array_size(devices); i++) {
        print_device(json_array_get(devices, i));
    }
    if (why_no_cuda) {
        printf("%-9s none: %s\n", "cuda", why_no_cuda);
    }
    json_decref(devices);
    return EXIT_DONE;
}

const struct command devices_command = {
    .name = "devices",
    .operand_names = "",
    .summary = "List the back ends and GPUs that work on this host",
    .shared_options = TAKES_JSON,
    .run = run,
};
