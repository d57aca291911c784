// Puts what kernels print in order of block, barriers passed and warp, so that the order does not
// depend on which ran first.
#include "vm/launch/grid.h"
#include "vm/simt/block.h"

#include <stdlib.h>

static int by_block(const void *left, const void *right) {
    const BlockOutput *a = left, *b = right;
    return (a->block > b->block) - (a->block < b->block);
}

static Block *lowest_resident(Runner *const *runners, size_t runner_count) {
    Block *lowest = NULL;
    for (size_t i = 0; i < runner_count; i++)
        VEC_FOR_EACH (place, &runners[i]->places)
            if ((*place)->resident && (!lowest || (*place)->index < lowest->index))
                lowest = *place;
    return lowest;
}

static void write_and_clear(Text *text, OutputWriter *write, void *context) {
    if (text->length > 0)
        write(context, text->bytes, text->length);
    text_truncate(text, 0);
}

void grid_flush_output(Pool *scratch, const Grid *grid, uint64_t first_unstarted, bool everything,
                       OutputWriter *write, void *context) {
    Runner *const *runners = grid->runners.items;
    size_t runner_count = grid->runners.count;
    Block *running = everything ? NULL : lowest_resident(runners, runner_count);
    if (running && running->index >= first_unstarted)
        running = NULL;
    uint64_t before = everything ? UINT64_MAX : running ? running->index : first_unstarted;

    VEC(BlockOutput) ready = {0};
    for (size_t i = 0; i < runner_count; i++) {
        Runner *runner = runners[i];
        size_t kept = 0;
        VEC_FOR_EACH (output, &runner->finished_output) {
            if (output->block < before)
                VEC_PUSH(scratch, &ready, *output);
            else
                runner->finished_output.items[kept++] = *output;
        }
        runner->finished_output.count = kept;
        for (size_t place = 0; everything && place < runner->places.count; place++) {
            Block *block = runner->places.items[place];
            block_gather_output(block);
            if (block->output.length == 0)
                continue;
            VEC_PUSH(scratch, &ready, (BlockOutput){block->index, block->output});
            block->output = (Text){.pool = runner->pool};
        }
    }
    if (ready.count > 1)
        qsort(ready.items, ready.count, sizeof *ready.items, by_block);
    VEC_FOR_EACH (output, &ready) {
        write_and_clear(&output->text, write, context);
        pool_free(output->text.bytes);
    }
    pool_free(ready.items);

    // The lowest running block need not end first, nor need its first warp that can still print.
    if (!running)
        return;
    write_and_clear(&running->output, write, context);
    for (uint32_t i = 0; i < running->launch->warps_per_block; i++) {
        write_and_clear(&running->warps[i].log.output, write, context);
        if (running->warps[i].state != WARP_EXITED)
            break;
    }
}
