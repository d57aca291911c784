// A run as the JSON that --json writes.
#ifndef LIB_REPORT_H
#define LIB_REPORT_H

#include "lib/statistics.h"
#include "support/json.h"

// Gives an object whose members are to be added to a launch's, or for WHOLE_RUN, to the run's.
typedef json_t *MoreJson(void *context, size_t launch);

// `more` may be NULL.
void run_write_json(const Run *run, MoreJson *more, void *context, Text *text);

#endif
