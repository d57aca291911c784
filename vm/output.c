// Passes on what is printed. After the device has gone back, it leaves out what it wrote before.
#include "support/arith.h"
#include "vm/state.h"

static void write_output(void *context, const char *bytes, size_t length) {
    Device *device = context;
    uint64_t end = device->state->progress.output_bytes += length;
    if (end <= device->written_bytes)
        return;
    size_t fresh = min_u64(length, end - device->written_bytes);
    device->written_bytes = end;
    if (device->options.write)
        device->options.write(device->options.context, bytes + length - fresh, fresh);
}

void device_write_output(Device *device, bool everything) {
    State *state = device->state;
    const Grid *grid = state->grid;
    const Progress *progress = &state->progress;
    bool all_written = progress->output_bytes == state->output_limit - progress->budget.output;
    if (!grid || all_written)
        return;
    uint64_t first_unstarted = grid->launch.shuffled ? 0 : device_first_unstarted(device);
    grid_flush_output(device->pool, grid, first_unstarted, everything, write_output, device);
}

void device_print(Device *device, const char *bytes, size_t length) {
    Budget *budget = &device->state->progress.budget;
    if (length > budget->output) {
        device_end_early(device, (Fault){.kind = LIMIT_OUTPUT});
    } else {
        budget->output -= length;
        write_output(device, bytes, length);
    }
}

void device_redirect_output(Device *device, OutputWriter *write, void *context) {
    device->options.write = write;
    device->options.context = context;
}

void device_flush_output(Device *device) {
    device_write_output(device, true);
}

void device_forget_output(Device *device) {
    device->written_bytes = device->state->progress.output_bytes;
}
