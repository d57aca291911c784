#include "tools/grader/assignment/reader.h"

#include "formats/data.h"
#include "tools/common/paths.h"
#include "tools/grader/digest.h"

const YamlNode *optional_key(const YamlNode *map, const char *key) {
    const YamlNode *node = yaml_find(map, key);
    return node && node->kind != YAML_NOTHING ? node : NULL;
}

const YamlNode *optional_map(AssignmentReader *reader, const YamlNode *map, const char *key,
                             const char *const *keys) {
    const YamlNode *node = optional_key(map, key);
    return node && yaml_check_keys(node, key, keys, reader->diagnostics) ? node : NULL;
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

void add_node_to_digest(const YamlNode *node, uint64_t *digest) {
    digest_add_number(digest, node ? node->entries.count + 1 : 0);
    if (!node)
        return;
    digest_add_bytes(digest, node->text, node->length);
    VEC_FOR_EACH (entry, &node->entries) {
        add_node_to_digest(entry->key, digest);
        add_node_to_digest(entry->value, digest);
    }
}
