// A print whose values do not all fit in registers at once is cut into several. Other lanes' text
// would come between those, so the lanes take turns:
//
//             mov    %lane, 0
//     again:  set.eq %turn, laneIdx, %lane
//             @%turn print ...               ; for each piece
//             add    %lane, %lane, 1
//             set.lt %more, %lane, 32
//             @%more branch again
#include "asm/regalloc/statements.h"

#include "isa/print_format.h"

enum { PIECE_VALUES = 4 }; // Even if all are pairs, they leave half of the fewest registers free.

static Instruction binary(Opcode opcode, Operand dest, Operand a, Operand b) {
    return (Instruction){.opcode = opcode,
                         .operands = {[SLOT_DEST] = dest, [SLOT_A] = a, [SLOT_B] = b}};
}

// Adds a guard that holds in lane `lane` alone, and there only if the print's own does.
static Operand add_turn(Allocator *allocator, uint32_t written_as, const Instruction *print,
                        Operand lane) {
    Operand turn = new_name(allocator, 1), lane_index = {OPERAND_SPECIAL, 1, SPECIAL_LANE, 0};
    add_statement(allocator, written_as, binary(OP_SET_EQ, turn, lane_index, lane));
    if (instruction_is_guarded(print)) {
        Instruction select = binary(OP_SELECT, turn, print->operands[SLOT_GUARD], turn);
        select.operands[SLOT_C] = turn;
        select.operands[print->guard_negated ? SLOT_B : SLOT_C] = constant_operand(0);
        add_statement(allocator, written_as, select);
    }
    return turn;
}

static void add_pieces(Allocator *allocator, uint32_t written_as, const Instruction *print,
                       Operand turn) {
    const char *cursor = print->text, *end = cursor + print->text_length;
    Instruction piece = {
        .opcode = OP_PRINT, .operands[SLOT_GUARD] = turn, .list = print->list, .text = cursor};
    for (FormatPiece part; format_next_piece(&cursor, end, &part);) {
        piece.list_count += format_value_count(&part);
        if (piece.list_count < PIECE_VALUES && cursor < end)
            continue;
        piece.text_length = (uint32_t)(cursor - piece.text);
        add_statement(allocator, written_as, piece);
        piece.text = cursor;
        piece.list += piece.list_count;
        piece.list_count = 0;
    }
}

void add_print_in_pieces(Allocator *allocator, uint32_t written_as, const Instruction *print) {
    Operand lane = new_name(allocator, 1), more = new_name(allocator, 1);
    add_statement(allocator, written_as, binary(OP_MOV, lane, constant_operand(0), (Operand){0}));
    Operand again = {.kind = OPERAND_LABEL, .index = allocator->statements.count};
    add_pieces(allocator, written_as, print, add_turn(allocator, written_as, print, lane));
    add_statement(allocator, written_as, binary(OP_ADD, lane, lane, constant_operand(1)));
    add_statement(allocator, written_as,
                  binary(OP_SET_LT, more, lane, constant_operand(WARP_LANES)));
    add_statement(
        allocator, written_as,
        (Instruction){.opcode = OP_BRANCH, .operands = {[SLOT_GUARD] = more, [SLOT_A] = again}});
}
