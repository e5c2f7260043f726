#include "tests/bench/workloads.h"

/* clang-format off */
const workload workloads[] = {
    {"bodies", bench_bodies, "poses/s", "socket", {10000}, {10000},
     "moves separate nodes with one call, and commits"},
    {"bodies-each", bench_bodies_each, "poses/s", "socket", {10000}, {10000},
     "the same, with a call for each node"},
    {"swarm", bench_swarm, "steps/s", "socket", {100000}, {100000},
     "moves the instances of one set, and commits"},
    {"camera", bench_camera, "frames/s", "plain GL", {1000, 10000}, {1000, 10000},
     "moves instances, then waits for colour, depth and ids at 640x480"},
    {"flood", bench_flood, "frames/s", "plain GL", {10000}, {100000, 1000000},
     "moves instances and gets colour at 1920x1080, with three frames in flight"},
    {"start", bench_start, "s", "plain GL", {1000}, {1000},
     "starts a server and waits for one `camera` frame; here a lower ratio is better"},
    {0},
};
/* clang-format on */
