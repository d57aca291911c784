// Prints the tree that a YAML file is read as, on one line, or else the errors.
#include "support/yaml.h"

#include <stdio.h>

static void print_node(const YamlNode *node) {
    if (node->kind == YAML_NOTHING) {
        printf("nothing");
    } else if (node->kind == YAML_TEXT) {
        printf("'%s'", node->text);
    } else {
        putchar(node->kind == YAML_MAP ? '{' : '[');
        VEC_FOR_EACH (entry, &node->entries) {
            printf("%s", entry == node->entries.items ? "" : ", ");
            if (entry->key)
                printf("%s: ", entry->key->text);
            print_node(entry->value);
        }
        putchar(node->kind == YAML_MAP ? '}' : ']');
    }
}

int main(int count, char **arguments) {
    Pool *pool = pool_new(NULL);
    Diagnostics diagnostics = {.text.pool = pool};
    Text contents = {.pool = pool};
    const YamlNode *root = NULL;
    if (count == 2 && !file_read(arguments[1], YAML_MAX_BYTES, &contents))
        root = yaml_parse(pool,
                          source_new(pool, arguments[1], text_string(&contents), contents.length),
                          &diagnostics);
    if (root)
        print_node(root);
    printf("%s\n", text_string(&diagnostics.text));
    pool_destroy(pool);
    return !root;
}
