#include "tools/grader/export/yaml_writer.h"

#include "support/unicode.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { WIDEST_FLOW = 72 };

static void add_quoted(Text *yaml, const char *bytes, size_t length) {
    text_add_char(yaml, '"');
    for (const char *end = bytes + length; bytes < end;) {
        Character character = utf8_decode(bytes, end);
        if (character.code == '\n')
            text_add(yaml, "\\n");
        else if (character.code == '"' || character.code == '\\')
            text_printf(yaml, "\\%c", *bytes);
        else if (character.code >= ' ' && character.code <= '~')
            text_add_char(yaml, *bytes);
        else
            text_printf(yaml, "\\U%08" PRIx32, character.code);
        bytes += character.length;
    }
    text_add_char(yaml, '"');
}

static void add_text(const YamlNode *node, Text *yaml) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-";
    if (node->length > 0 && node->text[0] != '-' && strspn(node->text, plain) == node->length &&
        strcasecmp(node->text, "null") != 0)
        text_add(yaml, node->text);
    else
        add_quoted(yaml, node->text, node->length);
}

static void add_on_one_line(const YamlNode *node, Text *yaml) {
    if (node->kind == YAML_NOTHING) {
        text_add(yaml, "null");
    } else if (node->kind == YAML_TEXT) {
        add_text(node, yaml);
    } else {
        text_add_char(yaml, node->kind == YAML_MAP ? '{' : '[');
        VEC_FOR_EACH (entry, &node->entries) {
            text_add(yaml, entry == node->entries.items ? "" : ", ");
            if (entry->key) {
                add_text(entry->key, yaml);
                text_add(yaml, ": ");
            }
            add_on_one_line(entry->value, yaml);
        }
        text_add_char(yaml, node->kind == YAML_MAP ? '}' : ']');
    }
}

// The line of the first entry has been begun. A list of maps, and what is long, takes several
// lines.
static void add_block(const YamlNode *node, int indent, Text *yaml) {
    VEC_FOR_EACH (entry, &node->entries) {
        const YamlNode *value = entry->value;
        text_printf(yaml, "%*s", entry == node->entries.items ? 0 : indent, "");
        if (entry->key)
            add_text(entry->key, yaml);
        text_add(yaml, entry->key ? ":" : "-");
        size_t start = yaml->length;
        text_add_char(yaml, ' ');
        add_on_one_line(value, yaml);
        if (value->entries.count == 0 ||
            (entry->key && yaml->length - start <= WIDEST_FLOW &&
             !(value->kind == YAML_LIST && value->entries.items[0].value->kind == YAML_MAP))) {
            text_add_char(yaml, '\n');
            continue;
        }
        text_truncate(yaml, start);
        text_printf(yaml, "%s%*s", entry->key ? "\n" : "", entry->key ? indent + 2 : 1, "");
        add_block(value, indent + 2, yaml);
    }
}

void yaml_write(const YamlNode *node, Text *yaml) {
    if (node->entries.count > 0)
        add_block(node, 0, yaml);
    else
        add_on_one_line(node, yaml);
}
