#ifndef KERNELS_CUDA_SCOPE_CUH
#define KERNELS_CUDA_SCOPE_CUH

#include <cuda.h>
#include <cuda_runtime.h>
#include <dlfcn.h>

/*
 * Selects a device for one piece of work, and gives the thread back as the host program had it.
 * Going back with cudaSetDevice would create a context on a device that nobody uses, so this asks
 * the driver, which the runtime has already loaded.
 */
class DeviceScope
{
  public:
    explicit DeviceScope(int ordinal) : ordinal_(ordinal)
    {
        void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
        if (driver) {
            get_ = reinterpret_cast<decltype(get_)>(dlsym(driver, "cuCtxGetCurrent"));
            set_ = reinterpret_cast<decltype(set_)>(dlsym(driver, "cuCtxSetCurrent"));
            dlclose(driver);
        }
    }

    /* Runs `work`, which returns a cudaError_t, with the device selected. */
    template <typename Work> cudaError_t run(Work work) const
    {
        CUcontext previous = nullptr;
        bool saved = get_ && set_ && get_(&previous) == CUDA_SUCCESS;
        cudaError_t error = cudaSetDevice(ordinal_);
        if (error == cudaSuccess) {
            error = work();
        }
        if (saved) {
            set_(previous);
        }
        return error;
    }

  private:
    CUresult (*get_)(CUcontext *) = nullptr;
    CUresult (*set_)(CUcontext) = nullptr;
    int ordinal_;
};

#define CUDA_TRY(call)                                                                             \
    do {                                                                                           \
        cudaError_t cuda_try_error = (call);                                                       \
        if (cuda_try_error != cudaSuccess) {                                                       \
            return cuda_try_error;                                                                 \
        }                                                                                          \
    } while (0)

#endif
