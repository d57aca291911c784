// Finds reads of device memory that nothing has written. Here such memory is zero, as it often is
// on a GPU too, which is why the mistake goes unnoticed.
//
// Watching every access slows a kernel, so without --check only the start of a run is watched.
#include "analysis/describe.h"
#include "tools/cuda/state.h"
#include "vm/memory/access.h"

enum { WATCHED_INSTRUCTIONS = 1000000 };

struct Unwritten {
    Observer observer;
    bool is_attached, is_over;
    size_t tracked;     // How many allocations have a bitmap.
    uint8_t *is_access; // For each instruction: 1 if it is one, and 2 once it has been reported.
    uint64_t budget, last_count;
};

static bool is_checked(const Server *server) {
    return server->options.settings->check || server->options.settings->check_lanes;
}

void unwritten_track(Server *server, Allocation *allocation) {
    if (server->unwritten->is_over)
        return;
    allocation->written = pool_alloc(server->pool, divide_up(allocation->bytes, 8), 1);
    server->unwritten->tracked++;
}

void unwritten_forget(Server *server, Allocation *allocation) {
    server->unwritten->tracked -= allocation->written != NULL;
    pool_free(allocation->written);
    allocation->written = NULL;
}

static void mark(Allocation *allocation, uint64_t from, uint64_t bytes) {
    for (uint64_t end = min_u64(from + bytes, allocation->bytes); from < end;) {
        uint64_t whole = from % 8 == 0 ? (end - from) / 8 : 0;
        if (whole > 0)
            memset(allocation->written + from / 8, 0xff, whole);
        else
            allocation->written[from / 8] |= 1U << from % 8;
        from += whole > 0 ? 8 * whole : 1;
    }
}

// A struct's padding is never written, so one byte is enough.
static bool is_any_written(const Allocation *allocation, uint64_t from, uint64_t bytes) {
    for (uint64_t end = min_u64(from + bytes, allocation->bytes); from < end; from++)
        if (allocation->written[from / 8] >> from % 8 & 1)
            return true;
    return false;
}

void unwritten_mark(Server *server, uint32_t address, uint64_t bytes) {
    Allocation *allocation = server->unwritten->tracked ? allocation_at(server, address) : NULL;
    if (allocation && bytes == allocation->bytes)
        unwritten_forget(server, allocation);
    else if (allocation && allocation->written)
        mark(allocation, address - allocation->address, bytes);
}

static Severity count_finding(Server *server) {
    server->verdict.mistakes += is_checked(server);
    return is_checked(server) ? SEVERITY_ERROR : SEVERITY_WARNING;
}

void unwritten_check_copy(Server *server, const Work *work) {
    const CopyCall *copy = &work->copy;
    const Allocation *allocation = allocation_at(server, copy->from);
    if (!allocation || !allocation->written ||
        is_any_written(allocation, copy->from - allocation->address,
                       (copy->rows - 1) * copy->from_pitch + copy->width))
        return;
    if (report_at_site(server, count_finding(server), &work->site,
                       "this copies device memory that was never written"))
        note_address(server, server->diagnostics, "the source", copy->from);
}

static void report_read(Server *server, const Issue *issue, unsigned lane) {
    Pool *pool = pool_new(server->pool);
    Diagnostics report = {.text.pool = pool};
    const Block *block = issue->warp->block;
    report_at_instruction(&report, count_finding(server), server->program, issue->op->index,
                          pool_printf(pool, "this %s reads device memory that was never written",
                                      describe_access(issue->op->instruction)));
    Text thread = {.pool = pool};
    describe_thread(server->program, block->launch->launch, block->index, issue->warp->index, lane,
                    &thread);
    diag_note(&report, NO_SPAN, "in %s", thread.bytes);
    note_address(server, &report, "address", issue->access->address.lane[lane]);
    diag_hint(&report, "cudaMalloc does not clear memory; is a cudaMemset or a copy missing, or "
                       "too short?");
    queue_hold_report(server, &report);
    pool_destroy(pool);
}

static void watch_access(void *context, const Issue *issue) {
    Server *server = context;
    const Access *access = issue->access;
    uint8_t *may_report = &server->unwritten->is_access[issue->op->index];
    Allocation *allocation = NULL;
    FOR_EACH_LANE (lane, access ? access->lanes[SPACE_GLOBAL] : 0) {
        uint32_t address = access->address.lane[lane];
        if (!allocation || address - allocation->address >= allocation->bytes)
            allocation = allocation_at(server, address);
        if (!allocation || !allocation->written)
            continue;
        uint32_t offset = address - allocation->address;
        if (access->kind != REQUEST_STORE && *may_report == 1 &&
            !is_any_written(allocation, offset, access->bytes)) {
            *may_report = 2;
            report_read(server, issue, lane);
        }
        if (access->kind != REQUEST_LOAD)
            mark(allocation, offset, access->bytes);
    }
}

Unwritten *unwritten_new(Server *server) {
    // A fast launch that begins under a watch like this one keeps to one thread until it ends.
    const DeviceOptions *options = device_settled_options(server->device);
    bool costs_threads = options->fast && options->jobs > 1 && !is_checked(server);
    Unwritten *unwritten = NEW(server->pool, Unwritten);
    *unwritten = (Unwritten){.observer = {.context = server, .issue = watch_access},
                             .is_over = server->journal || costs_threads,
                             .budget = is_checked(server) ? NO_LIMIT : WATCHED_INSTRUCTIONS};
    return unwritten;
}

static void find_accesses(Server *server) {
    const Program *program = server->program;
    uint8_t *is_access = pool_alloc(server->pool, program->code.count + 1, 1);
    for (size_t i = 0; i < program->code.count; i++)
        is_access[i] = instruction_has(&program->code.items[i], FLAG_READS) ||
                       instruction_has(&program->code.items[i], FLAG_WRITES);
    server->unwritten->observer.only_at = server->unwritten->is_access = is_access;
}

uint64_t unwritten_watch(Server *server) {
    Unwritten *unwritten = server->unwritten;
    uint64_t count = device_now(server->device).instructions;
    if (unwritten->is_attached && count > unwritten->last_count)
        unwritten->budget -= min_u64(unwritten->budget, count - unwritten->last_count);
    unwritten->last_count = count;
    if (unwritten->budget == 0 && !unwritten->is_over) {
        unwritten->is_over = true;
        VEC_FOR_EACH (allocation, &server->allocations)
            unwritten_forget(server, *allocation);
    }
    bool is_wanted = unwritten->tracked > 0;
    if (is_wanted && !unwritten->is_access)
        find_accesses(server);
    if (is_wanted && !unwritten->is_attached) {
        device_observe(server->device, &unwritten->observer);
    } else if (!is_wanted && unwritten->is_attached) {
        device_ignore(server->device, &unwritten->observer);
        device_hasten(server->device);
    }
    unwritten->is_attached = is_wanted;
    return is_wanted ? unwritten->budget : NO_LIMIT;
}
