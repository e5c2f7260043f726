#include "server/scene/statistics.h"

#include "protocol/text.h"
#include "server/scene/world.h"

#include <stdarg.h>
#include <stdio.h>

static const double MANY_DRAW_CALLS = 500, MANY_INSTANCES = 50000, MUCH_MEMORY = 0x1p30;

void history_add(history *to, const wire_stats *render) {
    if (to->recent.count < RENDERS_REMEMBERED && !array_push(&to->recent, *render)) return;
    to->recent.items[to->renders++ % RENDERS_REMEMBERED] = *render;
}

void history_deinit(history *doomed) {
    array_deinit(&doomed->recent);
}

wire_stats stats_zeroed(void) {
    wire_stats stats = {0};
    const wire_record *record = wire_stats_record();
    for (size_t i = 0; i < record->field_count; i++)
        wire_slot_of(&record->fields[i], &stats)->given = true;
    return stats;
}

static double figure_of(const wire_field *field, const wire_stats *stats) {
    const wire_presence *slot = wire_slot_of(field, stats);
    return field->type == WIRE_TYPE_REAL ? *wire_reals_of(slot)
                                         : (double)((const wire_size_slot *)slot)->value;
}

void stats_add(wire_stats *sum, const wire_stats *view) {
    const wire_record *record = wire_stats_record();
    for (const wire_field *field = record->fields; field < record->fields + record->field_count;
         field++) {
        wire_presence *slot = wire_slot_of(field, sum);
        if (field->type == WIRE_TYPE_REAL)
            *wire_reals_of(slot) += figure_of(field, view);
        else
            ((wire_size_slot *)slot)->value += (uint64_t)figure_of(field, view);
    }
    sum->gpu_bytes = view->gpu_bytes; /* a level, not an amount */
}

static wire_figure summarise(const wire_field *field, const history *past, size_t count) {
    double sum = 0, max = 0;
    for (size_t i = 0; i < count; i++) {
        sum += figure_of(field, &past->recent.items[i]);
        max = fmax(max, figure_of(field, &past->recent.items[i]));
    }
    const wire_stats *latest = &past->recent.items[(past->renders - 1) % RENDERS_REMEMBERED];
    return (wire_figure){WIRE_GIVEN(wire_text(field->key)), WIRE_GIVEN(figure_of(field, latest)),
                         WIRE_GIVEN(sum / (double)count), WIRE_GIVEN(max)};
}

PRINTF_LIKE(3, 4)
static void advise(report_memory *report, const char *code, const char *format, ...) {
    size_t index = report->result.advice.value.count++;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(report->messages[index], sizeof report->messages[index], format, arguments);
    va_end(arguments);
    report->advice[index] =
        (wire_advice){WIRE_GIVEN(wire_text(code)), WIRE_GIVEN(wire_text(report->messages[index]))};
}

static void add_advice(report_memory *report) {
#define MEAN(name) report->figures[offsetof(wire_stats, name) / sizeof(wire_size_slot)].mean.value
    if (MEAN(draw_calls) >= MANY_DRAW_CALLS && MEAN(objects_drawn) < 2 * MEAN(draw_calls))
        advise(
            report, "poor_batching",
            "%.0f draw calls draw only %.0f objects. Nodes that share a mesh and a skin are drawn "
            "together: share them, and vary the nodes' color and scale.",
            MEAN(draw_calls), MEAN(objects_drawn));
    if (MEAN(instances_without_lod) >= MANY_INSTANCES)
        advise(report, "no_levels_of_detail",
               "%.0f instances are drawn with no levels of detail. Give their nodes a lod, with a "
               "simpler mesh, thinning or a max_distance.",
               MEAN(instances_without_lod));
#undef MEAN
    double held = (double)report->result.gpu_bytes.value;
    if (held >= MUCH_MEMORY)
        advise(report, "high_memory",
               "The device holds %.1f GiB. Destroy what is no longer shown, and use smaller "
               "textures and vertex formats.",
               held / 0x1p30);
}

static void count_world(wire_report *result, const world *counted) {
    array_each(member, &counted->clients) result->clients.value += !(*member)->departure;
    result->nodes.value += counted->nodes.alive;
}

const wire_report *statistics_report(scene_client *asker, bool all_worlds) {
    scene *all = asker->all;
    const history *past = all_worlds ? &all->past : &asker->home->past;
    size_t count = past->recent.count;
    report_memory *report = memset(&all->report, 0, sizeof all->report);
    report->result = (wire_report){
        .renders = WIRE_GIVEN(count),
        .clients = WIRE_GIVEN(0),
        .nodes = WIRE_GIVEN(0),
        .commits = WIRE_GIVEN(past->commits),
        .bytes_in = WIRE_GIVEN(past->bytes_in),
        .gpu_bytes = WIRE_GIVEN(all->renderer->resident_bytes),
        .stored_buffers = WIRE_GIVEN(all->stored.buffers),
        .stored_textures = WIRE_GIVEN(all->stored.textures),
        .stored_materials = WIRE_GIVEN(all->materials.count),
        .shared_bytes = WIRE_GIVEN(all->stored.shared_bytes),
        .figures = WIRE_GIVEN({report->figures, count ? COUNT_OF(report->figures) : 0}),
        .advice = WIRE_GIVEN({report->advice, 0}),
    };
    array_each(each, &all->worlds)
        if (all_worlds || *each == asker->home) count_world(&report->result, *each);
    for (size_t i = 0; i < report->result.figures.value.count; i++)
        report->figures[i] = summarise(&wire_stats_record()->fields[i], past, count);
    add_advice(report);
    return &report->result;
}
