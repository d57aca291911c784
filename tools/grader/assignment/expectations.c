// Reads what a test compares, and the values that `expect` gives.
#include "tools/grader/assignment/reader.h"

#include "formats/data.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static Expectation *find_or_add(AssignmentReader *reader, Test *test, const char *name,
                                const Variable *variable) {
    VEC_FOR_EACH (expectation, &test->expectations)
        if (expectation->variable == variable)
            return expectation;
    VEC_PUSH(reader->pool, &test->expectations, (Expectation){.name = name, .variable = variable});
    return VEC_LAST(&test->expectations);
}

// NULL after an error.
static Expectation *expectation_named(AssignmentReader *reader, Test *test, const YamlNode *name) {
    if (strcmp(name->text, "stdout") == 0)
        return find_or_add(reader, test, name->text, NULL);
    Suggestion near = {.word = name->text};
    suggestion_offer(&near, "stdout");
    VEC_FOR_EACH (variable, &test->inputs->variables) {
        if (strcmp(variable->name, name->text) == 0)
            return find_or_add(reader, test, name->text, variable);
        suggestion_offer(&near, variable->name);
    }
    diag_error(reader->diagnostics, name->span, "this test compares '%s' but does not declare it",
               name->text);
    if (!diag_suggest(reader->diagnostics, &near))
        diag_hint(reader->diagnostics, "add it to 'globals', so that a submission cannot give the "
                                       "answer as its initial value");
    return NULL;
}

static void read_printed_text(AssignmentReader *reader, const YamlNode *node,
                              Expectation *expectation) {
    Text text = {.pool = reader->pool};
    const YamlNode *file = yaml_find(node, "file");
    if (file && yaml_check_keys(node, "stdout", KEYS("file"), reader->diagnostics))
        read_named_file(reader, file, &text);
    else if (!file && yaml_expect(node, "stdout", YAML_TEXT, reader->diagnostics))
        text_append(&text, node->text, node->length);
    expectation->wanted = (const uint8_t *)text_string(&text);
    expectation->length = text.length;
}

// "inf", "-inf" or "nan", however YAML or a data file spells it; otherwise NULL.
static const char *special_float(const YamlNode *node) {
    const char *word = node->text + (node->text[0] == '-' || node->text[0] == '+');
    word += word[0] == '.';
    if (strcasecmp(word, "inf") == 0 || strcasecmp(word, "infinity") == 0)
        return node->text[0] == '-' ? "-inf" : "inf";
    return strcasecmp(word, "nan") == 0 ? "nan" : NULL;
}

// Writes numbers, in lists of any depth, as a data file with one on each line.
static void list_numbers(AssignmentReader *reader, const YamlNode *node, Text *file) {
    double ignored;
    if (node->kind == YAML_LIST) {
        VEC_FOR_EACH (entry, &node->entries)
            list_numbers(reader, entry->value, file);
    } else if (special_float(node)) {
        text_printf(file, "%s\n", special_float(node));
    } else if (yaml_double(node, "an expected value", -1e308, 1e308, &ignored,
                           reader->diagnostics)) {
        text_printf(file, "%s\n", node->text);
    }
}

static bool names_a_file(const YamlNode *node) {
    const char *dot = strrchr(node->text, '.');
    return node->kind == YAML_TEXT && dot && isalpha((unsigned char)dot[1]) && !special_float(node);
}

static void read_values(AssignmentReader *reader, const YamlNode *node, Expectation *expectation) {
    const Variable *variable = expectation->variable;
    unsigned errors = reader->diagnostics->errors;
    Text file = {.pool = reader->pool};
    const char *name = "expect.txt";
    if (names_a_file(node))
        name = read_named_file(reader, node, &file);
    else
        list_numbers(reader, node, &file);
    DataArray array;
    if (reader->diagnostics->errors == errors &&
        data_read(reader->pool, name, text_string(&file), file.length, variable, node->span,
                  reader->diagnostics, &array) &&
        data_fits(&array, name, variable, node->span, reader->diagnostics)) {
        expectation->wanted = array.bytes;
        expectation->length = variable->bytes;
    }
    pool_free(file.bytes);
}

static void read_expect(AssignmentReader *reader, Test *test, const YamlNode *map) {
    if (!yaml_expect(map, "expect", YAML_MAP, reader->diagnostics))
        return;
    VEC_FOR_EACH (entry, &map->entries) {
        Expectation *expectation = expectation_named(reader, test, entry->key);
        if (expectation && expectation->variable)
            read_values(reader, entry->value, expectation);
        else if (expectation)
            read_printed_text(reader, entry->value, expectation);
    }
}

void read_test_expectations(AssignmentReader *reader, Test *test) {
    bool has_reference = optional_key(test->node, "reference");
    const YamlNode *expect = optional_key(test->node, "expect");
    NodeList compared = optional_texts(reader, test->node, "compare");
    VEC_FOR_EACH (name, &compared)
        if (expectation_named(reader, test, *name) && !has_reference &&
            !yaml_find(expect, (*name)->text))
            diag_error(reader->diagnostics, (*name)->span,
                       "there is no 'reference' or 'expect' to compare '%s' with", (*name)->text);
    if (expect)
        read_expect(reader, test, expect);
    if (expect || yaml_find(test->node, "compare") || !has_reference)
        return;
    VEC_FOR_EACH (variable, &test->inputs->variables)
        find_or_add(reader, test, variable->name, variable);
    find_or_add(reader, test, "stdout", NULL);
}
