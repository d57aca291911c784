// Writes a YAML tree, so that the grader's reader gets the same tree back.
#ifndef TOOLS_GRADER_EXPORT_YAML_WRITER_H
#define TOOLS_GRADER_EXPORT_YAML_WRITER_H

#include "support/yaml.h"

// Text must be UTF-8.
void yaml_write(const YamlNode *node, Text *yaml);

#endif
