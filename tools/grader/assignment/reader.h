// What the files that read an assignment share. A mistake is reported, and reading goes on.
#ifndef TOOLS_GRADER_ASSIGNMENT_READER_H
#define TOOLS_GRADER_ASSIGNMENT_READER_H

#include "tools/grader/assignment/assignment.h"
#include "tools/grader/assignment/nodes.h"

typedef struct {
    Pool *pool;
    Diagnostics *diagnostics;
    Assignment *assignment;
    uint64_t digest; // Of what all tests share, and then of the test in hand.
} AssignmentReader;

// The maps of an assignment file that have a fixed set of keys.
typedef enum {
    IN_ASSIGNMENT,
    IN_TEST,
    IN_EXPECT,
    IN_RULES,
    IN_LIMITS,
    IN_SPEED,
    IN_TOLERANCE,
    IN_TWIN,
    IN_FILE,
    SECTION_COUNT
} Section;

// False, with errors, if it is not a map or has keys that do not belong.
bool check_keys(AssignmentReader *reader, const YamlNode *node, Section section);
// Adds a hint for a key that belongs elsewhere, or is nearly one of the section's or of those
// already offered to `near`. False if there is nothing to say.
bool hint_at_key(AssignmentReader *reader, Suggestion *near, Section section);

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef VEC(const YamlNode *) NodeList;

// A key's value, or NULL if it is absent or empty.
const YamlNode *optional_key(const YamlNode *map, const char *key);
// The same for a map whose keys are those of a section.
const YamlNode *optional_map(AssignmentReader *reader, const YamlNode *map, const char *key,
                             Section section);
// These four leave `value` alone if the key is absent.
void optional_text(AssignmentReader *reader, const YamlNode *map, const char *key,
                   const char **value);
void optional_flag(AssignmentReader *reader, const YamlNode *map, const char *key, bool *value);
void optional_count(AssignmentReader *reader, const YamlNode *map, const char *key, uint64_t most,
                    uint64_t *value);
void optional_real(AssignmentReader *reader, const YamlNode *map, const char *key, double most,
                   double *value);
// The items of a list of texts. A single text counts as a list of one.
NodeList optional_texts(AssignmentReader *reader, const YamlNode *map, const char *key);

// Reads the file that a node names, and counts it among the assignment's. Gives its path, or NULL.
const char *read_named_file(AssignmentReader *reader, const YamlNode *node, Text *contents);
// Counts a file among the assignment's. Gives NULL, or else why it could not be read.
const char *add_assignment_file(AssignmentReader *reader, const char *path, Text *contents);

// Reads text, or {file: NAME}.
Text read_text_or_file(AssignmentReader *reader, const YamlNode *node, const char *what);
// The files that match a pattern, sorted, and relative to the assignment file as the pattern is.
StringList matching_files(AssignmentReader *reader, const char *pattern);
// Whether the name has a wildcard in it, and is not just the odd name of a file.
bool is_pattern(AssignmentReader *reader, const char *name);

extern const Conditions default_conditions;
// Changes the conditions that the map has keys for.
void read_conditions(AssignmentReader *reader, const YamlNode *map, Conditions *conditions);
void check_placeholders(AssignmentReader *reader, const YamlNode *command);
OverlayList read_overlays(AssignmentReader *reader, const YamlNode *map);

// The tests that an entry stands for: one for each file that its `source` matches.
NodeList expand_test(AssignmentReader *reader, const YamlNode *node);
void read_test(AssignmentReader *reader, Test *test);
void read_twin(AssignmentReader *reader, Test *test);
// Its defines, globals and launches. `test->inputs` stays NULL after a mistake.
void read_test_inputs(AssignmentReader *reader, Test *test);
void read_test_expectations(AssignmentReader *reader, Test *test);

#endif
