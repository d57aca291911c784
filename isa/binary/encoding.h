// An instruction as 128 bits: four little-endian words.
//
//          31  30   28 27   25  24  23  22 21  20 19     15 14     10 9                0
//        +----+-------+-------+----+------+------+---------+---------+------------------+
// word 0 |  0 |offset | scale | not|vector|round |  from   |  type   |      opcode      |
//        +----+-+-----+-------+----+------+------+---------+---------+------------------+
// word 1 |  0   |               a                |       guard       |   destination    |
//        +------+--------------------------------+-------------------+------------------+
// word 2 |  0   |             index              |     c or base     |        b         |
//        +------+--------------------------------+-------------------+------------------+
// word 3 |        a constant, a symbol, a label, or an offset into the side table       |
//        +------------------------------------------------------------------------------+
//          31 30 29                            20 19               10 9                0
//
// An operand takes ten bits. The top two say whether the other eight are a register, a read-only
// register, a kernel's argument or a form: nothing, something in word 3, or something in the side
// table. An address's offset is never a register, so it has only a form.
//
// Word 3 holds one thing. An instruction that needs more, or has a list or a text, keeps them all
// in the side table.
#ifndef ISA_BINARY_ENCODING_H
#define ISA_BINARY_ENCODING_H

#include "isa/binary/stream.h"
#include "isa/program.h"

typedef struct {
    uint32_t words[4];
} EncodedInstruction;

typedef struct {
    EncodedInstruction *instructions; // One for each of the program's.
    Text side_table;
} EncodedCode;

EncodedCode encode_program(Pool *pool, const Program *program);

uint32_t encoded_opcode(EncodedInstruction bits);
// The earliest format that has its suffixes.
uint32_t encoded_format(EncodedInstruction bits);
// Instructions must be decoded in order, since each takes its part of the side table. False if the
// bits are no instruction. One that it gives still has to be verified.
bool decode_instruction(EncodedInstruction bits, Stream *side_table, Instruction *instruction);

#endif
