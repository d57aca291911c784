#include "asm/core/report.h"

#include <string.h>

enum { EXPANSIONS_SHOWN = 4 }; // At each end of a long chain.

struct Report {
    Severity severity;
    Location at, note_at;
    const char *message, *note, *hint;
    Suggestion suggestion;
    Diagnostics written; // If it has text, that is the message, already laid out.
};

// A mistake in a macro or a repeat comes up at each use, but is reported only at the first.
static bool is_repeat(const Assembler *as, Location at, const char *message) {
    Span span = location_span(at);
    VEC_FOR_EACH (report, &as->reports) {
        Span earlier = location_span((*report)->at);
        if (earlier.source == span.source && earlier.offset == span.offset &&
            strcmp((*report)->message, message) == 0)
            return true;
    }
    return false;
}

static void add(Assembler *as, Severity severity, Location at, const char *format,
                va_list arguments) {
    unsigned *count = severity == SEVERITY_ERROR ? &as->errors : &as->warnings;
    as->failed |= severity == SEVERITY_ERROR;
    as->file_failed |= severity == SEVERITY_ERROR && !location_is_option(at);
    as->last_report = NULL;
    if (as->gave_up || *count > MAX_REPORTS)
        return;
    const char *message = pool_vprintf(as->pool, format, arguments);
    if (is_repeat(as, at, message)) {
        pool_free((void *)message);
        return;
    }
    as->last_report = MAKE(as, Report);
    *as->last_report = (Report){.severity = severity, .at = at, .message = message};
    VEC_PUSH(as->pool, &as->reports, as->last_report);
    // One more than is shown is kept, so that the diagnostics can say that some were left out.
    ++*count;
    as->gave_up = as->errors > MAX_REPORTS;
}

void report_error(Assembler *as, Location at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(as, SEVERITY_ERROR, at, format, arguments);
    va_end(arguments);
}

void report_warning(Assembler *as, Location at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(as, SEVERITY_WARNING, at, format, arguments);
    va_end(arguments);
}

void report_limit(Assembler *as, Location at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(as, SEVERITY_ERROR, at, format, arguments);
    va_end(arguments);
    as->gave_up = true;
}

void report_written(Assembler *as, Location at, Diagnostics *written) {
    if (written->errors + written->warnings == 0)
        return;
    (written->errors ? report_error : report_warning)(as, at, "%s", text_string(&written->text));
    if (as->last_report)
        as->last_report->written = *written;
}

void report_note(Assembler *as, Location at, const char *note) {
    if (as->last_report && at.line) {
        as->last_report->note_at = at;
        as->last_report->note = note;
    }
}

void report_hint(Assembler *as, const char *format, ...) {
    if (!as->last_report)
        return;
    va_list arguments;
    va_start(arguments, format);
    as->last_report->hint = pool_vprintf(as->pool, format, arguments);
    va_end(arguments);
}

void report_suggestion(Assembler *as, Suggestion suggestion) {
    if (as->last_report)
        as->last_report->suggestion = suggestion;
}

static void show_expansions(Diagnostics *diagnostics, const Expansion *innermost) {
    size_t count = 0, i = 0;
    for (const Expansion *each = innermost; each; each = each->at.line->expansion)
        count++;
    for (const Expansion *each = innermost; each; each = each->at.line->expansion, i++) {
        if (i < EXPANSIONS_SHOWN || i + EXPANSIONS_SHOWN >= count)
            diag_note(diagnostics, location_span(each->at), "%s", each->note);
        else if (i == EXPANSIONS_SHOWN)
            diag_note(diagnostics, NO_SPAN, "and %zu more like these",
                      count - 2 * (size_t)EXPANSIONS_SHOWN);
    }
}

static void show(Diagnostics *diagnostics, const Report *report) {
    if (report->written.text.length > 0)
        diag_append(diagnostics, &report->written);
    else if (report->severity == SEVERITY_ERROR)
        diag_error(diagnostics, location_span(report->at), "%s", report->message);
    else
        diag_warning(diagnostics, location_span(report->at), "%s", report->message);
    bool suggested = report->suggestion.word && diag_suggest(diagnostics, &report->suggestion);
    if (!suggested && report->hint)
        diag_hint(diagnostics, "%s", report->hint);
    if (report->at.line)
        show_expansions(diagnostics, report->at.line->expansion);
    if (report->note)
        diag_note(diagnostics, location_span(report->note_at), "%s", report->note);
}

static uint64_t place_in_text(const Report *report) {
    return report->at.line ? (uint64_t)report->at.line->order << 32 | report->at.offset : 0;
}

void report_flush(Assembler *as) {
    // There are few, and an insertion sort keeps those of one place in the order found.
    Report **reports = as->reports.items;
    for (size_t i = 1; i < as->reports.count; i++) {
        Report *report = reports[i];
        size_t j = i;
        for (; j > 0 && place_in_text(reports[j - 1]) > place_in_text(report); j--)
            reports[j] = reports[j - 1];
        reports[j] = report;
    }
    for (size_t i = 0; i < as->reports.count; i++)
        show(as->diagnostics, reports[i]);
}
