// The keys of a machine file. One table serves the reader, --set, the digest and `simt machine`.
#ifndef VM_MACHINES_KEYS_H
#define VM_MACHINES_KEYS_H

#include "vm/machines/machine.h"

enum { MACHINE_FORMAT = 1, HUNDRED_PERCENT = 100000 };

typedef enum {
    KEY_TEXT,        // char[max + 1]
    KEY_WHOLE,       // uint64_t
    KEY_THOUSANDTHS, // uint64_t
    KEY_FLAG,        // bool
    KEY_POLICY,      // Policy
    KEY_CARVEOUTS,   // Carveouts
} KeyKind;

typedef struct {
    const char *path; // As --set spells it.
    KeyKind kind;
    bool required; // Of a file with no base.
    size_t offset; // Of its member in a Machine.
    uint64_t min, max;
    uint64_t neutral; // The value of a key that is left out. It turns the key's mechanism off.
} MachineKey;

// The keys of one section are adjacent.
extern const MachineKey machine_keys[];
extern const size_t machine_key_count;

// NULL if there is none with that path.
const MachineKey *machine_key_named(const char *path);

extern const char *const policy_names[];

// Adds a file that gives every key, and reads back as the same machine.
void machine_print_yaml(const Machine *machine, Text *text);

#endif
