// The special registers, such as %tid.x.
#include "asm/ptx/lower/lower.h"

#include <string.h>

static const struct {
    const char *name, *formula;
} special_registers[] = {
    {"%tid.x", "threadIdx.x"},
    {"%tid.y", "threadIdx.y"},
    {"%tid.z", "threadIdx.z"},
    {"%ntid.x", "blockDim.x"},
    {"%ntid.y", "blockDim.y"},
    {"%ntid.z", "blockDim.z"},
    {"%ctaid.x", "blockIdx.x"},
    {"%ctaid.y", "blockIdx.y"},
    {"%ctaid.z", "blockIdx.z"},
    {"%nctaid.x", "gridDim.x"},
    {"%nctaid.y", "gridDim.y"},
    {"%nctaid.z", "gridDim.z"},
    {"%laneid", "laneIdx"},
    {"%warpid", "warpIdx"},
    {"%nwarpid", "32"}, // %warpid counts the warps of a block.
    {"%smid", "smIdx"},
    {"%nsmid", "gridDim.sms"},
    {"%dynamic_smem_size", "blockDim.shared"},
    {"%clock", "mov(smClock)"},
    {"%globaltimer_lo", "mov(smClock)"},
    {"%envreg1", "0"}, // The high word of the address in %envreg2.
    {"%lanemask_eq", "shl(1, laneIdx)"},
    {"%lanemask_lt", "ones(laneIdx)"},
    {"%lanemask_le", "not(shl(-2, laneIdx))"},
    {"%lanemask_ge", "shl(-1, laneIdx)"},
    {"%lanemask_gt", "shl(-2, laneIdx)"},
    {"WARP_SZ", "32"},
};

// How the names start of those that describe things which the machine does not have.
static const char *const unsupported_registers[] = {
    "%gridid",        "%envreg",    "%pm",
    "%cluster",       "%ncluster",  "%is_explicit_cluster",
    "%total_smem",    "%aggr_smem", "%reserved_smem",
    "%current_graph",
};

Operand read_special(Lowering *lowering, const Term *term) {
    const char *name = term->component
                           ? pool_printf(lowering->pool, "%s.%s", term->name, term->component)
                           : term->name;
    for (size_t i = 0; i < COUNT_OF(special_registers); i++)
        if (strcmp(special_registers[i].name, name) == 0)
            return FORMULA(lowering, TYPE_U32, special_registers[i].formula, NO_OPERAND);
    bool is_high = strcmp(name, "%clock_hi") == 0 || strcmp(name, "%globaltimer_hi") == 0;
    if (is_high || strcmp(name, "%clock64") == 0 || strcmp(name, "%globaltimer") == 0) {
        Operand clock =
            in_register(lowering, (Operand){OPERAND_SPECIAL, 2, .index = SPECIAL_CLOCK});
        return is_high ? operand_part(clock, 1, 1) : clock;
    }
    // The driver gives cooperative groups scratch space, and a counter for the grid's barrier.
    if (strcmp(name, "%reserved_smem_offset_1") == 0)
        return own_variable(lowering, ".Lreserved", PTX_SHARED, 512);
    if (strcmp(name, "%envreg2") == 0)
        return own_variable(lowering, GRID_COUNTER, PTX_GLOBAL, 8);
    for (size_t i = 0; i < COUNT_OF(unsupported_registers); i++)
        if (strncmp(unsupported_registers[i], name, strlen(unsupported_registers[i])) == 0)
            lower_refuse(lowering, pool_printf(lowering->pool, "the special register %s", name));
    lower_error(lowering, term->span, "'%s' is not declared", name);
    return number(0);
}
