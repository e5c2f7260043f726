/* The memory that a process occupies: now, and at most. */
#pragma once

#include <sys/types.h>

double bench_resident_bytes(pid_t pid);
/* Without its libraries' pages, which the kernel drops when it likes. That could hide a leak. */
double bench_own_bytes(pid_t pid);
double bench_peak_bytes(pid_t pid);
