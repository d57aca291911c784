// `x`, which shows memory.
#include "analysis/debugger/commands/call.h"
#include "analysis/describe.h"
#include "isa/spelling.h"
#include "isa/values.h"
#include "support/arith.h"
#include "support/numeral.h"

#include <string.h>

enum { MOST_EXAMINED = 1 << 20, LONGEST_STRING = 200 };

static bool read_bytes(Call *call, uint32_t address, uint32_t count, uint8_t *bytes) {
    Storage storage = {.start = address, .bytes = count};
    Viewpoint viewpoint = debugger_viewpoint(call->debugger, call->debugger->focus.lane);
    return storage_read(&storage, &viewpoint, bytes, call->diagnostics);
}

static void add_address(Call *call, uint32_t address) {
    const LaunchState *launch = device_present_launch(call->debugger->device);
    text_printf(call->out, "0x%08x", address);
    if (launch && address >= ADDRESS_SHARED && address < ADDRESS_SHARED_END) {
        text_add(call->out, " <");
        describe_address(launch, address, call->out);
        text_add(call->out, ">");
    }
    const Variable *variable = program_global_at(call->debugger->program, address);
    if (variable) {
        text_add(call->out, " <");
        variable_name_element(variable, address - variable->address, call->out);
        text_add(call->out, ">");
    }
    text_add_char(call->out, ':');
}

static bool examine_string(Call *call, uint32_t *address) {
    char bytes[LONGEST_STRING];
    uint32_t length = 0;
    do
        if (!read_bytes(call, *address + length, 1, (uint8_t *)&bytes[length]))
            return false;
    while (bytes[length] && ++length < LONGEST_STRING);
    add_address(call, *address);
    text_add(call->out, "  ");
    spell_text(bytes, length, call->out);
    text_add(call->out, length == LONGEST_STRING ? "...\n" : "\n");
    *address += length + (length < LONGEST_STRING);
    return true;
}

static bool examine_code(Call *call, uint64_t count, uint32_t *address) {
    const Program *program = call->debugger->program;
    IndexList found = {0};
    if (!location_find_instructions(call->pool, program, 0,
                                    pool_printf(call->pool, "*%#x", *address), &found,
                                    call->diagnostics))
        return false;
    uint32_t end = (uint32_t)min_u64(found.items[0] + count, program->code.count);
    view_code(call->debugger, found.items[0], end, call->out);
    *address = end < program->code.count ? instruction_address(program, end) : 0;
    return true;
}

static bool examine_values(Call *call, uint64_t count, Type type, char format, uint32_t *address) {
    unsigned size = type_bytes(type), columns = size == 8 ? 2 : size == 4 ? 4 : 8;
    for (uint64_t i = 0; i < count; i++, *address += size) {
        uint8_t bytes[8];
        if (!read_bytes(call, *address, size, bytes)) {
            text_add(call->out, i % columns ? "\n" : "");
            return false;
        }
        if (i % columns == 0)
            add_address(call, *address);
        text_add(call->out, "  ");
        format_bits(type, element_read(type, bytes, 0), format == 'x' ? 'z' : format, call->out);
        text_add(call->out, (i + 1) % columns == 0 || i + 1 == count ? "\n" : "");
    }
    return true;
}

// Reads /NFU. What it leaves out stays as it was.
static bool read_layout(Call *call, const char *word, uint64_t *count, Type *type, char *format) {
    static const char size_letters[] = "bhwg";
    static const Type sized[] = {TYPE_I8, TYPE_I16, TYPE_I32, TYPE_I64};
    Numeral digits = numeral_read_digits(word + 1, strlen(word + 1), 10);
    if (digits.length > 0)
        *count = digits.kind == NUMERAL_HUGE ? UINT64_MAX : digits.magnitude;
    for (const char *letter = word + 1 + digits.length; *letter; letter++) {
        const char *size = strchr(size_letters, *letter);
        if (!size && !strchr(EXPRESSION_FORMATS "si", *letter))
            return call_fail(call, "'%s' is not a count, a format and a size, such as /8fw", word);
        if (!size)
            *format = *letter;
        else if (type_bytes(*type) != type_bytes(sized[size - size_letters]))
            *type = sized[size - size_letters];
    }
    if (*format == 'c' && !strpbrk(word, size_letters))
        *type = TYPE_U8;
    return (*count > 0 && *count <= MOST_EXAMINED) ||
           call_fail(call, "the count must be from 1 to %d", MOST_EXAMINED);
}

bool command_examine(Call *call) {
    const char *layout = *call->arguments == '/' ? call_take_word(call) : "/";
    __typeof__(call->interpreter->examined) x = call->interpreter->examined;
    if (*call->arguments) {
        const Expression *expression = call_parse(call, call->arguments);
        Viewpoint viewpoint = debugger_viewpoint(call->debugger, call->debugger->focus.lane);
        if (!expression || !expression_address(expression, &viewpoint, &x.next, call->diagnostics))
            return false;
        x.count = 1;
        x.type = expression_element_type(expression);
        x.format = '\0';
    } else if (x.count == 0) {
        return call_fail_usage(call);
    }
    bool done = read_layout(call, layout, &x.count, &x.type, &x.format);
    for (uint64_t i = 0; done && x.format == 's' && i < x.count; i++)
        done = examine_string(call, &x.next);
    if (done && x.format != 's')
        done = x.format == 'i' ? examine_code(call, x.count, &x.next)
                               : examine_values(call, x.count, x.type, x.format, &x.next);
    if (done)
        call->interpreter->examined = x;
    return done;
}
