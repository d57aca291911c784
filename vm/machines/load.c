// Builds a machine in layers: its bases, its own file, and then each --set.
#include "vm/machines/loader.h"

#include "support/strings.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_BASES = 16 };

static void report_unknown_machine(Loader *loader, const char *name, Span span) {
    diag_error(loader->diagnostics, span, "no built-in machine or file is named '%s'", name);
    Suggestion near = {.word = name};
    Text names = {.pool = loader->pool};
    for (const BuiltinMachine *builtin = builtin_machines; builtin->name; builtin++) {
        suggestion_offer(&near, builtin->name);
        text_printf(&names, "%s%s", names.length > 0 ? ", " : "", builtin->name);
    }
    if (!diag_suggest(loader->diagnostics, &near))
        diag_hint(loader->diagnostics, "the built-in machines are %s", text_string(&names));
}

// `from` is the `base:` that names the machine, if one does. A path is relative to that file.
static const Source *open_machine(Loader *loader, const char *name, Span from) {
    const BuiltinMachine *builtin = machine_builtin(name);
    if (builtin)
        return source_new(loader->pool, name, builtin->yaml, builtin->length);
    const char *beside = from.source && name[0] != '/' ? from.source->name : "";
    const char *path =
        pool_printf(loader->pool, "%.*s%s", (int)(path_name(beside) - beside), beside, name);
    Text contents = {.pool = loader->pool};
    const char *problem = file_read_through(loader->reader, path, YAML_MAX_BYTES, &contents);
    if (!problem)
        return source_new(loader->pool, path, text_string(&contents), contents.length);
    if (strpbrk(name, "./"))
        diag_error(loader->diagnostics, from, "cannot read machine file '%s': %s", path, problem);
    else
        report_unknown_machine(loader, name, from);
    return NULL;
}

static bool check_format(Loader *loader, const YamlNode *node) {
    uint64_t format = MACHINE_FORMAT;
    if (node && !yaml_unsigned(node, "format", 1, UINT32_MAX, &format, loader->diagnostics))
        return false;
    if (node && format > MACHINE_FORMAT)
        diag_error(loader->diagnostics, node->span,
                   "this machine file has format %" PRIu64 ", and this simt reads up to format %d",
                   format, MACHINE_FORMAT);
    return format <= MACHINE_FORMAT;
}

// A machine is not its base, so until it says otherwise it is named after its own file.
static void name_after_file(Loader *loader, const char *path) {
    Machine *machine = loader->machine;
    char *name = pool_string(loader->pool, path_name(path));
    char *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = 0;
    bool fit = strlen(name) < sizeof machine->name && loader_is_printable(loader, name);
    const char *chosen = fit ? name : "unnamed";
    memcpy(machine->name, chosen, strlen(chosen) + 1);
    machine->description[0] = 0;
}

static void check_complete(Loader *loader, const YamlNode *root) {
    const MachineKey *first = NULL;
    size_t missing = 0;
    for (const MachineKey *key = machine_keys; key < machine_keys + machine_key_count; key++)
        if (key->required && origin_of(loader, key)->layer == 0 && missing++ == 0)
            first = key;
    if (!first)
        return;
    diag_error(loader->diagnostics, root->span, "the machine lacks the key '%s'%s", first->path,
               missing > 1 ? pool_printf(loader->pool, " and %zu more", missing - 1) : "");
    diag_hint(loader->diagnostics, "begin with `base: toy` to take the rest from that machine");
}

static bool read_machine(Loader *loader, const char *name, Span from, unsigned depth) {
    Diagnostics *diagnostics = loader->diagnostics;
    unsigned errors = diagnostics->errors;
    if (depth > MAX_BASES) {
        diag_error(diagnostics, from, "the bases form a cycle, or are more than %d deep",
                   MAX_BASES);
        return false;
    }
    const Source *source = open_machine(loader, name, from);
    const YamlNode *root = source ? yaml_parse(loader->pool, source, diagnostics) : NULL;
    if (!root || !yaml_expect(root, "a machine file", YAML_MAP, diagnostics) ||
        !check_format(loader, yaml_find(root, "format")))
        return false;
    const YamlNode *base = yaml_find(root, "base");
    const char *base_name;
    if (base && !(yaml_text(base, "base", &base_name, diagnostics) &&
                  read_machine(loader, base_name, base->span, depth + 1)))
        return false;

    loader->layer++;
    name_after_file(loader, source->name);
    VEC_FOR_EACH (entry, &root->entries)
        if (strcmp(entry->key->text, "base") != 0 && strcmp(entry->key->text, "format") != 0)
            loader_read_entry(loader, "", entry);
    if (diagnostics->errors == errors)
        check_complete(loader, root);
    return diagnostics->errors == errors;
}

// "key=value" is read as the one-line file "key: value".
static void read_setting(Loader *loader, const char *setting) {
    size_t key_length = strcspn(setting, "=:{[#\n");
    if (key_length == 0 || setting[key_length] != '=') {
        diag_error(loader->diagnostics, NO_SPAN, "--set needs KEY=VALUE, not '%s'", setting);
        diag_hint(loader->diagnostics, "for example, --set dram.latency=400");
        return;
    }
    const char *line =
        pool_printf(loader->pool, "%.*s: %s", (int)key_length, setting, setting + key_length + 1);
    const YamlNode *root = yaml_parse(
        loader->pool, source_new(loader->pool, "--set", line, strlen(line)), loader->diagnostics);
    if (!root || !yaml_expect(root, "a setting", YAML_MAP, loader->diagnostics))
        return;
    loader->layer++;
    VEC_FOR_EACH (entry, &root->entries)
        loader_read_entry(loader, "", entry);
}

bool machine_load(Pool *pool, const char *name_or_path, const char *const *settings,
                  size_t setting_count, Machine *machine, Diagnostics *diagnostics) {
    return machine_load_through(pool, (FileReader){0}, name_or_path, settings, setting_count,
                                machine, diagnostics);
}

bool machine_load_through(Pool *pool, FileReader reader, const char *name_or_path,
                          const char *const *settings, size_t setting_count, Machine *machine,
                          Diagnostics *diagnostics) {
    Pool *scratch = pool_new(pool);
    Loader loader = {.pool = scratch,
                     .reader = reader,
                     .machine = machine,
                     .diagnostics = diagnostics,
                     .origins = NEW_ARRAY(scratch, Origin, machine_key_count)};
    memset(machine, 0, sizeof *machine);
    for (const MachineKey *key = machine_keys; key < machine_keys + machine_key_count; key++)
        if (key->kind == KEY_WHOLE || key->kind == KEY_THOUSANDTHS)
            memcpy((char *)machine + key->offset, &key->neutral, sizeof key->neutral);

    unsigned errors = diagnostics->errors;
    if (read_machine(&loader, name_or_path, NO_SPAN, 0))
        for (size_t i = 0; i < setting_count; i++)
            read_setting(&loader, settings[i]);
    if (diagnostics->errors == errors)
        loader_check_rules(&loader);
    pool_destroy(scratch);
    return diagnostics->errors == errors;
}
