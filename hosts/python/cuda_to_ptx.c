// cuda-to-ptx [OPTION]... FILE: the part of `simt cc` that the Python package needs. It is a
// program because running a compiler takes over signals, which the library must leave to its host.
#include "tools/cc/compile.h"
#include "tools/common/console.h"

typedef struct {
    Settings settings;
    const char *compiler;
} Options;

static const Option own_options[] = {{OPTION(Options, compiler, TEXT, "--compiler", "NAME")}, {0}};

static const OptionGroup groups[] = {
    {"Compiling", own_options, 0}, ASSEMBLER_GROUP(offsetof(Options, settings)), {0}};

typedef struct {
    Invocation invocation;
    char **words;
    ExitStatus status;
} Main;

static void compile(void *context) {
    Main *state = context;
    Invocation *invocation = &state->invocation;
    StringList words = {0};
    for (char **word = state->words; *word; word++)
        VEC_PUSH(invocation->pool, &words, *word);
    Options options = {0};
    Arguments arguments = {0};
    InputList ptx = {0};
    state->status = STATUS_BAD_USAGE;
    if (options_parse(invocation->pool, groups, &words, &options, &arguments,
                      &invocation->diagnostics))
        state->status = cuda_compile(invocation, &(CudaBuild){arguments.operands, &options.settings,
                                                              options.compiler, .ptx = &ptx});
    VEC_FOR_EACH (input, &ptx)
        console_write(input->bytes, input->length);
    if (!console_finish(&invocation->diagnostics))
        state->status = STATUS_BAD_INPUT;
    console_report(&invocation->diagnostics);
}

int main(int argc, char **argv) {
    console_start();
    Pool *pool = pool_new(NULL);
    Main state = {{.pool = pool, .diagnostics.text.pool = pool}, argv + (argc > 0), STATUS_DONE};
    bool has_ended = pool && pool_guard(pool, compile, &state);
    pool_destroy(pool);
    return has_ended ? (int)state.status : STATUS_BAD_INPUT;
}
