// Running a job a slice at a time, so that the page can show progress and stop it.
#include "hosts/web/engine/engine.h"

#include "lib/summary.h"
#include "tools/common/clock.h"

enum { SLICE_INSTRUCTIONS = 1 << 16 };

json_t *request_run_start(Call *call) {
    return json_pack("{s:b}", "ok", job_start(call));
}

static json_t *result_json(Call *call, DeviceStatus status) {
    Job *job = &call->engine->job;
    run_conclude(&job->run, job->pool, status, &call->diagnostics);
    Text summary = {.pool = call->pool}, json = {.pool = call->pool};
    summary_write(&job->run, &summary);
    run_write_json(&job->run, NULL, NULL, &json);
    return json_pack(
        "{s:s, s:o, s:o, s:o, s:o}", "status", run_status_name(status, job->run.findings.count > 0),
        "summary", json_text(text_string(&summary)), "json", json_text(text_string(&json)),
        "findings", job_findings(job), "globals", arrays_list(call->pool, job->program, NULL));
}

// The share of the present launch's blocks that have ended.
static double share_done(const Device *device) {
    const LaunchState *launch = device_present_launch(device);
    return launch ? (double)device_blocks_ended(device) / (double)launch->block_count : 0;
}

json_t *request_run_continue(Call *call) {
    Job *job = &call->engine->job;
    Device *device = job->run.device;
    uint64_t deadline = clock_ms() + asked_count(call, "milliseconds");
    DeviceStatus status = DEVICE_PAUSED;
    if (asked_flag(call, "stop"))
        device_flush_output(device);
    else
        do
            status = device_run(
                device, (Moment){NO_LIMIT, device_now(device).instructions + SLICE_INSTRUCTIONS});
        while (status == DEVICE_PAUSED && clock_ms() < deadline);

    Text place = {.pool = call->pool};
    summary_progress(&job->run, &place);
    Moment now = device_now(device);
    json_t *reply = json_pack("{s:o, s:o, s:f, s:o, s:o}", "output", job_take_output(job), "place",
                              json_text(text_string(&place)), "share", share_done(device), "cycles",
                              json_count(now.cycle), "instructions", json_count(now.instructions));
    if (status != DEVICE_PAUSED)
        json_put(&reply, "result", result_json(call, status));
    return reply;
}
