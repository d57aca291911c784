// Emitting: prints the instructions as simt assembly.
//
// The program's own names go in double quotes, since one might be `r1` or `inf`.
#include "passes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const MNEMONICS[] = {
    [I_MOV] = "mov",
    [I_ADD] = "add",
    [I_SUB] = "sub",
    [I_MUL] = "mul",
    [I_MAD] = "mad",
    [I_DIV] = "div",
    [I_REM] = "rem",
    [I_MIN] = "min",
    [I_MAX] = "max",
    [I_NEG] = "neg",
    [I_ABS] = "abs",
    [I_SQRT] = "sqrt",
    [I_AND] = "and",
    [I_OR] = "or",
    [I_XOR] = "xor",
    [I_NOT] = "not",
    [I_SHL] = "shl",
    [I_SHR] = "shr",
    [I_EQ] = "set.eq",
    [I_NE] = "set.ne",
    [I_LT] = "set.lt",
    [I_LE] = "set.le",
    [I_GT] = "set.gt",
    [I_GE] = "set.ge",
    [I_TO_INT] = "cvt.i32",
    [I_TO_FLOAT] = "cvt.f32.i32",
    [I_LOAD] = "load",
    [I_STORE] = "store",
    [I_ATOMIC_ADD] = "atom.add",
    [I_BARRIER] = "barrier",
    [I_PRINT] = "print",
    [I_CALL] = "call",
    [I_RETURN] = "ret",
    [I_EXIT] = "exit",
    [I_BRANCH] = "branch",
};

static const char *const TYPES[] = {
    [TYPE_INT] = "i32",
    [TYPE_FLOAT] = "f32",
    [TYPE_INT_ARRAY] = "i32*",
    [TYPE_FLOAT_ARRAY] = "f32*",
};

// Nine digits pin down any float. Without a point or an exponent, `mov` would take it for an int.
static void emit_float(float value) {
    char text[32];
    snprintf(text, sizeof text, "%.9g", value);
    printf("%s%s", text, strpbrk(text, ".e") ? "" : ".0");
}

static void emit_register(const Routine *routine, int number) {
    if (number < FIRST_VIRTUAL)
        printf("r%d", number);
    else if (register_name(routine, number))
        printf("%%%s.%d", register_name(routine, number), number - FIRST_VIRTUAL);
    else
        printf("%%%d", number - FIRST_VIRTUAL);
}

static void emit_operand(const Routine *routine, const char *before, Operand operand) {
    fputs(before, stdout);
    switch (operand.kind) {
    case OPERAND_NONE: break;
    case OPERAND_REGISTER: emit_register(routine, operand.number); break;
    case OPERAND_INTEGER: printf("%d", operand.number); break;
    case OPERAND_FLOAT: emit_float(operand.real); break;
    case OPERAND_POSITION: printf("%s", operand.name); break;
    case OPERAND_ARGUMENT:
    case OPERAND_SHARED: printf("\"%s\"", operand.name); break;
    case OPERAND_FRAME:
    case OPERAND_CALLER_FRAME: printf("sp"); break;
    }
}

static void emit_sources(const Routine *routine, const char *before, const Instruction *instruction,
                         int from) {
    for (int i = from; i < instruction->source_count; i++)
        emit_operand(routine, i == from ? before : ", ", instruction->sources[i]);
}

static void emit_address(const Routine *routine, const Instruction *access) {
    Operand index = access->sources[INDEX];
    uint32_t words = access->offset;
    emit_operand(routine, "[", access->sources[BASE]);
    if (index.kind == OPERAND_INTEGER) {
        words += index.number;
    } else {
        emit_operand(routine, " + ", index);
        printf("*4");
    }
    long long bytes = (int32_t)(4 * words);
    if (bytes != 0)
        printf(" %c %lld", bytes < 0 ? '-' : '+', bytes < 0 ? -bytes : bytes);
    printf("]");
}

static void emit_operands(const Routine *routine, const Instruction *instruction) {
    const char *separator = " ";
    if (instruction->dest.kind != OPERAND_NONE) {
        emit_operand(routine, " ", instruction->dest);
        separator = ", ";
    }
    if (instruction->opcode == I_CALL) {
        printf("%s\"%s\"(", separator, instruction->callee->name);
        emit_sources(routine, "", instruction, 0);
        printf(")");
    } else if (instruction->opcode >= I_LOAD && instruction->opcode <= I_ATOMIC_ADD) {
        fputs(separator, stdout);
        emit_address(routine, instruction);
        emit_sources(routine, ", ", instruction, VALUE);
    } else {
        emit_sources(routine, separator, instruction, 0);
    }
}

static void emit_instruction(const Routine *routine, const Instruction *instruction,
                             bool numbered) {
    printf("    ");
    if (is_guarded(instruction)) {
        emit_operand(routine, instruction->guard_negated ? "@!" : "@", instruction->guard);
        printf(" ");
    }
    fputs(MNEMONICS[instruction->opcode], stdout);
    if (instruction->opcode == I_PRINT)
        fputs(instruction->on_floats ? " \"%g\\n\"," : " \"%d\\n\",", stdout);
    else if (instruction->on_floats)
        fputs(".f32", stdout);
    // With numbered registers, the operands of `call` and `ret` are a matter of convention.
    if (instruction->opcode == I_BRANCH)
        printf(" .L%d", instruction->label);
    else if (numbered && instruction->opcode == I_CALL)
        printf(" \"%s\"", instruction->callee->name);
    else if (!numbered || instruction->opcode != I_RETURN)
        emit_operands(routine, instruction);
    printf("\n");
}

static void emit_heading(const Routine *routine, bool numbered) {
    const Function *function = routine->function;
    printf("\n%s \"%s\"(", function->is_kernel ? ".kernel" : ".func", function->name);
    for (int i = 0; i < function->parameters.count; i++) {
        const Variable *parameter = function->parameters.items[i];
        printf("%s%s", i > 0 ? ", " : "", TYPES[parameter->type]);
        if (function->is_kernel)
            printf(" \"%s\"", parameter->name);
        else if (!numbered)
            emit_operand(routine, " ", routine->parameters[i]);
    }
    printf(")");
    if (function->result != TYPE_VOID)
        printf(" -> %s", TYPES[function->result]);
    printf("\n");
}

// What the debugger has been told so far.
typedef struct {
    const Scope *scope;
    Operand *places; // Of each local, by its number.
} Told;

static bool is_in_scope(const Scope *scope, const Variable *variable) {
    return scope && (scope->variable == variable || is_in_scope(scope->outer, variable));
}

static bool is_hidden(const Scope *innermost, const Scope *scope) {
    for (; innermost != scope; innermost = innermost->outer)
        if (strcmp(innermost->variable->name, scope->variable->name) == 0)
            return true;
    return false;
}

// With a type, `.var` begins a variable. Without one, it moves the innermost of that name.
static void emit_variable(const Routine *routine, Told *told, const Scope *scope, bool begins) {
    const Variable *variable = scope->variable;
    printf(".var %s%s\"%s\"", begins ? TYPES[variable->type] : "", begins ? " " : "",
           variable->name);
    if (scope->place.kind == OPERAND_FRAME)
        printf(", [sp + %d]", 4 * scope->place.number);
    else if (is_register(scope->place))
        emit_operand(routine, ", ", scope->place);
    printf("\n");
    told->places[variable->number] = scope->place;
}

static void begin_variables(const Routine *routine, Told *told, const Scope *scope) {
    if (scope && !is_in_scope(told->scope, scope->variable)) {
        begin_variables(routine, told, scope->outer);
        emit_variable(routine, told, scope, true);
    }
}

// A `.var` holds down the page, so each instruction needs only what differs from the one above it.
static void emit_scope(const Routine *routine, Told *told, const Scope *wanted) {
    for (; told->scope && !is_in_scope(wanted, told->scope->variable);
         told->scope = told->scope->outer)
        printf(".endvar \"%s\"\n", told->scope->variable->name);
    begin_variables(routine, told, wanted);
    told->scope = wanted;
    for (const Scope *scope = wanted; scope; scope = scope->outer)
        if (!same_operand(told->places[scope->variable->number], scope->place) &&
            !is_hidden(wanted, scope))
            emit_variable(routine, told, scope, false);
}

static void emit_routine(const Routine *routine, bool numbered) {
    emit_heading(routine, numbered);
    Told told = {.places = allocate(routine->function->local_count, sizeof(Operand))};
    int line = 0;
    for (int i = 0; i < routine->code.count; i++) {
        const Instruction *instruction = &routine->code.items[i];
        if (instruction->opcode == I_LABEL) {
            printf(".L%d:\n", instruction->label);
            continue;
        }
        if (instruction->origin.line != line)
            printf(".loc 1 %d\n", instruction->origin.line);
        line = instruction->origin.line;
        emit_scope(routine, &told, instruction->origin.scope);
        emit_instruction(routine, instruction, numbered);
    }
    free(told.places);
}

void emit(const Program *program, Routines routines, bool numbered) {
    printf("; Written by kelpc.\n.file 1 \"");
    for (const char *c = program->path; *c; c++)
        printf(strchr("\"\\\n", *c) ? "\\%03o" : "%c", *c);
    printf("\"\n");
    if (program->uses_runtime)
        printf(".include \"simt/runtime.s\"\n");
    for (int i = 0; i < program->globals.count; i++) {
        const Variable *global = program->globals.items[i];
        if (global->kind == VARIABLE_SHARED)
            printf(".shared %s \"%s\"[%d]\n", global->type == TYPE_INT_ARRAY ? "i32" : "f32",
                   global->name, global->value->integer);
    }
    for (int i = 0; i < routines.count; i++)
        emit_routine(routines.items[i], numbered);
}
