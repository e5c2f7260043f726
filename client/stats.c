/* The server's statistics. */
#include "client/query.h"

static const rw_figure *lend_figures(rw_client *client, wire_rows list) {
    const wire_figure *fields = list.data;
    rw_figure *figures = rwi_result_room(client, list.count * sizeof *figures);
    for (size_t i = 0; figures && i < list.count; i++)
        figures[i] = (rw_figure){
            .name = rwi_result_text(client, fields[i].name.value),
            .latest = fields[i].latest.value,
            .mean = fields[i].mean.value,
            .max = fields[i].max.value,
        };
    return figures;
}

static const rw_advice *lend_advice(rw_client *client, wire_rows list) {
    const wire_advice *fields = list.data;
    rw_advice *advice = rwi_result_room(client, list.count * sizeof *advice);
    for (size_t i = 0; advice && i < list.count; i++)
        advice[i] = (rw_advice){
            .code = rwi_result_text(client, fields[i].code.value),
            .message = rwi_result_text(client, fields[i].message.value),
        };
    return advice;
}

static void read_report(rw_client *client, const wire_args *result, void *out) {
    const wire_report *report = &result->report;
    *(rw_report *)out = (rw_report){
        .renders = report->renders.value,
        .clients = report->clients.value,
        .nodes = report->nodes.value,
        .commits = report->commits.value,
        .bytes_in = report->bytes_in.value,
        .gpu_bytes = report->gpu_bytes.value,
        .stored_buffers = report->stored_buffers.value,
        .stored_textures = report->stored_textures.value,
        .stored_materials = report->stored_materials.value,
        .shared_bytes = report->shared_bytes.value,
        .figures = lend_figures(client, report->figures.value),
        .figure_count = report->figures.value.count,
        .advice = lend_advice(client, report->advice.value),
        .advice_count = report->advice.value.count,
    };
}

rw_status rw_query_stats(rw_client *client, rw_scope scope, rw_report *report) {
    wire_scope args = {.all_worlds = GIVEN_IF(scope == RW_ALL_WORLDS, true)};
    return rwi_query(client, RW_OK, WIRE_STATS, &args, read_report, report);
}
