// The steps from PTX to assembly text.
#include "asm/ptx/translate.h"

#include "asm/ptx/stages.h"

#include <string.h>

static bool is_cuda(const Source *source) {
    const char *extension = strrchr(source->name, '.');
    return extension && strcmp(extension, ".cu") == 0 && strstr(source->text, "__global__") &&
           !ptx_has_header(source);
}

bool ptx_recognize(const Source *source) {
    return ptx_has_header(source) || is_cuda(source);
}

const Source *ptx_translate(Pool *pool, const Source *ptx, Diagnostics *diagnostics) {
    if (is_cuda(ptx)) {
        diag_error(diagnostics, NO_SPAN, "'%s' is CUDA, and simt runs its PTX", ptx->name);
        diag_hint(diagnostics, "nvcc -ptx -lineinfo makes that");
        return NULL;
    }
    Pool *scratch = pool_new(pool);
    const PtxFile *file = ptx_parse(scratch, ptx, diagnostics);
    Translation *translation = file ? ptx_lower(scratch, file, diagnostics) : NULL;
    Source *assembly = NULL;
    if (translation) {
        Text text = {.pool = scratch};
        ptx_optimize(translation);
        ptx_describe_variables(translation);
        ptx_emit(translation, &text);
        assembly = source_new(pool, pool_printf(pool, "%s (translated)", ptx->name), text.bytes,
                              text.length);
        assembly->is_translated = true;
    }
    pool_destroy(scratch);
    return assembly;
}
