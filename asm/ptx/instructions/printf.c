// vprintf, which is behind CUDA's printf, as the machine's print.
#include "asm/ptx/instructions/instructions.h"

#include "isa/print_format.h"
#include "support/arith.h"

#include <string.h>

// One conversion of C's printf.
typedef struct {
    const char *flags; // With the width and precision.
    int flags_length;
    Type integer; // What its length modifier makes of an integer.
    char letter;
} Conversion;

static Conversion read_conversion(const char **cursor) {
    Conversion conversion = {*cursor, .flags_length = (int)strspn(*cursor, "-+ #0123456789.*")};
    const char *modifier = *cursor + conversion.flags_length;
    size_t length = strspn(modifier, "hlzjtL");
    unsigned bits = length == 0 ? 32 : modifier[0] != 'h' ? 64 : length == 1 ? 16 : 8;
    conversion.letter = modifier[length];
    *cursor = modifier + length + (conversion.letter != 0);
    conversion.integer = integer_type(bits, conversion.letter == 'd' || conversion.letter == 'i');
    return conversion;
}

typedef struct {
    Lowering *lowering;
    Operand buffer; // The caller has stored the arguments here, each aligned to its size.
    uint64_t offset;
    Text format;
    VEC(Operand) arguments;
} Printing;

static Operand next_argument(Printing *printing, Type type) {
    unsigned bytes = 4 * type_words(type);
    printing->offset = round_up(printing->offset, bytes) + bytes;
    return add_load(printing->lowering, PTX_GENERIC, type,
                    offset_address(printing->lowering, printing->buffer, printing->offset - bytes));
}

// The machine's %s takes 32 bits. A pointer with more is loaded from first, so that it faults.
static Operand string_address(Lowering *lowering, Operand pointer) {
    if (pointer.words == 2)
        add_value(lowering,
                  (Op){OP_LOAD, TYPE_U8, .is_ordered = true, .guard = operand_part(pointer, 1, 1),
                       .base = pointer},
                  1);
    return operand_part(pointer, 0, 1);
}

// False if the machine cannot print it.
static bool translate_conversion(Printing *printing, Conversion conversion) {
    char wide[] = {'l', conversion.letter, 0};
    const char *letters = wide + 1;
    Type type = conversion.integer;
    Type pointer = printing->lowering->file->address_bits == 64 ? TYPE_U64 : TYPE_U32;
    switch (conversion.letter) {
    case '%': text_add(&printing->format, "%%"); return true;
    case 'd':
    case 'i':
    case 'u':
    case 'o':
    case 'x':
    case 'X':
    case 'c': letters -= type_words(type) == 2; break;
    case 'a':
    case 'A':
    case 'f':
    case 'F':
    case 'e':
    case 'E':
    case 'g':
    case 'G': letters = wide, type = TYPE_F64; break;
    case 's': letters -= type_words(type) == 2, type = pointer; break;
    case 'p': letters -= pointer == TYPE_U64, type = pointer; break;
    default: return false;
    }
    for (int i = 0; i < conversion.flags_length; i++) {
        if (conversion.flags[i] == '*') {
            Operand count = next_argument(printing, TYPE_I32);
            VEC_PUSH(printing->lowering->pool, &printing->arguments, count);
        }
    }
    Operand value = next_argument(printing, type);
    if (conversion.letter == 's')
        value = string_address(printing->lowering, value);
    text_printf(&printing->format, "%%%.*s%s", conversion.flags_length, conversion.flags, letters);
    VEC_PUSH(printing->lowering->pool, &printing->arguments, value);
    return true;
}

// A format that is not the compiler's own literal is in an array that a kernel or --global may
// fill.
static void require_unchanged(Lowering *lowering, Operand address, const char *format) {
    if (strncmp(lowering->translation->data.items[address.index].name, ".L", 2) == 0)
        return;
    for (size_t i = 0; i <= strlen(format); i++) {
        Operand byte =
            add_load(lowering, PTX_GLOBAL, TYPE_U8, offset_address(lowering, address, i));
        add_trap_if(
            lowering, FORMULA(lowering, TYPE_U32, "ne(a, b)", byte, number((uint8_t)format[i])),
            "printf's format has been changed, and simt can print only the one that was compiled");
    }
}

// Gives the number of arguments, as CUDA's printf does, or -1 if the format has no translation.
static int print_known(Lowering *lowering, Operand address, Operand buffer) {
    const char *format = string_at(lowering, address);
    require_unchanged(lowering, address, format);
    Printing printing = {lowering, buffer, .format.pool = lowering->pool};
    while (*format) {
        char character = *format++;
        if (character != '%')
            text_add_char(&printing.format, character);
        else if (!translate_conversion(&printing, read_conversion(&format)))
            return -1;
    }
    const char *cursor = text_string(&printing.format), *end = cursor + printing.format.length;
    for (FormatPiece piece; format_next_piece(&cursor, end, &piece);)
        if (piece.error || printing.arguments.count > MAX_PRINT_ARGUMENTS)
            return -1;
    add_op(lowering,
           (Op){OP_PRINT, .list = printing.arguments.items, .list_count = printing.arguments.count,
                .text = text_string(&printing.format)});
    return (int)printing.arguments.count;
}

// Compilers merge calls that differ only in their format, so the pointer may be any string that the
// file holds. This compares it with each.
static Operand print_unknown(Lowering *lowering, Operand format, Operand buffer) {
    Routine *routine = lowering->routine;
    Operand result = routine_new_name(routine, 1), done = routine_new_label(routine);
    for (uint32_t i = 0; i < lowering->translation->data.count; i++) {
        Operand candidate = {OPERAND_VARIABLE, 1, .index = i};
        const char *text = string_at(lowering, candidate);
        if (!text || strlen(text) + 1 != lowering->translation->data.items[i].bytes)
            continue;
        Operand other = routine_new_label(routine);
        add_branch(lowering, FORMULA(lowering, TYPE_U32, "ne(a, b)", format, candidate), false,
                   other);
        int count = print_known(lowering, candidate, buffer);
        add_copy(lowering, result, number(count));
        if (count >= 0)
            add_branch(lowering, NO_OPERAND, false, done);
        add_label(lowering, other);
    }
    add_op(lowering,
           (Op){OP_TRAP, .text = "printf's format is not a string literal that simt can print"});
    add_label(lowering, done);
    return result;
}

Operand lower_vprintf(Lowering *lowering, Operand address, Operand buffer) {
    const char *format = string_at(lowering, address);
    if (!format)
        return print_unknown(lowering, address, buffer);
    int count = print_known(lowering, address, buffer);
    if (count < 0)
        lower_refuse(lowering, pool_printf(lowering->pool, "the printf format '%.*s'",
                                           (int)strcspn(format, "\n"), format));
    return number(count);
}
