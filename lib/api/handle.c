// Making and freeing a handle, and the guard that every call on one goes through.
#include "lib/api/handle.h"

#include <fenv.h>
#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

void handle_forget_results(Simt *simt) {
    device_free(simt->results.run.device);
    pool_destroy(simt->results.pool);
    simt->results = (struct Results){0};
}

void handle_forget_program(Simt *simt) {
    handle_forget_results(simt);
    pool_destroy(simt->built.pool);
    simt->built = (struct Built){0};
}

static void do_call(void *context) {
    Call *call = context;
    call->scratch = pool_new(call->simt->pool);
    call->status = call->work(call->simt, call);
}

// The caller's locale might write 1.5 as "1,5", and its floating-point mode might flush subnormal
// numbers to zero, as linking with -ffast-math does. Neither may change a result.
bool guard_call(Pool *pool, void (*work)(void *context), void *context) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return false;
    locale_t callers_locale = uselocale(plain);
    fenv_t callers_mode;
    fegetenv(&callers_mode);
    fesetenv(FE_DFL_ENV);
    bool finished = pool_guard(pool, work, context);
    fesetenv(&callers_mode);
    uselocale(callers_locale);
    freelocale(plain);
    return finished;
}

SimtStatus call_make(Simt *simt, Call *call) {
    if (!simt)
        return SIMT_NO_MEMORY;
    call->simt = simt;
    char *old_messages = simt->diagnostics.text.bytes; // An argument may point into them.
    simt->diagnostics = (Diagnostics){.text.pool = simt->pool};
    simt->ran_out_of_memory = !guard_call(simt->pool, do_call, call);
    pool_free(old_messages);
    pool_destroy(call->scratch);
    if (!simt->ran_out_of_memory)
        return call->status;
    handle_forget_program(simt);
    *call = (Call){0};
    return SIMT_NO_MEMORY;
}

SimtStatus handle_misuse(Simt *simt, const char *message) {
    diag_error(&simt->diagnostics, NO_SPAN, "%s", message);
    return SIMT_BAD_USAGE;
}

SimtStatus call_for_bytes(Simt *simt, Call *call, const void **bytes, size_t *length) {
    SimtStatus status = call_make(simt, call);
    if (bytes)
        *bytes = call->bytes;
    if (length)
        *length = call->length;
    return status;
}

const char *simt_version(void) {
    return SIMT_VERSION;
}

static void allocate_handle(void *context) {
    Simt **simt = context;
    *simt = pool_copy((*simt)->pool, *simt, sizeof **simt);
}

Simt *simt_new(void) {
    Simt first = {.pool = pool_new(NULL)}, *simt = &first;
    if (first.pool && pool_guard(first.pool, allocate_handle, &simt))
        return simt;
    pool_destroy(first.pool);
    return NULL;
}

void simt_free(Simt *simt) {
    if (!simt)
        return;
    handle_forget_results(simt);
    pool_destroy(simt->pool);
}

const char *simt_messages(const Simt *simt) {
    if (!simt || simt->ran_out_of_memory)
        return OUT_OF_MEMORY_MESSAGE;
    return text_string(&simt->diagnostics.text);
}
