// A compiler can recognise a public test and print its answer, which takes almost no cycles. So the
// speed of such a test is scored on a twin, whose answer no student has seen.
#include "tools/grader/assignment/reader.h"

#include "formats/data.h"
#include "tools/common/strings.h"
#include "tools/grader/base/digest.h"

// Other random values change an honest program's cycles a little. Within this share the public
// test's score stands, so that students get the score that they saw.
#define RESEEDED_MARGIN 0.1

// The seeds must not be known to students, who have this code and the test but not the reference.
static uint64_t secret_number(AssignmentReader *reader, const Test *test) {
    Text reference = {.pool = reader->pool};
    file_read(test->reference, MAX_DATA_FILE_BYTES, &reference);
    uint64_t digest = hash_bytes(text_string(&reference), reference.length);
    pool_free(reference.bytes);
    return splitmix64(&digest) >> 16;
}

// The test's globals with other seeds, or NULL if none is random.
static const YamlNode *reseeded_globals(AssignmentReader *reader, const Test *test) {
    Pool *pool = reader->pool;
    uint64_t secret = secret_number(reader, test);
    YamlNode *list = node_new(pool, test->node->span, YAML_LIST);
    bool has_random = false;
    VEC_FOR_EACH (global, &test->globals) {
        const char *text = *global, *value = strchr(text, '=');
        value = value ? value + strspn(value, "= \t") : "";
        const char *seed = starts_with(value, "random") ? value + strspn(value, "random \t") : "";
        if (*seed++ == '(') {
            text =
                pool_printf(pool, "%.*s%" PRIu64 " + %s", (int)(seed - text), text, secret, seed);
            has_random = true;
        }
        node_add_text(pool, list, text);
    }
    return has_random ? list : NULL;
}

// The twin's own keys over the test's, less those that are only right for the test's own inputs.
static YamlNode *twin_node(Pool *pool, const Test *test, const YamlNode *own) {
    YamlNode *node = node_copy(pool, test->node);
    for (const char *const *key = KEYS("twin", "expect", "compare", "max", "speed", "hint"); *key;
         key++)
        node_set(pool, node, *key, NULL);
    if (own && yaml_find(own, "source") && test->conditions.compile)
        node_set(pool, node, "reference", NULL);
    if (own) {
        node->span = own->span;
        VEC_FOR_EACH (entry, &own->entries)
            node_set(pool, node, entry->key->text, entry->value);
    }
    if (yaml_find(node, "expect") || yaml_find(node, "compare") || !yaml_find(node, "reference"))
        return node;
    YamlNode *names = node_new(pool, node->span, YAML_LIST);
    VEC_FOR_EACH (expectation, &test->expectations)
        node_add_text(pool, names, expectation->name);
    node_set(pool, node, "compare", names);
    return node;
}

void read_twin(AssignmentReader *reader, Test *test) {
    Pool *pool = reader->pool;
    const YamlNode *own = optional_map(reader, test->node, "twin", IN_TWIN), *globals = NULL;
    if (own && !test->speed.points) {
        diag_error(reader->diagnostics, own->span, "a twin is for a test that has 'speed'");
        return;
    }
    if (!own && test->speed.points && !test->hidden && test->reference)
        globals = reseeded_globals(reader, test);
    if (!own && !globals)
        return;
    YamlNode *node = twin_node(pool, test, own);
    if (globals)
        node_set(pool, node, "globals", globals);
    Test *twin = test->twin = NEW(pool, Test);
    twin->node = node;
    read_test(reader, twin);
    twin->hidden = twin->is_twin = true;
    twin->points = 0;
    twin->speed = (Speed){test->speed.points, test->speed.full, .zero = test->speed.zero};
    twin->margin = own ? 0 : RESEEDED_MARGIN;
    optional_real(reader, own, "margin", 1, &twin->margin);
    optional_count(reader, own, "cycles", INT64_MAX, &twin->speed.cycles);
    if (!twin->reference && !(yaml_find(own, "cycles") && yaml_find(own, "expect")))
        diag_error(reader->diagnostics, node->span,
                   "this twin needs a 'reference' of its own, or 'expect' and 'cycles'");
}
