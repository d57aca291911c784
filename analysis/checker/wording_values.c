// Puts into words the use of a value that is unset, according to where it came from.
#include "analysis/checker/phrases.h"

#include "analysis/checker/convention.h"

typedef struct {
    const RunnerCheck *check;
    Record *record;
    const char *use; // What the value does, such as "is printed".
    Event origin;
    const char *place; // The name of the origin's instruction.
} UnsetUse;

// Each of these fills in the message and the hint, and gives what happens at the origin.

static const char *describe_unwritten(const UnsetUse *use, Finding *finding) {
    const RunnerCheck *check = use->check;
    uint32_t detail = use->origin.detail;
    const char *what;
    if (use->origin.kind == EVENT_UNSET_MEMORY) {
        bool is_shared = use->record->reads_shared = detail < ADDRESS_SHARED_END;
        what = pool_printf(check->pool, "%s%s", is_shared ? "" : "the word ",
                           element_name(check, detail));
        finding->hint = is_shared
                            ? "on a GPU, shared memory starts with what an earlier block left in it"
                            : "on a GPU, the stack starts with what earlier threads left in it";
    } else if (use->origin.kind == EVENT_UNSET_NAME) {
        what = check->program->unset_names.items[detail].name;
        finding->hint = "give it a value on every path, and in every lane, that gets here";
    } else {
        what = register_name(check, detail);
        finding->hint = "registers start as zero here, but not on a GPU";
    }
    finding->message =
        FINDING_TEXT(check, "an unset value %s: nothing had written %s when %s read it", use->use,
                     what, use->place);
    return pool_printf(check->pool, "%s is read", what);
}

static const char *describe_past_end(const UnsetUse *use, Finding *finding) {
    finding->message = FINDING_TEXT(
        use->check, "an unset value %s: the load at %s ran past the end of its variable", use->use,
        use->place);
    finding->hint = "use only the part of it that is inside the variable";
    return "the load is";
}

static const char *describe_no_quotient(const UnsetUse *use, Finding *finding) {
    bool by_zero = use->origin.detail;
    finding->message = FINDING_TEXT(use->check, "an unset value %s: the division at %s %s",
                                    use->use, use->place, by_zero ? "was by zero" : "overflowed");
    finding->hint =
        by_zero
            ? "a GPU does not fault on that, but its result may be anything; test the divisor first"
            : "the lowest signed value divided by -1 does not fit its type";
    return "the division is";
}

static const char *describe_absent(const UnsetUse *use, Finding *finding) {
    finding->message = FINDING_TEXT(
        use->check, "a value shuffled at %s from lane %u, which was not taking part, %s",
        use->place, use->origin.detail, use->use);
    finding->hint = "run the shuffle in every lane that it reads: before any exits, and outside "
                    "the guard or the branch";
    return "the shuffle is";
}

static const char *describe_pending(const UnsetUse *use, Finding *finding) {
    finding->message =
        FINDING_TEXT(use->check, "a value %s, but it was read before a wait for the copy at %s",
                     use->use, use->place);
    finding->hint = "a barrier does not wait for asynchronous copies: commit the copy, and wait "
                    "for its group or its mbarrier before the barrier";
    return "the copy starts";
}

static const char *describe_lost(const UnsetUse *use, Finding *finding) {
    const RunnerCheck *check = use->check;
    Lost lost = lost_in(use->origin);
    const char *damage = lost.writer ? pool_printf(check->pool, "which overwrote it at %s",
                                                   place_name(check, finding, lost.writer - 1))
                                     : "which may change r0 to r15";
    finding->message =
        FINDING_TEXT(check, "a value from r%u %s, but r%u was set before the call at %s, %s",
                     lost.number, use->use, lost.number, use->place, damage);
    finding->hint = FINDING_TEXT(
        check, "keep it in r16 or above, or on the stack, across the call%s",
        lost.may_be_result ? "; if it is part of the result, give the function a signature" : "");
    return "the call is";
}

static const char *describe_below_sp(const UnsetUse *use, Finding *finding) {
    finding->message = FINDING_TEXT(
        use->check, "a value %s, but it was below sp during the call at %s", use->use, use->place);
    finding->hint = "a call may overwrite all that is below sp, so subtract from sp before storing";
    return "the call is";
}

static const char *describe_no_result(const UnsetUse *use, Finding *finding) {
    const Program *program = use->check->program;
    uint32_t function = program_function_at(program, use->origin.instruction);
    finding->message =
        FINDING_TEXT(use->check, "the result of '%s' %s, but it returned at %s without one",
                     describe_function(use->check->pool, program, function), use->use, use->place);
    finding->hint = program->functions.items[function].used_names
                        ? "give every ret a value"
                        : "put the result in r0, or in r0 and r1, on every way out";
    return "it returns";
}

static const struct {
    FindingKind kind;
    const char *(*describe)(const UnsetUse *use, Finding *finding);
} origins[] = {
    [EVENT_UNSET_REGISTER] = {FINDING_UNINITIALIZED, describe_unwritten},
    [EVENT_UNSET_NAME] = {FINDING_UNINITIALIZED, describe_unwritten},
    [EVENT_UNSET_MEMORY] = {FINDING_UNINITIALIZED, describe_unwritten},
    [EVENT_PAST_END] = {FINDING_UNINITIALIZED, describe_past_end},
    [EVENT_NO_QUOTIENT] = {FINDING_UNINITIALIZED, describe_no_quotient},
    [EVENT_ABSENT_LANE] = {FINDING_SHUFFLE, describe_absent},
    [EVENT_COPY_PENDING] = {FINDING_RACE, describe_pending},
    [EVENT_LOST_IN_CALL] = {FINDING_CONVENTION, describe_lost},
    [EVENT_BELOW_SP] = {FINDING_CONVENTION, describe_below_sp},
    [EVENT_NO_RESULT] = {FINDING_CONVENTION, describe_no_result},
};

void found_unset_use(RunnerCheck *check, unsigned lane, Use use, Stamp origin) {
    static const char *const phrases[] = {[USE_GUARD] = "decides this guard",
                                          [USE_BRANCH] = "decides which way this goes",
                                          [USE_ADDRESS] = "forms this address",
                                          [USE_GLOBAL] = "reaches a global",
                                          [USE_PRINT] = "is printed"};
    Event now = event_now(check, EVENT_PLAIN, 0), then = past_event(check, origin);
    Record *record = first_time(check, origins[then.kind].kind, now.instruction, then.instruction);
    if (!record)
        return;
    Finding *finding = &record->finding;
    UnsetUse described = {check, record, phrases[use], then,
                          place_name(check, finding, then.instruction)};
    finding->found = sighting(check, now, lane, "it is used");
    finding->earlier = sighting(check, then, stamp_lane(origin), "%s",
                                origins[then.kind].describe(&described, finding));
}
