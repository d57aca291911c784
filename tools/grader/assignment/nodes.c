#include "tools/grader/assignment/nodes.h"

#include "tools/grader/base/digest.h"

YamlNode *node_new(Pool *pool, Span span, YamlKind kind) {
    return node_copy(pool, &(YamlNode){kind, span, .text = ""});
}

YamlNode *node_copy(Pool *pool, const YamlNode *node) {
    YamlNode *copy = pool_copy(pool, node, sizeof *node);
    memset(&copy->entries, 0, sizeof copy->entries);
    VEC_FOR_EACH (entry, &node->entries)
        VEC_PUSH(pool, &copy->entries, *entry);
    return copy;
}

YamlNode *node_of_text(Pool *pool, Span span, const char *text) {
    return node_copy(pool, &(YamlNode){YAML_TEXT, span, text, .length = strlen(text)});
}

void node_set(Pool *pool, YamlNode *map, const char *key, const YamlNode *value) {
    size_t kept = 0;
    VEC_FOR_EACH (entry, &map->entries)
        if (strcmp(entry->key->text, key) != 0)
            map->entries.items[kept++] = *entry;
    map->entries.count = kept;
    if (value)
        VEC_PUSH(pool, &map->entries, (YamlEntry){node_of_text(pool, value->span, key), value});
}

void node_add_text(Pool *pool, YamlNode *list, const char *text) {
    VEC_PUSH(pool, &list->entries, (YamlEntry){NULL, node_of_text(pool, list->span, text)});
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
