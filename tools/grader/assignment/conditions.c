// Reads the keys that an assignment has for all of its tests, and that a test may have for itself.
#include "tools/grader/assignment/reader.h"

#include "tools/common/paths.h"
#include "tools/common/strings.h"

#include <strings.h>

#define MIB ((uint64_t)1 << 20)

const Conditions default_conditions = {
    .machine_name = "toy",
    .rules.named_registers = true,
    .limits = {.cycles = 100000000,
               .instructions = DEFAULT_MAX_INSTRUCTIONS,
               .output_bytes = MIB,
               .memory_bytes = 256 * MIB,
               .milliseconds = 60000,
               .build_memory_bytes = 2048 * MIB,
               .processes = 512,
               .file_bytes = 128 * MIB,
               .disk_bytes = 1024 * MIB,
               .assembly_bytes = 16 * MIB},
};

static void read_limits(AssignmentReader *reader, const YamlNode *map, Limits *limits) {
    const YamlNode *node = optional_map(reader, map, "limits", IN_LIMITS);
    const uint64_t huge = 1000000000000000;
    limits->has_cycles |= yaml_find(node, "cycles") != NULL;
    limits->has_instructions |= yaml_find(node, "instructions") != NULL;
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
static void mark_instructions(AssignmentReader *reader, const YamlNode *word,
                              uint32_t marks[OP_COUNT]) {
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
        marks[opcode] |= types;
        is_known |= types != 0;
    }
    if (!is_known) {
        diag_error(reader->diagnostics, word->span, "there is no instruction '%s'", word->text);
        diag_suggest(reader->diagnostics, &near);
    }
}

static void read_rules(AssignmentReader *reader, const YamlNode *map, Rules *rules) {
    const YamlNode *node = optional_map(reader, map, "rules", IN_RULES);
    optional_count(reader, node, "max_registers", MAX_REGISTERS, &rules->max_registers);
    optional_count(reader, node, "max_code", MAX_INSTRUCTIONS, &rules->max_code);
    optional_flag(reader, node, "named_registers", &rules->named_registers);
    optional_flag(reader, node, "check", &rules->check);
    optional_flag(reader, node, "ptx", &rules->ptx);
    if (yaml_find(node, "forbid"))
        memset(rules->forbidden, 0, sizeof rules->forbidden);
    NodeList words = optional_texts(reader, node, "forbid");
    VEC_FOR_EACH (word, &words)
        mark_instructions(reader, *word, rules->forbidden);
    // It goes past L1 in just the same way, and is what CUDA's volatile becomes.
    rules->forbidden[OP_LOAD_RELAXED] |= rules->forbidden[OP_LOAD_VOLATILE];
    if (yaml_find(node, "allow")) {
        memset(rules->allowed, 0, sizeof rules->allowed);
        rules->allows_a64 = false;
    }
    words = optional_texts(reader, node, "allow");
    VEC_FOR_EACH (word, &words) {
        if (strcmp((*word)->text, "a64") == 0)
            rules->allows_a64 = true;
        else
            mark_instructions(reader, *word, rules->allowed);
    }
}

static void read_machine(AssignmentReader *reader, const YamlNode *map, Conditions *conditions) {
    if (conditions->machine && !optional_key(map, "machine"))
        return;
    optional_text(reader, map, "machine", &conditions->machine_name);
    const char *name = conditions->machine_name;
    if (!machine_builtin(name)) {
        const char *path = path_join(reader->pool, reader->assignment->folder, name);
        if (strpbrk(name, "./") || path_real(reader->pool, path))
            name = path;
    }
    Machine *machine = NEW(reader->pool, Machine);
    conditions->machine = machine;
    if (!machine_load(reader->pool, name, NULL, 0, machine, reader->diagnostics))
        diag_note(reader->diagnostics, yaml_find(map, "machine")->span,
                  "the assignment names its machine here");
    else if (!machine_builtin(name))
        add_assignment_file(reader, name, NULL);
}

// A shell has its own uses for braces, so only what is nearly a placeholder is refused.
void check_placeholders(AssignmentReader *reader, const YamlNode *command) {
    for (const char *at = command ? command->text : NULL; at && (at = strchr(at, '{')); at++) {
        Suggestion near = {.word = pool_printf(reader->pool, "%.*s}", (int)strcspn(at, "}"), at)};
        suggestion_offer(&near, "{source}");
        suggestion_offer(&near, "{output}");
        if (near.best && (at == command->text || at[-1] != '$')) {
            diag_error(reader->diagnostics, command->span, "unknown placeholder '%s'", near.word);
            diag_suggest(reader->diagnostics, &near);
        }
    }
}

const char *command_fill(Pool *pool, const char *command, const char *placeholder,
                         const char *word) {
    const char *quoted = shell_word(pool, word);
    Text filled = {.pool = pool};
    char open_quote[2] = "";
    for (const char *at = command; *at; at++) {
        if (starts_with(at, placeholder)) {
            const char *quote = strcmp(quoted, word) == 0 ? "" : open_quote;
            text_printf(&filled, "%s%s%s", quote, quoted, quote);
            at += strlen(placeholder) - 1;
            continue;
        }
        text_add_char(&filled, *at);
        if (*at == '\\' && at[1] && open_quote[0] != '\'')
            text_add_char(&filled, *++at);
        else if (*at == open_quote[0])
            open_quote[0] = '\0';
        else if (!open_quote[0] && strchr("'\"", *at))
            open_quote[0] = *at;
    }
    return text_string(&filled);
}

void read_conditions(AssignmentReader *reader, const YamlNode *map, Conditions *conditions) {
    optional_text(reader, map, "compile", &conditions->compile);
    check_placeholders(reader, optional_key(map, "compile"));
    read_machine(reader, map, conditions);
    read_rules(reader, map, &conditions->rules);
    read_limits(reader, map, &conditions->limits);
    const YamlNode *whitespace = yaml_find(map, "whitespace");
    unsigned choice;
    if (whitespace && yaml_choice(whitespace, "whitespace", KEYS("exact", "ignore"), &choice,
                                  reader->diagnostics))
        conditions->ignores_whitespace = choice == 1;
}
