// A machine that is being built in layers, for the files of this folder.
#ifndef VM_MACHINES_LOADER_H
#define VM_MACHINES_LOADER_H

#include "support/yaml.h"
#include "vm/machines/keys.h"

// Where a key got its present value.
typedef struct {
    Span span;
    unsigned layer; // From 1, in the order applied; 0 if no layer has given the key.
} Origin;

typedef struct {
    Pool *pool;
    Machine *machine;
    Diagnostics *diagnostics;
    Origin *origins; // One for each key.
    unsigned layer;
    FileReader reader;
} Loader;

static inline Origin *origin_of(const Loader *loader, const MachineKey *key) {
    return &loader->origins[key - machine_keys];
}

// entries.c. `prefix` is the path of the entry's section with a dot after it, or "" at the top.
void loader_read_entry(Loader *loader, const char *prefix, const YamlEntry *entry);
// Whether it is one line, without control characters.
bool loader_is_printable(const Loader *loader, const char *string);

// rules.c. Reports keys that are each in range, but do not suit the model or each other.
void loader_check_rules(Loader *loader);

#endif
