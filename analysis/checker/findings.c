#include "analysis/checker/findings.h"

#include "analysis/describe.h"
#include "support/arith.h"

#include <inttypes.h>
#include <stdlib.h>

const char *const finding_kind_names[FINDING_KIND_COUNT] = {
    [FINDING_RACE] = "race",
    [FINDING_UNINITIALIZED] = "uninitialized",
    [FINDING_SHUFFLE] = "shuffle",
    [FINDING_BARRIER] = "barrier",
    [FINDING_CONVENTION] = "convention",
    [FINDING_BOUNDS] = "bounds",
};

// Each use of a macro counts as lines of its own, so that a finding names every use that is wrong.
uint64_t line_key(const Program *program, uint32_t instruction) {
    Line line = program_user_line(program, instruction);
    uint64_t key = (uint64_t)line.assembly.file << 32 | line.assembly.line;
    for (uint32_t number = line.expansion; number;) {
        const ExpansionSite *site = &program->expansions.items[number - 1];
        key = key * UINT64_C(0x9e3779b97f4a7c15) + ((uint64_t)site->file << 32 | site->line);
        number = site->outer;
    }
    return line.assembly.file ? key : instruction;
}

Findings findings_empty(Pool *pool, const Program *program) {
    return (Findings){pool, program, .indexes.pool = pool};
}

Record *findings_record(Findings *findings, FindingKind kind, uint32_t instruction, uint32_t other,
                        uint32_t load) {
    uint64_t one = line_key(findings->program, instruction),
             two = line_key(findings->program, other);
    uint64_t key[] = {kind, min_u64(one, two), max_u64(one, two), load == NO_INDEX};
    const uint64_t *index = map_find(&findings->indexes, key, sizeof key);
    if (index)
        return &findings->records.items[*index];
    map_put(&findings->indexes, key, sizeof key, findings->records.count);
    VEC_PUSH(findings->pool, &findings->records, (Record){.finding.kind = kind, .load = load});
    return VEC_LAST(&findings->records);
}

bool findings_is_guess(const Findings *findings, uint32_t load) {
    for (size_t i = 0; load != NO_INDEX && i < findings->guesses.count; i++)
        if (line_key(findings->program, findings->guesses.items[i]) ==
            line_key(findings->program, load))
            return true;
    return false;
}

void findings_add_guess(Findings *findings, uint32_t load) {
    if (!findings_is_guess(findings, load))
        VEC_PUSH(findings->pool, &findings->guesses, load);
}

static void copy_record(Pool *pool, Record *copy, const Record *record) {
    *copy = *record;
    Finding *finding = &copy->finding;
    const char **texts[] = {&finding->message, &finding->hint, &finding->found.text,
                            &finding->earlier.text};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = pool_string(pool, *texts[i]);
}

void findings_add(Findings *findings, const Findings *more) {
    VEC_FOR_EACH (load, &more->guesses)
        findings_add_guess(findings, *load);
    VEC_FOR_EACH (record, &more->records) {
        const Finding *finding = &record->finding;
        Record *known = findings_record(findings, finding->kind, finding->instruction,
                                        finding->other_instruction, record->load);
        uint64_t count = known->finding.count;
        if (count == 0 || record->reach > known->reach ||
            (record->reach == known->reach && record->rank < known->rank))
            copy_record(findings->pool, known, record);
        known->finding.count = count + finding->count;
    }
}

// A load that races with the store that it wants may find the word unset, or not, by luck.
static bool follows_from_race(const Findings *findings, const Record *record) {
    const Program *program = findings->program;
    uint64_t load = line_key(program, record->finding.other_instruction);
    for (size_t i = 0; record->reads_shared && i < findings->records.count; i++) {
        const Finding *race = &findings->records.items[i].finding;
        if (race->kind == FINDING_RACE && (line_key(program, race->instruction) == load ||
                                           line_key(program, race->other_instruction) == load))
            return true;
    }
    return false;
}

static int by_place(const void *left, const void *right) {
    const Finding *a = *(const Finding *const *)left, *b = *(const Finding *const *)right;
    if (a->instruction != b->instruction)
        return a->instruction < b->instruction ? -1 : 1;
    if (a->other_instruction != b->other_instruction)
        return a->other_instruction < b->other_instruction ? -1 : 1;
    return (int)a->kind - (int)b->kind;
}

FindingList findings_list(const Findings *findings) {
    FindingList list = {0};
    VEC_FOR_EACH (record, &findings->records)
        if (!follows_from_race(findings, record) && !findings_is_guess(findings, record->load))
            VEC_PUSH(findings->pool, &list, &record->finding);
    if (list.count > 1)
        qsort(list.items, list.count, sizeof *list.items, by_place);
    return list;
}

void finding_report(const Finding *finding, const Program *program, Diagnostics *diagnostics) {
    char *message = pool_printf(diagnostics->text.pool, "%s: %s", finding_kind_names[finding->kind],
                                finding->message);
    report_at_instruction(diagnostics, SEVERITY_ERROR, program, finding->instruction, message);
    pool_free(message);
    bool found_here = finding->found.instruction == finding->instruction;
    const Sighting *here = found_here ? &finding->found : &finding->earlier;
    const Sighting *there = found_here ? &finding->earlier : &finding->found;
    diag_note(diagnostics, NO_SPAN, "%s", here->text);
    if (there->instruction == here->instruction)
        diag_note(diagnostics, NO_SPAN, "%s", there->text);
    else
        report_at_instruction(diagnostics, SEVERITY_NOTE, program, there->instruction, there->text);
    if (finding->count > 1)
        diag_note(diagnostics, NO_SPAN, "this happened %" PRIu64 " times", finding->count);
    diag_hint(diagnostics, "%s", finding->hint);
}
