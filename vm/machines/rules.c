// What a machine's keys must agree on.
#include "support/arith.h"
#include "vm/machines/loader.h"

#include <inttypes.h>

// Two keys that disagree are reported at the one given last, which is the user's.
static Span later_of(const Loader *loader, const char *one, const char *other) {
    const Origin *first = origin_of(loader, machine_key_named(one));
    const Origin *second = origin_of(loader, machine_key_named(other));
    return first->layer >= second->layer ? first->span : second->span;
}

static bool check_sync_within(Loader *loader, const char *path, const char *what, uint64_t cycles) {
    uint64_t sync_cycles = loader->machine->sync_cycles;
    if (sync_cycles <= cycles)
        return true;
    diag_error(loader->diagnostics, later_of(loader, "sync_cycles", path),
               "sync_cycles (%" PRIu64 ") must not exceed %s (%" PRIu64 ")", sync_cycles, what,
               cycles);
    diag_hint(loader->diagnostics, "set sync_cycles to %" PRIu64 " or less", cycles);
    return false;
}

// The device runs each SM alone for sync_cycles, so nothing may reach another SM sooner.
static void check_sync(Loader *loader) {
    static const char *const delays[] = {"dispatch_cycles", "l2.latency", "dram.latency",
                                         "host.latency", "peer.latency"};
    const Machine *machine = loader->machine;
    for (size_t i = 0; i < COUNT_OF(delays); i++) {
        const uint64_t *cycles =
            (const void *)((const char *)machine + machine_key_named(delays[i])->offset);
        if (!check_sync_within(loader, delays[i], delays[i], *cycles))
            return;
    }
    if (machine->serial.enabled)
        check_sync_within(loader, "serial.enabled", "the cycles of the quickest serial instruction",
                          machine->serial.fetch +
                              min_u64(machine->serial.load, machine->serial.other));
}

void loader_check_rules(Loader *loader) {
    const Machine *machine = loader->machine;
    check_sync(loader);
    if (machine->shared.banks & (machine->shared.banks - 1))
        diag_error(loader->diagnostics, origin_of(loader, machine_key_named("shared.banks"))->span,
                   "shared.banks must be a power of two, not %" PRIu64, machine->shared.banks);
}
