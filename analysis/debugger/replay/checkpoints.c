#include "analysis/debugger/replay/checkpoints.h"

#include <string.h>

// More would make the bookkeeping slower and going back hardly faster.
enum { MOST_CHECKPOINTS = 128 };

static size_t count_up_to(const Checkpoints *checkpoints, Point point) {
    size_t count = checkpoints->list.count;
    while (count > 0 && point_compare(checkpoints->list.items[count - 1].point, point) > 0)
        count--;
    return count;
}

const Checkpoint *checkpoints_latest(const Checkpoints *checkpoints, Point point) {
    size_t count = count_up_to(checkpoints, point);
    return count > 0 ? &checkpoints->list.items[count - 1] : NULL;
}

const Checkpoint *checkpoints_next_change(const Checkpoints *checkpoints, Point point) {
    for (size_t i = count_up_to(checkpoints, point); i < checkpoints->list.count; i++)
        if (checkpoints->list.items[i].is_change)
            return &checkpoints->list.items[i];
    return NULL;
}

uint64_t checkpoints_bytes(const Checkpoints *checkpoints) {
    uint64_t bytes = 0;
    VEC_FOR_EACH (checkpoint, &checkpoints->list)
        bytes += device_snapshot_bytes(checkpoint->snapshot);
    return bytes;
}

static void drop(Checkpoints *checkpoints, size_t index) {
    Checkpoint *checkpoint = &checkpoints->list.items[index];
    if (checkpoints->last == checkpoint->snapshot)
        checkpoints->last = NULL;
    device_snapshot_free(checkpoint->snapshot);
    memmove(checkpoint, checkpoint + 1, (--checkpoints->list.count - index) * sizeof *checkpoint);
}

void checkpoints_drop_from(Checkpoints *checkpoints, Point point) {
    while (checkpoints->list.count > 0 &&
           point_compare(VEC_LAST(&checkpoints->list)->point, point) >= 0)
        drop(checkpoints, checkpoints->list.count - 1);
}

// Drops the one that leaves the smallest gap for its distance from now, so that the gaps grow with
// the distance. False if only the first and the changes are left.
static bool thin(Checkpoints *checkpoints, Point now) {
    const Checkpoint *list = checkpoints->list.items;
    size_t count = checkpoints->list.count, chosen = 0;
    double least = 0, here = (double)now.moment.instructions;
    for (size_t i = 1; i < count; i++) {
        double at = (double)list[i].point.moment.instructions;
        double distance = at > here ? at - here : here - at;
        double next = i + 1 < count ? (double)list[i + 1].point.moment.instructions : at + distance;
        double loss = (next - (double)list[i - 1].point.moment.instructions) / (distance + 1);
        if (!list[i].is_change && (chosen == 0 || loss < least)) {
            chosen = i;
            least = loss;
        }
    }
    if (chosen > 0)
        drop(checkpoints, chosen);
    return chosen > 0;
}

// Gives the room that there is afterwards, which may still be less than was wanted.
static uint64_t make_room(Checkpoints *checkpoints, Point now, uint64_t wanted) {
    for (;;) {
        uint64_t used = checkpoints_bytes(checkpoints);
        uint64_t room = used < checkpoints->budget ? checkpoints->budget - used : 0;
        bool enough = room >= wanted && checkpoints->list.count < MOST_CHECKPOINTS;
        if (enough || !thin(checkpoints, now))
            return room;
    }
}

// A snapshot's size is known only once it is taken, so guess that it is like the last.
static DeviceSnapshot *snapshot_within_budget(Checkpoints *checkpoints, Point now) {
    uint64_t wanted = checkpoints->cost.new_bytes + checkpoints->cost.new_bytes / 4;
    for (;;) {
        uint64_t room = make_room(checkpoints, now, wanted);
        DeviceSnapshot *snapshot =
            device_snapshot(checkpoints->device, checkpoints->last, room, &checkpoints->cost);
        if (snapshot || room < wanted || room > checkpoints->budget / 2)
            return snapshot;
        wanted = 2 * room + 1;
    }
}

void checkpoints_take(Checkpoints *checkpoints, Point now, bool is_change) {
    VEC_RESERVE(checkpoints->pool, &checkpoints->list, checkpoints->list.count + 1);
    DeviceSnapshot *snapshot = snapshot_within_budget(checkpoints, now);
    checkpoints->did_not_fit = !snapshot;
    if (!snapshot && is_change)
        snapshot =
            device_snapshot(checkpoints->device, checkpoints->last, SIZE_MAX, &checkpoints->cost);
    if (!snapshot && is_change)
        pool_exhausted(checkpoints->pool);
    if (!snapshot)
        return;
    size_t index = count_up_to(checkpoints, now);
    Checkpoint *place = &checkpoints->list.items[index];
    memmove(place + 1, place, (checkpoints->list.count++ - index) * sizeof *place);
    *place = (Checkpoint){now, snapshot, is_change};
    checkpoints->last = snapshot;
}
