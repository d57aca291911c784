// racing-bytes FILE timed|fast warps|lanes SEED: runs FILE under the checker, and writes a line for
// each byte that it finds racing, among a log of all that a brute-force search needs to know.
// A SEED other than 0 shuffles the run. It is checked in order, and the findings go to stderr.
#include "asm/assemble.h"
#include "lib/load.h"
#include "lib/run.h"
#include "vm/observer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void log_race(void *context, uint64_t block, uint32_t address) {
    (void)context;
    printf("race %" PRIu64 " %u\n", block, address);
}

static void log_lanes(const char *what, const Warp *warp, const Access *access, const Row *values) {
    printf("%s %" PRIu64 " %u %u", what, warp->block->index, warp->index, access->bytes);
    FOR_EACH_LANE (lane, access->mask)
        printf(" %u %u %u", lane, access->address.lane[lane], values->lane[lane]);
    printf("\n");
}

static void log_issue(void *context, const Issue *issue) {
    (void)context;
    const char *mnemonic = opcode_table[issue->op->instruction->opcode].mnemonic;
    if (issue->access)
        log_lanes(mnemonic, issue->warp, issue->access, warp_row(issue->warp, issue->op->a));
    else if (issue->acting && (!strcmp(mnemonic, "fence") || !strcmp(mnemonic, "barrier.warp")))
        printf("%s %" PRIu64 " %u\n", mnemonic, issue->warp->block->index, issue->warp->index);
}

static void log_atomic(void *context, const Warp *warp, const Op *op, const Access *access) {
    (void)context;
    log_lanes("effect", warp, access, warp_row(warp, op->a));
}

static void log_barrier(void *context, const Block *block) {
    (void)context;
    printf("barrier %" PRIu64 "\n", block->index);
}

int main(int argc, char **argv) {
    Pool *pool = pool_new(NULL);
    Text text = {.pool = pool};
    if (!pool || argc != 5 || file_read(argv[1], 1 << 20, &text))
        return 2;
    SourceList sources = {0};
    VEC_PUSH(pool, &sources, source_new(pool, argv[1], text_string(&text), text.length));
    Diagnostics diagnostics = {.text.pool = pool};
    const Program *program = assemble(pool, &sources, &(AssembleOptions){0}, &diagnostics);
    Machine machine;
    uint64_t seed = strtoull(argv[4], NULL, 10);
    DeviceOptions options = {
        .fast = !strcmp(argv[2], "fast"), .shuffle = seed != 0, .shuffle_seed = seed};
    Run run = {program, .machine = &machine};
    if (program && load_machine(pool, &(Settings){0}, &machine, &diagnostics) == LOAD_OK)
        run_start(&run, pool, &options, &diagnostics);
    Device *device = run.device;
    DeviceStatus status = DEVICE_FAULT;
    if (device) {
        Observer log = {.issue = log_issue, .atomic = log_atomic, .barrier = log_barrier};
        device_observe(device, &log);
        CheckOptions check = {!strcmp(argv[3], "lanes"), log_race, NULL};
        Checker *checker = checker_attach(pool, device, program, &check);
        checker_keep_order(checker);
        status = device_run(device, MOMENT_END);
        FindingList findings = checker_findings(pool, checker);
        VEC_FOR_EACH (finding, &findings)
            finding_report(*finding, program, &diagnostics);
    }
    fputs(text_string(&diagnostics.text), stderr);
    device_free(device);
    pool_destroy(pool);
    return status != DEVICE_DONE;
}
