// Makes YAML trees: a test from a pattern, a twin from a test, or a copy of an assignment.
#ifndef TOOLS_GRADER_ASSIGNMENT_NODES_H
#define TOOLS_GRADER_ASSIGNMENT_NODES_H

#include "support/yaml.h"

YamlNode *node_new(Pool *pool, Span span, YamlKind kind);
YamlNode *node_of_text(Pool *pool, Span span, const char *text);
// It has a list of entries of its own, and shares their values.
YamlNode *node_copy(Pool *pool, const YamlNode *node);
// A NULL value takes the key out.
void node_set(Pool *pool, YamlNode *map, const char *key, const YamlNode *value);
void node_add_text(Pool *pool, YamlNode *list, const char *text);

void add_node_to_digest(const YamlNode *node, uint64_t *digest);

#endif
