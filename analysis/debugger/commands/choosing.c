// The commands that choose what to look at.
#include "analysis/debugger/commands/call.h"
#include "support/strings.h"

#include <inttypes.h>
#include <string.h>

// Reads N, (x, y) or (x, y, z) as an index into a shape.
static bool take_position(Call *call, Dim3 shape, uint64_t *index) {
    char *text = call->arguments, *close = strchr(text, ')');
    if (*text != '(' || !close)
        return call_count(call, call_take_word(call), index);
    *close = '\0';
    call->arguments = trim(close + 1);
    const uint32_t sizes[] = {shape.x, shape.y, shape.z};
    uint64_t stride = 1, part;
    char *rest;
    *index = 0;
    const char *word = strtok_r(text + 1, ",", &rest);
    for (size_t i = 0; word; stride *= sizes[i++], word = strtok_r(NULL, ",", &rest)) {
        if (!call_count(call, word, &part))
            return false;
        if (i == COUNT_OF(sizes) || part >= sizes[i])
            return call_fail(call, "that is outside the shape (%u, %u, %u)", shape.x, shape.y,
                             shape.z);
        *index += part * stride;
    }
    return true;
}

// What is left out stays as it is.
bool command_focus(Call *call) {
    const Focus *focus = &call->debugger->focus;
    uint64_t block = focus->warp.block, warp = focus->warp.index, lane = NO_LIMIT,
             thread = NO_LIMIT;
    if (!call_needs_warp(call))
        return false;
    const Launch *launch = focus->warp.launch;
    while (*call->arguments) {
        const char *word = call_take_word(call);
        size_t length = strlen(word);
        uint64_t *part = strncmp(word, "block", length) == 0    ? &block
                         : strncmp(word, "warp", length) == 0   ? &warp
                         : strncmp(word, "lane", length) == 0   ? &lane
                         : strncmp(word, "thread", length) == 0 ? &thread
                                                                : NULL;
        if (!part || !*call->arguments)
            return call_fail_usage(call);
        if (!take_position(call, part == &block ? launch->grid : launch->block, part))
            return false;
    }
    if (thread != NO_LIMIT) {
        warp = thread / WARP_LANES;
        lane = thread % WARP_LANES;
    }
    if (lane == NO_LIMIT)
        lane = warp * WARP_LANES + focus->lane < dim3_count(launch->block) ? focus->lane : 0;
    if (!debugger_set_focus(call->debugger, block, warp, lane, call->diagnostics))
        return false;
    view_place(call->debugger, call->out);
    return true;
}

static bool show_frame(Call *call, uint64_t number) {
    if (!call_needs_warp(call) || !debugger_choose_frame(call->debugger, number, call->diagnostics))
        return false;
    view_frame(call->debugger, call->out);
    return true;
}

bool command_frame(Call *call) {
    uint64_t number = call->debugger->frame.number;
    return (!*call->arguments || call_count(call, call->arguments, &number)) &&
           show_frame(call, number);
}

bool command_up(Call *call) {
    uint64_t count;
    return call_optional_count(call, &count) &&
           show_frame(call, call->debugger->frame.number + count);
}

bool command_down(Call *call) {
    uint64_t count, number = call->debugger->frame.number;
    if (!call_optional_count(call, &count))
        return false;
    return count <= number
               ? show_frame(call, number - count)
               : call_fail(call, "the innermost frame is 0, and this is %" PRIu64, number);
}
