// An assignment file, read and checked. docs/grading.md says what each key means.
#ifndef TOOLS_GRADER_ASSIGNMENT_ASSIGNMENT_H
#define TOOLS_GRADER_ASSIGNMENT_ASSIGNMENT_H

#include "asm/assemble.h"
#include "lib/report.h"
#include "support/yaml.h"
#include "tools/grader/results/points.h"

enum { ASSIGNMENT_FORMAT = 1 };

typedef struct {
    uint64_t max_registers, max_code; // 0 sets no bound.
    bool named_registers, ptx, check;
    uint32_t forbidden[OP_COUNT]; // For each opcode, a bit for each Type that it may not have.
} Rules;

typedef struct {
    uint64_t cycles, instructions, output_bytes, memory_bytes;                    // Of a run.
    uint64_t milliseconds, build_memory_bytes, processes, file_bytes, disk_bytes; // Of a command.
    uint64_t assembly_bytes;
} Limits;

// Something that a test compares: a global, or what the program prints.
typedef struct {
    const char *name;
    const Variable *variable; // One of the test's inputs, or NULL for standard output.
    const uint8_t *wanted;    // NULL until `expect` or the reference has given it.
    size_t length;
} Expectation;

typedef struct {
    const char *key;
    double most;
} Bound;

typedef struct {
    Points points; // 0 if the test is not scored on speed.
    double full, zero;
    uint64_t cycles;          // 0 until the file or the reference has given them.
    StatisticList statistics; // The reference's, to show beside a slow kernel's.
} Speed;

typedef struct {
    const YamlNode *node;
    const char *name;
    const char *source;    // As written.
    const char *reference; // A path from the current folder, or NULL.
    StringList defines, globals, launches;
    Program *inputs; // The globals alone, assembled where no submission can affect them.
    VEC(Expectation) expectations;
    double relative, absolute;
    Points points;
    Speed speed;
    VEC(Bound) bounds;
    bool hidden;
    const char *defect; // Why nobody can be scored on it, or NULL.
    const char
        *digest;      // Of all that its results depend on. It is whole once its reference has run.
    bool is_revealed; // It is hidden, but --reveal has cleared `hidden`.
    bool is_unselected; // --test does not name it, and --resume has results for it.
} Test;

typedef struct {
    const YamlNode *root;
    const char *path, *folder, *name;
    const char *setup, *build, *compile; // Each may be NULL.
    const char *machine_name;            // As written.
    Machine machine;
    Rules rules;
    Limits limits;
    VEC(Test) tests;
    StringList files;  // Itself, and each file that it names.
    uint64_t digest;   // Of those files' contents.
    bool is_handout;   // It has no hidden test and no reference.
    bool is_selection; // --test has taken some tests out.
} Assignment;

// NULL after reporting every mistake that was found.
Assignment *assignment_read(Pool *pool, const char *path, Diagnostics *diagnostics);

static inline Points test_max_score(const Test *test) {
    return test->points + test->speed.points;
}

// A declaration with `change` applied to the name in its file("..."), if it has one.
const char *global_with_file(Pool *pool, const char *declaration,
                             const char *(*change)(void *context, const char *name), void *context);

#endif
