// Giving a handle its sources and its options.
#include "lib/api/handle.h"

static const Option library_options[] = {
    {OPTION(LibraryOptions, strip, FLAG, "--strip", NULL)},
    {OPTION(LibraryOptions, settings.confine_to, TEXT, "--confine", "DIR")},
    {OPTION(LibraryOptions, settings.forbid_files, FLAG, "--no-files", NULL)},
    {OPTION(LibraryOptions, names_from, TEXT, "--names-from", "DIR")},
    {0},
};

static const OptionGroup option_groups[] = {
    SETTINGS_GROUPS(offsetof(LibraryOptions, settings)), {"The library", library_options, 0}, {0}};

static SimtStatus add_bytes(Simt *simt, Call *call) {
    if (!call->name || (!call->bytes && call->length > 0))
        return handle_misuse(simt, "simt_add_bytes needs a name and bytes");
    Input input = {pool_string(simt->pool, call->name),
                   pool_copy(simt->pool, call->bytes, call->length), call->length};
    VEC_PUSH(simt->pool, &simt->inputs, input);
    handle_forget_program(simt);
    return SIMT_OK;
}

SimtStatus simt_add_bytes(Simt *simt, const char *name, const void *bytes, size_t length) {
    return call_make(simt, &(Call){add_bytes, .name = name, .bytes = bytes, .length = length});
}

static SimtStatus add_file(Simt *simt, Call *call) {
    if (!call->name)
        return handle_misuse(simt, "simt_add_file needs a path");
    if (!input_read_file(simt->pool, &simt->inputs, simt->options.settings.reader, call->name,
                         &simt->diagnostics))
        return SIMT_BAD_INPUT;
    handle_forget_program(simt);
    return SIMT_OK;
}

SimtStatus simt_add_file(Simt *simt, const char *path) {
    return call_make(simt, &(Call){add_file, .name = path});
}

static SimtStatus set_reader(Simt *simt, Call *call) {
    simt->options.settings.reader = *(const FileReader *)call->bytes;
    handle_forget_program(simt);
    return SIMT_OK;
}

SimtStatus simt_set_file_reader(Simt *simt, SimtFileReader *read, void *context) {
    return call_make(simt, &(Call){set_reader, .bytes = &(FileReader){read, context}});
}

static SimtStatus set_option(Simt *simt, Call *call) {
    if (!call->name)
        return handle_misuse(simt, "simt_set needs an option");
    const char *value = call->text ? pool_string(simt->pool, call->text) : NULL;
    if (!options_set(simt->pool, option_groups, call->name, value, &simt->options,
                     &simt->diagnostics))
        return SIMT_BAD_USAGE;
    handle_forget_program(simt);
    return SIMT_OK;
}

SimtStatus simt_set(Simt *simt, const char *option, const char *value) {
    return call_make(simt, &(Call){set_option, .name = option, .text = value});
}

static SimtStatus unset_option(Simt *simt, Call *call) {
    if (!call->name)
        return handle_misuse(simt, "simt_unset needs an option");
    if (!options_unset(call->scratch, option_groups, call->name, &simt->options,
                       &simt->diagnostics))
        return SIMT_BAD_USAGE;
    handle_forget_program(simt);
    return SIMT_OK;
}

SimtStatus simt_unset(Simt *simt, const char *option) {
    return call_make(simt, &(Call){unset_option, .name = option});
}
