// With --check: stopping where the checker finds something, and going to the other end of it.
#include "analysis/debugger/motion.h"
#include "support/arith.h"

static size_t count_findings(const Debugger *debugger) {
    const Checker *checker = debugger->target.checker;
    return checker ? checker_count(checker) : 0;
}

void findings_pass_over(Debugger *debugger, bool and_those_shown) {
    debugger->findings_passed =
        max_u64(count_findings(debugger), and_those_shown ? debugger->findings_shown : 0);
}

bool findings_are_new(const Debugger *debugger) {
    return count_findings(debugger) > debugger->findings_passed;
}

static bool go_to_sighting(Debugger *debugger, Sighting sighting, StopReason reason,
                           Diagnostics *diagnostics) {
    Replay replay = move_to_instruction(debugger, sighting.moment.instructions);
    if (replay == REPLAY_FOUND)
        debugger->focus = (Focus){
            {device_present_launch(debugger->device)->launch, sighting.block, sighting.warp},
            sighting.lane};
    return stop_after(debugger, replay, reason, diagnostics);
}

bool findings_stop(Debugger *debugger, Diagnostics *diagnostics) {
    const Checker *checker = debugger->target.checker;
    const Finding *first = checker_finding(checker, debugger->findings_passed);
    Sighting found = first->found;
    pool_free((char *)debugger->earlier.text);
    debugger->earlier = first->earlier;
    debugger->earlier.text = pool_string(debugger->pool, first->earlier.text);

    // One instruction may bring several to light.
    Diagnostics report = {.text.pool = debugger->pool};
    size_t next = debugger->findings_passed;
    for (; next < checker_count(checker) &&
           checker_finding(checker, next)->found.moment.instructions == found.moment.instructions;
         next++)
        finding_report(checker_finding(checker, next), debugger->program, &report);
    debugger->findings_shown = next;
    stop_clear(debugger);
    text_printf(&debugger->stop.message, "%s'origin' goes back to %s.\n", text_string(&report.text),
                first->kind == FINDING_RACE      ? "the other access"
                : first->kind == FINDING_BARRIER ? "the other barrier"
                                                 : "where it began");
    pool_free(report.text.bytes);
    return go_to_sighting(debugger, found, STOP_FINDING, diagnostics);
}

bool debugger_origin_of_finding(Debugger *debugger, Diagnostics *diagnostics) {
    if (!debugger->earlier.text) {
        diag_error(diagnostics, NO_SPAN,
                   "'origin' takes a register or memory, unless --check has found something");
        return false;
    }
    stop_clear(debugger);
    text_printf(&debugger->stop.message, "Here %s.\n", debugger->earlier.text);
    return go_to_sighting(debugger, debugger->earlier, STOP_ORIGIN, diagnostics);
}
