// YAML read into a tree whose nodes know their place, and checked values taken from it.
#ifndef SUPPORT_YAML_H
#define SUPPORT_YAML_H

#include "support/diagnostics.h"
#include "support/vec.h"

enum { YAML_MAX_BYTES = 1 << 22 };

typedef enum { YAML_NOTHING, YAML_TEXT, YAML_LIST, YAML_MAP } YamlKind;

typedef struct YamlNode YamlNode;

typedef struct {
    const YamlNode *key; // Text in a map, and NULL in a list.
    const YamlNode *value;
} YamlEntry;

struct YamlNode {
    YamlKind kind; // An empty value, `~` and `null` are nothing. Numbers are text.
    Span span;
    const char *text; // Never NULL. It has `length` bytes, and then a zero byte.
    size_t length;
    VEC(YamlEntry) entries; // In the order written.
    size_t weight;          // How many nodes it stands for, with its aliases written out.
};

// Reads one document, or gives NULL with an error. Aliases and `<<` merges work. A key given
// twice is refused, and so are aliases that hold themselves or multiply without bound.
const YamlNode *yaml_parse(Pool *pool, const Source *source, Diagnostics *diagnostics);

// The value of a key, or NULL. `map` may be NULL, or of another kind.
const YamlNode *yaml_find(const YamlNode *map, const char *key);

// Each of the rest is false, with an error at the node, if the node is not what is wanted.
// `what` names the node in that error, as "limits.cycles" does.

bool yaml_expect(const YamlNode *node, const char *what, YamlKind kind, Diagnostics *diagnostics);

// Text without a zero byte in it.
bool yaml_text(const YamlNode *node, const char *what, const char **value,
               Diagnostics *diagnostics);

// true, yes or on; false, no or off.
bool yaml_bool(const YamlNode *node, const char *what, bool *value, Diagnostics *diagnostics);

// One of these words, as its index. The list ends with NULL.
bool yaml_choice(const YamlNode *node, const char *what, const char *const *words, unsigned *value,
                 Diagnostics *diagnostics);

// A whole number, written as 4096, 4_096, 0x1000 or 5e6.
bool yaml_unsigned(const YamlNode *node, const char *what, uint64_t min, uint64_t max,
                   uint64_t *value, Diagnostics *diagnostics);

// A number rounded to thousandths, so that 460.8 gives 460800. The bounds are thousandths too.
bool yaml_thousandths(const YamlNode *node, const char *what, uint64_t min, uint64_t max,
                      uint64_t *value, Diagnostics *diagnostics);

bool yaml_double(const YamlNode *node, const char *what, double min, double max, double *value,
                 Diagnostics *diagnostics);

#endif
