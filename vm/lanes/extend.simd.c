// Arithmetic with .a64 works on a copy of its sources, in which each has 64 bits.
#include "vm/lanes/lanes.h"
#include "vm/lanes/vector.h"

void SIMD_NAME(compute_extended)(const Instruction *instruction, LaneFunction *compute,
                                 Operands operands, RowTable table, LaneMask lanes) {
    Row copies[3][2];
    RowRef *const sources[] = {&operands.a, &operands.b, &operands.c};
    for (unsigned i = 0; i < 3; i++) {
        const Row *rows = row_at(&table, *sources[i]);
        uint32_t sign = a64_is_signed(instruction->a64, SLOT_A + i) ? UINT32_MAX : 0;
        bool is_pair = instruction->operands[SLOT_A + i].words == 2;
        FOR_EACH_VECTOR (at) {
            VectorU32 low = vector_load(&rows[0].lane[at]);
            vector_store(&copies[i][0].lane[at], low);
            vector_store(&copies[i][1].lane[at], is_pair
                                                     ? vector_load(&rows[1].lane[at])
                                                     : (VectorU32)((VectorI32)low >> 31) & sign);
        }
        *sources[i] = row_ref(ROWS_THREADS, 2 * i);
    }
    table.first[ROWS_THREADS] = (Row *)copies;
    compute(&operands, &table, &lanes, 1);
}
