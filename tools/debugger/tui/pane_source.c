// The source pane: the line that the warp is at, and the lines at which its other lanes wait.
// With .loc, it shows the user's own language and the assembly together.
#include "tools/debugger/tui/screen.h"

#include "analysis/debugger/views/views.h"
#include "support/strings.h"
#include "tools/common/paths.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { LEAST_COLUMNS_SIDE_BY_SIDE = 100 };

typedef enum { LISTING_ORIGIN, LISTING_ASSEMBLY, LISTING_CODE } ListingKind;

// Numbered lines: those of a file, or where no text is at hand, the program's instructions.
typedef struct {
    const Debugger *debugger;
    ListingKind kind;
    uint32_t file;
    const Source *source; // NULL for LISTING_CODE.
    uint32_t line_count;
} Listing;

static Position position_in(const Program *program, ListingKind kind, uint32_t instruction) {
    Line line = instruction == NO_INDEX ? (Line){0} : program_line(program, instruction);
    return kind == LISTING_ORIGIN ? line.origin : line.assembly;
}

// The listing of that kind that holds an instruction, or failing that, the code.
static Listing listing_of(const Debugger *debugger, ListingKind kind, uint32_t instruction) {
    const Program *program = debugger->program;
    Position position = position_in(program, kind, instruction);
    const Source *source = position.file ? program->files.items[position.file - 1] : NULL;
    if (!position.line || position.line > source_lines_at_hand(source))
        return (Listing){debugger, LISTING_CODE, .line_count = (uint32_t)program->code.count};
    return (Listing){debugger, kind, position.file, source, source_lines_at_hand(source)};
}

// From 1, or 0 if the instruction is not in the listing.
static uint32_t line_of(const Listing *listing, uint32_t instruction) {
    Position position = position_in(listing->debugger->program, listing->kind, instruction);
    if (listing->kind == LISTING_CODE)
        return instruction == NO_INDEX ? 0 : instruction + 1;
    return position.file == listing->file ? position.line : 0;
}

static uint32_t line_of_op(const Listing *listing, const Op *op) {
    return op ? line_of(listing, op_shown_instruction(listing->debugger->program, op)) : 0;
}

static bool has_breakpoint(const Listing *listing, uint32_t line) {
    VEC_FOR_EACH (breakpoint, &listing->debugger->breakpoints)
        VEC_FOR_EACH (site, &breakpoint->sites)
            if (breakpoint->enabled && line_of(listing, site->instruction) == line)
                return true;
    return false;
}

static void write_line_text(const Listing *listing, Pen *pen, Style style, uint32_t line) {
    const Program *program = listing->debugger->program;
    if (listing->source) {
        Span span = source_line(listing->source, line);
        int digits = snprintf(NULL, 0, "%" PRIu32, listing->line_count);
        pen_printf(pen, style == STYLE_PLAIN ? STYLE_FAINT : style, "%*" PRIu32 " ", digits, line);
        pen_write(pen, style, listing->source->text + span.offset, span.length);
        return;
    }
    Text text = {.pool = pen->pool};
    disassembler_add(listing->debugger->disassembler, line - 1, &text);
    pen_printf(pen, style, " %08" PRIx32 "  %s", instruction_address(program, line - 1),
               text.bytes);
}

// Says at the right edge which lanes wait at this line. Gives whether any do.
static bool note_paths(const Listing *listing, const Warp *warp, const LaneGroups *groups,
                       uint32_t line, Text *note) {
    LaneMask waiting = 0;
    VEC_FOR_EACH (group, groups)
        if (group != groups->items && line_of_op(listing, group->op) == line)
            waiting |= group->lanes;
    if (waiting) {
        text_add(note, " < ");
        view_lane_set(waiting, note);
        if (note->length > 20) {
            text_truncate(note, 0);
            text_printf(note, " < %u lanes", count_lanes(waiting));
        }
        text_add(note, " wait");
    }
    if (groups->count > 1 && line_of_op(listing, warp_reconvergence_point(warp)) == line)
        text_add(note, waiting ? "; rejoin" : " < rejoin");
    return waiting != 0;
}

static void draw_line(const Listing *listing, Pen *pen, const Warp *warp, const LaneGroups *groups,
                      uint32_t line) {
    Text note = {.pool = pen->pool};
    bool is_current = groups->count > 0 && line_of_op(listing, groups->items[0].op) == line;
    bool is_awaited = note_paths(listing, warp, groups, line, &note);
    Style style = is_current ? STYLE_CURRENT : is_awaited ? STYLE_WAITING : STYLE_PLAIN;
    pen_printf(pen, STYLE_BREAKPOINT, has_breakpoint(listing, line) ? "*" : " ");
    pen_printf(pen, style, is_current ? "=>" : is_awaited ? ".." : "  ");
    write_line_text(listing, pen, style, line);
    pen_fill(pen, style);
    pen_go(pen, pen->row, pen->box.width - (int)note.length);
    pen_write(pen, STYLE_WAITING, note.bytes, note.length);
}

// Only the first listing scrolls.
static void draw_listing(Screen *screen, const Listing *listing, Pen *pen, uint32_t instruction,
                         bool is_first) {
    const Warp *warp = debugger_warp(screen->debugger);
    LaneGroups groups = warp ? warp_lane_groups(pen->pool, warp) : (LaneGroups){0};
    const char *name = listing->source ? listing->source->name : "Code";
    Screen unscrolled = {.selected = PANE_COUNT};
    Screen *owner = is_first ? screen : &unscrolled;
    Pen rows = pane_begin(owner, PANE_SOURCE, pen, path_name(name));
    int64_t first = pane_first_row(owner, PANE_SOURCE, listing->line_count, rows.box.height,
                                   (int64_t)line_of(listing, instruction) - 1);
    for (int row = 0; row < rows.box.height && first + row < listing->line_count; row++) {
        pen_go(&rows, row, 0);
        draw_line(listing, &rows, warp, &groups, (uint32_t)(first + row + 1));
    }
}

// With no warp in focus, it is the start of the first kernel that is launched.
static uint32_t instruction_to_show(const Debugger *debugger) {
    const Program *program = debugger->program;
    const Warp *warp = debugger_warp(debugger);
    if (warp && warp_pc(warp))
        return op_shown_instruction(program, debugger_frame_op(debugger));
    uint32_t first = 0;
    for (size_t i = program->steps.count; i-- > 0;)
        if (program->steps.items[i].kind == STEP_LAUNCH)
            first = program->functions.items[program->steps.items[i].launch.kernel].first;
    return first < program->code.count ? first : NO_INDEX;
}

void draw_source(Screen *screen, Pen *pen) {
    uint32_t instruction = instruction_to_show(screen->debugger);
    Listing origin = listing_of(screen->debugger, LISTING_ORIGIN, instruction);
    Listing assembly = listing_of(screen->debugger, LISTING_ASSEMBLY, instruction);
    if (!origin.source) {
        draw_listing(screen, &assembly, pen, instruction, true);
        return;
    }
    int height = pen->box.height, width = pen->box.width;
    int upper = (height + 1) * 3 / 5, left = width / 2;
    bool is_wide = width >= LEAST_COLUMNS_SIDE_BY_SIDE;
    Pen first = pen_inside(pen, is_wide ? (Box){0, 0, height, left} : (Box){0, 0, upper, width});
    Pen second = pen_inside(pen, is_wide ? (Box){0, left, height, width - left}
                                         : (Box){upper, 0, height - upper, width});
    draw_listing(screen, &origin, &first, instruction, true);
    draw_listing(screen, &assembly, &second, instruction, false);
}
