// Memory as the lane in focus sees it: around its latest load or store, or where the user says.
#include "tools/debugger/tui/screen.h"

#include "isa/values.h"
#include "support/arith.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_CELLS_A_ROW = 16, UNNAMED_BYTES = 1 << 12 };

// The variable that holds an address, or NULL. Kernels may have shared ones at the same address.
static const Variable *variable_at(const Debugger *debugger, Pool *pool, uint32_t address) {
    const Program *program = debugger->program;
    const LaunchState *launch = device_present_launch(debugger->device);
    bool is_shared = address >= ADDRESS_SHARED && address < ADDRESS_SHARED_END;
    if (is_shared && launch) {
        Reach *reach = reach_new(pool, program);
        reach_start(reach, launch->launch->kernel);
        reach_add_arguments(reach, launch->launch);
        VEC_FOR_EACH (index, &reach->variables) {
            const Variable *variable = &program->variables.items[*index];
            if (address - variable->address < variable->bytes)
                return variable;
        }
    }
    return program_global_at(program, address);
}

static void look_at(Screen *screen, uint32_t address, Type type) {
    screen->memory.is_known = true;
    screen->memory.address = address;
    screen->memory.type = type;
}

void memory_update(Screen *screen) {
    const Debugger *debugger = screen->debugger;
    const Warp *warp = debugger_warp(debugger);
    const Op *op = warp && warp->state != WARP_EXITED ? warp_pc(warp) : NULL;
    unsigned lane = debugger->focus.lane;
    if (op && op_touches_memory(op) && warp_active_mask(warp) >> lane & 1 &&
        !screen->memory.is_pinned) {
        uint32_t address = (uint32_t)lane_address(warp, op, lane);
        Pool *pool = pool_new(screen->pool);
        const Variable *variable = variable_at(debugger, pool, address);
        look_at(screen, address, variable ? variable->type : op->instruction->type);
        pool_destroy(pool);
    }
    VEC_FOR_EACH (variable, &debugger->program->variables)
        if (!screen->memory.is_known && variable->space == SPACE_GLOBAL)
            look_at(screen, variable->address, variable->type);
}

bool memory_show(Screen *screen, const char *text, Diagnostics *diagnostics) {
    const Debugger *debugger = screen->debugger;
    Pool *pool = diagnostics->text.pool;
    Scope scope = debugger_scope(debugger, debugger->focus.lane);
    Viewpoint viewpoint = debugger_viewpoint(debugger, debugger->focus.lane);
    const Expression *expression = expression_parse(pool, &scope, text, diagnostics);
    uint32_t address;
    if (!expression || !expression_address(expression, &viewpoint, &address, diagnostics))
        return false;
    look_at(screen, address, expression_element_type(expression));
    return true;
}

// What the pane scrolls through: a variable, or else some bytes around the address.
typedef struct {
    const Variable *variable;
    uint32_t start, cell_bytes;
    int64_t cells, marked;
} Shown;

static Shown find_region(const Screen *screen, Pool *pool) {
    const MemoryView *view = &screen->memory;
    Shown region = {variable_at(screen->debugger, pool, view->address),
                    .cell_bytes = type_bytes(view->type)};
    uint32_t before =
        region.variable ? view->address - region.variable->address : view->address % UNNAMED_BYTES;
    region.start = view->address - before + before % region.cell_bytes;
    region.marked = before / region.cell_bytes;
    region.cells = (region.variable ? region.variable->bytes : UNNAMED_BYTES) / region.cell_bytes;
    return region;
}

static uint32_t cell_address(const Shown *region, int64_t cell) {
    return region->start + (uint32_t)cell * region->cell_bytes;
}

static const char *cell_text(const Screen *screen, Pool *pool, const Shown *region, int64_t cell) {
    const Debugger *debugger = screen->debugger;
    uint8_t bytes[sizeof(uint64_t)];
    if (!device_read(debugger->device, debugger_warp(debugger), debugger->focus.lane,
                     cell_address(region, cell), region->cell_bytes, bytes))
        return "-";
    Text text = {.pool = pool};
    format_bits(screen->memory.type, element_read(screen->memory.type, bytes, 0),
                screen->memory.format, &text);
    return text_string(&text);
}

static const char *cell_name(Pool *pool, const Shown *region, int64_t cell) {
    Text name = {.pool = pool};
    uint32_t address = cell_address(region, cell);
    if (region->variable)
        variable_name_element(region->variable, address - region->variable->address, &name);
    else
        text_printf(&name, "0x%08" PRIx32, address);
    return text_string(&name);
}

// Draws `across` cells a row if they fit the pane, and otherwise nothing.
static bool draw_cells(Screen *screen, Pen *pen, const Shown *region, int across) {
    int height = pen->box.height, scroll = screen->scrolls[PANE_MEMORY];
    int64_t first =
        across * pane_first_row(screen, PANE_MEMORY, (region->cells + across - 1) / across, height,
                                region->marked / across);
    int count = (int)min_u64((uint64_t)(region->cells - first), (uint64_t)across * height);
    const char **texts = NEW_ARRAY(pen->pool, const char *, count);
    int width = 0, name_width = (int)strlen(cell_name(pen->pool, region, region->cells - 1));
    for (int i = 0; i < count; i++) {
        texts[i] = cell_text(screen, pen->pool, region, first + i);
        width = (int)max_u64(width, strlen(texts[i]));
    }
    if (across > 1 && 1 + name_width + across * (width + 2) > pen->box.width) {
        screen->scrolls[PANE_MEMORY] = scroll;
        return false;
    }
    for (int i = 0; i < count; i++) {
        bool is_marked = first + i == region->marked;
        if (i % across == 0) {
            pen_go(pen, i / across, 0);
            pen_printf(pen, STYLE_FAINT, " %-*s", name_width,
                       cell_name(pen->pool, region, first + i));
        }
        pen->column += width + 1 - (int)strlen(texts[i]);
        pen_printf(pen, is_marked ? STYLE_BAR : STYLE_PLAIN, "%c%s", is_marked ? '>' : ' ',
                   texts[i]);
    }
    return true;
}

void draw_memory(Screen *screen, Pen *pen) {
    Pen rows = pane_begin(screen, PANE_MEMORY, pen, "Memory");
    if (!screen->memory.is_known)
        return;
    Shown region = find_region(screen, pen->pool);
    pen_go(pen, 0, 12);
    pen_printf(pen, STYLE_PLAIN, " %s %s%s ", type_table[screen->memory.type].name,
               cell_name(pen->pool, &region, region.marked),
               screen->memory.is_pinned ? ", pinned" : "");
    for (int across = MOST_CELLS_A_ROW; !draw_cells(screen, &rows, &region, across);)
        across /= 2;
}
