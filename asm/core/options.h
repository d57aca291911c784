// What the caller of the assembler can choose.
#ifndef ASM_CORE_OPTIONS_H
#define ASM_CORE_OPTIONS_H

#include "isa/program.h"

typedef VEC(const Source *) SourceList;

// Zero is the default of every field. Each source in `defines`, `globals`, `launches` and `prints`
// is the text of an option: it holds what would follow its directive.
typedef struct {
    SourceList defines; // "NAME=VALUE", each of which overrides an .equ or adds one.
    StringList include_folders;
    unsigned max_registers;
    SourceList globals;  // "f32 x[4] = iota", each of which adds or replaces a global.
    SourceList launches; // If there are any, they replace the program's launches and prints.
    SourceList prints;   // Shown after everything else.
    // For sources that are not trusted: .include and file() reach only what is inside this
    // folder, links resolved. The texts of options may reach any file.
    const char *confine_to;
    bool forbid_files;         // Stricter still: they reach nothing.
    const char *option_folder; // What file() in `globals` is relative to, if not the current one.
    FileReader reader;
    // If not NULL, it gets the path of each file that the sources name and that was found. It grows
    // in the pool given to `assemble`, or in the program's for `assemble_overrides`.
    StringList *files_read;
    // If not NULL, it is set to whether there were errors, all of them in the texts of options.
    bool *options_at_fault;
} AssembleOptions;

#endif
