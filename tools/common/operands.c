#include "tools/common/operands.h"

#include "tools/common/output_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

ExitStatus load_exit_status(LoadResult result) {
    return result == LOAD_OK         ? STATUS_DONE
           : result == LOAD_BAD_FILE ? STATUS_BAD_INPUT
                                     : STATUS_BAD_USAGE;
}

// Gives NULL, or else the reason why it could not read to the end.
static const char *read_stream(FILE *stream, Text *contents) {
    char buffer[1 << 16];
    for (size_t length = sizeof buffer; length == sizeof buffer;) {
        length = fread(buffer, 1, sizeof buffer, stream);
        if (ferror(stream))
            return strerror(errno);
        if (contents->length + length > MAX_SOURCE_BYTES)
            return pool_printf(contents->pool, "it is longer than the limit of %d MiB",
                               MAX_SOURCE_BYTES >> 20);
        text_append(contents, buffer, length);
    }
    return NULL;
}

static bool is_stdin(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0;
}

static bool is_pipe(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

static bool add_stream(Invocation *invocation, InputList *inputs, const char *path) {
    const char *name = is_stdin(path) ? "<stdin>" : path;
    Text contents = {.pool = invocation->pool};
    FILE *stream = is_stdin(path) ? stdin : fopen(path, "rb");
    const char *reason = stream ? read_stream(stream, &contents) : strerror(errno);
    if (stream && stream != stdin)
        fclose(stream);
    if (reason)
        diag_error(&invocation->diagnostics, NO_SPAN, "cannot read '%s': %s", name, reason);
    else
        VEC_PUSH(invocation->pool, inputs, (Input){name, text_string(&contents), contents.length});
    return !reason;
}

ExitStatus operands_read(Invocation *invocation, const StringList *paths, InputList *inputs) {
    bool all_read = true;
    VEC_FOR_EACH (path, paths)
        all_read &= is_stdin(*path) || is_pipe(*path)
                        ? add_stream(invocation, inputs, *path)
                        : input_add_file(invocation->pool, inputs, *path, &invocation->diagnostics);
    return all_read ? STATUS_DONE : STATUS_BAD_INPUT;
}

ExitStatus operands_read_input(Invocation *invocation, const StringList *paths,
                               Settings *settings) {
    const char *path = settings->input_path;
    if (!path || !(is_stdin(path) || is_pipe(path)))
        return STATUS_DONE;
    VEC_FOR_EACH (each, paths) {
        if (is_stdin(path) && is_stdin(*each)) {
            diag_error(&invocation->diagnostics, NO_SPAN,
                       "standard input cannot hold both the program and its input");
            return STATUS_BAD_USAGE;
        }
    }
    if (!invocation->input) {
        InputList read = {0};
        if (!add_stream(invocation, &read, path))
            return STATUS_BAD_INPUT;
        invocation->input = NEW(invocation->pool, Text);
        invocation->input->pool = invocation->pool;
        text_append(invocation->input, read.items->bytes, read.items->length);
    }
    settings->input = invocation->input;
    return STATUS_DONE;
}

ExitStatus operands_load(Invocation *invocation, const Settings *settings, Loaded *loaded) {
    InputList inputs = {0};
    Settings with_input = *settings;
    ExitStatus status = operands_read_input(invocation, &invocation->operands, &with_input);
    if (status == STATUS_DONE)
        status = operands_read(invocation, &invocation->operands, &inputs);
    if (status != STATUS_DONE)
        return status;
    LoadResult result =
        load_program(invocation->pool, &inputs, &with_input, loaded, &invocation->diagnostics);
    // The program has its own copy, and a binary's arrays may be large.
    VEC_FOR_EACH (input, &inputs)
        if (input->length > 0)
            pool_free((void *)input->bytes);
    return load_exit_status(result);
}

ExitStatus operands_check_outputs(Invocation *invocation, const StringList *paths,
                                  const Loaded *loaded, const char *machine,
                                  const StringList *outputs) {
    Pool *pool = invocation->pool;
    StringList inputs = {0};
    VEC_FOR_EACH (path, paths)
        VEC_PUSH(pool, &inputs, is_stdin(*path) ? "/dev/stdin" : *path);
    VEC_FOR_EACH (path, &loaded->files_read)
        VEC_PUSH(pool, &inputs, *path);
    for (size_t i = 0; loaded->program && i < loaded->program->files.count; i++)
        VEC_PUSH(pool, &inputs, loaded->program->files.items[i]->name);
    if (machine)
        VEC_PUSH(pool, &inputs, machine);
    if (!outputs_are_distinct(pool, outputs, &inputs, &invocation->diagnostics))
        return STATUS_BAD_USAGE;
    VEC_FOR_EACH (path, outputs)
        if (!output_check(pool, *path, &invocation->diagnostics))
            return STATUS_BAD_INPUT;
    return STATUS_DONE;
}

ExitStatus operands_check_output(Invocation *invocation, const Loaded *loaded, const char *path) {
    StringList outputs = {.items = &path, .count = 1};
    return operands_check_outputs(invocation, &invocation->operands, loaded, NULL, &outputs);
}
