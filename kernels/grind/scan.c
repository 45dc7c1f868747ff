#include "kernels/grind/scan.h"

static bool always(void)
{
    return true;
}

#ifdef __x86_64__
/* The builtin also asks whether the operating system saves the wide registers. */
static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2");
}

static bool has_avx512(void)
{
    return __builtin_cpu_supports("avx512f");
}
#endif

static const struct scan_kernel widest_first[] = {
#ifdef __x86_64__
    {GRIND_BACKEND_AVX512, "avx512", has_avx512, scan_avx512},
    {GRIND_BACKEND_AVX2, "avx2", has_avx2, scan_avx2},
#endif
    {GRIND_BACKEND_PORTABLE, "portable", always, scan_portable},
};

const struct scan_kernel *scan_kernel_for(grind_backend backend)
{
    bool any = backend == GRIND_BACKEND_AUTO || backend == GRIND_BACKEND_CPU;
    for (size_t i = 0; i < sizeof widest_first / sizeof *widest_first; i++) {
        const struct scan_kernel *kernel = &widest_first[i];
        if ((any || kernel->backend == backend) && kernel->is_supported()) {
            return kernel;
        }
    }
    return NULL;
}
