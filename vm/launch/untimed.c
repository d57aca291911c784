#include "vm/launch/untimed.h"

#include "vm/fastpath/team/team.h"
#include "vm/simt/step.h"

// A warp may be spinning on another warp, and a block on another block, so each must give way in
// time. A block that uses up its turn gets company, as far as the machine has room. Its first turn
// is long, so that most blocks run alone. These are in rounds.
enum { TEAM_ROUNDS = 1 << 12, SHUFFLED_ROUNDS = 16, FIRST_BLOCK_TURN = 64 * TEAM_ROUNDS };
enum { QUANTUM = 1 << 22, LEAST_SHARE = 1 << 12 }; // In instructions.
enum { LEAST_BATCHES = 32, LARGEST_BATCH = 256 };  // For each thread.

// One host thread's blocks, and where it is among them.
typedef struct {
    Untimed *untimed;
    Runner *runner;
    uint64_t room;
    uint64_t batch_size, batch_next, batch_end; // Blocks that it has taken and not started.
    size_t resident;                            // They are the first of the runner's places.
    size_t place;
    Team team;
    uint32_t next_warp;
    uint64_t block_turn; // Its length, in rounds.
    uint64_t random;
    char apart[64]; // Keeps threads out of each other's cache lines.
} Dealer;

struct Untimed {
    Grid *grid;
    uint64_t next_block; // How many have been taken.
    size_t count;
    Turn *turns;
    Dealer *dealers;
};

// Threads take blocks in batches, or they would spend their time passing `next_block` to and fro.
static bool take_block(Dealer *dealer, uint64_t *nth) {
    uint64_t *next_block = &dealer->untimed->next_block;
    uint64_t count = dealer->runner->launch->block_count;
    if (dealer->batch_next == dealer->batch_end) {
        uint64_t first = __atomic_fetch_add(next_block, dealer->batch_size, __ATOMIC_RELAXED);
        if (first + dealer->batch_size >= count)
            __atomic_store_n(next_block, count, __ATOMIC_RELAXED);
        if (first >= count)
            return false;
        dealer->batch_next = first;
        dealer->batch_end = min_u64(first + dealer->batch_size, count);
    }
    *nth = dealer->batch_next++;
    return true;
}

static uint32_t sm_of(const LaunchState *launch, uint64_t nth) {
    return (uint32_t)(nth % launch->machine->sms);
}

// Takes a block, if there is one and it may be resident beside so many others.
static bool admit_block(Dealer *dealer, size_t others, uint64_t *nth) {
    // No other thread can start the rest of its batch, and a resident block may be waiting for it.
    bool owes_blocks = dealer->batch_next < dealer->batch_end && dealer->untimed->count > 1;
    return (others < dealer->room || owes_blocks) && take_block(dealer, nth);
}

// While blocks run at once, each hands its warps on to the next as they are.
static void start_block_quickly(Dealer *dealer, uint64_t nth) {
    Runner *runner = dealer->runner;
    const LaunchState *launch = runner->launch;
    Block *block = dealer->team.block;
    BUILD_OF(values_start_block, launch->code->level)
    (runner->shortcuts->tables, block, nth, sm_of(launch, nth));
    while (BUILD_OF(team_run_at_once, launch->code->level)(runner, &dealer->team)) {
        grid_charge_block(dealer->untimed->grid, block);
        if (!admit_block(dealer, dealer->resident - 1, &nth)) {
            block_finish_warps(block, launch->warps_per_block);
            return;
        }
        block_number(block, nth, sm_of(launch, nth));
        dealer->team.rounds = 0;
    }
}

// Turns to a new block if there is one and room for it, or else to the next resident one.
static bool turn_to_block(Dealer *dealer) {
    Runner *runner = dealer->runner;
    uint64_t nth;
    if (dealer->team.block)
        grid_charge_block(dealer->untimed->grid, dealer->team.block);
    const bool is_new = admit_block(dealer, dealer->resident, &nth);
    if (is_new) {
        if (dealer->resident == runner->places.count)
            grid_add_place(dealer->untimed->grid, runner, &(Arena){.pool = runner->pool},
                           &(Arena){.pool = runner->pool});
        dealer->place = dealer->resident++;
        dealer->block_turn = FIRST_BLOCK_TURN;
    } else if (dealer->resident > 0) {
        dealer->place = (dealer->place + 1) % dealer->resident;
        // Each turn of a team lets at least one more warp run, so this gives them all a chance.
        dealer->block_turn = (uint64_t)runner->launch->warps_per_block * TEAM_ROUNDS;
    } else {
        return false;
    }
    dealer->team = (Team){.block = runner->places.items[dealer->place]};
    dealer->next_warp = 0;
    if (is_new && runner->shortcuts)
        start_block_quickly(dealer, nth);
    else if (is_new)
        block_start(dealer->team.block, nth, sm_of(runner->launch, nth), 0);
    return true;
}

static void retire_block(Dealer *dealer) {
    Block **places = dealer->runner->places.items, *block = places[dealer->place];
    grid_charge_block(dealer->untimed->grid, block);
    block_end(block, 0, dealer->runner->budget);
    places[dealer->place] = places[--dealer->resident];
    places[dealer->resident] = block;
    dealer->team.block = NULL;
}

// The block has a running warp.
static void pick_team(Dealer *dealer) {
    Team *team = &dealer->team;
    const LaunchState *launch = team->block->launch;
    uint32_t count = launch->warps_per_block, size = launch->shuffled ? 1 : TEAM_WARPS;
    team->turn_end = team->rounds + TEAM_ROUNDS;
    if (launch->shuffled) {
        dealer->next_warp = (uint32_t)((splitmix64(&dealer->random) % count + 1) % count);
        team->turn_end = team->rounds + 1 + splitmix64(&dealer->random) % SHUFFLED_ROUNDS;
    }
    while (!team->warps) {
        uint32_t end = (uint32_t)min_u64(dealer->next_warp + size, count);
        for (uint32_t i = dealer->next_warp; i < end; i++)
            team->warps |= (WarpMask)(team->block->warps[i].state == WARP_RUNNING) << i;
        dealer->next_warp = end == count ? 0 : end;
    }
}

// Sees that the team has warps and rounds. False if there are no blocks left.
static bool find_work(Dealer *dealer) {
    Team *team = &dealer->team;
    bool block_turn_over = team->rounds >= dealer->block_turn;
    if (team->warps && team->rounds == team->turn_end) {
        // Those that were running give way to the ones that they have kept waiting. That alone may
        // never empty the team, since each barrier brings them back.
        team->warps &= block_turn_over ? 0 : ~team->in_round;
        team->turn_end = team->rounds + TEAM_ROUNDS;
    }
    while (!team->warps) {
        if (team->block && team->block->live_warps == 0)
            retire_block(dealer);
        if ((!team->block || block_turn_over) && !turn_to_block(dealer))
            return false;
        if (team->block->live_warps > 0)
            pick_team(dealer);
    }
    return true;
}

static Halt team_run_plainly(Runner *runner, Team *team) {
    while (team->warps && runner->allowance > 0 && team->rounds < team->turn_end) {
        if (!team->to_issue)
            team_begin_round(team);
        Warp *warp = &team->block->warps[lowest_lane(team->to_issue)];
        if (!warp_announce(runner, warp))
            return HALT_OBSERVER;
        warp_step(runner, warp);
        runner->allowance--;
        team_note_issued(team, warp);
        if (warp->state == WARP_FAULTED)
            return HALT_FAULT;
        if (warp->state != WARP_RUNNING && team_lose_warp(team, warp))
            team_pass_barrier(team);
    }
    return HALT_NONE;
}

static Halt run_teams(Dealer *dealer, TeamRunner *run_team) {
    Runner *runner = dealer->runner;
    while (find_work(dealer)) {
        if (runner->allowance == 0)
            return HALT_ALLOWANCE;
        Halt halt = run_team(runner, &dealer->team);
        if (halt != HALT_NONE)
            return halt;
        if (runner->allowance == 0 && runner->halts_after_issue)
            return HALT_ALLOWANCE;
    }
    return HALT_NONE;
}

static Halt run_blocks(Turn *turn) {
    const Runner *runner = turn->runner;
    if (!runner->shortcuts)
        return run_teams(turn->context, team_run_plainly);
    SimdLevel level = runner->launch->code->level;
    Halt halt = run_teams(turn->context, BUILD_OF(team_run_in_batches, level));
    BUILD_OF(values_leave, level)(runner->shortcuts->tables);
    return halt;
}

Untimed *untimed_new(Grid *grid, unsigned threads) {
    fastpath_prepare_teams(grid->fastpath);
    const LaunchState *launch = &grid->launch;
    uint64_t room = launch->machine->sms * launch->occupancy.blocks_per_sm;
    Untimed *untimed = NEW(grid->pool, Untimed);
    untimed->grid = grid;
    untimed->count = min_u64(threads, min_u64(room, launch->block_count));
    untimed->turns = NEW_ARRAY(grid->pool, Turn, untimed->count);
    untimed->dealers = NEW_ARRAY(grid->pool, Dealer, untimed->count);
    uint64_t room_each = divide_up(room, untimed->count);
    uint64_t batch =
        min_u64(divide_up(launch->block_count, LEAST_BATCHES * untimed->count), LARGEST_BATCH);
    grid_add_runners(grid, untimed->count, &(Arena){.pool = grid->pool});
    for (size_t i = 0; i < untimed->count; i++) {
        Runner *runner = grid->runners.items[i];
        untimed->dealers[i] = (Dealer){untimed, runner, room_each, batch, .random = launch->seed};
        untimed->turns[i] = (Turn){runner, &untimed->dealers[i], .run = run_blocks};
    }
    return untimed;
}

uint64_t untimed_first_unstarted(const Untimed *untimed) {
    uint64_t first = untimed->next_block;
    for (const Dealer *dealer = untimed->dealers; dealer < untimed->dealers + untimed->count;
         dealer++)
        if (dealer->batch_next < dealer->batch_end)
            first = min_u64(first, dealer->batch_next);
    return first;
}

void untimed_advance(Untimed *untimed, Quantum *quantum) {
    uint64_t each = min_u64(quantum->allowance / untimed->count, QUANTUM);
    if (untimed->count > 1 && !quantum->in_order && each >= LEAST_SHARE) {
        grid_run_ahead(untimed->grid, untimed->turns, untimed->count, each, untimed->count,
                       quantum);
    } else {
        for (size_t i = 0; i < untimed->count && quantum->halt == HALT_NONE; i++)
            grid_run_in_order(untimed->grid, &untimed->turns[i], QUANTUM, quantum);
    }
    quantum->finished = untimed_first_unstarted(untimed) == untimed->grid->launch.block_count;
    for (size_t i = 0; i < untimed->count; i++)
        quantum->finished &= untimed->dealers[i].resident == 0;
}
