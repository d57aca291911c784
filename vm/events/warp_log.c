#include "vm/events/warp_log.h"

#include "isa/print_format.h"
#include "support/arith.h"

enum { MAX_SPLITS = 64 };

void log_split(WarpLog *log, Split split, LaneMask live) {
    // A split whose lanes are all together again explains nothing. The other arms of this one do.
    while (log->splits.count > 0) {
        const Split *last = VEC_LAST(&log->splits);
        bool other_arm = last->instruction == split.instruction && last->whole == split.whole &&
                         !(last->part & split.part);
        if (other_arm || (last->whole & live & ~split.whole))
            break;
        log->splits.count--;
    }
    if (log->splits.count == MAX_SPLITS)
        VEC_REMOVE(&log->splits, 0);
    VEC_PUSH(log->output.pool, &log->splits, split);
}

uint32_t log_split_between(const WarpLog *log, unsigned one, unsigned other) {
    LaneMask both = 1U << one | 1U << other;
    for (size_t i = log->splits.count; i-- > 0;) {
        const Split *split = &log->splits.items[i];
        if ((split->whole & both) == both && count_lanes(split->part & both) == 1)
            return split->instruction;
    }
    return NO_INDEX;
}

static bool print_string(Text *output, Printer *printer, unsigned lane, const FormatPiece *piece,
                         uint32_t address) {
    Text string = {.pool = output->pool};
    uint64_t most = printer->budget->output;
    if (piece->precision >= 0)
        most = min_u64(most, (uint64_t)piece->precision - 1);
    bool mapped = true;
    for (uint8_t byte; piece->precision != 0 && string.length <= most; address++) {
        mapped = printer->peek(printer->warp, lane, address, &byte);
        if (!mapped || byte == 0)
            break;
        text_add_char(&string, (char)byte);
    }
    format_string(piece, text_string(&string), string.length, output);
    pool_free(string.bytes);
    printer->bad_address = mapped ? 0 : address;
    return mapped;
}

// A `*` can ask for gigabytes, which are better refused before they are made.
static bool is_too_long(const FormatPiece *piece, uint64_t budget) {
    int most = (int)min_u64(max_u64(budget, 1 << 16), 1 << 28);
    return piece->width > most || (piece->precision > most && piece->conversion != 's');
}

static FaultKind print_pieces(Text *output, Printer *printer, const Op *op, unsigned lane) {
    const Instruction *instruction = op->instruction;
    const char *cursor = instruction->text, *end = cursor + instruction->text_length;
    FormatPiece piece;
    for (unsigned argument = 0; format_next_piece(&cursor, end, &piece);) {
        if (!piece.conversion) {
            text_append(output, piece.start, piece.length);
            continue;
        }
        while (format_value_count(&piece) > 1)
            format_fill_star(&piece,
                             (int32_t)row_at(printer->rows, op->arguments[argument++])->lane[lane]);
        if (is_too_long(&piece, printer->budget->output))
            return LIMIT_OUTPUT;
        uint64_t bits = row_value(row_at(printer->rows, op->arguments[argument]),
                                  instruction->list[argument].words, lane);
        argument++;
        if (piece.conversion != 's')
            format_number(&piece, bits, output);
        else if (!print_string(output, printer, lane, &piece, (uint32_t)bits))
            return FAULT_STRING;
    }
    return FAULT_NONE;
}

FaultKind log_print(WarpLog *log, Printer *printer, const Op *op, unsigned lane) {
    size_t before = log->output.length;
    FaultKind fault = print_pieces(&log->output, printer, op, lane);
    if (fault == FAULT_NONE && log->output.length - before > printer->budget->output)
        fault = LIMIT_OUTPUT;
    if (fault != FAULT_NONE)
        text_truncate(&log->output, before);
    printer->budget->output -= log->output.length - before;
    return fault;
}
