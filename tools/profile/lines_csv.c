#include "tools/profile/lines_csv.h"

#include "analysis/profiler/lines.h"
#include "tools/common/csv.h"

#include <inttypes.h>
#include <string.h>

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
        if (cost_is_counted(field, profile->timed))
            text_printf(csv, ",%" PRIu64, cost_field(&line->cost, field));
    text_add_char(csv, '\n');
}

void lines_write_csv(const Profile *profile, Text *csv) {
    text_printf(csv, "launch,kernel,file,line,source%s", profile->timed ? ",stalls" : "");
    for (const CostField *field = cost_fields; field < cost_fields + cost_field_count; field++)
        if (cost_is_counted(field, profile->timed))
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
