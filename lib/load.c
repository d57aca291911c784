#include "lib/load.h"

#include "isa/binary.h"
#include "isa/runtime.h"
#include "support/demangle.h"
#include "support/strings.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_MACHINE "toy"

static bool is_binary_file(FileReader reader, const char *path) {
    if (reader.read) {
        size_t length = 0;
        const void *bytes = reader.read(reader.context, path, &length);
        return bytes && binary_has_magic(bytes, length);
    }
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    char start[16];
    ssize_t length = read(file, start, sizeof start);
    close(file);
    return length > 0 && binary_has_magic(start, (size_t)length);
}

bool input_add_file(Pool *pool, InputList *inputs, const char *path, Diagnostics *diagnostics) {
    return input_read_file(pool, inputs, (FileReader){0}, path, diagnostics);
}

bool input_read_file(Pool *pool, InputList *inputs, FileReader reader, const char *path,
                     Diagnostics *diagnostics) {
    Text contents = {.pool = pool};
    size_t limit = is_binary_file(reader, path) ? MAX_BINARY_BYTES : MAX_SOURCE_BYTES;
    const char *reason = file_read_through(reader, path, limit, &contents);
    if (reason) {
        diag_error(diagnostics, NO_SPAN, "cannot read '%s': %s", path, reason);
        return false;
    }
    Input input = {pool_string(pool, path), text_string(&contents), contents.length};
    VEC_PUSH(pool, inputs, input);
    return true;
}

// Each value of an option becomes a small source, named after the option, for errors to point at.
static SourceList option_sources(Pool *pool, const char *name, const StringList *values) {
    SourceList sources = {0};
    VEC_FOR_EACH (value, values)
        VEC_PUSH(pool, &sources, source_new(pool, name, *value, strlen(*value)));
    return sources;
}

static AssembleOptions assemble_options(Pool *pool, const Settings *settings) {
    StringList defines = {0};
    VEC_FOR_EACH (define, &settings->defines)
        VEC_PUSH(pool, &defines,
                 strchr(*define, '=') ? *define : pool_printf(pool, "%s=1", *define));
    return (AssembleOptions){
        .defines = option_sources(pool, "-D", &defines),
        .include_folders = settings->include_folders,
        .max_registers = (unsigned)settings->max_registers.value,
        .globals = option_sources(pool, "--global", &settings->globals),
        .launches = option_sources(pool, "--launch", &settings->launches),
        .prints = option_sources(pool, "--print", &settings->prints),
        .confine_to = settings->confine_to,
        .forbid_files = settings->forbid_files,
        .option_folder = settings->option_folder,
        .reader = settings->reader,
    };
}

static bool is_compiled_cuda(const Input *input) {
    return ends_with(input->name, ".cu.ptx");
}

// Whether -D would accept it in a program that defines no name but those in `earlier`.
static bool is_expression(Pool *parent, const SourceList *earlier, const Source *define) {
    Pool *pool = pool_new(parent);
    AssembleOptions options = {0};
    VEC_FOR_EACH (each, earlier)
        VEC_PUSH(pool, &options.defines, *each);
    VEC_PUSH(pool, &options.defines, define);
    SourceList sources = {0};
    VEC_PUSH(pool, &sources, source_new(pool, "", "", 0));
    bool assembles = assemble(pool, &sources, &options, &(Diagnostics){.text.pool = pool}) != NULL;
    pool_destroy(pool);
    return assembles;
}

// A CUDA compiler was given the same definitions, and REAL=float means something only to it.
static void drop_macros(Pool *pool, const InputList *inputs, SourceList *defines) {
    SourceList kept = {0};
    VEC_FOR_EACH (define, defines) {
        const char *name = pool_copy(pool, (*define)->text, strcspn((*define)->text, "="));
        bool is_in_assembly = false;
        VEC_FOR_EACH (input, inputs)
            is_in_assembly |= !is_compiled_cuda(input) && strstr(input->bytes, name);
        if (is_in_assembly || is_expression(pool, &kept, *define))
            VEC_PUSH(pool, &kept, *define);
    }
    *defines = kept;
}

static LoadResult check_binary_use(const InputList *inputs, const Input *binary,
                                   const Settings *settings, Diagnostics *diagnostics) {
    if (inputs->count > 1) {
        diag_error(diagnostics, NO_SPAN, "'%s' is a binary, which is a whole program already",
                   binary->name);
        diag_hint(diagnostics, "give it alone, or join the source that 'simt dis' prints");
        return LOAD_BAD_FILE;
    }
    if (settings->defines.count > 0) {
        diag_error(diagnostics, NO_SPAN, "-D cannot change '%s', which is assembled already",
                   binary->name);
        return LOAD_BAD_SETTING;
    }
    if (settings->max_registers.given)
        diag_warning(diagnostics, NO_SPAN,
                     "--max-registers does not change '%s', which is assembled already",
                     binary->name);
    return LOAD_OK;
}

static const Input *find_binary(const InputList *inputs) {
    VEC_FOR_EACH (input, inputs)
        if (binary_has_magic(input->bytes, input->length))
            return input;
    return NULL;
}

// A binary has only the names of its files, and this one is on no disk.
static void restore_runtime_text(Program *program) {
    VEC_FOR_EACH (file, &program->files)
        if (strcmp((*file)->name, RUNTIME_NAME) == 0)
            *file = runtime_source(program->pool);
}

static bool load_input(Pool *pool, const Settings *settings, Loaded *loaded,
                       Diagnostics *diagnostics) {
    const char *path = settings->input_path;
    Text read = {.pool = pool};
    const char *reason = path && !settings->input ? file_read(path, MAX_INPUT_BYTES, &read) : NULL;
    if (reason) {
        diag_error(diagnostics, NO_SPAN, "cannot read '%s': %s", path, reason);
        return false;
    }
    if (path)
        VEC_PUSH(pool, &loaded->files_read, strcmp(path, "-") == 0 ? "/dev/stdin" : path);
    const Text *input = settings->input ? settings->input : &read;
    bool fits = runtime_set_input(loaded->program, input->bytes, input->length, diagnostics);
    pool_free(read.bytes);
    return fits;
}

LoadResult load_program(Pool *pool, const InputList *inputs, const Settings *settings,
                        Loaded *loaded, Diagnostics *diagnostics) {
    *loaded = (Loaded){0};
    bool settings_at_fault = false;
    AssembleOptions options = assemble_options(pool, settings);
    options.files_read = &loaded->files_read;
    options.options_at_fault = &settings_at_fault;
    const Input *binary = find_binary(inputs);
    Program *program;
    if (binary) {
        LoadResult result = check_binary_use(inputs, binary, settings, diagnostics);
        if (result != LOAD_OK)
            return result;
        program = binary_read(pool, binary->name, binary->bytes, binary->length, diagnostics);
        if (program)
            restore_runtime_text(program);
        if (program && !assemble_overrides(program, &options, diagnostics))
            program = NULL;
    } else {
        SourceList sources = {0};
        bool has_cuda = false;
        VEC_FOR_EACH (input, inputs) {
            VEC_PUSH(pool, &sources, source_new(pool, input->name, input->bytes, input->length));
            has_cuda |= is_compiled_cuda(input);
        }
        if (has_cuda)
            drop_macros(pool, inputs, &options.defines);
        program = assemble(pool, &sources, &options, diagnostics);
    }
    loaded->program = program;
    if (program && (settings->input_path || settings->input) &&
        !load_input(pool, settings, loaded, diagnostics))
        return LOAD_BAD_FILE;
    return program ? LOAD_OK : settings_at_fault ? LOAD_BAD_SETTING : LOAD_BAD_FILE;
}

void shorten_file_names(Program *program, const char *folder) {
    VEC_FOR_EACH (file, &program->files) {
        Source *renamed = pool_copy(program->pool, *file, sizeof **file);
        renamed->name = path_from_folder(folder, renamed->name);
        *file = renamed;
    }
}

void warn_if_nothing_is_launched(const Program *program, Diagnostics *diagnostics) {
    VEC_FOR_EACH (step, &program->steps)
        if (step->kind == STEP_LAUNCH)
            return;
    VEC_FOR_EACH (function, &program->functions) {
        if (function->is_kernel) {
            diag_warning(diagnostics, NO_SPAN, "no kernel is launched");
            diag_hint(diagnostics, "add a .launch, or give --launch '%s<<<BLOCKS, THREADS>>>(%s)'",
                      demangle(program->pool, function->name),
                      function->parameters.count > 0 ? "ARGUMENTS" : "");
            return;
        }
    }
    if (program->functions.count > 0 || program->steps.count == 0) {
        diag_warning(diagnostics, NO_SPAN, "the program has no kernel, so nothing runs");
        if (program->functions.count > 0)
            diag_hint(diagnostics,
                      "a .func runs only when it is called; a program starts at a .kernel");
    }
}

LoadResult load_machine(Pool *pool, const Settings *settings, Machine *machine,
                        Diagnostics *diagnostics) {
    const char *name = settings->machine ? settings->machine : DEFAULT_MACHINE;
    const StringList *changes = &settings->machine_changes;
    if (machine_load_through(pool, settings->reader, name, changes->items, changes->count, machine,
                             diagnostics))
        return LOAD_OK;
    Diagnostics ignored = {.text.pool = pool};
    bool is_good_unchanged =
        machine_load_through(pool, settings->reader, name, NULL, 0, machine, &ignored);
    bool is_file = strpbrk(name, "./") || (!settings->reader.read && access(name, F_OK) == 0);
    return is_file && !is_good_unchanged ? LOAD_BAD_FILE : LOAD_BAD_SETTING;
}

// Gives the symbol that its author would call by that name, or NULL after an error.
static const char *find_by_plain_name(Pool *pool, const StringList *symbols, const char *kind,
                                      const char *name, Diagnostics *diagnostics) {
    PlainName search = {.pool = pool, .name = name};
    Suggestion near = {.word = name};
    VEC_FOR_EACH (symbol, symbols) {
        plain_name_offer(&search, *symbol);
        suggestion_offer(&near, *symbol);
    }
    const char *symbol = plain_name_choose(&search, NO_SPAN, diagnostics);
    if (search.matches.count == 0) {
        diag_error(diagnostics, NO_SPAN, "the program has no %s named '%s'", kind, name);
        diag_suggest(diagnostics, &near);
    }
    return symbol;
}

uint32_t find_kernel(Pool *pool, const Program *program, const char *name,
                     Diagnostics *diagnostics) {
    uint32_t index = program_find_function(program, name);
    if (index != NO_INDEX && program->functions.items[index].is_kernel)
        return index;
    StringList kernels = {0};
    VEC_FOR_EACH (function, &program->functions)
        if (function->is_kernel)
            VEC_PUSH(pool, &kernels, function->name);
    const char *symbol = find_by_plain_name(pool, &kernels, "kernel", name, diagnostics);
    return symbol ? program_find_function(program, symbol) : NO_INDEX;
}

uint32_t find_global(Pool *pool, const Program *program, const char *name,
                     Diagnostics *diagnostics) {
    uint32_t index = program_find_variable(program, name);
    if (index == NO_INDEX) {
        StringList globals = {0};
        VEC_FOR_EACH (variable, &program->variables)
            if (variable->space == SPACE_GLOBAL)
                VEC_PUSH(pool, &globals, variable->name);
        const char *symbol = find_by_plain_name(pool, &globals, "global", name, diagnostics);
        return symbol ? program_find_variable(program, symbol) : NO_INDEX;
    }
    if (program->variables.items[index].space == SPACE_GLOBAL)
        return index;
    diag_error(diagnostics, NO_SPAN, "'%s' is shared memory, which lasts only as long as a block",
               name);
    return NO_INDEX;
}
