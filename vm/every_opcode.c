// This compiles to nothing. It fails the build, by name, for an opcode that has neither a behaviour
// nor an executor.
#define BEHAVIOUR(opcode, ...) extern const char behaviour_of_##opcode;
#define EXECUTOR BEHAVIOUR
#define INSTRUCTION(opcode, ...) _Static_assert(sizeof behaviour_of_##opcode, #opcode);
#include "vm/lanes/behaviours.def"
#include "vm/simt/executors.def"
// This must follow those two.
#include "isa/instructions.def"
