#include "lib/report.h"

#include "isa/runtime.h"
#include <inttypes.h>
#include <string.h>

enum { REPORT_FORMAT = 1 };

static void put_statistic(json_t **object, const Statistic *statistic) {
    json_put(object, statistic->key,
             statistic->is_real   ? json_real(statistic->value)
             : statistic->is_flag ? json_boolean(statistic->count)
                                  : json_count(statistic->count));
}

static json_t *shape_json(Dim3 shape) {
    return json_pack("[III]", (json_int_t)shape.x, (json_int_t)shape.y, (json_int_t)shape.z);
}

static json_t *launch_json(const Run *run, size_t index) {
    LaunchStatistics statistics = run_launch_statistics(run, index);
    const Launch *launch = statistics.launch;
    json_t *object = json_object();
    json_put(&object, "kernel", json_text(run->program->functions.items[launch->kernel].name));
    json_put(&object, "grid", shape_json(launch->grid));
    json_put(&object, "block", shape_json(launch->block));
    StatisticList list;
    run_statistics(run, index, &list);
    for (size_t i = 0; i < list.count; i++)
        put_statistic(&object, &list.items[i]);
    if (statistics.occupancy_limit)
        json_put(&object, "occupancy_limit", json_text(statistics.occupancy_limit));
    return object;
}

static void put_position(json_t **object, const Program *program, Position position) {
    json_put(object, "file",
             json_text(position.file ? program->files.items[position.file - 1]->name : ""));
    json_put(object, "line", json_count(position.line));
}

static json_t *sighting_json(const Program *program, const Sighting *sighting) {
    json_t *object = json_object();
    put_position(&object, program, program_user_line(program, sighting->instruction).assembly);
    json_put(&object, "block", json_count(sighting->block));
    json_put(&object, "warp", json_count(sighting->warp));
    json_put(&object, "lane", json_count(sighting->lane));
    return object;
}

static json_t *finding_json(const Program *program, const Finding *finding) {
    json_t *object = json_object();
    json_put(&object, "kind", json_text(finding_kind_names[finding->kind]));
    json_put(&object, "message", json_text(finding->message));
    put_position(&object, program, program_user_line(program, finding->instruction).assembly);
    json_put(&object, "count", json_count(finding->count));
    json_put(&object, "hint", json_text(finding->hint));
    json_put(&object, "found", sighting_json(program, &finding->found));
    json_put(&object, "earlier", sighting_json(program, &finding->earlier));
    return object;
}

static json_t *timeline_json(const Run *run) {
    const EngineTimeline *timeline = run->timeline;
    json_t *object = json_object();
    json_put(&object, "cycles", json_count(timeline->end));
    json_put(&object, "seconds", json_real(machine_seconds(run->machine, timeline->end)));
    json_put(&object, "to_device.bytes", json_count(timeline->bytes[ENGINE_TO_DEVICE]));
    json_put(&object, "to_device.cycles", json_count(timeline->busy[ENGINE_TO_DEVICE]));
    json_put(&object, "to_host.bytes", json_count(timeline->bytes[ENGINE_TO_HOST]));
    json_put(&object, "to_host.cycles", json_count(timeline->busy[ENGINE_TO_HOST]));
    return object;
}

// All but the launches.
static json_t *run_json(const Run *run) {
    char digest[17];
    snprintf(digest, sizeof digest, "%016" PRIx64, machine_digest(run->machine));
    json_t *object = json_object();
    json_put(&object, "format", json_integer(REPORT_FORMAT));
    json_put(&object, "machine", json_text(run->machine->name));
    json_put(&object, "model", json_text(digest));
    json_put(&object, "version", json_text(SIMT_VERSION));
    json_put(&object, "status",
             json_text(run_status_name(run->status, run->findings.count + run->misuses > 0)));
    int32_t code;
    if (run_exit_code(run, &code) || (run->script && run->status == DEVICE_DONE &&
                                      runtime_exit_variable(run->program) != NO_INDEX))
        json_put(&object, "exit_code", json_integer(code));
    if (run->message)
        json_put(&object, "message", json_text(run->message));

    static const char *const totals[] = {"cycles", "seconds", "estimated", "warp_instructions",
                                         "thread_instructions"};
    StatisticList list;
    run_statistics(run, run_has_host(run) ? WHOLE_RUN : 0, &list);
    for (size_t i = 0; i < COUNT_OF(totals); i++) {
        const Statistic *total = statistic_find(&list, totals[i]);
        if (total)
            put_statistic(&object, total);
    }
    if (run->timeline && run->timed)
        json_put(&object, "timeline", timeline_json(run));
    json_t *findings = json_array();
    VEC_FOR_EACH (finding, &run->findings)
        json_push(&findings, finding_json(run->program, *finding));
    json_put(&object, "findings", findings);
    return object;
}

// Adds what another text has, with every line but the first indented by so many spaces more.
static void add_indented(Text *text, const Text *lines, int spaces) {
    const char *line = lines->bytes, *last = line + lines->length - 1; // That is a newline.
    for (const char *end; (end = strchr(line, '\n')) != last; line = end + 1) {
        text_append(text, line, (size_t)(end + 1 - line));
        text_append(text, "        ", (size_t)spaces);
    }
    text_append(text, line, (size_t)(last - line));
}

// A launch takes ten times as much memory in Jansson as it does as text, so they go one at a time.
void run_write_json(const Run *run, MoreJson *more, void *context, Text *text) {
    json_add_to_text(text, run_json(run));
    text_truncate(text, text->length - strlen("\n}\n"));
    text_add(text, ",\n  \"launches\": [");
    Text piece = {.pool = text->pool};
    size_t count = run_launch_count(run);
    for (size_t i = 0; i < count; i++) {
        json_t *additions = more ? more(context, i) : json_object(), *launch = launch_json(run, i);
        json_merge(&launch, additions);
        text_truncate(&piece, 0);
        json_add_to_text(&piece, launch);
        text_add(text, i > 0 ? ",\n    " : "\n    ");
        add_indented(text, &piece, 4);
    }
    text_add(text, count > 0 ? "\n  ]" : "]");

    text_truncate(&piece, 0);
    json_add_to_text(&piece, more ? more(context, WHOLE_RUN) : json_object());
    bool has_more = strcmp(piece.bytes, "{}\n") != 0;
    text_printf(text, "%s%s", has_more ? "," : "\n", piece.bytes + 1);
    pool_free(piece.bytes);
}
