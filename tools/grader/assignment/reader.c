#include "tools/grader/assignment/reader.h"

#include "formats/data.h"
#include "tools/common/paths.h"
#include "tools/grader/base/digest.h"

#include <unistd.h>

const YamlNode *optional_key(const YamlNode *map, const char *key) {
    const YamlNode *node = yaml_find(map, key);
    return node && node->kind != YAML_NOTHING ? node : NULL;
}

const YamlNode *optional_map(AssignmentReader *reader, const YamlNode *map, const char *key,
                             Section section) {
    const YamlNode *node = optional_key(map, key);
    if (node)
        check_keys(reader, node, section);
    return node && node->kind == YAML_MAP ? node : NULL;
}

void optional_text(AssignmentReader *reader, const YamlNode *map, const char *key,
                   const char **value) {
    const YamlNode *node = optional_key(map, key);
    if (node)
        yaml_text(node, key, value, reader->diagnostics);
}

void optional_flag(AssignmentReader *reader, const YamlNode *map, const char *key, bool *value) {
    const YamlNode *node = yaml_find(map, key);
    if (node)
        yaml_bool(node, key, value, reader->diagnostics);
}

void optional_count(AssignmentReader *reader, const YamlNode *map, const char *key, uint64_t most,
                    uint64_t *value) {
    const YamlNode *node = yaml_find(map, key);
    if (node)
        yaml_unsigned(node, key, 1, most, value, reader->diagnostics);
}

void optional_real(AssignmentReader *reader, const YamlNode *map, const char *key, double most,
                   double *value) {
    const YamlNode *node = yaml_find(map, key);
    if (node)
        yaml_double(node, key, 0, most, value, reader->diagnostics);
}

NodeList optional_texts(AssignmentReader *reader, const YamlNode *map, const char *key) {
    NodeList texts = {0};
    const YamlNode *node = optional_key(map, key);
    const char *text, *what = pool_printf(reader->pool, "each item of %s", key);
    if (!node)
        return texts;
    if (node->kind == YAML_TEXT) {
        if (yaml_text(node, key, &text, reader->diagnostics))
            VEC_PUSH(reader->pool, &texts, node);
    } else if (yaml_expect(node, key, YAML_LIST, reader->diagnostics)) {
        VEC_FOR_EACH (entry, &node->entries)
            if (yaml_text(entry->value, what, &text, reader->diagnostics))
                VEC_PUSH(reader->pool, &texts, entry->value);
    }
    return texts;
}

const char *add_assignment_file(AssignmentReader *reader, const char *path, Text *contents) {
    Assignment *assignment = reader->assignment;
    Text unwanted = {.pool = reader->pool};
    contents = contents ? contents : &unwanted;
    const char *problem = file_read(path, MAX_DATA_FILE_BYTES, contents);
    VEC_PUSH(reader->pool, &assignment->files, path);
    uint64_t hash = hash_bytes(text_string(contents), contents->length);
    digest_add_number(&assignment->digest, hash);
    digest_add_number(&reader->digest, hash);
    pool_free(unwanted.bytes);
    return problem;
}

const char *read_named_file(AssignmentReader *reader, const YamlNode *node, Text *contents) {
    const char *name;
    if (!yaml_text(node, "a file's name", &name, reader->diagnostics))
        return NULL;
    const char *path = path_join(reader->pool, reader->assignment->folder, name);
    const char *problem = add_assignment_file(reader, path, contents);
    if (!problem)
        return path;
    diag_error(reader->diagnostics, node->span, "cannot read '%s': %s", path, problem);
    diag_hint(reader->diagnostics, "paths are relative to the assignment file");
    return NULL;
}

Text read_text_or_file(AssignmentReader *reader, const YamlNode *node, const char *what) {
    Text text = {.pool = reader->pool};
    if (node->kind == YAML_MAP && node->entries.count > 0) {
        if (check_keys(reader, node, IN_FILE))
            read_named_file(reader, yaml_find(node, "file"), &text);
    } else if (yaml_expect(node, what, YAML_TEXT, reader->diagnostics)) {
        text_append(&text, node->text, node->length);
        if (strchr(node->text, '.') && node->text[strspn(node->text, "./")] &&
            access(path_join(reader->pool, reader->assignment->folder, node->text), F_OK) == 0) {
            diag_warning(reader->diagnostics, node->span, "this is taken as the text of %s", what);
            diag_hint(reader->diagnostics, "to read the file of that name, write {file: \"%s\"}",
                      node->text);
        }
    }
    return text;
}
