// launch-cost LAUNCHES IDLE_BYTES [OPTION VALUE]...: what a one-warp launch through the library
// costs the host, beside an allocation that nothing touches. A flag's VALUE is "".
#include "lib/simt.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

static const char source[] = ".kernel bump(u32 *x, u32 step)\n"
                             "    load  %v, [x + threadIdx.x*4]\n"
                             "    add   %v, %v, step\n"
                             "    store [x + threadIdx.x*4], %v\n";

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static long peak_kib(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

int main(int argc, char **argv) {
    if (argc < 3 || argc % 2 == 0)
        return 2;
    uint32_t launches = (uint32_t)strtoul(argv[1], NULL, 10), x[32] = {0};
    Simt *simt = simt_new();
    int failed = simt_add_bytes(simt, "bump.s", source, strlen(source));
    for (char **word = argv + 3; *word && !failed; word += 2)
        failed = simt_set(simt, word[0], word[1][0] ? word[1] : NULL);
    SimtDevice *device = NULL;
    SimtModule module = 0;
    SimtKernel kernel = 0;
    SimtAddress address = 0;
    failed = failed || simt_device_new(simt, &device) || simt_module_load(device, simt, &module) ||
             simt_find_kernel(device, module, "bump", &kernel) ||
             simt_allocate(device, strtoul(argv[2], NULL, 10), SIMT_IN_DRAM, "idle", NULL) ||
             simt_allocate(device, sizeof x, SIMT_IN_DRAM, "x", &address);

    const SimtShape shape = {.grid = {1}, .block = {32}};
    const SimtArgument arguments[] = {simt_address(address), simt_integer(1)};
    double start = seconds();
    long early_peak = 0;
    for (uint32_t i = 0; i < launches && !failed; i++) {
        failed = simt_launch(device, kernel, &shape, arguments, 2);
        if (i == launches / 10)
            early_peak = peak_kib();
    }
    double each = (seconds() - start) / launches;
    failed = failed || simt_copy_out(device, x, address, sizeof x) || x[31] != launches;
    if (failed)
        fprintf(stderr, "%s%sx[31] is %u\n", simt_messages(simt), simt_device_messages(device),
                x[31]);
    else
        printf(
            "%.2f us a launch; peak memory %ld KiB, which grew by %ld KiB after the first tenth\n",
            each * 1e6, peak_kib(), peak_kib() - early_peak);
    simt_device_free(device);
    simt_free(simt);
    return failed;
}
