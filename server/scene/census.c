#include "server/scene/census.h"

#include "server/libuv.h"
#include "server/log.h"
#include "server/scene/budget.h"
#include "server/scene/world.h"

#include <stdio.h>

static const uint64_t PUBLISH_EVERY_NS = 100000000;

/* Fewer pictures finish between two turns than a history remembers. */
static void time_new_pictures(vitals *figures, const history *past) {
    for (; figures->pictures < past->renders; figures->pictures++) {
        const wire_stats *taken = &past->recent.items[figures->pictures % RENDERS_REMEMBERED];
        duration_histogram_add(&figures->picture_cpu, taken->cpu_ms.value / 1000);
        duration_histogram_add(&figures->picture_gpu, taken->gpu_ms.value / 1000);
    }
}

static void count_worlds(vitals *figures, const scene *all) {
    figures->connected_clients = figures->viewers = figures->departed_clients = figures->nodes = 0;
    figures->worlds = all->worlds.count;
    array_each(each, &all->worlds) {
        figures->nodes += (*each)->nodes.alive;
        array_each(member, &(*each)->clients)
            if ((*member)->departure)
                figures->departed_clients++;
            else if ((*member)->is_viewer)
                figures->viewers++;
            else
                figures->connected_clients++;
    }
    figures->suspended_clients = all->suspended_count;
    figures->departed_clients -= all->suspended_count;
}

static void describe_renderer(vitals *figures, const gpu_renderer *renderer) {
    snprintf(figures->renderer, sizeof figures->renderer, "%s", renderer->name);
    snprintf(figures->device, sizeof figures->device, "%s", renderer->device);
    figures->in_software = renderer->in_software;
    figures->resident_gpu_bytes = renderer->resident_bytes;
}

void census_take(scene *all, bool about_to_rest) {
    census *counted = &all->census;
    vitals *figures = &counted->figures;
    time_new_pictures(figures, &all->past);
    for (; figures->device_resets < all->renderer->resets; figures->device_resets++)
        log_event(LOG_WARNING, "the device was lost, and has been reset",
                  {"device", .text = all->renderer->device});
    uint64_t now = uv_hrtime();
    if (!about_to_rest && now - counted->published_at < PUBLISH_EVERY_NS) return;
    counted->published_at = now;

    count_worlds(figures, all);
    describe_renderer(figures, all->renderer);
    figures->commits = all->past.commits;
    figures->committed_bytes = all->past.bytes_in;
    budget_usage held = budget_of_all(all);
    figures->objects = held.objects;
    figures->memory = held.memory;
    figures->gpu_memory = held.gpu_memory;
    figures->memory_limit = all->limits.most[LIMIT_MEMORY];
    figures->gpu_memory_limit = all->limits.most[LIMIT_GPU_MEMORY];
    figures->connection_limit = all->limits.most[LIMIT_CONNECTIONS];
    vitals_publish(figures);
    if (!about_to_rest) return;
    refusals_flush_log(&all->refused);
    vitals_rest();
}
