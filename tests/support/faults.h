/*
 * Fault injection, through the linker's --wrap, so that the product holds no hook for it.
 * Nothing changes until a test sets a field.
 */
#ifndef TESTS_SUPPORT_FAULTS_H
#define TESTS_SUPPORT_FAULTS_H

#include <stdbool.h>

enum device_fault {
    FAULT_NONE,
    FAULT_WRONG_NONCE,
    FAULT_NONCE_OUTSIDE_WINDOW,
    FAULT_ERROR,
    FAULT_FINDS_NOTHING,
    FAULT_CANNOT_OPEN,
    FAULT_NOT_SMALLEST
};

extern struct faults {
    bool simulate_device;              /* a CPU search with small windows poses as cuda:0 */
    enum device_fault device;          /* of the simulated device or the real one */
    unsigned healthy_windows;          /* before the fault shows */
    bool library_returns_wrong_nonces; /* after its own check, from CUDA contexts */
    bool library_falls_back;           /* CUDA contexts are made automatic ones */
} faults;

#endif
