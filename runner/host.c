#include "runner/host.h"

#include "core/version.h"
#include "kernels/cpu/cores.h"
#include "kernels/cuda/devices.h"
#include "sys/files.h"

#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

static json_t *field(const char *path, const char *prefix)
{
    char *text = read_field(path, prefix);
    json_t *json = json_of_text(text);
    free(text);
    return json;
}

json_t *host_describe(void)
{
    struct utsname system;
    uname(&system);
    json_t *abbench = json_pack("{ss ss? sb}", "version", ABBENCH_VERSION, "commit", abbench_commit,
                                "modified", abbench_modified);
    json_int_t memory = (json_int_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    /* clang-format off */
    return json_pack("{so so si so sI so so so so}",
                     "name", json_of_text(system.nodename),
                     "cpu", field("/proc/cpuinfo", "model name"),
                     "cores", cpu_usable_cores(),
                     "governor", field("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", ""),
                     "memory_bytes", memory,
                     "architecture", json_of_text(system.machine),
                     "os", field("/etc/os-release", "PRETTY_NAME="),
                     "kernel", json_of_text(system.release),
                     "abbench", abbench);
    /* clang-format on */
}

static json_t *cuda_version(int version)
{
    return json_sprintf("%d.%d", version / 1000, version % 1000 / 10);
}

json_t *host_describe_cuda_device(unsigned ordinal)
{
    struct cuda_device device;
    if (!cuda_device_describe(&device, ordinal)) {
        return NULL;
    }
    /* clang-format off */
    return json_pack("{ss si so ss sI si si si so so so}",
                     "backend", "cuda",
                     "ordinal", ordinal,
                     "name", json_of_text(device.name),
                     "uuid", device.uuid,
                     "memory_bytes", (json_int_t)device.memory_bytes,
                     "compute_capability_major", device.major,
                     "compute_capability_minor", device.minor,
                     "multiprocessors", device.multiprocessors,
                     "driver", field("/sys/module/nvidia/version", ""),
                     "driver_cuda", cuda_version(device.driver_cuda_version),
                     "runtime_cuda", cuda_version(device.runtime_cuda_version));
    /* clang-format on */
}
