#ifndef KERNELS_CPU_CORES_H
#define KERNELS_CPU_CORES_H

/* How many threads can run at once: the affinity mask, capped by the cgroup quota. */
unsigned cpu_usable_cores(void);

/*
 * The tightest quota of this process's cgroup (v1 or v2) and its ancestors in whole cores, rounded
 * up, or 0 for none. /proc and the mounts are looked up under `root`, which is "" outside tests.
 */
unsigned cpu_cgroup_quota(const char *root);

#endif
