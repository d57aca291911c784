#include "analysis/debugger/replay/history.h"

#include "analysis/debugger/replay/checkpoints.h"
#include "support/arith.h"

// All in instructions.
enum {
    SLICE = 1 << 20,          // Between checks for an interrupt.
    LEAST_INTERVAL = 1 << 19, // Between the snapshots of a long replay.
    LEAST_NEARNESS = 1 << 15, // Of the last snapshot before a replay's goal.
    LEAST_IN_ORDER = 1 << 14, // That a search runs before it lets SMs run ahead.
    MOST_SETTLING = 1 << 25,  // That a stop replays to leave a snapshot nearby.
    FIRST_WINDOW = 1 << 14,   // Of a search backwards.
};

// Snapshots are spaced so that they take about a tenth of the time. For that, one instruction must
// run for this many bytes that a snapshot compares, and one for this many that it copies.
enum { COMPARED_BYTES_EACH = 32, COPIED_BYTES_EACH = 4 };

struct History {
    Device *device;
    HistoryOptions options;
    Observer observer;
    Checkpoints checkpoints;
    Point now;
    uint64_t last_tried; // Where a snapshot was last due.
    uint64_t next_look;  // When to check for an interrupt next.
    bool must_arrive;    // Interrupts are ignored.
    Issue suspect;
    Access suspect_access;
    const Probe *probe;
    const uint8_t *no_instructions; // A mark for each, none of them set.
};

int point_compare(Point a, Point b) {
    // A cycle that has yet to be reached has no count of instructions.
    if (a.moment.instructions == NO_LIMIT || b.moment.instructions == NO_LIMIT) {
        int by_cycle = compare_u64(a.moment.cycle, b.moment.cycle);
        int a_rank = a.kind == POINT_START ? -1 : a.kind != POINT_CYCLE;
        int b_rank = b.kind == POINT_START ? -1 : b.kind != POINT_CYCLE;
        return by_cycle != 0 ? by_cycle : a_rank - b_rank;
    }
    if (a.moment.instructions != b.moment.instructions)
        return compare_u64(a.moment.instructions, b.moment.instructions);
    if (a.kind != b.kind)
        return compare_u64(a.kind, b.kind);
    return a.kind == POINT_CYCLE ? compare_u64(a.moment.cycle, b.moment.cycle) : 0;
}

static Point before(uint64_t instruction) {
    return (Point){POINT_BEFORE, {NO_LIMIT, instruction}};
}

static Point after(uint64_t instructions) {
    return (Point){POINT_AFTER, {NO_LIMIT, instructions}};
}

// A search has no goal.
#define NO_GOAL (NO_LIMIT - 1)

static const DeviceSnapshot *give_checkpoint(void *context, Moment moment) {
    (void)moment; // It is no earlier than `now`, where this part of the replay began.
    History *history = context;
    const Checkpoint *checkpoint = checkpoints_latest(&history->checkpoints, history->now);
    return history->checkpoints.last = checkpoint ? checkpoint->snapshot : NULL;
}

History *history_new(Pool *pool, Device *device, const Program *program, HistoryOptions options) {
    History *history = NEW(pool, History);
    *history = (History){
        .device = device,
        .options = options,
        .no_instructions = pool_alloc(pool, program->code.count + 1, 1),
        .observer = {.context = history, .on_any_thread = true, .checkpoint = give_checkpoint},
        .checkpoints = {pool, device, .budget = options.budget},
    };
    device_observe(device, &history->observer);
    checkpoints_take(&history->checkpoints, history->now, false);
    return history;
}

void history_free(History *history) {
    checkpoints_drop_from(&history->checkpoints, (Point){POINT_START, {0, 0}});
}

Point history_now(const History *history) {
    return history->now;
}

size_t history_snapshot_count(const History *history) {
    return history->checkpoints.list.count;
}

uint64_t history_bytes(const History *history) {
    return checkpoints_bytes(&history->checkpoints);
}

const Issue *history_suspect(const History *history) {
    return &history->suspect;
}

static void restore(History *history, const Checkpoint *checkpoint) {
    history->checkpoints.last = checkpoint ? checkpoint->snapshot : NULL;
    device_restore(history->device, history->checkpoints.last);
    history->now = checkpoint ? checkpoint->point : (Point){POINT_START, {0, 0}};
}

// When to take snapshots.

static uint64_t interval(const History *history) {
    SnapshotCost cost = history->checkpoints.cost;
    return max_u64(LEAST_INTERVAL,
                   cost.read_bytes / COMPARED_BYTES_EACH + cost.new_bytes / COPIED_BYTES_EACH);
}

// Replaying this far takes less time than restoring a snapshot does.
static uint64_t nearness(const History *history) {
    return max_u64(LEAST_NEARNESS, history->checkpoints.cost.read_bytes / 1024);
}

static uint64_t last_saved(const History *history, Point point) {
    const Checkpoint *checkpoint = checkpoints_latest(&history->checkpoints, point);
    return checkpoint ? checkpoint->point.moment.instructions : 0;
}

// Snapshots come at even intervals, and then ever closer together on the way to a goal.
static uint64_t next_snapshot(const History *history, uint64_t goal) {
    uint64_t now = history->now.moment.instructions, saved = last_saved(history, history->now);
    if (history->checkpoints.did_not_fit) {
        saved = max_u64(saved, min_u64(history->last_tried, now));
        goal = NO_GOAL;
    }
    uint64_t due = saved + interval(history);
    if (goal < NO_GOAL)
        for (uint64_t gap = nearness(history); gap <= goal - now && 2 * gap <= goal - saved;
             gap *= 4)
            due = min_u64(due, goal - gap);
    return max_u64(due, now);
}

// Going forwards.

static bool ask_probe(void *context, const Issue *issue) {
    const Probe *probe = ((const History *)context)->probe;
    return probe->suspects(probe->context, issue);
}

static bool note_suspect(void *context, const Issue *issue) {
    History *history = context;
    history->suspect = *issue;
    if (issue->access) {
        history->suspect_access = *issue->access;
        history->suspect.access = &history->suspect_access;
    }
    return true;
}

// Asks the device which instruction is about to issue, without letting it.
static void peek(History *history) {
    history->observer.stops = note_suspect;
    history->observer.only_at = NULL;
    history->observer.ordered = true;
    device_run(history->device, MOMENT_END);
}

static void stop_short_of(Moment *limit, Point point) {
    if (point.kind == POINT_CYCLE)
        limit->cycle = min_u64(limit->cycle, point.moment.cycle);
    else if (point.kind != POINT_END)
        limit->instructions =
            min_u64(limit->instructions, point.moment.instructions - (point.kind == POINT_AFTER));
}

static bool is_one_issue_away(Point now, Point point) {
    return now.kind == POINT_BEFORE && point.kind == POINT_AFTER &&
           point.moment.instructions == now.moment.instructions + 1;
}

// Runs the device once, as far as `limit` but not past the goal or a change.
static DeviceStatus run_leg(History *history, Point goal, Moment limit) {
    const Checkpoint *change = checkpoints_next_change(&history->checkpoints, history->now);
    Point other = change ? change->point : goal;
    stop_short_of(&limit, goal);
    stop_short_of(&limit, other);
    bool one = is_one_issue_away(history->now, goal) || is_one_issue_away(history->now, other);
    DeviceStatus status = one ? device_issue(history->device) : device_run(history->device, limit);

    Moment now = device_now(history->device);
    history->now = (Point){status > DEVICE_STOPPED    ? POINT_END
                           : status == DEVICE_STOPPED ? POINT_BEFORE
                           : one                      ? POINT_AFTER
                           : now.cycle >= limit.cycle ? POINT_CYCLE
                                                      : POINT_BEFORE,
                           now};
    if (change && point_compare(history->now, change->point) == 0)
        restore(history, change);
    return status;
}

static bool is_interrupted(const History *history) {
    return !history->must_arrive && history->options.interrupted(history->options.context);
}

// Takes a snapshot if one is due, and gives the count of instructions at which the next is.
static uint64_t keep_up_snapshots(History *history, uint64_t goal) {
    uint64_t due = next_snapshot(history, goal);
    if (due > history->now.moment.instructions || history->now.kind != POINT_BEFORE)
        return due;
    history->last_tried = due;
    checkpoints_take(&history->checkpoints, history->now, false);
    return max_u64(due + 1, next_snapshot(history, goal));
}

// A stop while SMs run ahead costs a replay from the last snapshot, and keeping them in order is
// slow. So a search stays in order for about as long as that replay would take.
static Replay go_forwards(History *history, Point goal, const Probe *probe) {
    uint64_t start = history->now.moment.instructions;
    uint64_t in_order_until =
        probe ? start + max_u64(LEAST_IN_ORDER, start - last_saved(history, history->now)) : 0;
    history->probe = probe;
    history->observer.stops = probe ? ask_probe : NULL;
    history->observer.only_at = probe ? probe->only_at : history->no_instructions;
    while (point_compare(history->now, goal) < 0) {
        uint64_t now = history->now.moment.instructions;
        if (history->now.kind == POINT_END)
            return REPLAY_ENDED;
        // A search may be one of very many short ones, so it looks now and then even so.
        if (now >= history->next_look || now + SLICE < history->next_look) {
            history->next_look = now + SLICE / 4;
            if (is_interrupted(history))
                return REPLAY_INTERRUPTED;
        }
        uint64_t due = keep_up_snapshots(history, probe ? NO_GOAL : goal.moment.instructions);
        history->observer.ordered = now < in_order_until;
        uint64_t last = min_u64(due, now + SLICE);
        if (history->observer.ordered)
            last = min_u64(last, in_order_until);
        if (run_leg(history, goal, (Moment){NO_LIMIT, last}) == DEVICE_STOPPED) {
            peek(history);
            return REPLAY_FOUND;
        }
    }
    return history->now.kind == POINT_END ? REPLAY_ENDED : REPLAY_ARRIVED;
}

Replay history_search(History *history, const Probe *probe) {
    return go_forwards(history, before(NO_GOAL), probe);
}

Replay history_issue(History *history) {
    history->observer.stops = NULL;
    Point goal = after(history->now.moment.instructions + 1);
    return run_leg(history, goal, MOMENT_END) > DEVICE_STOPPED ? REPLAY_ENDED : REPLAY_ARRIVED;
}

// Going either way.

static Replay go(History *history, Point goal) {
    const Checkpoint *nearest = checkpoints_latest(&history->checkpoints, goal);
    uint64_t now = history->now.moment.instructions;
    if (point_compare(history->now, goal) > 0 ||
        (nearest && nearest->point.moment.instructions > now + nearness(history)))
        restore(history, nearest);
    return go_forwards(history, goal, NULL);
}

Replay history_go_before(History *history, uint64_t instruction) {
    return go(history, before(instruction));
}

Replay history_go_to_cycle(History *history, uint64_t cycle) {
    return go(history, (Point){POINT_CYCLE, {cycle, NO_LIMIT}});
}

void history_return(History *history, Point point) {
    history->must_arrive = true;
    go(history, point);
    history->must_arrive = false;
}

void history_settle(History *history) {
    Point here = history->now;
    uint64_t gap = here.moment.instructions - last_saved(history, here);
    if (gap <= 4 * nearness(history) || gap > MOST_SETTLING || history->checkpoints.did_not_fit)
        return;
    restore(history, checkpoints_latest(&history->checkpoints, here));
    history_return(history, here);
}

// Searching backwards is searching forwards through one window after another, each earlier and
// larger than the last.

typedef VEC(uint64_t) Hits;

static uint64_t window_start(const History *history, uint64_t end, uint64_t window) {
    uint64_t saved = last_saved(history, before(end - 1));
    return end - saved <= 2 * window ? saved : end - window;
}

static Replay scan(History *history, const Probe *probe, uint64_t end, Hits *hits) {
    Replay replay;
    // Any further, and it might print what the user has yet to reach.
    while ((replay = go_forwards(history, after(end), probe)) == REPLAY_FOUND) {
        uint64_t instruction = history->now.moment.instructions;
        if (!probe->confirms || probe->confirms(probe->context, &history->suspect))
            VEC_PUSH(history->checkpoints.pool, hits, instruction);
        if (history->now.moment.instructions == instruction)
            history_issue(history);
    }
    return replay;
}

Replay history_search_back(History *history, const Probe *probe, uint64_t end, uint64_t *count,
                           uint64_t *found) {
    uint64_t wanted = *count, window = FIRST_WINDOW;
    Hits hits = {0};
    Replay replay = REPLAY_ENDED;
    for (*count = 0; end > 0 && *count < wanted; window = min_u64(8 * window, UINT32_MAX)) {
        uint64_t start = window_start(history, end, window);
        replay = history_go_before(history, start);
        bool is_last = probe->exhausted && probe->exhausted(probe->context);
        hits.count = 0;
        if (replay != REPLAY_INTERRUPTED)
            replay = scan(history, probe, end, &hits);
        if (replay == REPLAY_INTERRUPTED)
            break;
        uint64_t taken = min_u64(hits.count, wanted - *count);
        if (taken > 0)
            *found = hits.items[hits.count - taken];
        *count += taken;
        end = is_last ? 0 : start;
    }
    pool_free(hits.items);
    return replay == REPLAY_INTERRUPTED ? replay : *count > 0 ? REPLAY_FOUND : REPLAY_ENDED;
}

void history_keep_change(History *history) {
    checkpoints_drop_from(&history->checkpoints, history->now);
    checkpoints_take(&history->checkpoints, history->now, true);
    device_forget_output(history->device);
}

void history_restart(History *history) {
    Point start = {POINT_START, {0, 0}};
    const Checkpoint *change = checkpoints_next_change(&history->checkpoints, start);
    if (change)
        checkpoints_drop_from(&history->checkpoints, change->point);
    restore(history, checkpoints_latest(&history->checkpoints, start));
    device_forget_output(history->device);
}
