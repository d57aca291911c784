#include "vm/timing/gpu.h"

#include "vm/simt/block.h"
#include "vm/simt/step.h"

#include <stdlib.h>

// The next block starts in that place, from that cycle or when the dispatcher is free.
static void dispatch(Gpu *gpu, Sm *sm, BlockPlace *place, uint64_t cycle) {
    uint64_t ticks = interval_ticks(gpu->launch->machine->dispatch_interval);
    sm_expect_block(sm, place, gpu->next_block++, queue_pass(&gpu->dispatcher, cycle, ticks));
}

void gpu_deal_first_blocks(Gpu *gpu) {
    uint64_t cycle = gpu->first_cycle + gpu->launch->machine->launch_cycles;
    for (size_t place = 0; place < gpu->sms.items[0]->runner->places.count; place++)
        VEC_FOR_EACH (sm, &gpu->sms)
            if (place < (*sm)->runner->places.count)
                dispatch(gpu, *sm, &(*sm)->places[place], cycle);
}

uint64_t gpu_next_sync(const Gpu *gpu) {
    uint64_t next = NEVER;
    VEC_FOR_EACH (sm, &gpu->sms) {
        next = min_u64(next, (*sm)->next_cycle);
        VEC_FOR_EACH (place, &(*sm)->ended)
            next = min_u64(next, (*place)->end_cycle);
    }
    return round_up(next + 1, gpu->launch->machine->sync_cycles);
}

bool gpu_is_drained(const Gpu *gpu) {
    if (gpu->next_block < gpu->launch->block_count)
        return false;
    VEC_FOR_EACH (sm, &gpu->sms)
        for (uint32_t i = 0; i < (*sm)->scheduler_count; i++)
            if ((*sm)->schedulers[i].live_warps > 0 || (*sm)->starts.count > 0)
                return false;
    return true;
}

// A bucket sort. The requests all issued between two multiples of sync_cycles.
void gpu_order_requests(Gpu *gpu) {
    uint32_t length = (uint32_t)gpu->launch->machine->sync_cycles;
    uint64_t first = length, end = 0, start = NEVER;
    for (size_t i = gpu->sms.count; i-- > 0;)
        VEC_FOR_EACH (request, &gpu->sms.items[i]->memory.in_flight) {
            start = start == NEVER ? request->cycle / length * length : start;
            uint64_t at = request->cycle - start;
            request->next = gpu->by_cycle[at];
            gpu->by_cycle[at] = request;
            first = min_u64(first, at);
            end = max_u64(end, at + 1);
        }
    gpu->requests.count = 0;
    for (uint64_t at = first; at < end; at++)
        for (; gpu->by_cycle[at]; gpu->by_cycle[at] = gpu->by_cycle[at]->next)
            VEC_PUSH(gpu->pool, &gpu->requests, gpu->by_cycle[at]);
}

void gpu_serve_requests(Gpu *gpu) {
    VEC_FOR_EACH (entry, &gpu->requests) {
        MemoryRequest *request = *entry;
        if (request->write != NO_INDEX)
            warp_finish_write(&request->unit->pending.list.items[request->write]);
        request_visit_l2(request, gpu->system, &gpu->counts);
    }
}

void gpu_deliver_answers(Gpu *gpu, uint64_t now) {
    VEC_FOR_EACH (sm, &gpu->sms)
        if ((*sm)->memory.in_flight.count > 0)
            sm_take_answers(*sm, now);
}

static int by_ending(const void *left, const void *right) {
    const BlockPlace *a = *(BlockPlace *const *)left, *b = *(BlockPlace *const *)right;
    if (a->end_cycle != b->end_cycle)
        return compare_u64(a->end_cycle, b->end_cycle);
    return a->sm != b->sm ? compare_u64(a->sm, b->sm) : compare_u64(a->first_slot, b->first_slot);
}

void gpu_replace_blocks(Gpu *gpu, uint64_t before, Budget *budget) {
    gpu->ending.count = 0;
    VEC_FOR_EACH (sm, &gpu->sms)
        for (size_t i = (*sm)->ended.count; i-- > 0;)
            if ((*sm)->ended.items[i]->end_cycle < before) {
                VEC_PUSH(gpu->pool, &gpu->ending, (*sm)->ended.items[i]);
                VEC_REMOVE(&(*sm)->ended, i);
            }
    if (gpu->ending.count > 1)
        qsort(gpu->ending.items, gpu->ending.count, sizeof(BlockPlace *), by_ending);

    const Machine *machine = gpu->launch->machine;
    uint64_t delay =
        machine->dispatch_cycles + gpu->launch->warps_per_block * machine->dispatch_warp_cycles;
    VEC_FOR_EACH (place, &gpu->ending) {
        uint64_t cycle = (*place)->end_cycle;
        Sm *sm = gpu->sms.items[(*place)->sm];
        NOTIFY_TIMING(sm->runner->observers, place_freed, *place, cycle);
        (*place)->is_taken = false;
        if ((*place)->block)
            block_end((*place)->block, cycle, budget);
        if (gpu->next_block < gpu->launch->block_count)
            dispatch(gpu, sm, *place, cycle + delay);
    }
}
