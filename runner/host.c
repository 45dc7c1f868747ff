#include "runner/host.h"

#include "core/version.h"
#include "kernels/cpu/cores.h"
#include "kernels/cuda/devices.h"
#include "sys/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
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

json_t *host_describe_gpu(const char *uuid, const char *name)
{
    const char *why_none = NULL;
    unsigned count = cuda_device_count(&why_none);
    for (unsigned ordinal = 0; ordinal < count; ordinal++) {
        json_t *device = host_describe_cuda_device(ordinal);
        if (strcmp(json_member_text(device, "uuid", ""), uuid) == 0) {
            return device;
        }
        json_decref(device);
    }
    return json_pack("{ss so so}", "backend", "cuda", "name", json_of_text(name), "uuid",
                     json_of_text(uuid));
}

struct cpu_ticks host_cpu_ticks(void)
{
    enum { IDLE = 3, IO_WAIT = 4, STEAL = 7 };
    struct cpu_ticks ticks = {0};
    char *line = read_field("/proc/stat", "cpu ");
    char *next = line;
    for (int column = 0; line && column <= STEAL; column++) {
        double value = strtod(next, &next);
        ticks.total += value;
        ticks.idle += column == IDLE || column == IO_WAIT ? value : 0;
        ticks.stolen += column == STEAL ? value : 0;
    }
    free(line);
    return ticks;
}

double host_steal_pct_since(struct cpu_ticks then)
{
    struct cpu_ticks now = host_cpu_ticks();
    return now.total > then.total ? 100 * (now.stolen - then.stolen) / (now.total - then.total) : 0;
}

double host_load(void)
{
    double load = 0;
    return getloadavg(&load, 1) == 1 ? load : NAN;
}
