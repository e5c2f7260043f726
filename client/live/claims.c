#include "client/live/claims.h"

#include "base/hash_set.h"
#include "base/unaligned.h"

#include <string.h>

static rwi_claim *claim_at(const rwi_claims *claims, uint32_t number) {
    return &claims->all.items[number - 1];
}

/* Its number, or 0. It holds one cell that does not exist, so that it lasts while it is made. */
static uint32_t begin_claim(rwi_claims *claims, rwi_message *message) {
    uint32_t number = claims->first_free;
    if (number)
        claims->first_free = claim_at(claims, number)->next_free;
    else if (array_push(&claims->all, (rwi_claim){0}))
        number = (uint32_t)claims->all.count;
    if (number) *claim_at(claims, number) = (rwi_claim){message, .held = 1};
    return number;
}

void rwi_claims_drop(rwi_claims *claims, rwi_message *message) {
    rwi_ring_remove(&message->order);
    rwi_ring_remove(&message->kin);
    claims->frame->cost -= rwi_message_cost(message);
    free(message);
}

static void release(rwi_claims *claims, uint32_t number, bool replaced) {
    rwi_claim *claim = number ? claim_at(claims, number) : NULL;
    if (!claim || --claim->held) return;
    if (replaced) rwi_claims_drop(claims, claim->message);
    claim->next_free = claims->first_free;
    claims->first_free = number;
}

/* A cell that cannot be noted is held for good. */
static void take_cell(rwi_claims *claims, id_map *cells, uint32_t key, uint32_t number) {
    uint32_t before = id_map_get(cells, key);
    claim_at(claims, number)->held++;
    if (id_map_set(cells, key, number)) release(claims, before, true);
}

void rwi_claim_footprint(rwi_claims *claims, rwi_cells *cells, rwi_message *message,
                         rwi_footprint footprint) {
    uint32_t key = (uint32_t)hash_words(&footprint, sizeof footprint) | 1;
    for (uint32_t other; (other = id_map_get(&cells->footprints, key)); key += 2)
        if (!memcmp(&claim_at(claims, other)->footprint, &footprint, sizeof footprint)) break;

    uint32_t number = begin_claim(claims, message);
    if (!number) return;
    claim_at(claims, number)->footprint = footprint;
    take_cell(claims, &cells->footprints, key, number);
    release(claims, number, true);
}

/* The usual step writes just what the last one did, and can take over its claim. */
static bool inherit(rwi_claims *claims, rwi_cells *cells, rwi_message *message, unsigned columns,
                    wire_rows rows) {
    uint32_t first_key = *(const unaligned_u32 *)rows.data + 1;
    uint32_t number = id_map_get(&cells->columns[__builtin_ctz(columns)], first_key);
    rwi_claim *last = number ? claim_at(claims, number) : NULL;
    if (!last || last->held != last->written || last->footprint.fields != columns ||
        last->rows.count != rows.count ||
        memcmp(last->rows.data, rows.data, rows.count * sizeof(uint32_t)) != 0)
        return false;
    rwi_claims_drop(claims, last->message);
    last->message = message;
    last->rows = rows;
    return true;
}

void rwi_claim_rows(rwi_claims *claims, rwi_cells *cells, rwi_message *message, unsigned columns,
                    wire_rows rows) {
    if (columns && rows.count && inherit(claims, cells, message, columns, rows)) return;
    uint32_t number = begin_claim(claims, message);
    if (!number) return;
    const unaligned_u32 *row = rows.data;
    for (size_t column = 0; column < RWI_MOST_COLUMNS; column++)
        for (size_t i = 0; columns >> column & 1 && i < rows.count; i++)
            take_cell(claims, &cells->columns[column], row[i] + 1, number);

    rwi_claim *claim = claim_at(claims, number);
    claim->footprint.fields = columns;
    claim->rows = rows;
    claim->written = claim->held - 1;
    release(claims, number, true);
}

void rwi_claims_end_row(rwi_claims *claims, rwi_cells *cells, uint32_t row) {
    for (size_t column = 0; column < RWI_MOST_COLUMNS; column++) {
        uint32_t number = id_map_get(&cells->columns[column], row + 1);
        if (number) id_map_remove(&cells->columns[column], row + 1);
        release(claims, number, true);
    }
}

/* The next frame is likely to need as much room, and growing costs more than filling. */
static void empty(id_map *cells) {
    if (cells->count < cells->capacity / 16)
        id_map_deinit(cells);
    else
        id_map_clear(cells);
}

static void forget(rwi_claims *claims, id_map *cells) {
    for (uint32_t i = 0; i < cells->capacity; i++)
        if (cells->entries[i].key) release(claims, cells->entries[i].value, false);
    empty(cells);
}

void rwi_claims_forget(rwi_claims *claims, rwi_cells *cells) {
    forget(claims, &cells->footprints);
    for (size_t column = 0; column < RWI_MOST_COLUMNS; column++)
        forget(claims, &cells->columns[column]);
}

void rwi_cells_empty(rwi_cells *cells) {
    empty(&cells->footprints);
    for (size_t column = 0; column < RWI_MOST_COLUMNS; column++) empty(&cells->columns[column]);
}

void rwi_cells_deinit(rwi_cells *cells) {
    id_map_deinit(&cells->footprints);
    for (size_t column = 0; column < RWI_MOST_COLUMNS; column++)
        id_map_deinit(&cells->columns[column]);
}
