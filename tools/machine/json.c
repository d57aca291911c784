// What `simt machine --json` prints.
#include "support/json.h"
#include "tools/machine/show.h"
#include "vm/machines/figures.h"

#include <inttypes.h>

static json_t *identity_json(Pool *pool, const Machine *machine) {
    json_t *object = json_object();
    json_put(&object, "name", json_text(machine->name));
    json_put(&object, "description", json_text(machine->description));
    json_put(&object, "assumed", json_text(machine->assumed));
    json_put(&object, "model",
             json_text(pool_printf(pool, "%016" PRIx64, machine_digest(machine))));
    return object;
}

static json_t *unit_json(const UnitFigures *unit, const Figures *figures) {
    json_t *object = json_object(), *per_number = json_object();
    json_put(&object, "tensor", json_boolean(unit->is_tensor));
    json_put(&object, unit->is_tensor ? "fma_per_cycle" : "lanes", json_count(unit->lanes));
    json_put(&object, "latency", json_count(unit->latency));
    json_put(&object, "operations_per_second", json_real(unit->operations_per_second));
    for (size_t i = 0; i < figures->level_count; i++)
        json_put(&per_number, figures->levels[i].name,
                 json_real(operations_per_number(unit, &figures->levels[i])));
    json_put(&object, "operations_per_number", per_number);
    return object;
}

static json_t *level_json(const LevelFigures *level) {
    json_t *object = json_object();
    if (level->bytes > 0)
        json_put(&object, "bytes", json_count(level->bytes));
    json_put(&object, "latency", json_count(level->latency));
    json_put(&object, "bytes_per_second", json_real(level->bytes_per_second));
    json_put(&object, "bytes_in_flight", json_real(level->bytes_in_flight));
    return object;
}

static json_t *block_json(const BlockQuery *block) {
    json_t *object = json_object();
    json_put(&object, "threads", json_count(block->threads));
    json_put(&object, "registers", json_count(block->registers));
    json_put(&object, "shared_bytes", json_count(block->shared_bytes));
    json_put(&object, "blocks_per_sm", json_count(block->fit.blocks_per_sm));
    json_put(&object, "occupancy", json_real(block->occupancy));
    json_put(&object, "limit", json_text(block->fit.limit));
    json_put(&object, "l1_bytes", json_count(block->fit.l1_bytes));
    return object;
}

static json_t *new_document(void) {
    json_t *object = json_object();
    json_put(&object, "format", json_count(1));
    return object;
}

void machine_write_json(const Machine *machine, const BlockQuery *block, Text *out) {
    Figures figures = machine_figures(machine);
    json_t *object = new_document();
    json_put(&object, "machine", identity_json(out->pool, machine));
    json_put(&object, "clock_mhz", json_real((double)machine->clock_khz / 1000));
    json_put(&object, "sms", json_count(machine->sms));
    json_put(&object, "schedulers", json_count(figures.schedulers));
    json_put(&object, "resident_warps", json_count(figures.warps));
    json_put(&object, "resident_threads", json_count(figures.threads));
    json_put(&object, "register_bytes", json_count(figures.register_bytes));

    json_t *units = json_object(), *levels = json_object();
    for (size_t i = 0; i < figures.unit_count; i++)
        json_put(&units, figures.units[i].name, unit_json(&figures.units[i], &figures));
    for (size_t i = 0; i < figures.level_count; i++)
        json_put(&levels, figures.levels[i].name, level_json(&figures.levels[i]));
    json_put(&object, "units", units);
    json_put(&object, "levels", levels);
    if (block)
        json_put(&object, "block", block_json(block));
    json_add_to_text(out, object);
}

void machine_list_json(const Machine *machines, size_t count, Text *out) {
    json_t *object = new_document(), *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_push(&list, identity_json(out->pool, &machines[i]));
    json_put(&object, "machines", list);
    json_add_to_text(out, object);
}
