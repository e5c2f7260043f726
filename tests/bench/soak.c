/* Rounds of creating and destroying, after each of which the server should hold what it did after
 * the last. It is read both while it is busy and, near each end, once it has rested. */
#include "tests/bench/bare.h"
#include "tests/bench/gl_census.h"
#include "tests/bench/kills.h"
#include "tests/bench/measure.h"
#include "tests/bench/memory.h"
#include "tests/bench/menagerie.h"
#include "tests/bench/server.h"
#include "tests/bench/workloads.h"
#include "tests/support/scratch.h"

#include <dirent.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { VARIANTS = 8, KILLS_A_VISIT = 4, RESTS_A_TENTH = 9 };

/* Memory takes a while to settle, so a shorter run is not held to the tolerance for that. */
static const double TOLERANCE = 0.02, SECONDS_TO_JUDGE_MEMORY = 60;

/* For the last sockets to close, and for the server to give back what it keeps for reuse. How much
 * that is varies with the timing, so only what is left is judged. */
static const double CLOSING_SECONDS = 0.05, RESTING_SECONDS = 2.5;

static const double PAUSE = 2, LONGEST_PAUSE_SECONDS = 1; /* to each second of work */

typedef struct {
    bench_server server; /* its client stays throughout */
    const char *unix_address;
    gl_census *census;
    size_t visits;
    unsigned short seed[3];
} soak;

/* ---- The server ---- */

static gl_census *create_census(const char *path) {
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    void *mapped = file < 0 || ftruncate(file, sizeof(gl_census))
                       ? MAP_FAILED
                       : mmap(NULL, sizeof(gl_census), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped == MAP_FAILED) bench_fail("cannot make %s", path);
    close(file);
    return mapped;
}

static soak soak_create(const bench_options *options) {
    const char *census = scratch_path("census");
    soak run = {.census = create_census(census)};
    run.unix_address = scratch_address("unix", scratch_path("soak"));

    char program[PATH_MAX], preload[PATH_MAX + 64], variable[PATH_MAX + 64], sanitizer[1024];
    server_process_find_program(program, sizeof program);
    snprintf(preload, sizeof preload, "LD_PRELOAD=%s/gl-census.so", dirname(program));
    snprintf(variable, sizeof variable, GL_CENSUS_VARIABLE "=%s", census);
    snprintf(sanitizer, sizeof sanitizer, "ASAN_OPTIONS=verify_asan_link_order=0:%s",
             getenv("ASAN_OPTIONS") ? getenv("ASAN_OPTIONS") : "");
    const char *arguments[] = {"--listen",        run.unix_address,
                               "--allow-shaders", options->device ? "--device" : NULL,
                               options->device,   NULL};
    char *environment[] = {preload, variable, sanitizer, NULL};
    run.server = bench_server_start_as(
        options, (server_process_desc){.arguments = arguments, .environment = environment});
    return run;
}

/* ---- A round ---- */

/* A client that is cut off with a place to come back to, for which the server waits in vain. */
static void abandon_resumable(const soak *run) {
    wire_writer script = {0};
    wire_hello hello = {.private = WIRE_GIVEN(true), .resume_within = WIRE_GIVEN(0.005)};
    wire_write_request(&script, 1, WIRE_HELLO, &hello);
    wire_write_notification(&script, WIRE_NODE_CREATE, &(wire_node){.id = WIRE_GIVEN(1)});
    wire_write_notification(&script, WIRE_COMMIT, &(wire_commit){.sequence = WIRE_GIVEN(1)});
    int socket = bare_connect(run->server.process.address);
    bare_send(socket, script.bytes.items, script.bytes.count);
    bare_skip(socket, 1);
    bare_close(socket, true);
    wire_writer_deinit(&script);
}

/* The ways of connecting, and of leaving, come round with different periods. */
static rw_client *connect_visitor(const soak *run, size_t variant, const char *world) {
    const char *tcp = run->server.process.address;
    return bench_connect(
        (rw_client_desc){variant % 3 == 1 ? run->unix_address : tcp, "visitor", world,
                         .compress = variant % 3 == 2, .transient = variant % 4 == 1,
                         .private_world = variant % 4 == 2, .reconnect = variant == 3});
}

/* The resident destroys its objects one by one. A visitor's go with it, or with its world, or are
 * left for a namesake to replace. */
static void visit(soak *run, size_t variant) {
    menagerie own = menagerie_create(run->server.client, VARIANTS - 1 - variant, 2 * run->visits);
    menagerie_look(&own);

    char world[32];
    bool leaves_objects = variant % 4 == 0 || variant % 4 == 3;
    snprintf(world, sizeof world, "soak-%zu", leaves_objects ? variant : VARIANTS + run->visits);
    rw_client *visitor = connect_visitor(run, variant, world);
    bench_check(visitor, rw_group_join(visitor, &(rw_group_desc){.members = 1}));
    menagerie brought = menagerie_create(visitor, variant, 2 * run->visits + 1);
    for (int i = 0; i < KILLS_A_VISIT; i++)
        kills_run_one(i % 2 ? run->unix_address : run->server.process.address,
                      i / 2 % 2 ? world : NULL, true, run->seed);
    abandon_resumable(run);
    menagerie_look(&brought);
    menagerie_deinit(&brought);
    bench_disconnect(visitor);

    menagerie_empty(&own);
    run->visits++;
}

static void run_round(soak *run, bool pauses) {
    for (size_t variant = 0; variant < VARIANTS; variant++) {
        double began = measure_now();
        visit(run, variant);
        double now = measure_now();
        if (pauses) measure_sleep_until(now + fmin(PAUSE * (now - began), LONGEST_PAUSE_SECONDS));
    }
}

/* ---- What the server holds ---- */

typedef enum { RESIDENT_MB, GL_OBJECTS, DESCRIPTORS, HOLDINGS } holding;
typedef ARRAY(double) readings;

typedef struct {
    double of[HOLDINGS];
} holdings;

static double count_descriptors(pid_t pid) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd", pid);
    DIR *folder = opendir(path);
    if (!folder) bench_fail("cannot read %s", path);
    double count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) count += *entry->d_name != '.';
    closedir(folder);
    return count;
}

static double count_gl_objects(const soak *run) {
    run->census->wanted = true;
    rw_render_desc glance = {
        .inline_camera = &(rw_camera_desc){.position.x = 1}, .width = 1, .height = 1};
    rw_picture_release(run->server.client, bench_render(run->server.client, &glance));
    if (run->census->wanted) bench_fail("gl-census.so must lie beside `renderwire`");
    return (double)run->census->objects;
}

/* Once all visitors have gone, and the server has had nothing to do for so long. */
static holdings read_holdings(const soak *run, double idle_seconds) {
    bench_await_clients(&run->server, 1);
    measure_sleep_until(measure_now() + idle_seconds);
    pid_t pid = run->server.process.pid;
    holdings now = {{[RESIDENT_MB] = bench_own_bytes(pid) / 1e6}};
    now.of[DESCRIPTORS] = count_descriptors(pid);
    now.of[GL_OBJECTS] = count_gl_objects(run);
    return now;
}

static void note_holdings(readings all[HOLDINGS], holdings now) {
    for (holding each = 0; each < HOLDINGS; each++)
        bench_need_memory(array_push(&all[each], now.of[each]));
}

/* Frees the readings. */
static holdings take_medians(readings all[HOLDINGS]) {
    holdings medians;
    for (holding each = 0; each < HOLDINGS; each++) {
        medians.of[each] = measure_median_of(all[each].items, all[each].count);
        array_deinit(&all[each]);
    }
    return medians;
}

typedef struct {
    holdings busy, rested;
} stretch;

/* Runs rounds until that time, with so many rests, and at least one reading before each. What the
 * allocator keeps differs by a few percent from one rest to the next, hence the medians. */
static stretch run_until(soak *run, size_t rounds_a_reading, double end, int rests) {
    readings busy[HOLDINGS] = {0}, rested[HOLDINGS] = {0};
    double start = measure_now();
    for (int rest = 1; rest <= rests; rest++) {
        double due = start + (end - start) * rest / rests;
        do {
            for (size_t i = 0; i < rounds_a_reading; i++) run_round(run, measure_now() < due);
            note_holdings(busy, read_holdings(run, CLOSING_SECONDS));
        } while (measure_now() < due);
        note_holdings(rested, read_holdings(run, RESTING_SECONDS));
    }
    return (stretch){take_medians(busy), take_medians(rested)};
}

static double growth(holdings early, holdings late, holding of) {
    return late.of[of] / early.of[of] - 1;
}

/* The first tenth is the warm-up. The second is compared with the last. */
bench_result bench_soak(const bench_options *options, size_t size) {
    soak run = soak_create(options);
    bool is_long = options->seconds >= SECONDS_TO_JUDGE_MEMORY;
    double start = measure_now(), tenth = options->seconds / 10;
    int rests = is_long ? RESTS_A_TENTH : 1;
    run_until(&run, size, start + tenth, 1);
    stretch first = run_until(&run, size, start + 2 * tenth, rests);
    if (is_long) run_until(&run, size, start + 9 * tenth, 1);
    stretch last = run_until(&run, size, start + 10 * tenth, rests);
    holdings early = first.rested, late = last.rested;

    bench_result result = {.server = late.of[RESIDENT_MB], .floor = early.of[RESIDENT_MB]};
    snprintf(result.note, sizeof result.note,
             "%+.1f%%; GL objects %.0f to %.0f; descriptors %.0f to %.0f; when busy, %.1f to %.1f "
             "MB and %.0f to %.0f objects; %zu scenes, %zu connections",
             100 * growth(early, late, RESIDENT_MB), early.of[GL_OBJECTS], late.of[GL_OBJECTS],
             early.of[DESCRIPTORS], late.of[DESCRIPTORS], first.busy.of[RESIDENT_MB],
             last.busy.of[RESIDENT_MB], first.busy.of[GL_OBJECTS], last.busy.of[GL_OBJECTS],
             2 * run.visits, (2 + KILLS_A_VISIT) * run.visits);
    for (holding each = 0; each < HOLDINGS; each++)
        if (growth(early, late, each) > TOLERANCE && (is_long || each != RESIDENT_MB))
            bench_fail("the server has grown from %.1f MB: %s", result.floor, result.note);

    bench_server_stop(&run.server);
    munmap(run.census, sizeof *run.census);
    return result;
}
