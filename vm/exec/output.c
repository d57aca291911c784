#include "vm/exec/output.h"

#include "isa/print_format.h"
#include "support/arith.h"
#include "vm/exec/memory.h"

#include <stdlib.h>

static bool print_string(Warp *warp, unsigned lane, const FormatPiece *piece, uint32_t address) {
    Text string = {.pool = warp->output.pool};
    uint64_t most = warp->block->core->budget->output;
    if (piece->precision >= 0)
        most = min_u64(most, (uint64_t)piece->precision - 1);
    bool mapped = true;
    for (uint8_t byte; piece->precision != 0 && string.length <= most; address++) {
        mapped = lane_peek(warp, lane, address, &byte);
        if (!mapped || byte == 0)
            break;
        text_add_char(&string, (char)byte);
    }
    format_string(piece, text_string(&string), string.length, &warp->output);
    pool_free(string.bytes);
    return mapped || warp_fault(warp, FAULT_STRING, lane, address);
}

// A `*` can ask for gigabytes, which are better refused before they are made.
static bool is_too_long(const FormatPiece *piece, uint64_t budget) {
    int most = (int)min_u64(max_u64(budget, 1 << 16), 1 << 28);
    return piece->width > most || (piece->precision > most && piece->conversion != 's');
}

static bool print_lane(Warp *warp, const Op *op, unsigned lane) {
    const Instruction *instruction = op->instruction;
    const char *cursor = instruction->text, *end = cursor + instruction->text_length;
    FormatPiece piece;
    for (unsigned argument = 0; format_next_piece(&cursor, end, &piece);) {
        if (!piece.conversion) {
            text_append(&warp->output, piece.start, piece.length);
            continue;
        }
        while (format_value_count(&piece) > 1)
            format_fill_star(&piece,
                             (int32_t)warp_row(warp, op->arguments[argument++])->lane[lane]);
        if (is_too_long(&piece, warp->block->core->budget->output))
            return warp_fault(warp, LIMIT_OUTPUT, lane, 0);
        uint64_t bits = row_value(warp_row(warp, op->arguments[argument]),
                                  instruction->list[argument].words, lane);
        argument++;
        if (piece.conversion != 's')
            format_number(&piece, bits, &warp->output);
        else if (!print_string(warp, lane, &piece, (uint32_t)bits))
            return false;
    }
    return true;
}

bool output_print(Warp *warp, const Op *op, LaneMask acting) {
    Budget *budget = warp->block->core->budget;
    FOR_EACH_LANE (lane, acting) {
        size_t before = warp->output.length;
        if (print_lane(warp, op, lane) && warp->output.length - before > budget->output)
            warp_fault(warp, LIMIT_OUTPUT, lane, 0);
        if (warp->state == WARP_FAULTED) {
            text_truncate(&warp->output, before);
            return false;
        }
        budget->output -= warp->output.length - before;
    }
    return true;
}

void output_gather(Block *block) {
    for (uint32_t i = 0; i < block->launch->warps_per_block; i++) {
        Text *text = &block->warps[i].output;
        if (text->length == 0)
            continue;
        text_append(&block->output, text->bytes, text->length);
        text_truncate(text, 0);
    }
}

static int by_block(const void *left, const void *right) {
    const BlockOutput *a = left, *b = right;
    return (a->block > b->block) - (a->block < b->block);
}

static Block *lowest_resident(Core *const *cores, size_t core_count) {
    Block *lowest = NULL;
    for (size_t i = 0; i < core_count; i++)
        VEC_FOR_EACH (place, &cores[i]->places)
            if ((*place)->resident && (!lowest || (*place)->index < lowest->index))
                lowest = *place;
    return lowest;
}

static void write_and_clear(Text *text, OutputWriter *write, void *context) {
    if (text->length > 0)
        write(context, text->bytes, text->length);
    text_truncate(text, 0);
}

void output_flush(Pool *scratch, Core *const *cores, size_t core_count, uint64_t first_unstarted,
                  bool everything, OutputWriter *write, void *context) {
    Block *running = everything ? NULL : lowest_resident(cores, core_count);
    if (running && running->index >= first_unstarted)
        running = NULL;
    uint64_t before = everything ? UINT64_MAX : running ? running->index : first_unstarted;

    VEC(BlockOutput) ready = {0};
    for (size_t i = 0; i < core_count; i++) {
        Core *core = cores[i];
        size_t kept = 0;
        VEC_FOR_EACH (output, &core->finished_output) {
            if (output->block < before)
                VEC_PUSH(scratch, &ready, *output);
            else
                core->finished_output.items[kept++] = *output;
        }
        core->finished_output.count = kept;
        for (size_t place = 0; everything && place < core->places.count; place++) {
            Block *block = core->places.items[place];
            output_gather(block);
            if (block->output.length == 0)
                continue;
            VEC_PUSH(scratch, &ready, (BlockOutput){block->index, block->output});
            block->output = (Text){.pool = core->pool};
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
        write_and_clear(&running->warps[i].output, write, context);
        if (running->warps[i].state != WARP_EXITED)
            break;
    }
}
