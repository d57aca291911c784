// Feeds requests straight to the memory system, so that tests can check its cycles by hand.
//
//     memory-requests MACHINE [KEY=VALUE...] < FILE
//
// takes the lines of FILE that look like these, and prints what became of each:
//
//     > CYCLE load|store|atomic dram|host|peer LINE SECTORS
//     > 0 load dram 7 1100          sectors 0 and 1 of line 7
//     > 0 atomic dram 7 3100        three lanes on one word of sector 0, and one in sector 1
//     > 0 store dram 7 1111 x100    lines 7 to 106; the last is printed, with the counts of all
#include "vm/timing/memory_system.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const kinds[] = {"load", "store", "atomic"};
static const char *const homes[] = {"dram", "host", "peer"};

static uint8_t index_of(const char *word, const char *const words[3]) {
    for (uint8_t i = 0; i < 3; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    abort();
}

static void print_count(const char *name, const char *suffix, uint64_t count) {
    if (count > 0)
        printf(" %s%s=%" PRIu64, name, suffix, count);
}

static void serve(MemorySystem *system, const char *text) {
    LineRequest request = {0};
    char kind[8], home[8], sectors[LINE_SECTORS + 1];
    uint64_t lines = 1, complete = 0;
    if (sscanf(text, "> %" SCNu64 " %7s %7s %" SCNu64 " %4s x%" SCNu64, &request.cycle, kind, home,
               &request.line, sectors, &lines) < 5)
        abort();
    request.kind = index_of(kind, kinds);
    request.home = index_of(home, homes);
    for (unsigned sector = 0; sectors[sector]; sector++) {
        request.repeats[sector] = sectors[sector] - '0';
        request.sectors |= (sectors[sector] != '0') << sector;
    }

    Counts counts = {0};
    for (; lines > 0; lines--, request.line++)
        complete = memory_system_serve(system, &request, &counts);
    printf("complete=%" PRIu64, complete);
    print_count("hits", "", counts.l2.hits);
    print_count("misses", "", counts.l2.misses);
    for (unsigned i = 0; i < HOME_COUNT; i++) {
        print_count(homes[i], ".read", counts.links[i].read_bytes);
        print_count(homes[i], ".write", counts.links[i].write_bytes);
    }
    printf("\n");
}

static void serve_all(Pool *pool, const Machine *machine) {
    MemorySystem *system = memory_system_new(pool, machine, 0);
    char text[256];
    while (fgets(text, sizeof text, stdin))
        if (text[0] == '>')
            serve(system, text);
}

int main(int count, const char *const *arguments) {
    Pool *pool = pool_new(NULL);
    Diagnostics diagnostics = {.text.pool = pool};
    Machine machine;
    bool loaded = count >= 2 && machine_load(pool, arguments[1], arguments + 2, (size_t)count - 2,
                                             &machine, &diagnostics);
    if (loaded)
        serve_all(pool, &machine);
    fputs(text_string(&diagnostics.text), stderr);
    pool_destroy(pool);
    return !loaded;
}
