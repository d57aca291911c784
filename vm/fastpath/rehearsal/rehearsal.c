// Takes each block of a launch through its rehearsal, and keeps the recordings of its warps.
#include "vm/fastpath/rehearsal/stage.h"
#include "vm/fastpath/warp/liveness.h"

// With fewer warps than this, a launch's registers stay in the host's cache anyway.
enum { LEAST_WARPS = 8 };
enum { MOST_BLOCKS = 1 << 26 }; // A claim has 32 bits for a warp's number.

typedef VEC(uint32_t) Recording;

// The part of a rehearsal that is one SM's.
typedef struct {
    BlockMover mover; // It comes first, so that the SM's pointer to it leads here.
    Rehearsal *rehearsal;
    Recording *recordings; // For each slot.
    // A block whose rehearsal is over needs no struct, so the next takes the same, which is cached.
    VEC(Block *) spare_blocks;
    // For each of those structs. They are used only by a block that has to wait for something.
    void **storage;
    SharedClaims **claims;
} Stage;

void rehearsal_bind(Code *code) {
    for (Op *op = code->ops; op < code->ops + code_op_count(code); op++) {
        if (op->kind != KIND_ATOMIC || op->polls || type_table[op->instruction->type].is_float)
            continue;
        RowSet result = {0};
        for (unsigned word = 0; word < op->result_words; word++)
            row_set_add(&result, op->d.offset / sizeof(Row) + word);
        RowSet live = live_rows(code, op + 1, result);
        op->commutes = memcmp(&live, &(RowSet){0}, sizeof live) == 0;
    }
}

Rehearsal *rehearsal_new(Pool *pool, const LaunchState *launch, const Fastpath *fastpath,
                         Cautions cautions) {
    if (!fastpath || cautions & (CAUTION_NEVER | CAUTION_STOPS) || launch->shuffled ||
        launch->machine->serial.enabled || launch->block_count > MOST_BLOCKS ||
        launch->block_count * launch->warps_per_block < LEAST_WARPS)
        return NULL;
    unsigned threads = fastpath_threads(fastpath);
    Rehearsal *rehearsal = NEW(pool, Rehearsal);
    *rehearsal =
        (Rehearsal){launch,
                    cautions,
                    .rehearse_warp = BUILD_OF(rehearse_warp, launch->code->level),
                    .claim_bytes = sizeof(SharedClaims) +
                                   (launch->shared_extent / 4 / CLAIM_WORDS + 2) * sizeof(Claim),
                    .arrays = NEW_ARRAY(pool, ArrayClaims, launch->memory->regions.count),
                    .scratches = NEW_ARRAY(pool, Scratch, threads)};
    return rehearsal;
}

Cautions rehearsal_failure(const Rehearsal *rehearsal) {
    return rehearsal->failure;
}

void rehearsal_wind_down(Rehearsal *rehearsal) {
    __atomic_store_n(&rehearsal->is_winding_down, true, __ATOMIC_RELAXED);
}

bool rehearsal_is_winding_down(const Rehearsal *rehearsal) {
    return __atomic_load_n(&rehearsal->is_winding_down, __ATOMIC_RELAXED);
}

static const Scratch *scratch_for(const Sm *sm, const Rehearsal *rehearsal) {
    const LaunchState *launch = rehearsal->launch;
    Pool *pool = sm->runner->pool;
    Scratch *scratch = &rehearsal->scratches[sm->runner->shortcuts->thread];
    if (!scratch->storage)
        *scratch = (Scratch){
            pool_alloc_aligned(pool, block_storage_bytes(launch), 1),
            pool_alloc_aligned(pool, rehearsal->claim_bytes, 1),
            pool_alloc_aligned(pool, launch->warps_per_block, RECORDING_ROOM * sizeof(uint32_t))};
    return scratch;
}

static Take take_new(const Sm *sm, const Scratch *scratch, Warp *warp, SharedClaims *claims) {
    uint32_t *start = scratch->recordings + warp->index * RECORDING_ROOM;
    return (Take){sm->runner, ((const Stage *)sm->mover)->rehearsal, warp, claims, start, start};
}

// Gives the slot what has been recorded, in place of what it has played.
static void keep_take(const Stage *stage, const Take *take) {
    const Op *ops = stage->rehearsal->launch->code->ops;
    WarpSlot *slot = take->warp->slot;
    Recording *recording = &stage->recordings[slot->number];
    size_t words = (size_t)(cue_end(take->end, ops, take->warp) - take->start);
    VEC_RESERVE(take->runner->pool, recording, words);
    memcpy(recording->items, take->start, words * sizeof(uint32_t));
    playhead_move(&slot->playhead, ops, recording->items);
}

void rehearsal_go_on(Sm *sm, WarpSlot *slot) {
    const Stage *stage = (const Stage *)sm->mover;
    Warp *warp = slot_warp(slot);
    Take take =
        take_new(sm, scratch_for(sm, stage->rehearsal), warp, stage->claims[warp->block->place]);
    stage->rehearsal->rehearse_warp(&take, true);
    keep_take(stage, &take);
}

// Runs a block from its start, or from a barrier at which all its warps wait, for as long as they
// all get to the next. Its slots must have played all that they had.
static void rehearse_block(Sm *sm, Block *block, SharedClaims *claims) {
    const Stage *stage = (const Stage *)sm->mover;
    const Rehearsal *rehearsal = stage->rehearsal;
    const Op *ops = rehearsal->launch->code->ops;
    const Scratch *scratch = scratch_for(sm, rehearsal);
    WarpMask all = (WarpMask)((UINT64_C(1) << rehearsal->launch->warps_per_block) - 1);
    WarpMask warps = all & ~block_warps_in(block, WARP_EXITED);
    Take takes[WARP_LANES];
    FOR_EACH_WARP (index, warps)
        takes[index] = take_new(sm, scratch, &block->warps[index], claims);
    do {
        if (block->running_warps == 0) {
            WarpMask waiting = block_warps_in(block, WARP_AT_BARRIER);
            block_pass_barrier(block);
            FOR_EACH_WARP (index, waiting)
                takes[index].end = cue_move(takes[index].end, ops, ops, &block->warps[index]);
        }
        memset(claims, 0, rehearsal->claim_bytes);
        FOR_EACH_WARP (index, warps)
            if (block->warps[index].state == WARP_RUNNING)
                rehearsal->rehearse_warp(&takes[index], false);
    } while (block->running_warps == 0 && block->live_warps > 0);
    FOR_EACH_WARP (index, warps)
        keep_take(stage, &takes[index]);
}

// The block has not ended, so it takes what it still needs from the scratch to its own place.
static void move_home(Sm *sm, Block *block, const Scratch *scratch) {
    const Stage *stage = (const Stage *)sm->mover;
    const LaunchState *launch = block->launch;
    size_t claim_bytes = stage->rehearsal->claim_bytes;
    SharedClaims **claims = &stage->claims[block->place];
    if (!*claims)
        *claims = pool_alloc(sm->runner->pool, claim_bytes, 1);
    memcpy(*claims, scratch->claims, claim_bytes);

    char *home = stage->storage[block->place];
    const char *away = scratch->storage;
    block_use_storage(block, home);
    memcpy(home, away, launch->code->row_counts[ROWS_BLOCK] * sizeof(Row));
    memcpy(block->shared, away + ((char *)block->shared - home), launch->shared_extent);
    for (const Warp *warp = block->warps; warp < block->warps + launch->warps_per_block; warp++) {
        char *registers = (char *)warp->rows.first[ROWS_WARP];
        if (warp->state != WARP_EXITED)
            memcpy(registers, away + (registers - home),
                   launch_rows_per_warp(launch) * sizeof(Row));
    }
}

static bool has_charges(const Block *block) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < block->launch->warps_per_block; i++)
        bytes |= block->warps[i].log.charged_bytes;
    return bytes > 0;
}

static void start_block(Sm *sm, BlockStart start) {
    Stage *stage = (Stage *)sm->mover;
    const Scratch *scratch = scratch_for(sm, stage->rehearsal);
    BlockPlace *place = start.place;
    if (!place->block)
        place->block = stage->spare_blocks.items[--stage->spare_blocks.count];
    Block *block = place->block;
    for (uint32_t i = 0; i < block->launch->warps_per_block; i++) {
        block->warps[i].slot = sm_slot(sm, place->first_slot + i);
        __builtin_prefetch(stage->recordings[place->first_slot + i].items, 1);
    }
    if (block_storage(block) != scratch->storage)
        block_use_storage(block, scratch->storage);
    plain_block_mover.start_block(sm, start);
    rehearse_block(sm, block, scratch->claims);
    if (block->live_warps > 0) {
        move_home(sm, block, scratch);
    } else if (!has_charges(block)) { // Those count against the memory limit until it really ends.
        block_end(block, start.cycle, NULL);
        VEC_PUSH(sm->runner->pool, &stage->spare_blocks, block);
        place->block = NULL;
    }
}

static void pass_barrier(Sm *sm, BlockPlace *place) {
    const Stage *stage = (const Stage *)sm->mover;
    const Op *ops = stage->rehearsal->launch->code->ops;
    FOR_EACH_WARP (index, place->at_barrier)
        __builtin_prefetch(sm_slot(sm, place->first_slot + index)->playhead.next_cue);
    if (playhead_is_at_end(
            &sm_slot(sm, place->first_slot + lowest_lane(place->at_barrier))->playhead))
        rehearse_block(sm, place->block, stage->claims[place->block->place]);
    FOR_EACH_WARP (index, place->at_barrier)
        play_cue(sm_slot(sm, place->first_slot + index), ops);
}

void rehearsal_add_sm(Rehearsal *rehearsal, Sm *sm, Arena *arena) {
    size_t places = sm->runner->places.count;
    Stage *stage = arena_alloc(arena, 1, sizeof(Stage));
    *stage =
        (Stage){{start_block, pass_barrier},
                rehearsal,
                arena_alloc(arena, places * rehearsal->launch->warps_per_block, sizeof(Recording)),
                .storage = arena_alloc(arena, places, sizeof(void *)),
                .claims = arena_alloc(arena, places, sizeof(SharedClaims *))};
    for (size_t i = 0; i < places; i++) {
        stage->storage[i] = block_storage(sm->places[i].block);
        VEC_PUSH(sm->runner->pool, &stage->spare_blocks, sm->places[i].block);
        sm->places[i].block = NULL;
    }
    sm->mover = &stage->mover;
}
