// Launches each kernel of the program on standard input, and prints the cautions that its rehearsal
// was found to need. Then it does so again with a pause, and says whether the launch was exact
// there.
#include "asm/assemble.h"
#include "vm/state.h"

#include <stdio.h>

enum { PAUSE_AT = 40, STOP_AT = 9000000 };

static void print_cautions(const char *name, Cautions cautions) {
    static const char *const names[] = {"claim-reads", "globals", "shared", "never"};
    printf("%s:%s", name, cautions ? "" : " none");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (cautions >> i & 1)
            printf(" %s", names[i]);
}

static void try_kernel(Device *device, Module *module, uint32_t kernel) {
    Launch launch = {.kernel = kernel, .grid = {16, 1, 1}, .block = {64, 1, 1}};
    device_launch(device, module, &launch);
    device_run(device, MOMENT_END);
    print_cautions(module->program->functions.items[kernel].name, module->cautions[kernel]);

    device_launch(device, module, &launch);
    device_run(device, (Moment){NO_LIMIT, device_now(device).instructions + PAUSE_AT});
    uint64_t before = device_statistics(device).counts.warp_instructions;
    device_settle(device);
    uint64_t after = device_statistics(device).counts.warp_instructions;
    printf("; %s, then %s\n", before > PAUSE_AT ? "ahead" : "exact",
           after == PAUSE_AT ? "exact" : "wrong");
    device_clear(device);

    uint64_t start = device_now(device).instructions;
    device_launch(device, module, &launch);
    device_run(device, (Moment){NO_LIMIT, start + STOP_AT});
    device_clear(device);
    if (device_statistics(device).counts.warp_instructions !=
        device_now(device).instructions - start)
        puts("a late stop counted instructions that had not issued");
}

int main(void) {
    static char text[1 << 14];
    Pool *pool = pool_new(NULL);
    Diagnostics diagnostics = {.text.pool = pool};
    SourceList sources = {0};
    size_t length = fread(text, 1, sizeof text, stdin);
    VEC_PUSH(pool, &sources, source_new(pool, "input.s", text, length));
    Program *program = assemble(pool, &sources, &(AssembleOptions){0}, &diagnostics);
    Machine machine;
    bool is_ready = program && machine_load(pool, "h100", NULL, 0, &machine, &diagnostics);
    if (is_ready) {
        Device *device = device_new(pool, &machine, &(DeviceOptions){0});
        Module *module = device_load(device, program, &(Shortage){0});
        for (uint32_t kernel = 0; kernel < program->functions.count; kernel++)
            try_kernel(device, module, kernel);
        device_free(device);
    }
    fputs(text_string(&diagnostics.text), stderr);
    pool_destroy(pool);
    return !is_ready;
}
