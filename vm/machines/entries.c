// Reads one entry of a machine file into the machine.
#include "vm/machines/loader.h"

#include <inttypes.h>
#include <string.h>

// The first key of the section with this path, or NULL if there is no such section.
static const MachineKey *first_key_in(const char *path) {
    size_t length = strlen(path);
    for (size_t i = 0; i < machine_key_count; i++)
        if (strncmp(machine_keys[i].path, path, length) == 0 && machine_keys[i].path[length] == '.')
            return &machine_keys[i];
    return NULL;
}

bool loader_is_printable(const Loader *loader, const char *string) {
    Text printable = {.pool = loader->pool};
    text_add_printable(&printable, string, strlen(string));
    return !strpbrk(string, "\t\n") && strcmp(text_string(&printable), string) == 0;
}

static void read_text(Loader *loader, const MachineKey *key, const YamlNode *node, char *member) {
    const char *text;
    if (!yaml_text(node, key->path, &text, loader->diagnostics))
        return;
    char *line = pool_string(loader->pool, text);
    size_t length = strlen(line);
    while (length > 0 && line[length - 1] == '\n') // YAML ends a folded text with one.
        line[--length] = 0;
    if (length > key->max || !loader_is_printable(loader, line))
        diag_error(loader->diagnostics, node->span,
                   "%s must be one line of at most %" PRIu64 " bytes, without control characters",
                   key->path, key->max);
    else
        memcpy(member, line, length + 1);
}

static void read_carveouts(Loader *loader, const MachineKey *key, const YamlNode *node,
                           Carveouts *sizes) {
    *sizes = (Carveouts){0};
    if (!yaml_expect(node, key->path, YAML_LIST, loader->diagnostics))
        return;
    VEC_FOR_EACH (entry, &node->entries) {
        uint64_t kib;
        if (!yaml_unsigned(entry->value, key->path, key->min, key->max, &kib, loader->diagnostics))
            return;
        if (sizes->count == MAX_CARVEOUTS ||
            (sizes->count > 0 && kib <= sizes->kib[sizes->count - 1])) {
            diag_error(loader->diagnostics, entry->value->span,
                       "%s must list at most %d sizes, in rising order", key->path, MAX_CARVEOUTS);
            return;
        }
        sizes->kib[sizes->count++] = kib;
    }
}

static void read_key(Loader *loader, const MachineKey *key, const YamlEntry *entry) {
    Diagnostics *diagnostics = loader->diagnostics;
    const YamlNode *node = entry->value;
    Origin *origin = origin_of(loader, key);
    if (origin->layer == loader->layer) { // Once in its section, and once with dots.
        diag_error(diagnostics, entry->key->span, "key '%s' is given twice", key->path);
        diag_note(diagnostics, origin->span, "first given here");
    }
    *origin = (Origin){node->span, loader->layer};

    void *member = (char *)loader->machine + key->offset;
    unsigned choice;
    switch (key->kind) {
    case KEY_TEXT: read_text(loader, key, node, member); break;
    case KEY_WHOLE: yaml_unsigned(node, key->path, key->min, key->max, member, diagnostics); break;
    case KEY_THOUSANDTHS:
        yaml_thousandths(node, key->path, key->min, key->max, member, diagnostics);
        break;
    case KEY_FLAG: yaml_bool(node, key->path, member, diagnostics); break;
    case KEY_POLICY:
        if (yaml_choice(node, key->path, policy_names, &choice, diagnostics))
            *(Policy *)member = (Policy)choice;
        break;
    case KEY_CARVEOUTS: read_carveouts(loader, key, node, member); break;
    }
}

static const char *last_word(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot ? dot + 1 : path;
}

static void report_unknown_key(Loader *loader, const char *path, Span span) {
    diag_error(loader->diagnostics, span, "unknown machine key '%s'", path);
    Suggestion near = {.word = path};
    const char *elsewhere = NULL; // The right word in the wrong section.
    suggestion_offer(&near, "base");
    for (size_t i = 0; i < machine_key_count; i++) {
        const char *known = machine_keys[i].path;
        suggestion_offer(&near, known);
        for (const char *dot = known; (dot = strchr(dot, '.')); dot++)
            suggestion_offer(&near, pool_copy(loader->pool, known, (size_t)(dot - known)));
        if (!elsewhere && strcmp(last_word(known), last_word(path)) == 0)
            elsewhere = known;
    }
    if (strcmp(path, "base") == 0)
        diag_hint(loader->diagnostics, "only a file has a base; choose a machine with --machine");
    else if (diag_suggest(loader->diagnostics, &near))
        return;
    else if (elsewhere)
        diag_hint(loader->diagnostics, "did you mean '%s'?", elsewhere);
    else
        diag_hint(loader->diagnostics, "`simt machine toy --yaml` shows every key");
}

void loader_read_entry(Loader *loader, const char *prefix, const YamlEntry *entry) {
    const char *path = pool_printf(loader->pool, "%s%s", prefix, entry->key->text);
    const MachineKey *key = machine_key_named(path);
    if (key) {
        read_key(loader, key, entry);
    } else if (!first_key_in(path)) {
        report_unknown_key(loader, path, entry->key->span);
    } else if (entry->value->kind == YAML_MAP) {
        VEC_FOR_EACH (inner, &entry->value->entries)
            loader_read_entry(loader, pool_printf(loader->pool, "%s.", path), inner);
    } else {
        diag_error(loader->diagnostics, entry->key->span, "%s is a section, and needs keys in it",
                   path);
        diag_hint(loader->diagnostics, "one of them is '%s'", first_key_in(path)->path);
    }
}
