// .param variables.
//
// Those of functions and calls live in registers, a name to a word. One of eight bytes crosses a
// call as a pair and any other word by word. A result of more than eight bytes comes back through
// memory, whose address the caller passes first.
//
// A kernel's scalar parameters are its arguments. A launch can pass only scalars, so a struct
// becomes one argument for each member that the kernel reads.
//
// A parameter whose address is really needed is copied into the frame.
#include "asm/ptx/lower/lower.h"

#include <string.h>

static Binding *binding_of(const Lowering *lowering, const PtxDeclaration *declared) {
    return &lowering->bindings[declared->index];
}

static unsigned words_in(const PtxDeclaration *parameter) {
    return (ptx_declared_bytes(parameter) + 3) / 4;
}

static bool can_pass(Lowering *lowering, const PtxDeclaration *parameter) {
    uint64_t bytes = ptx_declared_bytes(parameter);
    if (bytes > 0 && bytes <= MAX_PARAMETER_BYTES)
        return true;
    lower_refuse(lowering, pool_printf(lowering->pool, "the type or size of the parameter '%s'",
                                       parameter->name));
    return false;
}

void declare_in_registers(Lowering *lowering, const PtxDeclaration *parameter) {
    if (!can_pass(lowering, parameter))
        return;
    Operand *words = NEW_ARRAY(lowering->pool, Operand, words_in(parameter));
    for (unsigned i = 0; i < words_in(parameter); i++) {
        words[i] = routine_new_name(lowering->routine, 1);
        VEC_LAST(&lowering->routine->names)->is_transient = true;
        // A struct's small members are inserted into their word, which must hold something first.
        if (parameter->rank > 0)
            add_copy(lowering, words[i], number(0));
    }
    binding_of(lowering, parameter)->words = words;
}

const Operand *parameter_words(Lowering *lowering, const PtxScope *scope, const Term *name,
                               unsigned *count) {
    Operand *words = NEW_ARRAY(lowering->pool, Operand, 2);
    const PtxRegister *in_register = find_register(lowering, scope, name);
    *count = 1;
    words[0] = number(0);
    if (in_register) {
        *count = in_register->name.words;
        for (unsigned i = 0; i < *count; i++)
            words[i] = operand_part(in_register->name, i, 1);
        return words;
    }
    uint64_t unused;
    const PtxDeclaration *declared =
        name->kind == TERM_NAME ? ptx_look_up(lowering->file, scope, name, &unused) : NULL;
    if (!declared || declared->space != PTX_PARAMETER)
        lower_error(lowering, name->span, "expected a register or a .param variable");
    else if (!binding_of(lowering, declared)->words)
        lower_refuse(lowering, pool_printf(lowering->pool, "passing '%s'", name->name));
    else {
        *count = words_in(declared);
        return binding_of(lowering, declared)->words;
    }
    return words;
}

// An op writes a whole name, so the other half of a pair is written again as it is.
void assign_word(Lowering *lowering, Operand word, Operand value) {
    Operand whole = {OPERAND_NAME, lowering->routine->names.items[word.index].words,
                     .index = word.index};
    if (whole.words == 2) {
        Operand words[2] = {number(0), number(0)};
        if (word.bits == 1) // The low word is always written first.
            words[0] = operand_part(whole, 0, 1);
        words[word.bits] = value;
        value = pack_words(lowering, words, 2);
    }
    add_copy(lowering, whole, value);
}

static Operand receive(Lowering *lowering, unsigned words) {
    return add_value(lowering, (Op){.opcode = OP_PARAMETER}, words);
}

static const Operand *receive_words(Lowering *lowering, unsigned count) {
    Operand *words = NEW_ARRAY(lowering->pool, Operand, count);
    Operand pair = count == 2 ? receive(lowering, 2) : NO_OPERAND;
    for (unsigned i = 0; i < count; i++)
        words[i] = count == 2 ? operand_part(pair, i, 1) : receive(lowering, 1);
    return words;
}

static void begin_function_parameter(Lowering *lowering, const PtxDeclaration *parameter,
                                     const Operand *received) {
    Binding *binding = binding_of(lowering, parameter);
    Term name = {TERM_NAME, .name = parameter->name, .span = parameter->span};
    PtxRegister *in_register = find_register(lowering, parameter->scope, &name);
    if (in_register)
        in_register->writes++;
    else
        declare_in_registers(lowering, parameter);
    if (binding->address_taken)
        binding->symbol = align_local(
            lowering, new_local(lowering, parameter->name, 4 * words_in(parameter)), parameter);
    unsigned count;
    const Operand *words = parameter_words(lowering, parameter->scope, &name, &count);
    for (unsigned i = 0; i < count && !lowering->failed; i++) {
        assign_word(lowering, words[i], received[i]);
        if (binding->address_taken)
            add_store(lowering, PTX_LOCAL, TYPE_U32,
                      offset_address(lowering, binding->symbol, 4 * i), received[i]);
    }
}

static void begin_function_parameters(Lowering *lowering, const PtxFunction *function) {
    if (function->results.count > 1)
        lower_refuse(lowering, "a function with several results");
    const PtxDeclaration *result = function->results.count ? function->results.items[0] : NULL;
    unsigned result_words = result && can_pass(lowering, result) ? words_in(result) : 0;
    if (result_words > MAX_RESULT_WORDS)
        lowering->result_address = receive(lowering, 1);
    else
        lowering->routine->result_words = result_words;

    // The parameters all arrive before anything else is done.
    const Operand **received =
        NEW_ARRAY(lowering->pool, const Operand *, function->parameters.count);
    VEC_FOR_EACH (parameter, &function->parameters) {
        unsigned count = can_pass(lowering, *parameter) ? words_in(*parameter) : 0;
        received[parameter - function->parameters.items] = receive_words(lowering, count);
    }
    for (size_t i = 0; i < function->parameters.count && !lowering->failed; i++)
        begin_function_parameter(lowering, function->parameters.items[i], received[i]);
    if (result && result->space == PTX_PARAMETER)
        declare_in_registers(lowering, result);
}

void begin_parameters(Lowering *lowering) {
    const PtxFunction *function = lowering->routine->function;
    if (!function->is_kernel) {
        begin_function_parameters(lowering, function);
        return;
    }
    // Reads are traced back to a kernel's parameter through its address in the frame. Unless that
    // address is used for something else too, the frame never has to hold it.
    VEC_FOR_EACH (parameter, &function->parameters)
        if (can_pass(lowering, *parameter))
            binding_of(lowering, *parameter)->symbol =
                new_local(lowering, (*parameter)->name, 4 * words_in(*parameter));
}

static bool is_within(Lowering *lowering, const Term *address, const PtxDeclaration *parameter,
                      uint64_t offset, unsigned bytes) {
    uint64_t size = ptx_declared_bytes(parameter);
    if (offset > size || bytes > size - offset)
        lower_error(lowering, address->span, "this is outside the parameter '%s'", parameter->name);
    else if (offset % (bytes < 4 ? bytes : 4) != 0)
        lower_error(lowering, address->span, "this access is not aligned");
    return !lowering->failed;
}

// The variable that an address names, if it is one that lives in registers.
static const PtxDeclaration *in_registers(Lowering *lowering, const Term *address) {
    uint64_t unused;
    if (address->kind != TERM_ADDRESS || address->items.items[0].kind != TERM_NAME)
        return NULL;
    const PtxDeclaration *declared =
        ptx_look_up(lowering->file, lowering->statement->scope, address->items.items, &unused);
    const Binding *binding = declared ? binding_of(lowering, declared) : NULL;
    return binding && binding->words && binding->symbol.kind == OPERAND_NONE ? declared : NULL;
}

static const PtxDeclaration *kernel_parameter_at(const Lowering *lowering, Operand address) {
    const PtxFunction *function = lowering->routine->function;
    VEC_FOR_EACH (parameter, &function->parameters) {
        Operand start = binding_of(lowering, *parameter)->symbol;
        if (function->is_kernel && address.kind == OPERAND_LOCAL && start.kind == OPERAND_LOCAL &&
            address.index == start.index)
            return *parameter;
    }
    return NULL;
}

bool load_parameter(Lowering *lowering, const Term *address, Type type, unsigned bytes,
                    Operand *words) {
    const PtxDeclaration *parameter = in_registers(lowering, address);
    if (parameter) {
        uint64_t offset = address->items.items[0].bits;
        if (!is_within(lowering, address, parameter, offset, bytes))
            return false;
        const Operand *held = &binding_of(lowering, parameter)->words[offset / 4];
        memcpy(words, held, (bytes + 3) / 4 * sizeof *words);
        words[0] = element_of(lowering, held, offset % 4, 8);
        return true;
    }
    Operand start = read_address(lowering, address);
    parameter = kernel_parameter_at(lowering, start);
    if (!parameter || !is_within(lowering, address, parameter, start.bits, bytes))
        return false;
    if (type_bytes(type) < 4 && bytes > type_bytes(type))
        type = bytes == 2 ? TYPE_U16 : TYPE_U32;
    for (unsigned done = 0; done < bytes; done += type_bytes(type)) {
        Operand piece = read_piece(lowering, parameter, start.bits + done, type);
        for (unsigned i = 0; i < piece.words; i++)
            words[done / 4 + i] = operand_part(piece, i, 1);
    }
    return true;
}

bool store_parameter(Lowering *lowering, const Term *address, unsigned bytes,
                     const Operand *words) {
    const PtxDeclaration *parameter = in_registers(lowering, address);
    uint64_t offset = parameter ? address->items.items[0].bits : 0;
    if (!parameter || !is_within(lowering, address, parameter, offset, bytes))
        return false;
    Binding *binding = binding_of(lowering, parameter);
    const Operand *held = &binding->words[offset / 4];
    if (offset == 0)
        binding->stored = is_name(words[0]) ? held[0] : words[0];
    if (bytes < 4 && parameter->rank > 0) {
        add_copy(lowering, held[0],
                 FORMULA(lowering, TYPE_U32, "insert(a, b, c, d)", held[0], words[0],
                         number(8 * bytes), number(offset % 4 * 8)));
        return true;
    }
    for (unsigned i = 0; i < (bytes + 3) / 4; i++)
        add_copy(lowering, held[i], words[i]);
    return true;
}
