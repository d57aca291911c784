#include "asm/core/hints.h"

#include "support/pool.h"

#include <string.h>

typedef struct {
    const char *words; // With spaces between them.
    const char *hint;
} Hint;

static const Hint mnemonic_hints[] = {
    {"ld lw lb lbu lh lhu ldr ldg lds flw", "write 'load', as in: load r1, [r2 + 4]"},
    {"st sw sb sh sd str stg sts fsw", "write 'store', as in: store [r2 + 4], r1"},
    {"jmp j b br bra jump goto", "write 'branch', as in: branch done"},
    {"beq bne blt ble bgt bge bltu bgeu beqz bnez cbz cbnz je jne jz jnz jl jle jg jge",
     "compare, then guard a branch: 'set.eq r3, r1, r2' and then '@r3 branch done'"},
    {"cmp setp slt slti sltu seq sne test", "write set.eq, .ne, .lt, .le, .gt or .ge, as in: "
                                            "set.lt r3, r1, r2"},
    {"li la lea lui move mv movl movq", "write 'mov', as in: mov r1, 5"},
    {"addi addiu addu addl inc", "write 'add', which takes a number too: add r1, r1, 1"},
    {"subi subu subl dec", "write 'sub', which takes a number too: sub r1, r1, 1"},
    {"fadd fsub fmul fdiv", "a suffix gives the type, as in: add.f32 r1, r2, r3"},
    {"fma ffma madd imad", "write 'mad', as in: mad.f32 r1, r2, r3, r4"},
    {"sll slli lsl sal", "write 'shl'"},
    {"srl srli sra srai lsr asr sar", "write 'shr', or 'shr.u32' to shift in zeros"},
    {"mod", "write 'rem'"},
    {"selp cmov csel", "write 'select d, cond, a, b'"},
    {"jal jalr bl blx", "write 'call'"},
    {"jr bx return", "write 'ret'"},
    {"halt hlt stop end syscall ecall", "a thread ends with 'exit', and writes with 'print'"},
    {"bar sync syncthreads __syncthreads", "write 'barrier'"},
    {"shfl", "write shuffle.idx, .up, .down or .xor"},
    {"membar", "write 'fence'"},
    {"push pop", "move sp and use memory: 'sub sp, sp, 4' and then 'store [sp], r1'"},
    {".text .data .bss .rodata .section .align .p2align .globl .extern .end",
     "there are no sections and nothing to export; leave this line out"},
    {".word .byte .half .short .long .quad .int .float .double .space .zero .comm",
     "declare data with .global, as in: .global i32 x[] = {1, 2, 3}"},
    {".ascii .asciz .asciiz .string", "declare text as in: .global u8 s[] = \"text\""},
    {".set .define .eqv .const", "write '.equ NAME, value'"},
    {".entry", "write '.kernel name(i32 n, f32 *p)'"},
    {".reg", "a %name needs no declaration"},
    {".endfunc .endkernel .endp", "a function runs to the next .kernel or .func; leave this out"},
};

static const Hint suffix_hints[] = {
    {"s8 s16 s32 s64", "the signed types are i8, i16, i32 and i64"},
    {"b8 b16 b32 b64", "for plain bits write u8, u16, u32 or u64"},
    {"global shared local", "the address says which memory it is; leave the suffix out"},
    {"lo approx uni", "there is no need for it; leave the suffix out"},
    {"void", "leave it out: '.func f()' takes nothing and returns nothing"},
    {"hi", "write 'mulhi'"},
};

static const Hint symbol_hints[] = {
    {"tid tid.x tid.y tid.z threadIdx", "write threadIdx.x, .y or .z"},
    {"ctaid ctaid.x ctaid.y ctaid.z blockIdx", "write blockIdx.x, .y or .z"},
    {"ntid ntid.x ntid.y ntid.z blockDim", "write blockDim.x, .y or .z"},
    {"nctaid nctaid.x nctaid.y nctaid.z gridDim", "write gridDim.x, .y or .z"},
    {"SP Sp", "the stack pointer is written sp, in lower case"},
    {"laneid", "write laneIdx"},
    {"eax ebx ecx edx esi edi rax rbx rcx rdx rsi rdi", "registers are r0 to r254, or %names"},
};

static const char *find(const Hint *hints, size_t count, const char *word) {
    size_t length = strlen(word);
    for (size_t i = 0; i < count; i++)
        for (const char *each = hints[i].words; *each; each += strspn(each, " ")) {
            size_t each_length = strcspn(each, " ");
            if (each_length == length && memcmp(each, word, length) == 0)
                return hints[i].hint;
            each += each_length;
        }
    return NULL;
}

const char *hint_for_mnemonic(const char *word) {
    return find(mnemonic_hints, COUNT_OF(mnemonic_hints), word);
}

const char *hint_for_suffix(const char *suffix) {
    return find(suffix_hints, COUNT_OF(suffix_hints), suffix);
}

const char *hint_for_function(const char *name) {
    static const Hint runtime = {"getchar end_of_input read_int read_float read_line exit malloc "
                                 "free memcpy memset strlen strcmp",
                                 "the runtime library has it: .include \"simt/runtime.s\""};
    return find(&runtime, 1, name);
}

static bool is_digits(const char *text) {
    return *text && text[strspn(text, "0123456789")] == '\0';
}

const char *hint_for_symbol(const char *name) {
    if (name[0] == '$')
        return is_digits(name + 1) ? "write a number with no '$', or a register as r0 to r254"
                                   : "registers are r0 to r254, or names such as %t0";
    if ((name[0] == 'r' || name[0] == 'R') && is_digits(name + 1))
        return "the registers are r0 to r254";
    return find(symbol_hints, COUNT_OF(symbol_hints), name);
}
