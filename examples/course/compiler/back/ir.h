// The intermediate code: for each function, a list of simt instructions with unlimited registers.
//
// Every pass keeps two things true, and some rely on them:
// - A register is written on every path to an instruction that reads it.
// - A loop is a label, its body, and one branch back to that label. It is entered only by running
//   into the label.
#ifndef KELP_IR_H
#define KELP_IR_H

#include "../front/tree.h"

// Numbers below this are the machine's own registers, and the rest are virtual.
enum { FIRST_VIRTUAL = 256 };

typedef enum {
    OPERAND_NONE,
    OPERAND_REGISTER,     // number
    OPERAND_INTEGER,      // number
    OPERAND_FLOAT,        // real
    OPERAND_POSITION,     // name, such as threadIdx.x
    OPERAND_ARGUMENT,     // name: a parameter of the kernel, which is a read-only register
    OPERAND_SHARED,       // name: the address of a shared array
    OPERAND_FRAME,        // sp
    OPERAND_CALLER_FRAME, // sp as it was at the call; make_frame replaces it
} OperandKind;

typedef struct {
    OperandKind kind;
    union {
        int32_t number;
        float real;
    };
    const char *name; // Points into the tree.
} Operand;

typedef enum {
    // dest is a function of the sources.
    I_MOV,
    I_ADD,
    I_SUB,
    I_MUL,
    I_MAD,
    I_DIV,
    I_REM,
    I_MIN,
    I_MAX,
    I_NEG,
    I_ABS,
    I_SQRT,
    I_AND,
    I_OR,
    I_XOR,
    I_NOT,
    I_SHL,
    I_SHR,
    I_EQ,
    I_NE,
    I_LT,
    I_LE,
    I_GT,
    I_GE,
    I_TO_INT,
    I_TO_FLOAT,
    // The sources are BASE, INDEX and perhaps VALUE. The address is base + 4 * (index + offset).
    I_LOAD,
    I_STORE,
    I_ATOMIC_ADD,
    // Control. Nothing is moved past one of these by the scheduler.
    I_BARRIER,
    I_PRINT,
    I_CALL,
    I_RETURN,
    I_EXIT,
    I_BRANCH,
    I_LABEL,
} Opcode;

enum { BASE, INDEX, VALUE };

// The variables in scope, innermost first, for the debugger.
typedef struct Scope {
    const Variable *variable;
    // A register; OPERAND_FRAME, for the word `number` of the frame; or none if the value is gone.
    Operand place;
    struct Scope *outer;
} Scope;

// Where in the program an instruction comes from.
typedef struct {
    int line;
    Scope *scope;
} Origin;

typedef struct {
    Opcode opcode;
    bool on_floats;
    Operand guard; // A register, or none.
    bool guard_negated;
    Operand dest;
    Operand sources[MAX_PARAMETERS];
    int source_count;
    int32_t offset;
    int label; // The one that an I_LABEL is, or that an I_BRANCH goes to.
    const Function *callee;
    Origin origin;
} Instruction;

typedef LIST(Instruction) Code;

typedef struct {
    const Function *function;
    Code code;
    Operand parameters[MAX_PARAMETERS]; // The registers in which a function's arguments arrive.
    LIST(const char *) register_names;  // For each virtual register, its variable's name or NULL.
    int label_count;
    int frame_words;
} Routine;

typedef LIST(Routine *) Routines;

Operand register_operand(int number);
Operand integer_operand(int32_t value);
Operand new_register(Routine *routine, const char *name);
const char *register_name(const Routine *routine, int number);
int register_count(const Routine *routine);
bool is_register(Operand operand);
bool same_operand(Operand a, Operand b);

// The origin of the code that runs before a function's first statement.
Origin entry_of(const Routine *routine);
Scope *new_scope(const Variable *variable, Operand place, Scope *outer);

// `b` may be NO_OPERAND.
#define NO_OPERAND ((Operand){0})
Instruction make_instruction(Opcode opcode, Operand dest, Operand a, Operand b, Origin origin);
Instruction make_label(int label);
// The branch is taken when `guard` is non-zero, or zero if `negated`, or always if there is none.
Instruction make_branch(int label, Operand guard, bool negated, Origin origin);
// Moves `value` from or to a word of a frame, for I_LOAD or I_STORE.
Instruction make_stack_access(Opcode opcode, Operand value, OperandKind frame, int word,
                              Origin origin);

// Most passes build a new list of instructions and then swap it in.
void replace_code(Routine *routine, Code code);

bool is_guarded(const Instruction *instruction);
bool is_control(const Instruction *instruction);
bool is_plain_move(const Instruction *instruction);
// Whether it does nothing but give its destination a value.
bool only_computes(const Instruction *instruction);
// Whether it also cannot fault, so that it may run where the program would have skipped it.
bool is_harmless(const Instruction *instruction);
bool writes(const Instruction *instruction, Operand operand);
// A guarded instruction reads its destination, since some lanes keep the old value.
bool reads(const Instruction *instruction, Operand operand);
enum { MAX_READS = MAX_PARAMETERS + 2 };
int registers_read(const Instruction *instruction, int numbers[MAX_READS]);
// Changes the guard and the sources, but not the destination.
void replace_reads(Instruction *instruction, Operand from, Operand to);
// Whether `instruction` might change the word that the load, store or atomic `access` touches.
bool may_change(const Instruction *instruction, const Instruction *access);

#endif
