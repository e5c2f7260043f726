#include "tests/bench/memory.h"

#include "tests/bench/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double memory_figure(pid_t pid, const char *key) {
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/status", pid);
    FILE *status = fopen(line, "r");
    double kibibytes = -1;
    while (status && fgets(line, sizeof line, status))
        if (!strncmp(line, key, strlen(key))) kibibytes = strtod(line + strlen(key), NULL);
    if (kibibytes < 0) bench_fail("cannot read the memory use of process %d", pid);
    fclose(status);
    return kibibytes * 1024;
}

double bench_resident_bytes(pid_t pid) {
    return memory_figure(pid, "VmRSS:");
}

double bench_own_bytes(pid_t pid) {
    return memory_figure(pid, "RssAnon:") + memory_figure(pid, "RssShmem:") +
           memory_figure(pid, "VmSwap:");
}

double bench_peak_bytes(pid_t pid) {
    return memory_figure(pid, "VmHWM:");
}
