#include "vm/lanes/lanes.h"

#include "vm/lanes/families.h"

#include <stdlib.h>
#include <string.h>

static SimdLevel best_level(void) {
#ifdef SIMT_HAVE_AVX2
    // Processors from before VBMI2 have AVX-512 too, but slow their clocks to run it.
    if (__builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
        return LEVEL_AVX512;
    // Every processor that has these also has F16C, which clang 14 cannot ask about.
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2"))
        return LEVEL_AVX2;
#endif
    return LEVEL_GENERIC;
}

bool host_is_plain(void) {
    const char *wanted = getenv("SIMT_CPU");
    return wanted && strcmp(wanted, "plain") == 0;
}

SimdLevel simd_level_of_host(void) {
    const char *wanted = getenv("SIMT_CPU");
    SimdLevel best = best_level();
    if (host_is_plain() || (wanted && strcmp(wanted, "generic") == 0))
        return LEVEL_GENERIC;
    return wanted && strcmp(wanted, "avx2") == 0 && best > LEVEL_AVX2 ? LEVEL_AVX2 : best;
}

static bool is_narrow_float(Type type) {
    return type_table[type].is_float && type_table[type].bits < 32;
}

// NULL if the instruction is a row of behaviours.def.
static Family *family_of(SimdLevel level, const Instruction *instruction) {
    if (instruction->opcode == OP_MMA)
        return BUILD_OF(find_mma, level);
    if (instruction_has(instruction, FLAG_CROSSES))
        return BUILD_OF(find_exchange, level);
    if (is_narrow_float(instruction->type) || is_narrow_float(instruction->from))
        return BUILD_OF(find_narrow_conversion, level);
    if (instruction->opcode == OP_CVT)
        return instruction_is_wide(instruction) ? BUILD_OF(find_conversion_64, level)
                                                : BUILD_OF(find_conversion_32, level);
    return instruction->rounding != ROUND_NEAREST ? BUILD_OF(find_directed_mad, level) : NULL;
}

bool has_behaviour(const Instruction *instruction) {
    return !family_of(LEVEL_GENERIC, instruction);
}

Forms lane_forms(SimdLevel level, const Instruction *instruction) {
    Family *family = family_of(level, instruction);
    if (family)
        return (Forms){.lanes = family(instruction)};
    return instruction_is_wide(instruction) ? BUILD_OF(find_behaviour_64, level)(instruction)
                                            : BUILD_OF(find_behaviour_32, level)(instruction);
}

LaneFunction *lane_function(SimdLevel level, const Instruction *instruction) {
    return lane_forms(level, instruction).lanes;
}
