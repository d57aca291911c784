// The arguments of a launch, checked against the kernel's parameters.
#include "asm/emit/emit.h"

#include "asm/core/report.h"

// The bits of a normal f16 are never so small, so this was meant as a value.
static bool is_small(Value value) {
    return value.kind == VALUE_INTEGER && value.integer != 0 && value.integer < 1024;
}

// A `u16?` is an f16 or a bf16 if the launch's arrays hold just one of the two.
static Type half_of_arrays(Assembler *as, const StepSyntax *step) {
    unsigned types = 0;
    for (const Expr *argument = step->operands; argument; argument = argument->next) {
        Value value = evaluate(as, argument);
        if (value.kind == VALUE_ADDRESS && value.symbol->kind == SYMBOL_VARIABLE)
            types |= 1U << as->variables.items[value.symbol->index]->type;
    }
    bool has_f16 = types >> TYPE_F16 & 1, has_bf16 = types >> TYPE_BF16 & 1;
    return has_f16 == has_bf16 ? TYPE_U16 : has_f16 ? TYPE_F16 : TYPE_BF16;
}

// Where the type is a guess, an integer stands for the bits, whatever they are meant to be.
static Type passed_as(Assembler *as, const StepSyntax *step, const Parameter *parameter,
                      Value value, Location at) {
    Type type = parameter_value_type(parameter);
    if (parameter->type_is_guess && type == TYPE_U16) {
        type = half_of_arrays(as, step);
        if (type == TYPE_U16 && is_small(value))
            report_warning(as, at,
                           "if this is a 16-bit float, an integer gives its bits, not its value");
    }
    if (!parameter->type_is_guess || !type_table[type].is_float || value.kind == VALUE_FLOAT ||
        value.kind == VALUE_BITS)
        return type;
    if (type_bytes(type) >= 4)
        return type_words(type) == 2 ? TYPE_U64 : TYPE_U32;
    if (is_small(value))
        report_warning(as, at, "an integer gives the bits of this %s; for the value, write %d.0",
                       type_table[type].name, (int)value.integer);
    return TYPE_U16;
}

static void check_pointer(Assembler *as, const Parameter *pointer, const Operand *given,
                          Location at) {
    const Variable *array = &as->program->variables.items[given->index];
    // An array of u64 is how a source gives structs.
    if (array->type_is_guess || array->type == TYPE_U64 ||
        parameter_may_point_to(pointer, array->type))
        return;
    const char *held = type_table[array->type].name;
    if (pointer->type_is_guess)
        report_warning(as, at, "this holds %s, but the kernel takes a pointer to %u-bit elements",
                       held, type_table[pointer->type].bits);
    else
        report_warning(as, at, "this holds %s, but the kernel takes a pointer to %s", held,
                       type_table[pointer->type].name);
    report_hint(as, "nothing converts the elements, so declare the array with the kernel's type");
}

void kernel_read_arguments(Assembler *as, const FunctionSyntax *syntax, Function *kernel) {
    size_t taken = 0;
    VEC_FOR_EACH (operands, &syntax->host_arguments) {
        int64_t bytes = MAX_HOST_ARGUMENT_BYTES, offset = 0;
        evaluate_integer(as, *operands, "an argument's size", 1, MAX_HOST_ARGUMENT_BYTES, &bytes);
        HostArgument argument = {.bytes = (uint32_t)bytes};
        for (const Expr *each = (*operands)->next; each; each = each->next, taken++) {
            evaluate_integer(as, each, "an offset in this argument", 0, bytes - 1, &offset);
            VEC_PUSH(as->program->pool, &argument.offsets, (uint32_t)offset);
        }
        VEC_PUSH(as->program->pool, &kernel->arguments, argument);
    }
    size_t wanted = syntax->parameters.count;
    if (kernel->arguments.count > 0 && syntax->complete && taken != wanted)
        report_error(as, syntax->host_arguments.items[0]->at,
                     "the kernel has %zu parameter%s, but its .argument lines give %zu offset%s",
                     wanted, plural(wanted), taken, plural(taken));
}

void launch_read_arguments(Assembler *as, const StepSyntax *step, const FunctionSyntax *kernel,
                           Launch *launch) {
    size_t given = expr_count(step->operands), wanted = kernel->parameters.count;
    if (given != wanted) {
        report_error(as, step->name->at, "'%s' takes %zu argument%s, not %zu", step->name->text,
                     wanted, plural(wanted), given);
        hint_signature(as, kernel);
        return;
    }
    const ParameterSyntax *each = kernel->parameters.items;
    for (const Expr *argument = step->operands; argument; argument = argument->next, each++) {
        const Parameter *parameter = &each->parameter;
        Value value = evaluate(as, argument);
        Operand operand;
        Type type = passed_as(as, step, parameter, value, argument->at);
        // An instruction's address wraps at 32 bits, but an argument must fit.
        if (value.kind == VALUE_ADDRESS && !type_table[type].is_float && !value_fits(value, 32))
            value = value_as_number(as, value, argument->at);
        if (!value_to_operand(as, value, type, argument->at, &operand)) {
            if (value.kind != VALUE_ERROR)
                hint_signature(as, kernel);
            continue;
        }
        if (parameter->is_pointer && operand.kind == OPERAND_VARIABLE)
            check_pointer(as, parameter, &operand, argument->at);
        VEC_PUSH(as->program->pool, &launch->arguments, operand);
    }
}
