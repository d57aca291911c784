// The machine files that are compiled in.
#include "vm/machines/machine.h"

#include <string.h>

static const unsigned char toy[] = {
#include "vm/machines/toy.yaml.inc"
};
static const unsigned char scalar[] = {
#include "vm/machines/scalar.yaml.inc"
};
static const unsigned char v100[] = {
#include "vm/machines/v100.yaml.inc"
};
static const unsigned char a100[] = {
#include "vm/machines/a100.yaml.inc"
};
static const unsigned char h100[] = {
#include "vm/machines/h100.yaml.inc"
};
static const unsigned char b200[] = {
#include "vm/machines/b200.yaml.inc"
};
static const unsigned char b100[] = {
#include "vm/machines/b100.yaml.inc"
};
static const unsigned char b300[] = {
#include "vm/machines/b300.yaml.inc"
};
static const unsigned char rubin[] = {
#include "vm/machines/rubin.yaml.inc"
};
static const unsigned char epyc9654[] = {
#include "vm/machines/epyc9654.yaml.inc"
};

#define BUILTIN(name)                                                                              \
    { #name, name, sizeof name }

const BuiltinMachine builtin_machines[] = {
    BUILTIN(toy),  BUILTIN(scalar), BUILTIN(v100),  BUILTIN(a100),     BUILTIN(h100), BUILTIN(b200),
    BUILTIN(b100), BUILTIN(b300),   BUILTIN(rubin), BUILTIN(epyc9654), {0},
};

const BuiltinMachine *machine_builtin(const char *name) {
    for (const BuiltinMachine *builtin = builtin_machines; builtin->name; builtin++)
        if (strcmp(builtin->name, name) == 0)
            return builtin;
    return NULL;
}
