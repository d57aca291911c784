#include "tools/profile/report/export.h"

#include "tools/common/csv.h"
#include "tools/profile/report/explain.h"

#include <inttypes.h>
#include <string.h>

static bool is_counted(const CostField *field, bool timed) {
    return timed || field->when == ALWAYS_COUNTED;
}

static void put_cost(json_t **object, const Cost *cost, bool timed) {
    if (timed)
        json_put(object, "stalls", json_count(cost_stalls(cost)));
    for (const CostField *field = cost_fields; field < cost_fields + cost_field_count; field++)
        if (is_counted(field, timed))
            json_put(object, field->key, json_count(cost_field(cost, field)));
}

static json_t *lines_json(const Profile *profile, const LineList *lines, LineKind kind) {
    json_t *array = json_array();
    VEC_FOR_EACH (line, lines) {
        json_t *object = json_object();
        json_put(&object, "file", json_text(line_file_name(profile->program, line)));
        json_put(&object, "line", json_count(line->line));
        if (line->file == 0 && kind == BY_ASSEMBLY)
            json_put(&object, "instruction", json_count(line->instruction));
        put_cost(&object, &line->cost, profile->timed);
        json_push(&array, object);
    }
    return array;
}

json_t *export_launch_json(Pool *parent, const Profile *profile, size_t number) {
    Pool *pool = pool_new(parent);
    const Section *launch = &profile->launches.items[number];
    StringList sentences = section_limits(pool, profile, launch);
    LineKind written = lines_written(profile->program, launch);
    LineList lines = lines_of(pool, profile->program, launch, written);
    LineList origins = lines_of(pool, profile->program, launch, BY_ORIGIN);
    json_t *object = json_object(), *limits = json_array();
    if (profile->timed)
        json_put(&object, "stalls", json_count(cost_stalls(&launch->total)));
    VEC_FOR_EACH (sentence, &sentences)
        json_push(&limits, json_text(*sentence));
    json_put(&object, "limits", limits);
    json_put(&object, "lines", lines_json(profile, &lines, written));
    json_put(&object, "loc_lines", lines_json(profile, &origins, BY_ORIGIN));
    pool_destroy(pool);
    return object;
}

static void add_line_row(Pool *pool, const Profile *profile, size_t launch, const LineCost *line,
                         LineKind kind, Text *csv) {
    const Program *program = profile->program;
    uint32_t kernel = profile->launches.items[launch].statistics.launch->kernel;
    text_printf(csv, "%zu,", launch + 1);
    csv_add_text(csv, program->functions.items[kernel].name);
    text_add_char(csv, ',');
    csv_add_text(csv, line_file_name(program, line));
    text_printf(csv, ",%u,", line->line);
    const char *source = line_text(pool, program, line, kind, SIZE_MAX);
    csv_add_text(csv, source + strspn(source, " "));
    if (profile->timed)
        text_printf(csv, ",%" PRIu64, cost_stalls(&line->cost));
    for (const CostField *field = cost_fields; field < cost_fields + cost_field_count; field++)
        if (is_counted(field, profile->timed))
            text_printf(csv, ",%" PRIu64, cost_field(&line->cost, field));
    text_add_char(csv, '\n');
}

void export_lines_csv(const Profile *profile, Text *csv) {
    text_printf(csv, "launch,kernel,file,line,source%s", profile->timed ? ",stalls" : "");
    for (const CostField *field = cost_fields; field < cost_fields + cost_field_count; field++)
        if (is_counted(field, profile->timed))
            text_printf(csv, ",%s", field->key);
    text_add_char(csv, '\n');
    for (size_t i = 0; i < profile->launches.count; i++) {
        Pool *scratch = pool_new(csv->pool);
        const Section *launch = &profile->launches.items[i];
        LineKind kind = lines_written(profile->program, launch);
        LineList lines = lines_of(scratch, profile->program, launch, kind);
        VEC_FOR_EACH (line, &lines)
            add_line_row(scratch, profile, i, line, kind, csv);
        pool_destroy(scratch);
    }
}
