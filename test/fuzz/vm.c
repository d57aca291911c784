// Fuzzes the device, on any source or binary that loads: once timed, and once with --fast.
#include "lib/simt.h"
#include "test/fuzz/fuzz.h"
#include "test/fuzz/mutate_text.h"

typedef struct {
    const char *option, *value;
} Setting;

static const Setting ALWAYS[] = {{"--no-files", NULL},
                                 {"--jobs", "1"},
                                 {"--max-instructions", "3000"},
                                 {"--max-memory", "1M"},
                                 {"--max-output", "16K"}};

// An input's length picks one of these.
static const Setting VARIANTS[] = {{"--machine", "toy"},   {"--machine", "scalar"},
                                   {"--machine", "h100"},  {"--set", "sm.policy=round-robin"},
                                   {"--shuffle", "1"},     {"--max-cycles", "700"},
                                   {"--jobs", "2"},        {"--check", NULL},
                                   {"--check-lanes", NULL}};

static void set(const Trial *trial, Simt *simt, Setting setting) {
    expect(trial, simt_set(simt, setting.option, setting.value) == SIMT_OK, setting.option);
}

static SimtStatus run(const Trial *trial, Simt *simt) {
    SimtStatus status = simt_run(simt);
    expect(trial, status == SIMT_OK || simt_messages(simt)[0], "a failure has a message");
    simt_get_json(simt, NULL);
    return status;
}

static void fuzz_one(Trial *trial) {
    Simt *simt = simt_new();
    simt_add_bytes(simt, "fuzz", trial->bytes, trial->length);
    for (size_t i = 0; i < COUNT_OF(ALWAYS); i++)
        set(trial, simt, ALWAYS[i]);
    set(trial, simt, VARIANTS[trial->length % COUNT_OF(VARIANTS)]);
    if (run(trial, simt) != SIMT_BAD_INPUT) {
        set(trial, simt, (Setting){"--fast", NULL});
        run(trial, simt);
    }
    simt_free(simt);
}
