// Fuzzes the readers of YAML and of machine files, and the device on each machine that they accept.
#include "lib/simt.h"
#include "test/fuzz/fuzz.h"
#include "test/fuzz/mutate_text.h"

#include <string.h>

static const char KERNEL[] = ".global i32 x[4096] in peer\n"
                             ".global i32 y[4096]\n"
                             ".shared i32 tile[64]\n"
                             ".kernel k()\n"
                             "mul r1, threadIdx.x, 36\n"
                             "load r2, [x + r1]\n"
                             "store [tile + threadIdx.x*4], r2\n"
                             "barrier\n"
                             "atom.add r3, [y + r1], r2\n"
                             "store [sp - 4], r3\n"
                             "sqrt.f64 r4, r2\n"
                             "fence\n"
                             "load r2, [y + r1*4]\n"
                             ".launch k<<<9, 64>>>()\n";

static const Trial *current;

// The linker puts this in place of file_read, so that the input is the only file that `base` finds.
// NOLINTBEGIN(bugprone-reserved-identifier)
const char *__wrap_file_read(const char *path, size_t max_bytes, Text *contents);
const char *__wrap_file_read(const char *path, size_t max_bytes, Text *contents) {
    if (strcmp(path, "fuzz.yaml") != 0 || current->length > max_bytes)
        return "there is no such file";
    text_append(contents, (const char *)current->bytes, current->length);
    return NULL;
}
// NOLINTEND(bugprone-reserved-identifier)

static void fuzz_one(Trial *trial) {
    current = trial;
    Simt *simt = simt_new();
    simt_add_bytes(simt, "k.s", KERNEL, strlen(KERNEL));
    simt_set(simt, "--machine", "fuzz.yaml");
    simt_set(simt, "--jobs", "1");
    SimtStatus status = simt_run(simt);
    expect(trial, status != SIMT_FAULT && status != SIMT_LIMIT, "the kernel ends on any machine");
    expect(trial, status == SIMT_OK || strstr(simt_messages(simt), "error: "),
           "a refusal has a message");
    simt_get_json(simt, NULL);
    simt_free(simt);
}
