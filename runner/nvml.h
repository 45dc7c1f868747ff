/* Reading NVIDIA's management library, which is loaded if it is there. Nothing is ever set. */
#ifndef RUNNER_NVML_H
#define RUNNER_NVML_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum { NVML_MAX_DEVICES = 16, NVML_MAX_PROCESSES = 64 };

/* Why the clocks are lower than they could be. */
enum {
    THROTTLE_POWER_CAP = 0x4,
    THROTTLE_HARDWARE = 0x8,
    THROTTLE_SOFTWARE_THERMAL = 0x20,
    THROTTLE_HARDWARE_THERMAL = 0x40,
    THROTTLE_POWER_BRAKE = 0x80,
    THROTTLE_DISTURBING = THROTTLE_HARDWARE | THROTTLE_HARDWARE_THERMAL | THROTTLE_POWER_BRAKE
};

struct nvml;

struct nvml_device {
    char name[96];
    char uuid[96];
    void *handle;
};

/* What a device cannot tell is 0. */
struct nvml_reading {
    unsigned sm_mhz;
    unsigned temperature_c;
    uint64_t throttle_reasons;
    uint64_t memory_used;
    unsigned process_count;
    pid_t processes[NVML_MAX_PROCESSES];
};

/* NULL without the library or a device. */
struct nvml *nvml_open(void);
void nvml_close(struct nvml *nvml);

/* 0 for NULL. */
unsigned nvml_device_count(const struct nvml *nvml);
const struct nvml_device *nvml_device(const struct nvml *nvml, unsigned index);

struct nvml_reading nvml_read(const struct nvml *nvml, unsigned index);

/* Since the driver was loaded; NAN if the device has no such counter. */
double nvml_joules(const struct nvml *nvml, unsigned index);

/* The name of one bit of throttle_reasons, or NULL for one that is not worth reporting. */
const char *nvml_throttle_name(uint64_t bit);

#endif
