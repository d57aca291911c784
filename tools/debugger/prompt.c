// The debugger at a prompt: with libedit on a terminal, and line by line from anything else.
#include "tools/common/console.h"
#include "tools/debugger/front_ends.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

// libedit has a History of its own: the lines that were typed.
#define History TypedLines
#include <histedit.h>

typedef struct {
    Debugger *debugger;
    Interpreter *interpreter;
} Prompt;

static bool is_interrupted(void *context) {
    (void)context;
    return console_is_interrupted() || console_has_failed();
}

static void flush(Diagnostics *diagnostics) {
    console_finish(diagnostics);
    console_report(diagnostics);
}

// Ctrl-C stops the run, and not the debugger.
static CommandResult execute(const Prompt *prompt, ScriptLine line, bool is_typed) {
    Pool *pool = pool_new(prompt->debugger->pool);
    Text out = {.pool = pool};
    Diagnostics diagnostics = {.text.pool = pool};
    console_catch_interrupt();
    CommandResult result = (is_typed ? interpreter_execute_typed : interpreter_execute)(
        prompt->interpreter, line.text, &out, &diagnostics);
    if (result == COMMAND_FAILED && line.place.source)
        diag_report(&diagnostics, SEVERITY_NOTE, line.place, "in this command");
    if (result != COMMAND_FAILED)
        console_report(&diagnostics);
    console_write_text(pool, text_string(&out), out.length);
    flush(&diagnostics);
    console_clear_interrupt();
    console_release_interrupt();
    pool_destroy(pool);
    return console_has_failed() ? COMMAND_QUIT : result;
}

static void read_plainly(const Prompt *prompt) {
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&line, &capacity, stdin)) >= 0;) {
        Pool *pool = pool_new(prompt->debugger->pool);
        const Source *clean = source_new(pool, "", line, (size_t)length);
        CommandResult result = execute(prompt, (ScriptLine){.text = clean->text}, true);
        pool_destroy(pool);
        if (result == COMMAND_QUIT)
            break;
    }
    free(line);
}

static char *prompt_text(EditLine *editor) {
    (void)editor;
    return (char *)DEBUGGER_PROMPT;
}

// Adds what all the words have in common, or else lists them.
static unsigned char complete(EditLine *editor, wint_t key) {
    (void)key;
    const Prompt *prompt;
    el_get(editor, EL_CLIENTDATA, &prompt);
    const LineInfo *info = el_line(editor);
    Pool *pool = pool_new(prompt->debugger->pool);
    const char *line = pool_copy(pool, info->buffer, (size_t)(info->cursor - info->buffer));
    size_t start;
    StringList words = interpreter_complete(prompt->interpreter, pool, line, &start);
    size_t typed = strlen(line + start), common = words.count > 0 ? completions_agree(&words) : 0;
    Text text = {.pool = pool};
    bool inserts = words.count == 1 || common > typed;
    if (inserts) {
        text_add_printable(&text, words.items[0] + typed, common - typed);
        text_add(&text, words.count == 1 && start == 0 ? " " : "");
        el_insertstr(editor, text_string(&text));
    } else if (words.count > 1) {
        VEC_FOR_EACH (word, &words)
            text_printf(&text, "%s%s", word == words.items ? "\n" : "  ", *word);
        text_add_char(&text, '\n');
        console_write_text(pool, text.bytes, text.length);
        fflush(stdout);
    }
    pool_destroy(pool);
    return inserts ? CC_REFRESH : words.count > 1 ? CC_REDISPLAY : CC_ERROR;
}

static void wake_up(int number) {
    (void)number;
}

// Ctrl-C at the prompt breaks off the read, which drops the line. NULL at the end of input.
static const char *read_edited(EditLine *editor) {
    for (;;) {
        struct sigaction action = {.sa_handler = wake_up}, old;
        sigemptyset(&action.sa_mask);
        sigaction(SIGINT, &action, &old);
        // Otherwise libedit shows the prompt first, and a quick Ctrl-D is lost in the change of
        // mode.
        el_set(editor, EL_PREP_TERM, 1);
        int count = 0;
        errno = 0;
        const char *line = el_gets(editor, &count);
        bool was_interrupted = !line && count < 0 && errno == EINTR;
        sigaction(SIGINT, &old, NULL);
        if (!line)
            fputc('\n', stdout);
        if (!was_interrupted)
            return line;
    }
}

static void read_from_terminal(const Prompt *prompt) {
    enum { LINES_REMEMBERED = 1000 };
    setlocale(LC_CTYPE, "");
    EditLine *editor = el_init("simt", stdin, stdout, stderr);
    TypedLines *typed = history_init();
    if (!editor || !typed)
        pool_exhausted(prompt->debugger->pool);
    HistEvent event;
    history(typed, &event, H_SETSIZE, LINES_REMEMBERED);
    history(typed, &event, H_SETUNIQUE, 1);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_PROMPT, prompt_text);
    el_set(editor, EL_HIST, history, typed);
    el_set(editor, EL_CLIENTDATA, prompt);
    // The narrow form of this call copies the two texts and never frees them.
    el_wset(editor, EL_ADDFN, L"simt-complete", L"Finish a command or a name", complete);
    el_set(editor, EL_BIND, "^I", "simt-complete", NULL);
    el_source(editor, NULL);
    for (const char *line; (line = read_edited(editor));) {
        if (line[strspn(line, " \t\n")])
            history(typed, &event, H_ENTER, line);
        if (execute(prompt, (ScriptLine){.text = line}, true) == COMMAND_QUIT)
            break;
    }
    history_end(typed);
    el_end(editor);
}

bool prompt_run(Debugger *debugger, const Script *script, bool batch) {
    Prompt prompt = {debugger, interpreter_new(debugger)};
    bool is_terminal = isatty(STDIN_FILENO) && console_out_is_terminal();
    debugger->interrupt = (Interrupt){is_interrupted, NULL};
    if (is_terminal && !batch && script->count == 0)
        execute(
            &prompt,
            (ScriptLine){
                .text = "echo Paused before the first instruction. 'help' lists the commands.\\n"},
            false);
    CommandResult result = COMMAND_DONE;
    for (size_t i = 0; i < script->count && result != COMMAND_QUIT; i++)
        result = execute(&prompt, script->items[i], false);
    if (batch || result == COMMAND_QUIT)
        return result != COMMAND_FAILED;
    if (is_terminal)
        read_from_terminal(&prompt);
    else
        read_plainly(&prompt);
    return true;
}
