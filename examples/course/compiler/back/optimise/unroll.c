// Unrolling: repeats the body of a counted loop.
//
// That saves branches. More important on a GPU, it lets the scheduler start the loads of several
// trips before it waits for the first.
#include "../flow.h"
#include "../passes.h"

enum { FACTOR = 4, LARGEST_UNROLLED = 200, LARGEST_STEP = 1 << 20 };

// start: ...; counter += step; ...; more = counter < bound; @more branch start
// The body has no other labels or branches.
typedef struct {
    int start, end;
    Operand counter, bound;
    int32_t step;
} Loop;

static bool find_counted_loop(const Code *code, int end, Loop *loop) {
    int start = loop_start(code, end);
    if (start < 0)
        return false;
    const Instruction *branch = &code->items[end], *test = branch - 1;
    if (test->opcode != I_LT || test->on_floats || is_guarded(test) ||
        !writes(test, branch->guard) || branch->guard_negated)
        return false;
    *loop = (Loop){start, end, test->sources[0], test->sources[1], 0};
    for (int i = start + 1; i < end; i++) {
        const Instruction *instruction = &code->items[i];
        if (instruction->opcode == I_LABEL || instruction->opcode == I_BRANCH)
            return false;
        if (instruction->opcode == I_ADD && !is_guarded(instruction) &&
            writes(instruction, loop->counter) && reads(instruction, loop->counter) &&
            instruction->sources[1].kind == OPERAND_INTEGER)
            loop->step = instruction->sources[1].number;
    }
    return loop->step > 0 && loop->step <= LARGEST_STEP &&
           count_writes(code, start, end, loop->counter) == 1 &&
           count_writes(code, start, end, loop->bound) == 0;
}

// Gives 0 if the number of trips is not known.
static int64_t count_trips(const Code *code, const Loop *loop) {
    if (loop->bound.kind != OPERAND_INTEGER || loop->bound.number > INT32_MAX - loop->step)
        return 0;
    for (int i = loop->start - 1; i >= 0 && code->items[i].opcode != I_LABEL; i--) {
        const Instruction *first = &code->items[i];
        if (!writes(first, loop->counter))
            continue;
        if (!is_plain_move(first) || first->sources[0].kind != OPERAND_INTEGER)
            return 0;
        int64_t distance = (int64_t)loop->bound.number - first->sources[0].number;
        return distance > 0 ? (distance + loop->step - 1) / loop->step : 0;
    }
    return 0;
}

static bool fits(const Loop *loop, int64_t copies) {
    return copies * (loop->end - loop->start - 1) <= LARGEST_UNROLLED;
}

static void copy_body(Code *output, const Code *code, const Loop *loop, int64_t copies) {
    for (int64_t copy = 0; copy < copies; copy++)
        for (int i = loop->start + 1; i < loop->end; i++)
            APPEND(*output, code->items[i]);
}

// Takes back the loop's label and body, which are the last that were added to `output`.
static void take_back(Code *output, const Loop *loop) {
    output->count -= loop->end - loop->start;
}

bool unroll_fully(Routine *routine) {
    const Code *code = &routine->code;
    Code output = {0};
    bool changed = false;
    for (int i = 0; i < code->count; i++) {
        Loop loop;
        int64_t trips = find_counted_loop(code, i, &loop) ? count_trips(code, &loop) : 0;
        if (trips > 0 && fits(&loop, trips)) {
            take_back(&output, &loop);
            copy_body(&output, code, &loop, trips);
            changed = true;
        } else {
            APPEND(output, code->items[i]);
        }
    }
    replace_code(routine, output);
    return changed;
}

// Writes a loop that makes FACTOR trips at a time while that many remain, and then the original
// one for the rest.
static void add_unrolled_loop(Routine *routine, Code *output, const Loop *loop) {
    const Code *code = &routine->code;
    Instruction branch = code->items[loop->end];
    Origin origin = branch.origin;
    int top = routine->label_count++;
    int rest = routine->label_count++, done = routine->label_count++;
    Operand raised = new_register(routine, NULL), limit = new_register(routine, NULL);
    Operand enough = new_register(routine, NULL);
    Instruction test = make_instruction(I_LT, enough, loop->counter, limit, origin);

    // limit = bound - margin, kept from wrapping round.
    int32_t margin = (FACTOR - 1) * loop->step;
    Operand least = integer_operand(INT32_MIN + margin);
    APPEND(*output, make_instruction(I_MAX, raised, loop->bound, least, origin));
    APPEND(*output, make_instruction(I_SUB, limit, raised, integer_operand(margin), origin));
    APPEND(*output, test);
    APPEND(*output, make_branch(rest, enough, true, origin));

    APPEND(*output, make_label(top));
    copy_body(output, code, loop, FACTOR);
    output->count--; // The last copy's own test can wait until the loop is over.
    APPEND(*output, test);
    APPEND(*output, make_branch(top, enough, false, origin));
    APPEND(*output, code->items[loop->end - 1]);
    APPEND(*output, make_branch(done, branch.guard, true, origin));

    APPEND(*output, make_label(rest));
    for (int i = loop->start; i <= loop->end; i++)
        APPEND(*output, code->items[i]);
    APPEND(*output, make_label(done));
}

void unroll_partly(Routine *routine) {
    Code output = {0};
    for (int i = 0; i < routine->code.count; i++) {
        Loop loop;
        if (find_counted_loop(&routine->code, i, &loop) && fits(&loop, FACTOR)) {
            take_back(&output, &loop);
            add_unrolled_loop(routine, &output, &loop);
        } else {
            APPEND(output, routine->code.items[i]);
        }
    }
    replace_code(routine, output);
}
