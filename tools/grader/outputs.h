// The files and tables that a run of the grader ends with.
#ifndef TOOLS_GRADER_OUTPUTS_H
#define TOOLS_GRADER_OUTPUTS_H

#include "tools/grader/base/overwrite.h"
#include "tools/grader/options.h"
#include "tools/grader/report/gradebook.h"

typedef struct {
    const char *path;
    void (*write)(const Results *results, Text *text); // NULL for the gradebook.
    FileKind kind;
} Output;

typedef struct {
    Invocation *invocation;
    VEC(Output) files;
    StringList secrets; // Every file of results or grades that it reads or writes.
    Results against;
    const Gradebook *gradebook;
} Outputs;

// Finds out before a long run whether its reports can be made. None may replace one of `inputs`.
ExitStatus outputs_open(Invocation *invocation, const char *assignment, StringList inputs,
                        Outputs *outputs);
// Saves what the --json file held under a new name, with a warning. False after an error.
bool outputs_set_aside(const Outputs *outputs);
// The reports that give feedback are made from `shown`, and the others from `results`.
ExitStatus outputs_write(const Outputs *outputs, const Results *results, const Results *shown,
                         size_t graded);

#endif
