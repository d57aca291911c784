#include "vm/memory/pending.h"

PendingWrite *pending_add(Pool *pool, PendingWrites *pending, const Access *access) {
    VEC_RESERVE(pool, &pending->list, pending->list.count + 1);
    PendingWrite *write = &pending->list.items[pending->list.count++];
    write->access = *access;
    write->access.lines = NULL; // The next access reuses the list of lines.
    pending->has_atomics |= access->kind == REQUEST_ATOMIC;
    for (unsigned i = 0; i < access->line_count; i++)
        key_filter_add(&pending->lines, access->lines[i].line);
    return write;
}

void pending_clear(PendingWrites *pending) {
    if (pending->list.count > 0)
        pending->lines = (KeyFilter){0};
    pending->list.count = 0;
    pending->has_atomics = false;
}

// The global lanes of an access that touch any of those bytes.
static LaneMask lanes_touching(const Access *access, uint32_t address, uint32_t count) {
    uint32_t reach = access->bytes - 1;
    return row_lanes_between(&access->address, address - reach, count + reach) &
           access->lanes[SPACE_GLOBAL];
}

bool pending_atomic_overlaps(const PendingWrites *pending, const Access *access) {
    for (unsigned i = 0; pending->has_atomics && i < access->line_count; i++) {
        LineUse use = access->lines[i];
        for (size_t n = 0;
             n < pending->list.count && key_filter_may_have(&pending->lines, use.line); n++) {
            const Access *other = &pending->list.items[n].access;
            if (other->kind == REQUEST_ATOMIC)
                FOR_EACH_LANE (lane, lanes_touching(other, use.line * LINE_BYTES, LINE_BYTES))
                    if (use.sectors >> (other->address.lane[lane] / SECTOR_BYTES % LINE_SECTORS) &
                        1)
                        return true;
        }
    }
    return false;
}

void pending_overlay(const PendingWrites *pending, uint32_t address, uint32_t count,
                     uint8_t *bytes) {
    VEC_FOR_EACH (write, &pending->list) {
        const Access *store = &write->access;
        FOR_EACH_LANE (lane,
                       store->kind == REQUEST_STORE ? lanes_touching(store, address, count) : 0)
            for (uint32_t n = 0; n < store->bytes; n++) {
                uint32_t at = store->address.lane[lane] + n - address;
                if (at < count)
                    bytes[at] = (uint8_t)(write->data[n / 4].lane[lane] >> n % 4 * 8);
            }
    }
}

// Each line that was read is put together from the lanes, overlaid, and taken apart again.
void pending_forward(const PendingWrites *pending, const Access *access, Row *d) {
    for (unsigned i = 0; i < access->line_count; i++) {
        if (!key_filter_may_have(&pending->lines, access->lines[i].line))
            continue;
        uint32_t start = access->lines[i].line * LINE_BYTES;
        LaneMask readers = lanes_touching(access, start, LINE_BYTES);
        uint8_t line[LINE_BYTES] = {0};
        FOR_EACH_LANE (lane, readers)
            for (uint32_t n = 0, at = access->address.lane[lane] - start; n < access->bytes; n += 4)
                write_piece(&line[at + n], access->bytes, d[n / 4].lane[lane]);
        pending_overlay(pending, start, LINE_BYTES, line);
        FOR_EACH_LANE (lane, readers)
            for (uint32_t n = 0, at = access->address.lane[lane] - start; n < access->bytes; n += 4)
                d[n / 4].lane[lane] = read_piece(&line[at + n], access->bytes);
    }
}
