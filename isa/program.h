// A whole program, as the assembler makes it, a binary stores it and the machine runs it.
#ifndef ISA_PROGRAM_H
#define ISA_PROGRAM_H

#include "isa/debug_info.h"
#include "support/diagnostics.h"
#include "support/vec.h"

// The one address space. Globals may lie anywhere outside the machine's own part.
#define ADDRESS_FIRST_GLOBAL 0x00100000U // Where globals that were not placed begin.
#define ADDRESS_CODE 0xf0000000U         // The machine's own part begins here...
#define ADDRESS_SHARED 0xf8000000U
#define ADDRESS_SHARED_END 0xf9000000U
#define ADDRESS_STACK_TOP 0xff000000U // ...and ends here. A thread's sp starts at it.

#define NO_INDEX UINT32_MAX

enum {
    INSTRUCTION_BYTES = 16,
    MAX_INSTRUCTIONS = 1 << 22,
    MAX_GRID_BLOCKS = 0x7fffffff,
    MAX_BLOCK_THREADS = 1024,
    MAX_CALL_DEPTH = 65536,
    DEFAULT_STACK_BYTES = 1 << 20,
    MAX_STACK_BYTES = 1 << 26,
    MAX_HOST_ARGUMENT_BYTES = 1 << 16,
    MAX_ALIGNMENT = 1 << 24,
};

// Where something was written. Zero if the program was stripped.
typedef struct {
    uint32_t file; // 1 + its index in the program's files.
    uint32_t line, column;
} Position;

typedef struct {
    Position assembly;
    Position origin;    // From .loc: the line in a compiler's own source.
    uint32_t expansion; // 1 + the index of the innermost macro use that it came from, or 0.
} Line;

typedef enum { SPACE_GLOBAL, SPACE_SHARED, SPACE_LOCAL, SPACE_COUNT } Space;
typedef enum { HOME_DRAM, HOME_HOST, HOME_PEER, HOME_COUNT } Home;

typedef enum {
    INITIAL_ZERO,
    INITIAL_FILL,  // Every element is `fill`.
    INITIAL_BYTES, // `bytes`, then `addresses` written over them; the rest is zero.
    INITIAL_IOTA,
    INITIAL_RANDOM,       // From `seed`.
    INITIAL_RANDOM_RANGE, // From `seed`, between `low` and `high`.
} InitialKind;

typedef struct {
    uint32_t element;
    Operand symbol;
} InitialAddress;

// It is stored as it was written and not as bytes, so that a large array makes a small binary.
typedef struct {
    InitialKind kind;
    Operand fill;
    uint64_t seed;
    uint64_t low, high; // The bits of a double for float types; otherwise 64-bit integers.
    const uint8_t *bytes;
    size_t byte_count;
    bool
        can_be_moved; // `bytes` is large, and a block of the program's pool that nothing else uses.
    VEC(InitialAddress) addresses;
} Initial;

typedef struct {
    const char *name;
    Space space; // Global or shared.
    Type type;
    bool type_is_guess; // It was written `u32?`, since the source language did not say.
    unsigned rank;      // 0 for a single value.
    uint32_t dimensions[MAX_DIMENSIONS];
    uint32_t bytes;
    bool dynamic;    // A shared name[], whose bytes the launch gives.
    bool placed;     // Its address was fixed by `at`.
    bool is_runtime; // It belongs to simt/runtime.s. A binary does not record this.
    Home home;
    uint32_t address;
    uint32_t alignment; // From `align`, or 0.
    Initial initial;
    Position position;
} Variable;

static inline uint32_t variable_element_count(const Variable *variable) {
    return variable->bytes / type_bytes(variable->type);
}

typedef struct {
    const char *name; // NULL where a signature leaves it out.
    Type type;        // Of what it points to, if it is a pointer.
    bool is_pointer;
    bool is_a64; // The pointer has 64 bits, as in a kernel from PTX.
    bool type_is_guess;
    uint32_t word; // Of a kernel: the index that OPERAND_ARGUMENT uses. Pairs start at even ones.
} Parameter;

// The type of the value that is passed.
static inline Type parameter_value_type(const Parameter *parameter) {
    return !parameter->is_pointer ? parameter->type : parameter->is_a64 ? TYPE_U64 : TYPE_U32;
}

// Whether an array of such elements suits the pointer.
bool parameter_may_point_to(const Parameter *pointer, Type element);

// From .argument: one value that a host passes to a kernel, such as a struct. The kernel's next
// parameters are taken from it, one at each offset.
typedef struct {
    uint32_t bytes;
    IndexList offsets;
} HostArgument;

// Where a %name or .local lives, for listings and the debugger.
typedef struct {
    const char *name; // With its %, if it has one.
    Type type;        // The best guess at how to show it.
    uint32_t words;
    bool in_frame;
    uint32_t location;             // Its first register, or its offset from sp in the body.
    uint32_t live_first, live_end; // It is neither set nor used outside these instructions.
} NameHome;

typedef enum {
    UNSET_BEFORE,  // As the instruction starts.
    UNSET_SKIPPED, // After it, in the lanes that its guard kept from acting.
    UNSET_ON_WAY,  // After it, in the lanes that go on to `next`.
} UnsetWhen;

// A place where a word of a %name takes up its home without having been written. The home holds
// what another name left there, so the checker could not tell by itself.
typedef struct {
    const char *name;
    bool in_frame;
    uint32_t location; // As in NameHome.
    UnsetWhen when;
    uint32_t at, next;
} UnsetName;

// An instruction in which sp stands for a .local, so that the checker can hold it to its bounds.
typedef struct {
    const char *name;
    uint32_t at;
    uint32_t offset, bytes; // From sp.
} LocalUse;

typedef struct {
    uint32_t x, y, z;
} Dim3;

static inline uint64_t dim3_count(Dim3 shape) {
    return (uint64_t)shape.x * shape.y * shape.z;
}

typedef struct {
    const char *name;
    bool is_kernel;
    bool is_runtime; // It belongs to simt/runtime.s. A binary does not record this.
    bool has_signature, has_result;
    Parameter result;
    VEC(Parameter) parameters;
    uint32_t first, end; // Its instructions. Functions lie in order, with no gaps.
    Position position;
    // Stripping forgets these four.
    bool used_names; // Written with named registers.
    VEC(NameHome) names;
    NameSpans name_spans;
    VEC(SourceVariable) variables;
    // Why it cannot run, if its translation from another language failed; otherwise NULL.
    const char *unsupported;
    // The blocks that a kernel may be launched with, from .threads and .block. Zero allows any.
    uint32_t max_threads;
    Dim3 required_block;
    uint32_t occupied_registers; // From .occupies, or 0 if a thread takes just those that it uses.
    VEC(HostArgument) arguments; // If there are none, the host passes each parameter by itself.
    bool is_cooperative;         // Its blocks wait for each other, so all must be resident at once.
} Function;

typedef struct {
    const char *name;
    uint32_t function, instruction;
} Label;

typedef struct {
    uint32_t kernel;
    Dim3 grid, block;
    uint32_t shared_bytes;
    VEC(Operand) arguments; // A constant or a symbol for each parameter.
} Launch;

// Elements `from` up to `to` of a global, counted as if it had one dimension.
typedef struct {
    uint32_t variable;
    uint32_t from, to;
    const char *title; // What stands before the "=": "y" or "y[0:4]".
} Slice;

// A .launch or a .print. The launch that a program may leave out is written here too.
typedef struct {
    enum { STEP_LAUNCH, STEP_PRINT } kind;
    Launch launch;
    Slice print;
    Position position;
} Step;

typedef struct {
    Pool *pool; // Owns the program and all that it points to.
    VEC(Instruction) code;
    VEC(Function) functions;
    VEC(Variable) variables;
    VEC(Step) steps;
    uint32_t stack_bytes;
    // Stripping removes these.
    VEC(Line) lines; // One for each instruction, or none.
    VEC(Label) labels;
    VEC(ExpansionSite) expansions;
    Structures structures;
    VEC(const Source *) files;  // One whose text is not at hand has only a name.
    VEC(UnsetName) unset_names; // In order of `at`.
    VEC(LocalUse) local_uses;
    VEC(uint32_t) bare_returns; // Each ret that has no value, where a caller may expect one.
    bool independent_lanes; // It came from PTX, in which the lanes of a warp need not keep in step.
} Program;

// An empty program, in a new pool under `parent`.
Program *program_new(Pool *parent);
void program_strip(Program *program);

// These give NO_INDEX if there is none.
uint32_t program_find_variable(const Program *program, const char *name);
uint32_t program_find_function(const Program *program, const char *name);
uint32_t program_function_at(const Program *program, uint32_t instruction);

// The global that holds an address, or NULL.
const Variable *program_global_at(const Program *program, uint32_t address);

// Functions may be empty, so each one's address leaves a slot after the function before it.
static inline uint32_t function_address(const Program *program, uint32_t function) {
    return ADDRESS_CODE + (program->functions.items[function].first + function) * INSTRUCTION_BYTES;
}

// Of one of the function's instructions, or of its end.
static inline uint32_t code_address(uint32_t function, uint32_t instruction) {
    return ADDRESS_CODE + (instruction + function) * INSTRUCTION_BYTES;
}

static inline uint32_t instruction_address(const Program *program, uint32_t instruction) {
    return code_address(program_function_at(program, instruction), instruction);
}

// The value of a constant, or of a symbol with its addend.
uint64_t operand_value(const Program *program, const Operand *operand);

Place program_place(const Program *program, Position position);
// Zero for a stripped program.
Line program_line(const Program *program, uint32_t instruction);
// Whether it was made from PTX, so that only its origin is a line that the user has seen.
bool program_line_is_translated(const Program *program, Line line);
// The same as program_line, but for a translated line it gives the origin as the line itself.
Line program_user_line(const Program *program, uint32_t instruction);

// Names the element at a byte offset into a variable, as "tile[3][7]".
void variable_name_element(const Variable *variable, uint64_t offset, Text *name);

#endif
