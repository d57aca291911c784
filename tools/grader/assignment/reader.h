// What the files that read an assignment share. A mistake is reported, and reading goes on.
#ifndef TOOLS_GRADER_ASSIGNMENT_READER_H
#define TOOLS_GRADER_ASSIGNMENT_READER_H

#include "tools/grader/assignment/assignment.h"

typedef struct {
    Pool *pool;
    Diagnostics *diagnostics;
    Assignment *assignment;
    uint64_t digest; // Of what all tests share, and then of the test in hand.
} AssignmentReader;

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef VEC(const YamlNode *) NodeList;

// A key's value, or NULL if it is absent or empty.
const YamlNode *optional_key(const YamlNode *map, const char *key);
// The same for a map that may have only these keys.
const YamlNode *optional_map(AssignmentReader *reader, const YamlNode *map, const char *key,
                             const char *const *keys);
// These three leave `value` alone if the key is absent.
void optional_text(AssignmentReader *reader, const YamlNode *map, const char *key,
                   const char **value);
void optional_flag(AssignmentReader *reader, const YamlNode *map, const char *key, bool *value);
void optional_count(AssignmentReader *reader, const YamlNode *map, const char *key, uint64_t most,
                    uint64_t *value);
// The items of a list of texts. A single text counts as a list of one.
NodeList optional_texts(AssignmentReader *reader, const YamlNode *map, const char *key);

// Reads the file that a node names, and counts it among the assignment's. Gives its path, or NULL.
const char *read_named_file(AssignmentReader *reader, const YamlNode *node, Text *contents);
// Counts a file among the assignment's. Gives NULL, or else why it could not be read.
const char *add_assignment_file(AssignmentReader *reader, const char *path, Text *contents);

void add_node_to_digest(const YamlNode *node, uint64_t *digest);

void read_test(AssignmentReader *reader, const YamlNode *node, Test *test);
// Its defines, globals and launches. `test->inputs` stays NULL after a mistake.
void read_test_inputs(AssignmentReader *reader, Test *test);
void read_test_expectations(AssignmentReader *reader, Test *test);

#endif
