// Profiles a device that a host drives, with no script and nothing from lib/ or tools/.
#include "analysis/profiler/record/recorder.h"
#include "analysis/profiler/report/explain.h"
#include "analysis/profiler/report/page_data.h"
#include "asm/assemble.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char SOURCE[] = ".kernel k\nadd r0, r0, 1\nadd r0, r0, 1\n";

int main(void) {
    Pool *pool = pool_new(NULL);
    Diagnostics diagnostics = {.text.pool = pool};
    SourceList sources = {0};
    VEC_PUSH(pool, &sources, source_new(pool, "k.s", SOURCE, strlen(SOURCE)));
    Program *program = assemble(pool, &sources, &(AssembleOptions){0}, &diagnostics);
    Machine machine;
    if (!program || !machine_load(pool, "toy", NULL, 0, &machine, &diagnostics))
        return 1;
    Device *device = device_new(pool, &machine, &(DeviceOptions){0});
    Shortage shortage;
    Module *module = device_load(device, program, &shortage);
    Recorder *recorder =
        recorder_start(pool, device, module_program(module), &(SampleBudget){1600, 160, .from = 0});
    Launch launch = {.grid = {1, 1, 1}, .block = {32, 1, 1}};
    for (int i = 0; i < 10; i++) {
        device_launch(device, module, &launch);
        device_run(device, MOMENT_END);
    }
    const Profile *profile = recorder_finish(recorder, "host");
    device_free(device);

    VEC_FOR_EACH (section, &profile->sections) {
        printf("%s: %" PRIu64 " cycles, %" PRIu64 " instructions, %" PRIu64 " stalls\n",
               section_title(pool, profile, section), section->statistics.cycles,
               section->statistics.counts.warp_instructions, cost_stalls(&section->total));
        SentenceList sentences = section_limits(pool, profile, section);
        VEC_FOR_EACH (sentence, &sentences)
            puts(sentence->text);
    }
    Text page = {.pool = pool};
    json_add_compactly(&page, page_run_json(pool, profile, 1, 1));
    puts(text_string(&page));
    pool_destroy(pool);
    return 0;
}
