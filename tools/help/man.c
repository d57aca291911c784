// The man page, made from the command and option tables.
#include "tools/help/help.h"

// Adds text with nothing in it that roff would act on. A newline becomes `line_break`.
static void add_escaped(Text *text, const char *words, const char *line_break) {
    for (const char *at = words; *at; at++) {
        if (*at == '.' && (at == words || at[-1] == '\n'))
            text_add(text, "\\&");
        switch (*at) {
        case '\n': text_add(text, at[1] ? line_break : ""); break;
        case '-': text_add(text, "\\-"); break;
        case '\\': text_add(text, "\\e"); break;
        case '\'': text_add(text, "\\(aq"); break;
        default: text_add_char(text, *at);
        }
    }
}

static void add_styled(Text *text, char font, const char *words) {
    text_printf(text, "\\f%c", font);
    add_escaped(text, words, " ");
    text_add(text, "\\fR");
}

static void add_option(Text *text, const Option *option) {
    text_add(text, ".TP\n");
    if (option->alias) {
        add_styled(text, 'B', option->alias);
        text_add(text, ", ");
    }
    add_styled(text, 'B', option->name);
    if (option->value) {
        text_add_char(text, ' ');
        add_styled(text, 'I', option->value);
    }
    text_add_char(text, '\n');
    add_escaped(text, option->help, "\n.IP\n");
    text_add_char(text, '\n');
}

// The first command that has these options, under which they are described.
static const Command *first_user(const OptionGroup *wanted) {
    for (const Command *const *command = commands;; command++) {
        FOR_EACH_GROUP (group, (*command)->groups) {
            if (group->options == wanted->options)
                return *command;
        }
    }
}

static void add_command(Text *text, const Command *command) {
    text_printf(text, ".SH \"SIMT ");
    for (const char *at = command->name; *at; at++)
        text_add_char(text, (char)(*at - 'a' + 'A'));
    text_add(text, "\"\n");
    add_escaped(text, command->description ? command->description : command->summary, "\n.PP\n");
    text_add_char(text, '\n');
    FOR_EACH_GROUP (group, command->groups) {
        text_printf(text, ".SS \"%s\"\n", group->title);
        if (first_user(group) != command) {
            text_printf(text, "As for \\fBsimt %s\\fR.\n", first_user(group)->name);
            continue;
        }
        FOR_EACH_OPTION (option, group) {
            add_option(text, option);
        }
    }
    if (command->examples) {
        text_add(text, ".SS Examples\n.nf\n");
        add_escaped(text, command->examples, "\n");
        text_add(text, "\n.fi\n");
    }
}

void help_man_page(Text *text) {
    text_add(text, ".TH SIMT 1 \"\" \"simt " SIMT_VERSION "\" \"User Commands\"\n"
                   ".SH NAME\nsimt \\- " HELP_TAGLINE "\n.SH SYNOPSIS\n.nf\n");
    for (const Command *const *command = commands; *command; command++) {
        text_printf(text, "\\fBsimt %s\\fR %s", (*command)->name,
                    (*command)->groups ? "[\\fIOPTION\\fR]... " : "");
        add_styled(text, 'I', (*command)->operands);
        text_add_char(text, '\n');
    }
    text_add(text, "\\fBsimt \\-\\-version\\fR\n.fi\n");
    for (const Command *const *command = commands; *command; command++)
        add_command(text, *command);
    text_add(text, ".SH \"EXIT STATUS\"\n");
    for (size_t i = 0; i < COUNT_OF(exit_status_meanings); i++)
        text_printf(text, ".TP\n.B %zu\n%s\n", i, exit_status_meanings[i]);
    text_add(text, ".SH ENVIRONMENT\n.TP\n.B SIMT_CPU=generic\n"
                   "Use the portable vector code, whatever the host has. Results are the same.\n"
                   ".TP\n.B SIMT_CPU=plain\n"
                   "Also leave out every fast path. Results and cycles are the same.\n"
                   ".SH \"SEE ALSO\"\nThe manual and the examples are in \\fIshare/doc/simt\\fR, "
                   "under the prefix where simt was installed.\n");
}
