// Holds a program to the assignment's rules, and a run to its test's bounds.
#include "tools/grader/judge/trial.h"

#include "analysis/describe.h"
#include "tools/common/program_facts.h"
#include "tools/common/strings.h"

#include <inttypes.h>

// NULL if the instruction is allowed.
static const char *objection_to(Pool *pool, const Rules *rules, const Instruction *instruction) {
    const char *mnemonic = opcode_table[instruction->opcode].mnemonic;
    uint32_t forbidden = rules->forbidden[instruction->opcode];
    if (forbidden == UINT32_MAX)
        return pool_printf(pool, "this assignment forbids '%s'", mnemonic);
    if (forbidden >> instruction->type & 1)
        return pool_printf(pool, "this assignment forbids '%s.%s'", mnemonic,
                           type_table[instruction->type].name);
    uint64_t needed = instruction_registers(instruction);
    if (rules->max_registers && needed > rules->max_registers)
        return pool_printf(pool,
                           "this uses r%" PRIu64 ", but max_registers is %" PRIu64
                           ", so the last register allowed is r%" PRIu64,
                           needed - 1, rules->max_registers, rules->max_registers - 1);
    return NULL;
}

// The runtime library is not the student's work, so the rules pass over it.
static void check_program(const Trial *trial, Diagnostics *diagnostics) {
    const Rules *rules = &trial->test->conditions.rules;
    const Program *program = trial->program;
    const char *source = trial->test->source;
    // The translator optimises, which would be doing a compiler's work for it.
    if (trial->is_ptx && !rules->ptx && !ends_with(source, ".ptx") && !ends_with(source, ".cu")) {
        diag_error(diagnostics, NO_SPAN, "this is PTX, and the assignment takes only assembly");
        return;
    }
    size_t own_code = 0;
    VEC_FOR_EACH (function, &program->functions)
        own_code += function->is_runtime ? 0 : function->end - function->first;
    if (rules->max_code && own_code > rules->max_code)
        diag_error(diagnostics, NO_SPAN,
                   "the program has %zu instructions, and max_code is %" PRIu64, own_code,
                   rules->max_code);
    VEC_FOR_EACH (function, &program->functions) {
        if (function->is_runtime)
            continue;
        if (function->used_names && !rules->named_registers) {
            diag_report(diagnostics, SEVERITY_ERROR, program_place(program, function->position),
                        "'%s' uses named registers, and this assignment allows only numbered ones",
                        function->name);
            return;
        }
        for (uint32_t i = function->first; i < function->end; i++) {
            const char *objection = objection_to(trial->pool, rules, &program->code.items[i]);
            if (objection) {
                report_at_instruction(diagnostics, SEVERITY_ERROR, program, i, objection);
                return;
            }
        }
    }
}

Verdict trial_check_rules(Trial *trial) {
    Diagnostics diagnostics = {.text.pool = trial->pool};
    check_program(trial, &diagnostics);
    text_add(&trial->message, text_string(&diagnostics.text));
    return diagnostics.errors ? VERDICT_RULE : VERDICT_PASSED;
}

Verdict trial_check_bounds(Trial *trial) {
    Verdict verdict = VERDICT_PASSED;
    VEC_FOR_EACH (bound, &trial->test->bounds) {
        double value = statistic_find(&trial->statistics, bound->key)->value;
        if (value <= bound->most)
            continue;
        text_printf(&trial->message, "%s is %.15g, and the most allowed is %.15g\n", bound->key,
                    value, bound->most);
        verdict = VERDICT_RULE;
    }
    return verdict;
}
