// Breadth-first search, a level for each launch, until a launch finds nothing new.
// cc bfs.c $(pkg-config --cflags --libs simt)
#include <simt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A thread for each vertex. If its vertex is on the frontier, it visits the neighbours.
static const char source[] = ".global i32 changed\n"
                             ".kernel visit(i32 n, i32 level, i32 *first, i32 *edges, i32 *depth)\n"
                             "    mad     %v, blockIdx.x, blockDim.x, threadIdx.x\n"
                             "    set.ge  %outside, %v, n\n"
                             "    @%outside exit\n"
                             "    load.volatile %d, [depth + %v*4]\n"
                             "    set.ne  %idle, %d, level\n"
                             "    @%idle exit\n"
                             "    load    %e, [first + %v*4]\n"
                             "    load    %end, [first + %v*4 + 4]\n"
                             "    add     %next, level, 1\n"
                             "again:\n"
                             "    set.ge  %done, %e, %end\n"
                             "    @%done exit\n"
                             "    load    %w, [edges + %e*4]\n"
                             "    atom.cas %old, [depth + %w*4], -1, %next\n"
                             "    set.lt  %new, %old, 0\n"
                             "    @%new store [changed], 1\n"
                             "    add     %e, %e, 1\n"
                             "    branch  again\n";

enum { SIDE = 20, VERTICES = SIDE * SIDE, THREADS = 128 };

static SimtDevice *device;

static void check(SimtStatus status) {
    fputs(simt_device_messages(device), stderr);
    if (status != SIMT_OK)
        exit(status);
}

static SimtAddress upload(const char *name, const void *data, size_t bytes) {
    SimtAddress address;
    check(simt_allocate(device, bytes, SIMT_IN_DRAM, name, &address));
    check(simt_copy_in(device, address, data, bytes));
    return address;
}

int main(void) {
    // The graph is a square grid. The edges of vertex v are from first[v] up to first[v + 1].
    static int first[VERTICES + 1], edges[4 * VERTICES], depth[VERTICES];
    int count = 0;
    for (int v = 0; v < VERTICES; v++) {
        int x = v % SIDE, y = v / SIDE;
        if (x > 0)
            edges[count++] = v - 1;
        if (x < SIDE - 1)
            edges[count++] = v + 1;
        if (y > 0)
            edges[count++] = v - SIDE;
        if (y < SIDE - 1)
            edges[count++] = v + SIDE;
        first[v + 1] = count;
        depth[v] = v == 0 ? 0 : -1;
    }

    Simt *simt = simt_new();
    if (simt_add_bytes(simt, "bfs.s", source, strlen(source)) ||
        simt_set(simt, "--machine", "a100") || simt_device_new(simt, &device)) {
        fputs(simt_messages(simt), stderr);
        return 1;
    }
    SimtModule module;
    SimtKernel visit;
    const SimtGlobalInfo *flag;
    check(simt_module_load(device, simt, &module));
    check(simt_find_kernel(device, module, "visit", &visit));
    check(simt_find_global(device, module, "changed", &flag));
    simt_free(simt);

    SimtAddress depths = upload("depth", depth, sizeof depth);
    SimtArgument arguments[] = {
        simt_integer(VERTICES), simt_integer(0), simt_address(upload("first", first, sizeof first)),
        simt_address(upload("edges", edges, sizeof edges)), simt_address(depths)};
    SimtShape shape = {.grid = {(VERTICES + THREADS - 1) / THREADS}, .block = {THREADS}};
    int level = 0;
    for (int changed = 1; changed; level++) {
        changed = 0;
        arguments[1] = simt_integer(level);
        check(simt_copy_in(device, flag->address, &changed, sizeof changed));
        check(simt_launch(device, visit, &shape, arguments, 5));
        check(simt_copy_out(device, &changed, flag->address, sizeof changed));
    }

    double cycles;
    check(simt_copy_out(device, depth, depths, sizeof depth));
    check(simt_device_property(device, "cycle", &cycles));
    printf("the far corner is %d steps away; %d launches took %.0f cycles\n", depth[VERTICES - 1],
           level, cycles);
    simt_device_free(device);
    return 0;
}
