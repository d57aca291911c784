// What --help prints, made from the command and option tables.
#include "support/words.h"
#include "tools/help/help.h"

#include <string.h>

enum { HELP_COLUMN = 26 };

const char *const exit_status_meanings[STATUS_FINDINGS + 1] = {
    [STATUS_DONE] = "done",
    [STATUS_BAD_INPUT] = "a bad input file, or an output that could not be written",
    [STATUS_BAD_USAGE] = "a bad command line",
    [STATUS_FAULT] = "the program faulted",
    [STATUS_LIMIT] = "the program reached a limit",
    [STATUS_FINDINGS] = "the checker found something",
};

static void add_option(Text *text, const Option *option) {
    size_t start = text->length;
    text_add(text, "  ");
    if (option->alias)
        text_printf(text, "%s, ", option->alias);
    text_add(text, option->name);
    if (option->value)
        text_printf(text, " %s", option->value);
    size_t width = text->length - start;
    if (width + 2 > HELP_COLUMN) {
        text_add_char(text, '\n');
        width = 0;
    }
    text_printf(text, "%*s", (int)(HELP_COLUMN - width), "");
    words_wrap(text, option->help, HELP_COLUMN, TERMINAL_COLUMNS);
}

void help_for_command(const Command *command, Text *text) {
    text_printf(text, "usage: simt %s %s%s\n\n", command->name,
                command->groups ? "[OPTION]... " : "", command->operands);
    words_wrap(text, command->description ? command->description : command->summary, 0,
               TERMINAL_COLUMNS);
    FOR_EACH_GROUP (group, command->groups) {
        text_printf(text, "\n%s:\n", group->title);
        FOR_EACH_OPTION (option, group) {
            add_option(text, option);
        }
    }
    if (command->examples)
        text_add(text, "\nExamples:\n");
    for (const char *line = command->examples; line && *line;) {
        size_t length = strcspn(line, "\n");
        text_printf(text, "  %.*s\n", (int)length, line);
        line += length + (line[length] == '\n');
    }
}

void help_overview(Text *text) {
    text_add(text, "simt: " HELP_TAGLINE "\n\n"
                   "usage: simt COMMAND [OPTION]... [FILE]...\n"
                   "       simt --version\n\n"
                   "Commands:\n");
    for (const Command *const *command = commands; *command; command++) {
        text_printf(text, "  %-10s", (*command)->name);
        words_wrap(text, (*command)->summary, 12, TERMINAL_COLUMNS);
    }
    text_add(text, "\nExit status:\n");
    for (size_t i = 0; i < COUNT_OF(exit_status_meanings); i++)
        text_printf(text, "  %zu  %s\n", i, exit_status_meanings[i]);
    text_add(text, "\n'simt help COMMAND' shows a command's options.\n");
}
