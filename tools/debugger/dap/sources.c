// The program's files and instructions, as an editor names them.
#include "support/strings.h"
#include "tools/common/paths.h"
#include "tools/debugger/dap/adapter.h"
#include "tools/debugger/dap/uri.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_DISASSEMBLED = 1 << 16 };

// A whole path is kept as it came, links and all, so that the editor knows it for the same file.
static const char *path_on_disk(Pool *pool, const char *name) {
    struct stat status;
    if (stat(name, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    return name[0] == '/' && !strstr(name, "./") ? name : path_real(pool, name);
}

void target_find_paths(Target *target) {
    Pool *pool = target->invocation.pool;
    const Program *program = target->session.program;
    const char **paths = target->paths = NEW_ARRAY(pool, const char *, program->files.count);
    bool *tried = NEW_ARRAY(pool, bool, program->files.count);
    // Like the assembler, this looks for a .file beside the assembly first.
    VEC_FOR_EACH (line, &program->lines) {
        uint32_t origin = line->origin.file, assembly = line->assembly.file;
        if (!origin || !assembly || tried[origin - 1])
            continue;
        tried[origin - 1] = true;
        const char *beside = program->files.items[assembly - 1]->name;
        const char *name = program->files.items[origin - 1]->name;
        paths[origin - 1] = path_on_disk(pool, path_join(pool, path_folder(pool, beside), name));
    }
    for (size_t i = 0; i < program->files.count; i++)
        if (!paths[i])
            paths[i] = path_on_disk(pool, program->files.items[i]->name);
}

uint32_t source_file(const Request *request, json_t *source) {
    const Adapter *adapter = request->adapter;
    const Program *program = adapter->debugger->program;
    json_int_t reference = json_integer_value(json_object_get(source, "sourceReference"));
    const char *path = json_string_value(json_object_get(source, "path"));
    if (reference > 0)
        return (uint64_t)reference <= program->files.count ? (uint32_t)reference : 0;
    if (!path)
        return 0;
    path = path_from_uri(request->pool, path);
    const char **paths = adapter->target->paths;
    for (uint32_t i = 0; i < program->files.count; i++)
        if (paths[i] && path_is_same_file(paths[i], path))
            return i + 1;
    // The editor may know where a file is that the assembler could not find.
    uint32_t file = program_find_file(program, path);
    return file && !paths[file - 1] ? file : 0;
}

static json_t *describe_source(const Adapter *adapter, uint32_t file) {
    const Source *source = adapter->debugger->program->files.items[file - 1];
    const char *path = adapter->target->paths[file - 1];
    json_t *described = json_pack("{so}", "name", json_text(path_name(source->name)));
    if (!path && source->text) { // Such as the assembly that PTX was translated to.
        json_put(&described, "sourceReference", json_integer(file));
        return described;
    }
    Pool *scratch = pool_new(adapter->pool);
    path = path ? path : source->name;
    json_put(&described, "path",
             json_text(adapter->takes_uris ? uri_from_path(scratch, path) : path));
    pool_destroy(scratch);
    return described;
}

Position shown_position(const Adapter *adapter, uint32_t instruction) {
    const Program *program = adapter->debugger->program;
    return adapter->target->shows_assembly ? program_line(program, instruction).assembly
                                           : source_position_of(program, instruction);
}

void put_position(const Adapter *adapter, json_t **object, const char *key, Position position) {
    if (!position.file || !position.line)
        return;
    json_put(object, key, describe_source(adapter, position.file));
    json_put(object, "line", json_integer(position.line - 1 + adapter->first_line));
    json_put(object, "column",
             json_integer((position.column ? position.column - 1 : 0) + adapter->first_column));
}

json_t *json_address(uint32_t address) {
    return json_sprintf("0x%08" PRIx32, address);
}

json_t *serve_source(Request *request) {
    json_t *source = json_object_get(request->arguments, "source");
    uint32_t file = source_file(request, source ? source : request->arguments);
    const Source *found = file ? request->debugger->program->files.items[file - 1] : NULL;
    if (found && found->text)
        return json_pack("{so}", "content", json_bytes(found->text, found->length));
    diag_error(&request->diagnostics, NO_SPAN, "the text of that file is not at hand");
    return NULL;
}

// The instruction at an address, or NO_INDEX.
static uint32_t instruction_at(const Program *program, uint32_t address) {
    uint32_t low = 0, high = (uint32_t)program->code.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2, found = instruction_address(program, middle);
        if (found == address)
            return middle;
        if (found < address)
            low = middle + 1;
        else
            high = middle;
    }
    return NO_INDEX;
}

static json_t *describe_code(Request *request, uint32_t address) {
    const Debugger *debugger = request->debugger;
    uint32_t instruction = instruction_at(debugger->program, address);
    if (instruction == NO_INDEX)
        return json_pack("{so ss ss}", "address", json_address(address), "instruction", "",
                         "presentationHint", "invalid");
    Text text = {.pool = request->pool};
    disassembler_add(debugger->disassembler, instruction, &text);
    json_t *described = json_pack("{so so}", "address", json_address(address), "instruction",
                                  json_bytes(text.bytes, text.length));
    const Function *function =
        &debugger->program->functions.items[program_function_at(debugger->program, instruction)];
    if (instruction == function->first)
        json_put(&described, "symbol", json_text(function->name));
    put_position(request->adapter, &described, "location",
                 shown_position(request->adapter, instruction));
    return described;
}

// The protocol wants exactly as many as were asked for, with fillers where there is no code.
json_t *serve_disassemble(Request *request) {
    json_t *arguments = request->arguments;
    uint32_t address = request_address(request, arguments, "memoryReference");
    json_int_t first = request_integer(request, arguments, "instructionOffset", 0);
    json_int_t count = request_integer(request, arguments, "instructionCount", REQUIRED);
    if (count < 0 || count > MAX_DISASSEMBLED)
        diag_error(&request->diagnostics, NO_SPAN, "'instructionCount' must be from 0 to %d",
                   MAX_DISASSEMBLED);
    if (has_failed(request))
        return NULL;
    json_t *instructions = json_array();
    address -= address % INSTRUCTION_BYTES;
    for (json_int_t i = first; i < first + count; i++)
        json_push(&instructions, describe_code(request, address + (uint32_t)i * INSTRUCTION_BYTES));
    return json_pack("{so}", "instructions", instructions);
}
