// The kelpc command: reads a Kelp program, checks it, and hands it to the back end.
#include "generate.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void usage(void) {
    fputs("usage: kelpc [--registers N] [-O] PROGRAM.k > PROGRAM.s\n"
          "       kelpc --tokens | --check PROGRAM.k\n"
          "  --registers N  use only r0 to rN-1, for N from 16 to 255, instead of named registers\n"
          "  -O             optimise\n"
          "  --tokens       only print the tokens\n"
          "  --check        only look for mistakes\n",
          stderr);
    exit(2);
}

static _Noreturn void fail_on(const char *what) {
    fprintf(stderr, "kelpc: error: %s: %s\n", what, strerror(errno));
    exit(1);
}

static int register_count(const char *text) {
    char *end;
    long count = strtol(text, &end, 10);
    if (*end || count < 16 || count > 255)
        usage();
    return (int)count;
}

// Gives the text with a zero byte after it.
static const char *read_file(const char *path, size_t *length) {
    FILE *file = fopen(path, "rb");
    if (!file)
        fail_on(path);
    LIST(char) text = {0};
    for (int c; (c = fgetc(file)) != EOF;)
        APPEND(text, (char)c);
    if (ferror(file))
        fail_on(path);
    fclose(file);
    *length = text.count;
    APPEND(text, '\0');
    return text.items;
}

int main(int argc, char **argv) {
    Options options = {0};
    bool only_tokens = false, only_check = false;
    const char *path = NULL;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "-O") == 0)
            options.optimise = true;
        else if (strcmp(argv[i], "--registers") == 0 && i + 1 < argc)
            options.registers = register_count(argv[++i]);
        else if (strcmp(argv[i], "--tokens") == 0)
            only_tokens = true;
        else if (strcmp(argv[i], "--check") == 0)
            only_check = true;
        else if (argv[i][0] != '-' && !path)
            path = argv[i];
        else
            usage();
    }
    if (!path)
        usage();

    size_t length;
    const char *text = read_file(path, &length);
    if (only_tokens) {
        print_tokens(path, text, length);
    } else {
        Program *program = parse(path, text, length);
        check(program);
        if (!only_check)
            generate(program, options);
    }
    if (fflush(stdout) != 0 || ferror(stdout))
        fail_on("standard output");
    return 0;
}
