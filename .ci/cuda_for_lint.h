/* Lets clang-tidy read .cu files as C++: its CUDA mode lags behind the toolkit. */
#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#undef __launch_bounds__
#define __launch_bounds__(...)

void __syncthreads();
int __syncthreads_or(int);
void __syncwarp();
void __threadfence();
unsigned __shfl_sync(unsigned, unsigned, int);
unsigned __shfl_xor_sync(unsigned, unsigned, int);
unsigned __ballot_sync(unsigned, unsigned);
unsigned __byte_perm(unsigned, unsigned, unsigned);
int __ffs(int);
int __popc(unsigned);
int __popcll(unsigned long long);
unsigned atomicAdd(unsigned *, unsigned);
unsigned atomicExch(unsigned *, unsigned);
unsigned atomicInc(unsigned *, unsigned);
unsigned atomicMax(unsigned *, unsigned);
unsigned atomicOr(unsigned *, unsigned);
unsigned long long atomicMin(unsigned long long *, unsigned long long);
