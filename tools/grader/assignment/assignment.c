// Reads the keys that apply to a whole assignment.
#include "tools/grader/assignment/reader.h"

#include "tools/common/paths.h"
#include "tools/grader/digest.h"
#include "tools/grader/results/results.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#define MIB ((uint64_t)1 << 20)

static const Limits default_limits = {
    .cycles = 100000000,
    .instructions = DEFAULT_MAX_INSTRUCTIONS,
    .output_bytes = MIB,
    .memory_bytes = 256 * MIB,
    .milliseconds = 60000,
    .build_memory_bytes = 2048 * MIB,
    .processes = 512,
    .file_bytes = 128 * MIB,
    .disk_bytes = 1024 * MIB,
    .assembly_bytes = 16 * MIB,
};

static void read_limits(AssignmentReader *reader) {
    const YamlNode *node = optional_map(
        reader, reader->assignment->root, "limits",
        KEYS("cycles", "instructions", "output_bytes", "memory_bytes", "seconds",
             "build_memory_bytes", "processes", "file_bytes", "disk_bytes", "assembly_bytes"));
    const uint64_t huge = 1000000000000000;
    Limits *limits = &reader->assignment->limits;
    *limits = default_limits;
    optional_count(reader, node, "cycles", huge, &limits->cycles);
    optional_count(reader, node, "instructions", huge, &limits->instructions);
    optional_count(reader, node, "output_bytes", huge, &limits->output_bytes);
    optional_count(reader, node, "memory_bytes", huge, &limits->memory_bytes);
    const YamlNode *seconds = yaml_find(node, "seconds");
    if (seconds)
        yaml_thousandths(seconds, "seconds", 1, 1000000000, &limits->milliseconds,
                         reader->diagnostics);
    optional_count(reader, node, "build_memory_bytes", huge, &limits->build_memory_bytes);
    optional_count(reader, node, "processes", 1000000, &limits->processes);
    optional_count(reader, node, "file_bytes", huge, &limits->file_bytes);
    optional_count(reader, node, "disk_bytes", huge, &limits->disk_bytes);
    optional_count(reader, node, "assembly_bytes", 256 * MIB, &limits->assembly_bytes);
}

// A word names an instruction, or a family such as `atom`, and may end with a type: `div.f32`.
static void forbid(AssignmentReader *reader, const YamlNode *word) {
    const char *dot = strrchr(word->text, '.');
    Type type = dot ? type_named(dot + 1, strlen(dot + 1)) : TYPE_COUNT;
    size_t length = type == TYPE_COUNT ? word->length : (size_t)(dot - word->text);
    Suggestion near = {.word = word->text};
    bool is_known = false;
    for (Opcode opcode = 0; opcode < OP_COUNT; opcode++) {
        const char *mnemonic = opcode_table[opcode].mnemonic;
        suggestion_offer(&near, pool_copy(reader->pool, mnemonic, strcspn(mnemonic, ".")));
        suggestion_offer(&near, mnemonic);
        if (strncasecmp(mnemonic, word->text, length) != 0 || !strchr(".", mnemonic[length]))
            continue;
        uint32_t types = type == TYPE_COUNT ? UINT32_MAX : 1U << type & opcode_table[opcode].types;
        reader->assignment->rules.forbidden[opcode] |= types;
        is_known |= types != 0;
    }
    if (!is_known) {
        diag_error(reader->diagnostics, word->span, "there is no instruction '%s'", word->text);
        diag_suggest(reader->diagnostics, &near);
    }
}

static void read_rules(AssignmentReader *reader) {
    const YamlNode *node = optional_map(
        reader, reader->assignment->root, "rules",
        KEYS("max_registers", "named_registers", "forbid", "check", "max_code", "ptx"));
    Rules *rules = &reader->assignment->rules;
    rules->named_registers = true;
    optional_count(reader, node, "max_registers", MAX_REGISTERS, &rules->max_registers);
    optional_count(reader, node, "max_code", MAX_INSTRUCTIONS, &rules->max_code);
    optional_flag(reader, node, "named_registers", &rules->named_registers);
    optional_flag(reader, node, "check", &rules->check);
    optional_flag(reader, node, "ptx", &rules->ptx);
    NodeList words = optional_texts(reader, node, "forbid");
    VEC_FOR_EACH (word, &words)
        forbid(reader, *word);
}

static void read_machine(AssignmentReader *reader) {
    Assignment *assignment = reader->assignment;
    assignment->machine_name = "toy";
    optional_text(reader, assignment->root, "machine", &assignment->machine_name);
    const char *name = assignment->machine_name;
    if (!machine_builtin(name)) {
        const char *path = path_join(reader->pool, assignment->folder, name);
        if (strpbrk(name, "./") || path_real(reader->pool, path))
            name = path;
    }
    if (!machine_load(reader->pool, name, NULL, 0, &assignment->machine, reader->diagnostics))
        diag_note(reader->diagnostics, yaml_find(assignment->root, "machine")->span,
                  "the assignment names its machine here");
    else if (!machine_builtin(name))
        add_assignment_file(reader, name, NULL);
}

// A shell has its own uses for braces, so only what is nearly a placeholder is refused.
static void check_placeholders(AssignmentReader *reader) {
    const char *command = reader->assignment->compile;
    for (const char *at = command; at && (at = strchr(at, '{')); at++) {
        Suggestion near = {.word = pool_copy(reader->pool, at, strcspn(at, "}"))};
        near.word = pool_printf(reader->pool, "%s}", near.word);
        suggestion_offer(&near, "{source}");
        suggestion_offer(&near, "{output}");
        if (near.best && (at == command || at[-1] != '$')) {
            diag_error(reader->diagnostics, yaml_find(reader->assignment->root, "compile")->span,
                       "unknown placeholder '%s'", near.word);
            diag_suggest(reader->diagnostics, &near);
        }
    }
}

static void read_tests(AssignmentReader *reader) {
    Assignment *assignment = reader->assignment;
    const YamlNode *list = optional_key(assignment->root, "tests");
    if (list && !yaml_expect(list, "tests", YAML_LIST, reader->diagnostics))
        return;
    if (!list || list->entries.count == 0) {
        diag_error(reader->diagnostics, (list ? list : assignment->root)->span,
                   "the assignment has no tests");
        return;
    }
    Map names = {.pool = reader->pool};
    uint64_t shared_digest = reader->digest;
    assignment->is_handout = true;
    VEC_FOR_EACH (entry, &list->entries) {
        Test test = {.node = entry->value};
        reader->digest = shared_digest;
        read_test(reader, entry->value, &test);
        add_node_to_digest(test.node, &reader->digest);
        test.digest = digest_text(reader->pool, reader->digest);
        assignment->is_handout &= !test.hidden && !test.reference;
        VEC_PUSH(reader->pool, &assignment->tests, test);
        if (!test.name)
            continue;
        if (map_find(&names, test.name, strlen(test.name)))
            diag_error(reader->diagnostics, yaml_find(test.node, "name")->span,
                       "another test is named '%s'", test.name);
        map_put(&names, test.name, strlen(test.name), 0);
    }
}

// This comes first, because a later format may have keys that would only be called unknown.
static bool check_format(AssignmentReader *reader) {
    const YamlNode *root = reader->assignment->root;
    uint64_t format = ASSIGNMENT_FORMAT;
    optional_count(reader, root, "format", UINT32_MAX, &format);
    if (format > ASSIGNMENT_FORMAT)
        diag_error(reader->diagnostics, yaml_find(root, "format")->span,
                   "this assignment file has format %" PRIu64
                   ", and this simt reads up to format %d",
                   format, ASSIGNMENT_FORMAT);
    return format <= ASSIGNMENT_FORMAT;
}

static void read_root(AssignmentReader *reader) {
    Assignment *assignment = reader->assignment;
    const YamlNode *root = assignment->root;
    if (!check_format(reader) ||
        !yaml_check_keys(root, "an assignment",
                         KEYS("format", "name", "machine", "setup", "build", "compile", "rules",
                              "limits", "tests"),
                         reader->diagnostics))
        return;
    optional_text(reader, root, "name", &assignment->name);
    optional_text(reader, root, "setup", &assignment->setup);
    optional_text(reader, root, "build", &assignment->build);
    optional_text(reader, root, "compile", &assignment->compile);
    check_placeholders(reader);
    read_machine(reader);
    read_rules(reader);
    read_limits(reader);
    digest_add_string(&reader->digest, SIMT_VERSION);
    digest_add_number(&reader->digest, machine_digest(&assignment->machine));
    for (const char *const *key = KEYS("build", "compile", "rules", "limits"); *key; key++)
        add_node_to_digest(yaml_find(root, *key), &reader->digest);
    read_tests(reader);
}

Assignment *assignment_read(Pool *pool, const char *path, Diagnostics *diagnostics) {
    Text contents = {.pool = pool};
    const char *problem = file_read(path, YAML_MAX_BYTES, &contents);
    if (problem) {
        diag_error(diagnostics, NO_SPAN, "cannot read the assignment '%s': %s", path, problem);
        return NULL;
    }
    unsigned errors = diagnostics->errors;
    const Source *source = source_new(pool, path, text_string(&contents), contents.length);
    Assignment *assignment = NEW(pool, Assignment);
    *assignment = (Assignment){
        .root = yaml_parse(pool, source, diagnostics),
        .path = path,
        .folder = path_folder(pool, path),
        .name = name_as_text(pool, pool_copy(pool, path_name(path), strcspn(path_name(path), "."))),
        .digest = hash_bytes(source->text, source->length)};
    VEC_PUSH(pool, &assignment->files, path);
    if (assignment->root)
        read_root(&(AssignmentReader){pool, diagnostics, assignment, 0});
    return diagnostics->errors == errors ? assignment : NULL;
}
