// library-memory [--device] FILE [OPTION VALUE]...: runs a program through the library over and
// over, and each time makes a later allocation fail. The call must report it, and work when it is
// repeated.
#include "lib/simt.h"

#include <jansson.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static atomic_long allocations, failing_allocation = -1;

static bool may_allocate(void) {
    return atomic_fetch_add(&allocations, 1) != failing_allocation;
}

static void *unreliable_malloc(size_t size) {
    return may_allocate() ? malloc(size) : NULL;
}

// This copy of the pools takes the place of the library's.
#define calloc(count, size) (may_allocate() ? calloc(count, size) : NULL)
#define realloc(memory, size) (may_allocate() ? realloc(memory, size) : NULL)
#include "support/pool.c" // NOLINT(bugprone-suspicious-include)

static void require(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "when allocation %ld fails: %s\n", failing_allocation, what);
    exit(1);
}

// Gives the output and the statistics, for the caller to free; NULL if memory ran out.
static char *try_running(Simt *simt) {
    const char *output = NULL, *json = NULL;
    SimtStatus status = simt_get_binary(simt, NULL, NULL);
    if (status == SIMT_OK)
        status = simt_run(simt);
    if (status == SIMT_OK || status == SIMT_FAULT)
        status = simt_get_json(simt, &json);
    if (status == SIMT_OK)
        status = simt_get_output(simt, &output, NULL);
    require(status == SIMT_OK || status == SIMT_NO_MEMORY, simt_messages(simt));
    if (status != SIMT_OK)
        return NULL;
    size_t size = strlen(output) + strlen(json) + 1;
    char *results = malloc(size);
    snprintf(results, size, "%s%s", output, json);
    return results;
}

// The same on a device, for saxpy.s. Its second launch runs past the end of an allocation.
static char *try_device(Simt *simt) {
    SimtDevice *device;
    SimtModule module = 0;
    SimtKernel kernel = 0;
    SimtAddress x = 0;
    const char *json = NULL;
    SimtStatus status = simt_device_new(simt, &device);
    status = status ? status : simt_module_load(device, simt, &module);
    status = status ? status : simt_find_kernel(device, module, "saxpy", &kernel);
    status = status ? status : simt_allocate(device, 4096, SIMT_IN_DRAM, "x", &x);
    for (int n = 1024; n <= 1025 && status == SIMT_OK; n++) {
        SimtArgument arguments[] = {simt_integer(n), simt_real(2), simt_address(x),
                                    simt_address(x)};
        status =
            simt_launch(device, kernel, &(SimtShape){.grid = {9}, .block = {128}}, arguments, 4);
    }
    status = status == SIMT_FAULT ? simt_launch_json(device, &json) : status;
    require(json || status == SIMT_NO_MEMORY, simt_device_messages(device));
    char *results = json ? strdup(json) : NULL;
    simt_device_free(device);
    return results;
}

// Only one allocation fails, so a second try always works.
static char *run_with_retries(char **words) {
    bool on_device = strcmp(words[0], "--device") == 0;
    char *(*attempt)(Simt * simt) = on_device ? try_device : try_running;
    words += on_device;
    Simt *simt = simt_new();
    if (!simt)
        simt = simt_new();
    SimtStatus status = simt_add_file(simt, words[0]);
    if (status == SIMT_NO_MEMORY)
        status = simt_add_file(simt, words[0]);
    for (words++; status == SIMT_OK && *words; words += 2) {
        status = simt_set(simt, words[0], words[1]);
        if (status == SIMT_NO_MEMORY)
            status = simt_set(simt, words[0], words[1]);
    }
    require(status == SIMT_OK, simt_messages(simt));
    char *results = attempt(simt);
    if (!results)
        results = attempt(simt);
    require(results != NULL, "the second try failed too");
    simt_free(simt);
    return results;
}

int main(int argc, char **argv) {
    require(argc >= 2, "wrong arguments");
    json_set_alloc_funcs(unreliable_malloc, free);
    char *expected = run_with_retries(argv + 1);
    long total = allocations;
    // At most about 400 runs, spread over all the allocations.
    for (long failing = 0; failing < total; failing += 1 + total / 400) {
        failing_allocation = failing;
        allocations = 0;
        char *results = run_with_retries(argv + 1);
        require(strcmp(results, expected) == 0, results);
        free(results);
    }
    printf("%ld allocations\n%s", total, expected);
    free(expected);
    return 0;
}
