// Which functions and variables a kernel can get to.
//
// Code reaches the variables that it names and the functions that it calls. An indirect call
// reaches every function whose address the program takes. A global reaches the variables whose
// addresses it starts with.
#ifndef ISA_REACH_H
#define ISA_REACH_H

#include "isa/program.h"

typedef struct {
    IndexList functions, variables; // Those found since reach_start, in no particular order.

    Pool *pool;
    const Program *program;
    struct ReachNode *nodes;
    IndexList waiting;
    uint32_t search;
} Reach;

Reach *reach_new(Pool *pool, const Program *program);
// Forgets the last search, and finds what a kernel's code reaches.
void reach_start(Reach *reach, uint32_t kernel);
// Adds what the launch hands to that kernel.
void reach_add_arguments(Reach *reach, const Launch *launch);

#endif
