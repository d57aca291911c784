#include "tools/grader/judge/compare.h"

#include "analysis/describe.h"
#include "isa/floats.h"
#include "isa/spelling.h"
#include "isa/values.h"
#include "support/arith.h"

#include <math.h>
#include <string.h>

static bool floats_match(const Test *test, double wanted, double got) {
    if (!isfinite(wanted) || !isfinite(got))
        return wanted == got || (isnan(wanted) && isnan(got));
    return fabs(got - wanted) <= test->absolute + test->relative * fabs(wanted);
}

// A relative tolerance allows for rounding, which integers do not suffer, so they get none.
static bool integers_match(const Test *test, Type type, uint64_t wanted, uint64_t got) {
    if (type_table[type].is_signed) {
        uint64_t sign = (uint64_t)1 << (32 * type_words(type) - 1);
        wanted ^= sign;
        got ^= sign;
    }
    return (double)(max_u64(wanted, got) - min_u64(wanted, got)) <= test->absolute;
}

static bool elements_match(const Test *test, Type type, uint64_t wanted, uint64_t got) {
    return type_table[type].is_float
               ? floats_match(test, float_decode(type, wanted), float_decode(type, got))
               : integers_match(test, type, wanted, got);
}

static Difference compare_global(const Test *test, const Expectation *expectation,
                                 const uint8_t *got) {
    Type type = expectation->variable->type;
    Difference difference = {0};
    for (size_t i = 0; i < expectation->length / type_bytes(type); i++)
        if (!elements_match(test, type, element_read(type, expectation->wanted, i),
                            element_read(type, got, i)) &&
            difference.count++ == 0)
            difference = (Difference){expectation, i * type_bytes(type), .count = 1};
    return difference;
}

// Every line ends in \n with no space before it, and the last line is not blank.
static Text without_whitespace(Pool *pool, const Text *text) {
    Text result = {.pool = pool};
    size_t line_start = 0, line_end = 0, text_end = 0;
    for (size_t i = 0; i <= text->length; i++) {
        char character = i < text->length ? text->bytes[i] : '\n';
        if (character != '\n' && character != '\r') {
            text_add_char(&result, character);
            line_end = character == ' ' || character == '\t' ? line_end : result.length;
        } else if (character == '\n' || i + 1 == text->length || text->bytes[i + 1] != '\n') {
            text_truncate(&result, line_end);
            text_add_char(&result, '\n');
            text_end = line_end > line_start ? result.length : text_end;
            line_start = line_end = result.length;
        }
    }
    text_truncate(&result, text_end);
    return result;
}

static Difference compare_text(const Trial *trial, const Expectation *expectation) {
    Text exact = {.bytes = (char *)expectation->wanted, .length = expectation->length};
    Text wanted = without_whitespace(trial->pool, &exact),
         got = without_whitespace(trial->pool, &trial->output);
    bool is_alike = wanted.length == got.length && memcmp(wanted.bytes, got.bytes, got.length) == 0;
    bool is_ignored = trial->test->conditions.ignores_whitespace;
    if (is_alike && is_ignored)
        return (Difference){0};
    Difference difference = {expectation, .wanted = is_ignored ? wanted : exact,
                             .got = is_ignored ? got : trial->output,
                             .is_only_whitespace = is_alike};
    while (difference.offset < min_u64(difference.wanted.length, difference.got.length) &&
           difference.wanted.bytes[difference.offset] == difference.got.bytes[difference.offset])
        difference.offset++;
    return difference;
}

Difference trial_compare(const Trial *trial) {
    Difference difference = {0};
    VEC_FOR_EACH (expectation, &trial->test->expectations) {
        size_t length;
        const uint8_t *wanted = expectation->wanted, *got = trial_got(trial, expectation, &length);
        if (!wanted || (length == expectation->length && memcmp(wanted, got, length) == 0))
            continue;
        switch (expectation->kind) {
        case EXPECT_GLOBAL: difference = compare_global(trial->test, expectation, got); break;
        case EXPECT_STDOUT: difference = compare_text(trial, expectation); break;
        case EXPECT_EXIT: difference.expectation = expectation; break;
        }
        if (difference.expectation)
            break;
    }
    return difference;
}

const char *difference_place(const Trial *trial, const Difference *difference) {
    const Expectation *expectation = difference->expectation;
    Text place = {.pool = trial->pool};
    if (expectation->variable) {
        variable_name_element(expectation->variable, difference->offset, &place);
        return place.bytes;
    }
    if (expectation->kind == EXPECT_EXIT)
        return "the exit code";
    size_t line = 1;
    for (size_t i = 0; i < difference->offset; i++)
        line += difference->wanted.bytes[i] == '\n';
    return pool_printf(trial->pool, "line %zu of stdout", line);
}

// The part of a line around `offset`, with escapes that show its spaces and its end.
static void add_excerpt(const Text *whole, size_t offset, Text *message) {
    enum { CONTEXT = 40 };
    const char *text = text_string(whole);
    size_t length = whole->length;
    size_t from = offset, to = offset;
    while (from > 0 && offset - from < CONTEXT && text[from - 1] != '\n')
        from--;
    while (to < length && to - offset < CONTEXT && text[to++] != '\n')
        continue;
    if (from == to) {
        text_add(message, "nothing more");
        return;
    }
    text_add(message, from > 0 && text[from - 1] != '\n' ? "..." : "");
    spell_text(text + from, to - from, message);
    text_add(message, to < length && text[to - 1] != '\n' ? "..." : "");
}

// Looks for the last instruction that wrote to some bytes.
typedef struct {
    uint32_t address, bytes;
    const Launch *launch; // NULL while nothing has.
    uint32_t instruction, warp, lane;
    uint64_t block;
} LastStore;

static void note_write(void *context, const Warp *warp, const Op *op, const Access *access) {
    LastStore *last = context;
    FOR_EACH_LANE (lane, access->lanes[SPACE_GLOBAL]) {
        uint64_t address = row_value(&access->address, 1, lane);
        if (address < (uint64_t)last->address + last->bytes &&
            address + access->bytes > last->address)
            *last = (LastStore){last->address, last->bytes, warp->block->launch->launch, op->index,
                                warp->index,   lane,        warp->block->index};
    }
}

static void note_issue(void *context, const Issue *issue) {
    if (issue->access && issue->op->kind == KIND_STORE)
        note_write(context, issue->warp, issue->op, issue->access);
}

static void explain_origin(Trial *trial, const Difference *difference) {
    const Program *program = trial->program;
    const Variable *variable =
        &program->variables.items[trial_variable(trial, difference->expectation->variable)];
    LastStore last = {variable->address + (uint32_t)difference->offset,
                      .bytes = type_bytes(variable->type)};
    trial_replay(trial,
                 &(Observer){&last, .ordered = true, .issue = note_issue, .atomic = note_write});
    if (!last.launch) {
        text_add(&trial->message, "No thread stored to it, so it still has its initial value.\n");
        return;
    }
    Text note = {.pool = trial->pool};
    Diagnostics diagnostics = {.text.pool = trial->pool};
    text_add(&note, "it was last stored here, by ");
    describe_thread(program, last.launch, last.block, last.warp, last.lane, &note);
    report_at_instruction(&diagnostics, SEVERITY_NOTE, program, last.instruction, note.bytes);
    text_add(&trial->message, text_string(&diagnostics.text));
}

static void mention_whitespace(Trial *trial, const Difference *difference) {
    if (difference->is_only_whitespace)
        text_add(&trial->message,
                 "Only whitespace differs: line ends, trailing spaces or trailing blank lines.\n");
}

void difference_mention(Trial *trial, const Difference *difference) {
    text_printf(&trial->message, "%s is wrong; this test is hidden, so the values are withheld\n",
                difference->expectation->kind == EXPECT_STDOUT
                    ? "stdout"
                    : difference_place(trial, difference));
    mention_whitespace(trial, difference);
}

void difference_explain(Trial *trial, const Difference *difference) {
    const Expectation *expectation = difference->expectation;
    Text *message = &trial->message;
    size_t length;
    const uint8_t *got = trial_got(trial, expectation, &length);
    text_printf(message, "%s is wrong: wanted ", difference_place(trial, difference));
    if (expectation->kind == EXPECT_EXIT) {
        text_printf(message, "%d, got %d\n",
                    (int32_t)element_read(TYPE_I32, expectation->wanted, 0), trial->exit_code);
        return;
    }
    if (expectation->kind == EXPECT_STDOUT) {
        add_excerpt(&difference->wanted, difference->offset, message);
        text_add(message, ", got ");
        add_excerpt(&difference->got, difference->offset, message);
        text_add_char(message, '\n');
        mention_whitespace(trial, difference);
        return;
    }
    Type type = expectation->variable->type;
    value_format(type, element_read(type, expectation->wanted + difference->offset, 0), message);
    text_add(message, ", got ");
    value_format(type, element_read(type, got + difference->offset, 0), message);
    if (length > type_bytes(type))
        text_printf(message, " (%zu of %zu elements wrong)", difference->count,
                    length / type_bytes(type));
    text_add_char(message, '\n');
    explain_origin(trial, difference);
}
