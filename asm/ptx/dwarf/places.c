#include "asm/ptx/dwarf/places.h"

#include "support/arith.h"
#include "support/strings.h"

#include <string.h>

static uint32_t look_up(const Map *map, const char *name) {
    const uint64_t *index = name ? map_find(map, name, strlen(name)) : NULL;
    return index ? *index : NO_INDEX;
}

// Blocks of PTX may each declare a name, and then DWARF does not say which it means.
static void put_unique(Map *map, const char *name, uint32_t index) {
    if (name)
        map_put(map, name, strlen(name), map_find(map, name, strlen(name)) ? NO_INDEX : index);
}

Subject subject_new(Pool *pool, const Routine *routine, const Map *data) {
    const OpList *code = &routine->code;
    Subject subject = {routine,
                       data,
                       tracker_new(pool, routine),
                       .labels.pool = pool,
                       .registers.pool = pool,
                       .origins = NEW_ARRAY(pool, uint32_t, code->count + 1)};
    VEC_FOR_EACH (op, &routine->as_lowered)
        if (op->opcode == OP_LABEL)
            put_unique(&subject.labels, routine->labels.items[op->a.index], op->serial - 1);
    for (size_t i = 0; i < routine->names.count; i++)
        put_unique(&subject.registers, routine->names.items[i].text, i);
    // An op that a pass has added counts as the start of the next.
    subject.origins[code->count] = routine->as_lowered.count - 1;
    for (size_t i = code->count; i-- > 0;)
        subject.origins[i] = min_u64(code->items[i].serial - 1, subject.origins[i + 1]);
    return subject;
}

uint32_t subject_op_after(const Subject *subject, const char *label) {
    uint32_t origin = look_up(&subject->labels, label), low = 0,
             high = subject->routine->code.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (subject->origins[middle] < origin)
            low = middle + 1;
        else
            high = middle;
    }
    return origin == NO_INDEX ? NO_INDEX : low;
}

// The first op that names any of some bytes of a symbol, or NO_INDEX.
static uint32_t first_mention(const Routine *routine, Operand start, uint64_t bytes) {
    VEC_FOR_EACH (op, &routine->code) {
        FOR_EACH_SOURCE (source, op) {
            if (source->kind != start.kind)
                continue;
            const RoutineLocal *local =
                start.kind == OPERAND_LOCAL ? &routine->locals.items[source->index] : NULL;
            uint32_t distance = local ? local->distance_to_whole : 0;
            uint32_t offset = (distance ? local->offset : source->bits) - start.bits;
            if ((source->index == start.index || source->index - distance == start.index) &&
                offset < bytes)
                return op - routine->code.items;
        }
    }
    return NO_INDEX;
}

// Only then does it have room in the frame, or in the block's shared memory.
static bool is_mentioned(const Routine *routine, Operand symbol) {
    return first_mention(routine, symbol, UINT64_MAX) != NO_INDEX;
}

bool subject_uses_datum(const Subject *subject, const char *name) {
    return is_mentioned(subject->routine,
                        (Operand){OPERAND_VARIABLE, .index = look_up(subject->data, name)});
}

// The address that a location gives, or the kernel's argument that it names. It may be nothing.
static Operand find_symbol(const Subject *subject, const DwarfLocation *location) {
    const Routine *routine = subject->routine;
    bool is_frame = location->kind == LOCATION_IN_FRAME;
    if ((!is_frame && location->kind != LOCATION_AT_SYMBOL) || location->number > INT32_MAX)
        return NO_OPERAND;
    for (size_t i = 0; !is_frame && location->number == 0 && i < routine->arguments.count; i++) {
        const KernelArgument *argument = &routine->arguments.items[i];
        if (argument->parameter && strcmp(argument->parameter, location->name) == 0)
            return (Operand){OPERAND_ARGUMENT,
                             argument->is_pointer ? 2 : type_words(argument->type), .index = i};
    }
    for (size_t i = 0; i < routine->locals.count; i++) {
        const RoutineLocal *local = &routine->locals.items[i];
        if (is_frame ? starts_with(local->name, "__local_depot")
                     : strcmp(local->name, location->name) == 0)
            return local->is_padded ? NO_OPERAND : (Operand){OPERAND_LOCAL, 1, i, location->number};
    }
    uint32_t datum = look_up(subject->data, location->name);
    return datum == NO_INDEX ? NO_OPERAND : (Operand){OPERAND_VARIABLE, 1, datum, location->number};
}

typedef struct {
    Pool *pool;
    const Subject *subject;
    const Routine *routine;
    DescribedVariable *variable;
    uint64_t bytes;
    unsigned words; // Of a register that holds it.
} Finder;

static void add_place(const Finder *finder, VariableNote place) {
    DescribedVariable *variable = finder->variable;
    VariableNote *last = VEC_LAST(&variable->places);
    place.before = max_u64(place.before, variable->scope.first);
    if (place.before >= variable->scope.end ||
        (same_operand(last->place, place.place) && last->is_address == place.is_address))
        return;
    variable->places.count -= last->before == place.before;
    VEC_PUSH(finder->pool, &variable->places, place);
}

// Says that from an op on the variable is a value, unless a .var could not take that for its type.
static void add_value_place(const Finder *finder, uint32_t at, Operand value) {
    const SourceType *type = &finder->variable->type;
    bool is_aggregate = type->rank > 0 || source_type_is_structure(type);
    bool fits = value.words >= finder->words && value.kind != OPERAND_FUNCTION;
    if (is_symbol(value))
        fits &= type->pointers && !is_aggregate && is_mentioned(finder->routine, value);
    if (is_number(value)) {
        fits &= !is_aggregate && !(type->pointers && value.bits > UINT32_MAX);
        value = number_of(type->pointers ? 1 : type_words(type->scalar), value.bits);
    }
    add_place(finder, (VariableNote){at, .place = fits ? value : NO_OPERAND});
}

// Memory holds the variable only once the first statement to name it has run. Until then, a
// parameter is in what that statement will store.
static void place_in_frame(const Finder *finder, Operand address, bool is_parameter) {
    const OpList *code = &finder->routine->code;
    uint32_t at = first_mention(finder->routine, address, finder->bytes);
    if (at == NO_INDEX)
        return;
    const Op *first = &code->items[at];
    const NameHistory *stored =
        is_name(first->a) ? &finder->subject->tracker.names[first->a.index] : NULL;
    if (is_parameter && first->opcode == OP_STORE && type_bytes(first->type) == finder->bytes &&
        (first->a.kind == OPERAND_ARGUMENT || (stored && stored->writes == 1)))
        add_value_place(finder, 0, first->a);
    for (at++; at < code->count && code->items[at].opcode != OP_LABEL &&
               !op_has(&code->items[at], FLAG_LEAVES | FLAG_PAUSES) &&
               same_position(&code->items[at], first);)
        at++;
    add_place(finder, (VariableNote){at, .place = address, .is_address = true});
}

// What a location says that the variable is, if that is no place in memory.
static Operand value_in(const Finder *finder, const DwarfLocation *location) {
    uint32_t name = look_up(&finder->subject->registers, location->name);
    if (location->kind == LOCATION_CONSTANT)
        return number_of(2, location->number);
    if (location->kind != LOCATION_REGISTER || name == NO_INDEX) {
        Operand symbol = find_symbol(finder->subject, location);
        return symbol.kind == OPERAND_ARGUMENT ? symbol : NO_OPERAND;
    }
    const NameHistory *history = &finder->subject->tracker.names[name];
    return history->writes ? finder->routine->as_lowered.items[history->writer].dest : NO_OPERAND;
}

// `base` is NULL, or the location of a variable that lies where the tracked value points.
static void place_tracked(const Finder *finder, TrackedVariable *tracked,
                          const DwarfLocation *base) {
    const uint32_t *origins = finder->subject->origins;
    const Op *code = finder->routine->code.items;
    OpRange scope = finder->variable->scope;
    uint32_t end = min_u64(scope.end, finder->routine->code.count);
    if (scope.first >= end)
        return;
    Pool *scratch = pool_new(finder->pool);
    tracked->first = origins[scope.first];
    tracked->end = origins[end - 1] + 1;
    tracked->words = base ? 1 : finder->words;
    const Operand *chosen = track_variable(scratch, &finder->subject->tracker, tracked);
    Operand value = NO_OPERAND, earlier = NO_OPERAND;
    for (uint32_t at = scope.first; at < end; at++, earlier = value) {
        // One op may have become several, of which the first have written something already.
        if (at == scope.first || origins[at] != origins[at - 1])
            value = chosen[origins[at] - tracked->first];
        else if (is_name(value) && is_name(code[at - 1].dest) &&
                 code[at - 1].dest.index == value.index)
            value = NO_OPERAND;
        if (base && is_name(value))
            add_place(finder, (VariableNote){at, .place = operand_part(value, 0, 1),
                                             .is_address = true, .offset = base->number});
        else if (!same_operand(value, earlier))
            add_value_place(finder, at, base ? NO_OPERAND : value);
    }
    add_place(finder, (VariableNote){.before = end});
    pool_destroy(scratch);
}

static void place_by_list(const Finder *finder, DwarfLocations locations) {
    TrackedVariable tracked = {0};
    uint32_t last = 0;
    VEC_FOR_EACH (location, &locations) {
        Stay stay = {look_up(&finder->subject->labels, location->from),
                     look_up(&finder->subject->labels, location->to), value_in(finder, location)};
        if (stay.first < last || stay.end < stay.first || stay.end == NO_INDEX)
            return;
        last = stay.end;
        VEC_PUSH(finder->pool, &tracked.stays, stay);
    }
    place_tracked(finder, &tracked, NULL);
}

void find_places(Pool *pool, const Subject *subject, const Structures *structures,
                 DwarfLocations locations, bool is_parameter, DescribedVariable *variable) {
    SourceType *type = &variable->type;
    // An `extern __shared__` array shows as a pointer to its first element.
    bool has_no_size = type->rank > 0 && type->dimensions[0] == 0;
    if (has_no_size && (type->rank > 1 || type->pointers))
        *type = (SourceType){.scalar = TYPE_U32};
    else if (has_no_size)
        *type = (SourceType){type->scalar, type->structure, .pointers = 1};
    Finder finder = {pool,
                     subject,
                     subject->routine,
                     variable,
                     source_type_bytes(structures, type),
                     source_type_words(structures, type)};
    VEC_PUSH(pool, &variable->places, (VariableNote){.before = variable->scope.first});
    if (locations.count == 0)
        return;
    DwarfLocation location = locations.items[0];
    const DwarfLocation *base = location.kind == LOCATION_AT_REGISTER ? locations.items : NULL;
    location.kind = base ? LOCATION_REGISTER : location.kind;
    Operand symbol = find_symbol(subject, &location), value = value_in(&finder, &location);
    if (has_no_size) {
        add_value_place(&finder, 0, symbol.kind == OPERAND_VARIABLE ? symbol : NO_OPERAND);
    } else if (location.from) {
        place_by_list(&finder, locations);
    } else if (symbol.kind == OPERAND_LOCAL) {
        place_in_frame(&finder, symbol, is_parameter);
    } else if (symbol.kind == OPERAND_VARIABLE && is_mentioned(finder.routine, symbol)) {
        add_place(&finder, (VariableNote){.place = symbol, .is_address = true});
    } else if (is_name(value)) {
        TrackedVariable tracked = {.never_moves = true};
        VEC_PUSH(pool, &tracked.stays, (Stay){0, NO_INDEX, value});
        place_tracked(&finder, &tracked, base);
    } else {
        add_value_place(&finder, 0, value);
    }
}
