# abbench's own suite. The sampler needs no library, so nothing is installed to build it.
build: make build/grind-sampler NO_INSTALL=1
max_time: 10m

benchmarks:
  gpu-against-cpu:
    workload: grind
    run: build/grind-sampler
    a: {backend: cpu}
    b: {backend: cuda}
    min_speedup: 5

  cpu:
    workload: grind
    run: build/grind-sampler
    backend: cpu
    params: {seeds: 16}
    max_regression: 3%

  cuda:
    workload: grind
    run: build/grind-sampler
    backend: cuda
    # Batches leave out the launches, whose time varies with the host far more than the kernel's.
    params: {seeds: 512, batch: 64}
    max_regression: 1%
