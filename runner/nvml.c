/* The few declarations are written out here, because nvml.h is not on every build host. */
#include "runner/nvml.h"

#include "core/memory.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

enum { SUCCESS = 0, INSUFFICIENT_SIZE = 7, SM_CLOCK = 1, DIE_SENSOR = 0 };

struct process_info {
    unsigned pid;
    unsigned long long memory;
    unsigned gpu_instance, compute_instance;
};

struct memory_info {
    unsigned long long total, free, used;
};

struct temperature_info {
    unsigned version, sensor;
    int celsius;
};

struct nvml {
    int (*shutdown)(void);
    int (*clock)(void *, int, unsigned *);
    int (*temperature)(void *, struct temperature_info *);
    int (*old_temperature)(void *, int, unsigned *);
    int (*throttle_reasons)(void *, unsigned long long *);
    int (*memory)(void *, struct memory_info *);
    int (*processes)(void *, unsigned *, struct process_info *);
    int (*energy)(void *, unsigned long long *);
    unsigned count;
    struct nvml_device devices[NVML_MAX_DEVICES];
};

#define LOAD(pointer, name) ((pointer) = (__typeof__(pointer))dlsym(library, name))

static void find_devices(struct nvml *nvml, void *library)
{
    int (*count_of)(unsigned *) = NULL;
    int (*handle_of)(unsigned, void **) = NULL;
    int (*name_of)(void *, char *, unsigned) = NULL;
    int (*uuid_of)(void *, char *, unsigned) = NULL;
    unsigned count = 0;
    if (!LOAD(count_of, "nvmlDeviceGetCount_v2") || !LOAD(name_of, "nvmlDeviceGetName") ||
        !LOAD(handle_of, "nvmlDeviceGetHandleByIndex_v2") || !LOAD(uuid_of, "nvmlDeviceGetUUID") ||
        count_of(&count) != SUCCESS) {
        return;
    }
    /* Under a scheduler, other jobs' devices are counted but cannot be opened. */
    for (unsigned index = 0; index < count && nvml->count < NVML_MAX_DEVICES; index++) {
        struct nvml_device *device = &nvml->devices[nvml->count];
        nvml->count += handle_of(index, &device->handle) == SUCCESS &&
                       name_of(device->handle, device->name, sizeof device->name) == SUCCESS &&
                       uuid_of(device->handle, device->uuid, sizeof device->uuid) == SUCCESS;
    }
}

struct nvml *nvml_open(void)
{
    /* Never unloaded: the CUDA driver may be using it too. */
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    int (*initialise)(void) = NULL;
    if (!library || !LOAD(initialise, "nvmlInit_v2") || initialise() != SUCCESS) {
        return NULL;
    }
    struct nvml *nvml = allocate(1, sizeof *nvml);
    LOAD(nvml->shutdown, "nvmlShutdown");
    LOAD(nvml->clock, "nvmlDeviceGetClockInfo");
    LOAD(nvml->temperature, "nvmlDeviceGetTemperatureV");
    LOAD(nvml->old_temperature, "nvmlDeviceGetTemperature");
    LOAD(nvml->memory, "nvmlDeviceGetMemoryInfo");
    LOAD(nvml->processes, "nvmlDeviceGetComputeRunningProcesses_v3");
    LOAD(nvml->energy, "nvmlDeviceGetTotalEnergyConsumption");
    if (!LOAD(nvml->throttle_reasons, "nvmlDeviceGetCurrentClocksEventReasons")) {
        LOAD(nvml->throttle_reasons, "nvmlDeviceGetCurrentClocksThrottleReasons");
    }
    find_devices(nvml, library);
    if (nvml->count == 0) {
        nvml_close(nvml);
        return NULL;
    }
    return nvml;
}

void nvml_close(struct nvml *nvml)
{
    if (nvml && nvml->shutdown) {
        nvml->shutdown();
    }
    free(nvml);
}

unsigned nvml_device_count(const struct nvml *nvml)
{
    return nvml ? nvml->count : 0;
}

const struct nvml_device *nvml_device(const struct nvml *nvml, unsigned index)
{
    return &nvml->devices[index];
}

static unsigned read_temperature(const struct nvml *nvml, void *handle)
{
    struct temperature_info info = {sizeof info | 1U << 24, DIE_SENSOR, 0};
    unsigned celsius = 0;
    if (nvml->temperature && nvml->temperature(handle, &info) == SUCCESS) {
        return (unsigned)info.celsius;
    }
    bool read =
        nvml->old_temperature && nvml->old_temperature(handle, DIE_SENSOR, &celsius) == SUCCESS;
    return read ? celsius : 0;
}

static void read_processes(struct nvml_reading *reading, const struct nvml *nvml, void *handle)
{
    struct process_info found[NVML_MAX_PROCESSES] = {0};
    unsigned count = NVML_MAX_PROCESSES;
    int code = nvml->processes ? nvml->processes(handle, &count, found) : -1;
    if (code == SUCCESS || code == INSUFFICIENT_SIZE) {
        reading->process_count = count < NVML_MAX_PROCESSES ? count : NVML_MAX_PROCESSES;
    }
    for (unsigned i = 0; i < reading->process_count; i++) {
        reading->processes[i] = (pid_t)found[i].pid;
    }
}

struct nvml_reading nvml_read(const struct nvml *nvml, unsigned index)
{
    void *handle = nvml->devices[index].handle;
    struct nvml_reading reading = {.temperature_c = read_temperature(nvml, handle)};
    unsigned long long reasons = 0;
    struct memory_info memory = {0};
    if (!nvml->clock || nvml->clock(handle, SM_CLOCK, &reading.sm_mhz) != SUCCESS) {
        reading.sm_mhz = 0;
    }
    if (nvml->throttle_reasons && nvml->throttle_reasons(handle, &reasons) == SUCCESS) {
        reading.throttle_reasons = reasons;
    }
    if (nvml->memory && nvml->memory(handle, &memory) == SUCCESS) {
        reading.memory_used = memory.used;
    }
    read_processes(&reading, nvml, handle);
    return reading;
}

double nvml_joules(const struct nvml *nvml, unsigned index)
{
    unsigned long long millijoules = 0;
    bool read = nvml->energy && nvml->energy(nvml->devices[index].handle, &millijoules) == SUCCESS;
    return read ? (double)millijoules / 1e3 : NAN;
}

const char *nvml_throttle_name(uint64_t bit)
{
    switch (bit) {
    case THROTTLE_POWER_CAP:
        return "power cap";
    case THROTTLE_HARDWARE:
        return "hardware slowdown";
    case THROTTLE_SOFTWARE_THERMAL:
        return "software thermal";
    case THROTTLE_HARDWARE_THERMAL:
        return "hardware thermal";
    case THROTTLE_POWER_BRAKE:
        return "power brake";
    default:
        return NULL;
    }
}
