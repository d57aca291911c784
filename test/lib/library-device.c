// Drives devices through the public header, as a host program would.
#include "lib/simt.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static SimtDevice *device;

#define CHECK(holds) check(holds, #holds, __LINE__)
#define OK(call) CHECK((call) == SIMT_OK)
#define FAILS(call, status, words) CHECK((call) == (status) && says(words))
#define MISUSE(call, words) FAILS(call, SIMT_BAD_USAGE, words)
#define SHAPE(blocks, threads) (&(SimtShape){.grid = {blocks}, .block = {threads}})
#define ARGUMENTS(...)                                                                             \
    (SimtArgument[]){__VA_ARGS__}, sizeof((SimtArgument[]){__VA_ARGS__}) / sizeof(SimtArgument)
#define OPTIONS(...) ((const char *[]){__VA_ARGS__, NULL})

static void check(bool holds, const char *what, int line) {
    if (holds)
        return;
    fprintf(stderr, "line %d: %s\n%s", line, what, simt_device_messages(device));
    exit(1);
}

static bool says(const char *words) {
    return strstr(simt_device_messages(device), words) != NULL;
}

static const char source[] = ".global u32 counter = 5\n"
                             ".global u32 pointer = counter\n"
                             ".global f32 table[2][3]\n"
                             ".kernel count()\n"
                             "    load %p, [pointer]\n"
                             "    atom.add %old, [%p], 1\n"
                             "    print \"%u\\n\", %old\n"
                             ".kernel bump(u32 *x, u32 bad)\n"
                             "    mad %i, blockIdx.x, blockDim.x, threadIdx.x\n"
                             "    load %v, [x + %i*4]\n"
                             "    add %v, %v, 1\n"
                             "    store [x + %i*4], %v\n"
                             "    load %v, [x + %i*4]\n"
                             "    set.eq %stop, %i, bad\n"
                             "    @%stop trap \"stop\"\n"
                             ".kernel show(i8 a, u64 b, f32 c, f64 d, f16 e)\n"
                             "    cvt.f32.f16 %e, e\n"
                             "    print \"%d %llu %g %lg %g\\n\", a, b, c, d, %e\n"
                             ".kernel forever()\n"
                             "again: branch again\n"
                             ".kernel race(u32 *x)\n"
                             "    store [x], blockIdx.x\n"
                             ".kernel empty()\n";

static SimtStatus load(const char *text, SimtModule *module) {
    Simt *program = simt_new();
    simt_add_bytes(program, "test.s", text, strlen(text));
    SimtStatus status = simt_module_load(device, program, module);
    simt_free(program);
    return status;
}

// Makes a new device with the source loaded. A flag's value is "".
static SimtModule start(const char *const *options) {
    simt_device_free(device);
    Simt *simt = simt_new();
    for (; *options; options += 2)
        OK(simt_set(simt, options[0], options[1][0] ? options[1] : NULL));
    OK(simt_device_new(simt, &device));
    simt_free(simt);
    SimtModule module;
    OK(load(source, &module));
    return module;
}

static SimtKernel kernel(SimtModule module, const char *name) {
    SimtKernel found;
    OK(simt_find_kernel(device, module, name, &found));
    return found;
}

static SimtAddress allocate(size_t bytes, const char *name) {
    SimtAddress address;
    OK(simt_allocate(device, bytes, SIMT_IN_DRAM, name, &address));
    return address;
}

static uint32_t word_at(SimtAddress address) {
    uint32_t word;
    OK(simt_copy_out(device, &word, address, sizeof word));
    return word;
}

static double statistic(const char *key) {
    double value;
    OK(simt_launch_statistic(device, key, &value));
    return value;
}

static double property(const char *key) {
    double value;
    OK(simt_device_property(device, key, &value));
    return value;
}

static bool printed(const char *expected) {
    const char *text;
    OK(simt_launch_output(device, &text, NULL));
    return strcmp(text, expected) == 0;
}

static SimtStatus bump(SimtModule module, uint32_t blocks, SimtAddress x, int64_t bad) {
    return simt_launch(device, kernel(module, "bump"), SHAPE(blocks, 32),
                       ARGUMENTS(simt_address(x), simt_integer(bad)));
}

static void test_modules(void) {
    SimtModule one = start(OPTIONS("--jobs", "1")), two;
    const SimtModuleInfo *info;
    OK(simt_module_info(device, one, &info));
    CHECK(info->kernel_count == 6 && info->global_count == 3);
    CHECK(!strcmp(info->kernels[1]->signature, "bump(u32 *x, u32 bad)"));
    const SimtParameterInfo *x = info->kernels[1]->parameters[0];
    CHECK(!strcmp(x->name, "x") && !strcmp(x->type, "u32") && x->is_pointer && x->bytes == 4);
    const SimtGlobalInfo *table = info->globals[2], *first, *second;
    CHECK(table->rank == 2 && table->dimensions[1] == 3 && table->bytes == 24);

    // Each has its own globals, and the addresses in their initial values move with them.
    OK(load(source, &two));
    OK(simt_find_global(device, one, "counter", &first));
    OK(simt_find_global(device, two, "counter", &second));
    CHECK(first->address == 0x100000 && second->address >= table->address + 24 + 256);
    OK(simt_launch(device, kernel(two, "count"), SHAPE(1, 2), NULL, 0));
    CHECK(printed("5\n6\n") && word_at(first->address) == 5 && word_at(second->address) == 7);

    SimtModule other;
    const SimtGlobalInfo *aligned;
    OK(load(".global u8 a\n.global u8 b align 65536\n.kernel k()\n", &other));
    OK(simt_find_global(device, other, "b", &aligned));
    CHECK(aligned->address % 65536 == 0);
    FAILS(load(".global u32 x at 0x100000\n", &other), SIMT_BAD_INPUT, "'x' must be at 0x100000");
    FAILS(load("frobnicate\n", &other), SIMT_BAD_INPUT, "test.s:1:1: error: unknown instruction");
    CHECK(other == 0);

    SimtKernel stale = kernel(two, "count");
    SimtAddress gone = second->address;
    OK(simt_module_unload(device, two));
    MISUSE(simt_launch_output(device, NULL, NULL), "there are no results");
    MISUSE(simt_launch(device, stale, SHAPE(1, 1), NULL, 0), "has been unloaded");
    MISUSE(simt_module_unload(device, two), "has been unloaded");
    MISUSE(simt_module_info(device, 99, NULL), "99 is not a module");
    MISUSE(simt_kernel_info(device, one, NULL), "is not a kernel");
    MISUSE(simt_kernel_info(device, kernel(one, "empty") + 1, NULL), "is not a kernel");
    MISUSE(simt_find_kernel(device, one, "bumq", NULL), "did you mean 'bump'");
    MISUSE(simt_copy_out(device, &(int){0}, gone, 4), "out-of-bounds copy");
}

static void test_memory(void) {
    SimtModule module = start(OPTIONS("--max-memory", "1M"));
    SimtAddress x = allocate(128, "x"), y = allocate(128, NULL), none = 1;
    CHECK(y >= x + 128 + 256 && word_at(x) == 0 && property("used_bytes") == 32 + 256);
    OK(bump(module, 1, x, -1));
    FAILS(bump(module, 1, x + 4, -1), SIMT_FAULT,
          "just past the end of the allocation 'x' of 128 bytes");
    FAILS(bump(module, 1, y - 4, -1), SIMT_FAULT,
          "4 bytes before the start of the allocation of 128");
    OK(bump(module, 1, x, -1));
    CHECK(word_at(x) == 2 && word_at(x + 124) == 2);

    char buffer[256];
    MISUSE(simt_copy_in(device, x + 4, buffer, 128), "is byte 4 of the allocation 'x'");
    MISUSE(simt_copy_out(device, buffer, x, SIZE_MAX), "out-of-bounds copy");
    MISUSE(simt_copy_out(device, buffer, x + (UINT64_C(1) << 32), 4), "outside the 32 bits");
    MISUSE(simt_copy_out(device, NULL, x, 4), "NULL");
    MISUSE(simt_deallocate(device, x + 4), "no allocation starts at");
    MISUSE(simt_deallocate(device, 0x100000), "is counter");
    MISUSE(simt_allocate(device, 4, (SimtHome)7, NULL, NULL), "7 is not a SimtHome");

    OK(simt_deallocate(device, x));
    CHECK(allocate(128, "z") != x);
    FAILS(bump(module, 1, x, -1), SIMT_FAULT, "byte 0 of the freed allocation 'x'");
    MISUSE(simt_deallocate(device, x), "the freed allocation 'x'");

    OK(simt_allocate(device, 0, SIMT_IN_DRAM, NULL, &none));
    OK(simt_deallocate(device, none));
    FAILS(simt_allocate(device, 1 << 20, SIMT_IN_DRAM, NULL, NULL), SIMT_LIMIT, "memory limit");
    FAILS(simt_allocate(device, SIZE_MAX, SIMT_IN_DRAM, NULL, NULL), SIMT_LIMIT, "address space");
    FAILS(load(".global u8 big[1 << 20]\n", NULL), SIMT_LIMIT, "memory limit");
    OK(bump(module, 1, y, -1));

    // Addresses come round again, so freeing leaves room for more than all of them.
    module = start(OPTIONS("--set", "dram.bytes=536870912"));
    FAILS(simt_allocate(device, 1 << 29, SIMT_IN_DRAM, NULL, NULL), SIMT_LIMIT, "bytes of DRAM");
    for (int i = 0; i < 50; i++) {
        allocate(4, "kept");
        OK(simt_deallocate(device, allocate(100 << 20, "brief")));
    }
    allocate(400 << 20, "large");

    OK(simt_allocate(device, 128, SIMT_IN_HOST, NULL, &x));
    OK(bump(module, 1, x, -1));
    CHECK(statistic("host.read_bytes") == 128 && statistic("dram.read_bytes") == 0);
}

static void test_arguments(void) {
    SimtModule module = start(OPTIONS("--fast", ""));
    SimtKernel show = kernel(module, "show");
    SimtArgument values[] = {simt_integer(-3), simt_integer(-1), simt_integer(7), simt_real(0.1),
                             simt_real(1.5)};
    OK(simt_launch(device, show, SHAPE(1, 1), values, 5));
    CHECK(printed("-3 18446744073709551615 7 0.1 1.5\n"));
    OK(simt_launch(device, show, SHAPE(1, 1),
                   ARGUMENTS(simt_bytes("\xfe", 1), simt_bytes(&(uint64_t){1ULL << 40}, 8),
                             simt_bytes(&(float){2.5F}, 4), simt_bytes(&(double){1e300}, 8),
                             simt_bytes("\x00\x40", 2))));
    CHECK(printed("-2 1099511627776 2.5 1e+300 2\n"));

    MISUSE(simt_launch(device, show, SHAPE(1, 1), values, 4), "takes 5 arguments, not 4");
    CHECK(says("show(i8 a, u64 b, f32 c, f64 d, f16 e)"));
    MISUSE(simt_launch(device, show, SHAPE(1, 1), NULL, 5), "NULL");
    const struct {
        SimtArgument value;
        const char *words;
    } wrong[] = {{simt_integer(256), "too small"},    {simt_real(1), "is an integer"},
                 {simt_address(1), "cannot hold"},    {simt_bytes("ab", 2), "takes 1 byte, not 2"},
                 {simt_bytes(NULL, 1), "given NULL"}, {{0}, "no kind"}};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        values[0] = wrong[i].value;
        MISUSE(simt_launch(device, show, SHAPE(1, 1), values, 5), wrong[i].words);
    }
    SimtKernel race = kernel(module, "race"), empty = kernel(module, "empty");
    MISUSE(simt_launch(device, race, SHAPE(1, 1), ARGUMENTS(simt_integer(8))), "is a pointer");
    MISUSE(simt_launch(device, race, SHAPE(1, 1), ARGUMENTS(simt_address(1ULL << 32))),
           "too small");
    MISUSE(simt_launch(device, empty, NULL, NULL, 0), "needs a shape");
    MISUSE(simt_launch(device, empty, SHAPE(0, 1), NULL, 0), "blocks in a grid");
    MISUSE(simt_launch(device, empty, SHAPE(1, 1025), NULL, 0), "from 1 to 1024");
    FAILS(simt_launch(device, empty, &(SimtShape){{1}, {1}, 1 << 23}, NULL, 0), SIMT_BAD_INPUT,
          "fits no SM");
    MISUSE(simt_launch_statistic(device, "cycles", NULL), "--fast does not count");
}

// k(char c, Empty unread, struct { char unread; short s; float f; int *p; } a), as nvcc has it.
static const char ptx[] =
    ".version 7.0\n.target sm_70\n.address_size 64\n"
    ".visible .entry _Z1kc5Empty4Args(.param .u8 c, .param .align 1 .b8 e[1],\n"
    "    .param .align 8 .b8 a[16]) {\n"
    ".reg .b32 %r<4>; .reg .f32 %f; .reg .b64 %p;\n"
    "ld.param.s8 %r1, [c]; ld.param.u8 %r2, [a+1]; ld.param.s16 %r3, [a+2];\n"
    "ld.param.f32 %f, [a+4]; ld.param.u64 %p, [a+8];\n"
    "st.global.u32 [%p], %r1; st.global.u32 [%p+4], %r2;\n"
    "st.global.u32 [%p+8], %r3; st.global.f32 [%p+12], %f; ret; }\n";

static void test_structs(bool as_binary) {
    start(OPTIONS("--jobs", "1"));
    Simt *text = simt_new(), *binary = simt_new();
    const void *bytes;
    size_t length;
    OK(simt_add_bytes(text, "k.ptx", ptx, strlen(ptx)) || simt_set(text, "--strip", NULL) ||
       simt_get_binary(text, &bytes, &length) || simt_add_bytes(binary, "k.simt", bytes, length));
    SimtModule module;
    OK(simt_module_load(device, as_binary ? binary : text, &module));
    simt_free(text);
    simt_free(binary);
    const SimtKernelInfo *k;
    OK(simt_kernel_info(device, kernel(module, "k"), &k));
    CHECK(!strcmp(k->name, "k") && k->parameter_count == 3 && k->parameters[0]->bytes == 1);
    CHECK(!strcmp(k->parameters[2]->type, "struct") && !strcmp(k->parameters[2]->name, "a"));

    struct {
        uint8_t unread, b;
        int16_t s;
        float f;
        SimtAddress p;
    } a = {0xaa, 200, -300, 2.0F, allocate(16, "out")};
    SimtArgument arguments[] = {simt_integer(-5), simt_bytes("", 1), simt_bytes(&a, sizeof a)};
    OK(simt_launch(device, k->kernel, SHAPE(1, 1), arguments, 3));
    CHECK((int32_t)word_at(a.p) == -5 && word_at(a.p + 4) == 200);
    CHECK((int32_t)word_at(a.p + 8) == -300 && word_at(a.p + 12) == 0x40000000);
    a.p += UINT64_C(1) << 40;
    FAILS(simt_launch(device, k->kernel, SHAPE(1, 1), arguments, 3), SIMT_FAULT,
          "outside the 32 bits");
    arguments[2] = simt_integer(1);
    MISUSE(simt_launch(device, k->kernel, SHAPE(1, 1), arguments, 3), "is a struct");
    FAILS(load(".kernel k(i32 a, i32 b)\n.argument 8, 0\n", NULL), SIMT_BAD_INPUT, "give 1 offset");
    FAILS(load(".kernel k(i32 a)\n.argument 8, 8\n", NULL), SIMT_BAD_INPUT,
          "an offset in this argument");
}

static void test_what_lasts(void) {
    SimtModule module = start(OPTIONS("--machine", "h100"));
    CHECK(!strcmp(simt_device_name(device), "h100") && property("sms") == 132);
    MISUSE(simt_device_property(device, "name", NULL), "no number named");
    unsigned blocks; // An SM holds 64 warps.
    OK(simt_kernel_occupancy(device, kernel(module, "bump"), 256, 0, &blocks));
    CHECK(blocks == 8);

    SimtAddress x = allocate(128, "x");
    OK(bump(module, 1, x, -1));
    double cold = statistic("cycles");
    CHECK(statistic("dram.read_bytes") == 128 && property("cycle") == cold);
    OK(bump(module, 1, x, -1));
    CHECK(statistic("dram.read_bytes") == 0 && statistic("cycles") < cold);
    CHECK(property("cycle") == cold + statistic("cycles"));
}

// A launch that faults in its middle, after another launch and a change by the host.
static char *fault_late(const char *const *options, uint64_t piece) {
    enum { BLOCKS = 1024, WORDS = 32 * BLOCKS };
    static uint32_t words[WORDS];
    SimtModule module = start(options);
    SimtAddress x = allocate(sizeof words, "x");
    OK(bump(module, BLOCKS, x, -1));
    OK(simt_copy_in(device, x, &(uint32_t){100}, 4));
    OK(simt_launch_begin(device, kernel(module, "bump"), SHAPE(BLOCKS, 32),
                         ARGUMENTS(simt_address(x), simt_integer(WORDS / 2))));
    SimtStatus status;
    while ((status = simt_launch_continue(device, piece, NULL)) == SIMT_UNFINISHED) {
    }
    FAILS(status, SIMT_FAULT, "block 512, warp 0, lane 0");
    OK(simt_copy_out(device, words, x, sizeof words));
    CHECK(words[0] == 101 && words[1] == 2 && words[WORDS / 2] == 2 && words[WORDS - 1] == 1);
    uint64_t sum = 0;
    for (size_t i = 0; i < WORDS; i++)
        sum += words[i] * i;
    const char *json;
    OK(simt_launch_json(device, &json));
    char *outcome = malloc(strlen(json) + 64);
    int length = sprintf(outcome, "%s%llu", json, (unsigned long long)sum);
    OK(bump(module, BLOCKS, x, -1));
    sprintf(outcome + length, " %.0f", property("cycle"));
    return outcome;
}

// One instruction at a time, nothing can run ahead, and so nothing has to be taken back.
static void test_exact_stops(const char *const *options, const char *const *in_order) {
    char *ahead = fault_late(options, UINT64_MAX), *stepped = fault_late(in_order, 1);
    CHECK(!strcmp(ahead, stepped));
    free(ahead);
    free(stepped);
}

static void test_pieces_and_limits(void) {
    SimtModule module = start(OPTIONS("--max-instructions", "5000", "--max-output", "4"));
    SimtAddress x = allocate(128 * 500, "x");
    SimtKernel forever = kernel(module, "forever"), count = kernel(module, "count");
    MISUSE(simt_launch_continue(device, 1, NULL), "no launch is unfinished");
    OK(simt_launch_begin(device, forever, SHAPE(8, 64), NULL, 0));
    CHECK(simt_launch_continue(device, 1000, NULL) == SIMT_UNFINISHED);
    CHECK(statistic("warp_instructions") == 1000);
    MISUSE(simt_deallocate(device, x), "a launch is unfinished");
    MISUSE(simt_module_unload(device, module), "a launch is unfinished");
    OK(simt_launch_stop(device));
    const char *json;
    OK(simt_launch_json(device, &json));
    CHECK(strstr(json, "\"status\": \"unfinished\"") != NULL);

    // Each launch has the limits to itself.
    for (int i = 0; i < 2; i++) {
        FAILS(simt_launch(device, forever, SHAPE(8, 64), NULL, 0), SIMT_LIMIT, "limit of 5000");
        CHECK(statistic("warp_instructions") == 5000);
        OK(simt_launch(device, count, SHAPE(1, 2), NULL, 0));
    }
    FAILS(simt_launch(device, count, SHAPE(1, 2), NULL, 0), SIMT_LIMIT, "output limit");
    FAILS(simt_launch(device, kernel(module, "empty"), SHAPE(5001, 1), NULL, 0), SIMT_LIMIT,
          "no instructions");
    CHECK(statistic("warp_instructions") == 0);

    OK(simt_launch_begin(device, kernel(module, "bump"), SHAPE(500, 32),
                         ARGUMENTS(simt_address(x), simt_integer(-1))));
    double early, late, end;
    CHECK(simt_launch_continue(device, 1000, &early) == SIMT_UNFINISHED);
    CHECK(simt_launch_continue(device, 2000, &late) == SIMT_UNFINISHED);
    OK(simt_launch_continue(device, UINT64_MAX, &end));
    CHECK(early < late && late < 1 && end == 1);
}

static void test_findings(void) {
    SimtModule one = start(OPTIONS("--check", "")), two;
    OK(load("\n\n.kernel k(u32 *x)\nstore [x], blockIdx.x\n", &two));
    SimtArgument x = simt_address(allocate(128, "x"));
    const SimtFindingInfo *const *findings;
    size_t count;
    for (int i = 0; i < 2; i++) {
        FAILS(simt_launch(device, kernel(two, "k"), SHAPE(2, 1), &x, 1), SIMT_FINDINGS,
              "allocation 'x'");
        OK(simt_launch_findings(device, &findings, &count));
        CHECK(count == 1 && !strcmp(findings[0]->kind, "race") && findings[0]->line == 4);
        CHECK(findings[0]->count == 1);
        OK(simt_launch(device, kernel(one, "race"), SHAPE(1, 1), &x, 1));
        OK(simt_launch_findings(device, NULL, &count));
        CHECK(count == 0);
        FAILS(bump(one, 1, (SimtAddress)x.integer, 3), SIMT_FAULT, "trap");
    }
}

// Each of toy's four SMs issues an instruction a cycle.
static void test_estimates(void) {
    start(OPTIONS("--estimate", ""));
    SimtModule module;
    OK(load(".kernel k(u32 *x)\nload %n, [x]\nagain: sub %n, %n, 1\n@%n branch again\n", &module));
    SimtArgument x = simt_address(allocate(4, "x"));
    for (uint32_t rounds = 100; rounds <= 200; rounds += 100) {
        OK(simt_copy_in(device, (SimtAddress)x.integer, &rounds, sizeof rounds));
        OK(simt_launch(device, kernel(module, "k"), SHAPE(8192, 256), &x, 1));
        double ratio = statistic("cycles") / (8192.0 * 8 * (1 + 2 * rounds) / 4);
        CHECK(statistic("estimated") == 1 && ratio > 0.97 && ratio < 1.03);
    }
    OK(simt_launch(device, kernel(module, "k"), SHAPE(1, 32), &x, 1));
    CHECK(statistic("estimated") == 0);
}

static void write_text(void *buffer, const char *text, size_t length) {
    strncat(buffer, text, length);
    MISUSE(simt_launch_stop(device), "a callback may not");
}

static const void *read_file(void *context, const char *path, size_t *length) {
    for (const char *const *file = context; *file; file += 2)
        if (!strcmp(file[0], path)) {
            *length = strlen(file[1]);
            return file[1];
        }
    return NULL;
}

static void test_callbacks(void) {
    const char *main_file = ".include \"n.s\"\n.global i32 x[] = file(\"x.csv\")\n"
                            ".kernel k()\nload r1, [x + 4]\nprint \"%d %d\", r1, N\n";
    const char *files[] = {"lab/main.s", main_file, "lab/n.s",    ".equ N, 12\n",
                           "lab/x.csv",  "3\n4\n",  "small.yaml", "base: toy\nsms: 3\n",
                           NULL};
    Simt *simt = simt_new();
    OK(simt_set_file_reader(simt, read_file, files));
    CHECK(simt_add_file(simt, "absent.s") == SIMT_BAD_INPUT);
    OK(simt_add_file(simt, "lab/main.s"));
    OK(simt_set(simt, "--machine", "small.yaml"));
    simt_device_free(device);
    OK(simt_device_new(simt, &device));
    SimtModule module;
    OK(simt_module_load(device, simt, &module));
    char buffer[64] = "";
    OK(simt_device_set_writer(device, write_text, buffer));
    OK(simt_launch(device, kernel(module, "k"), SHAPE(1, 1), NULL, 0));
    CHECK(!strcmp(buffer, "4 12") && printed("") && property("sms") == 3);

    SimtDevice *none = device;
    OK(simt_set(simt, "--machine", "nonesuch"));
    CHECK(simt_device_new(simt, &none) == SIMT_BAD_USAGE && !none);
    CHECK(simt_deallocate(none, 0) == SIMT_BAD_USAGE && simt_device_messages(none)[0]);
    simt_free(simt);
}

static void test_reports(void) {
    SimtModule module;
    SimtReport *plain, *profiled;
    const char *printed;
    double value;
    start(OPTIONS("--machine", "toy"));
    MISUSE(simt_launch_report(device, &plain), "no results");
    OK(load(".global i32 x\n.kernel k()\nstore [x], 6\n.launch k<<<2, 1>>>()\n.print x\n",
            &module));
    CHECK(simt_module_step(device, module, 0, NULL) == SIMT_UNFINISHED);
    OK(simt_launch_continue(device, 100, NULL));
    OK(simt_launch_report(device, &plain));
    OK(simt_module_step(device, module, 1, &printed));
    CHECK(strcmp(printed, "x = 6\n") == 0);
    MISUSE(simt_module_step(device, module, 2, NULL), "has 2 steps");
    OK(simt_device_set_profiling(device, 1));
    OK(simt_launch(device, kernel(module, "k"), SHAPE(1, 1), NULL, 0));
    OK(simt_launch_report(device, &profiled));
    simt_device_free(device);
    device = NULL;

    OK(simt_report_statistic(plain, "warp_instructions", &value));
    CHECK(value == 2 && simt_report_statistic(plain, "nonesuch", NULL) == SIMT_BAD_USAGE);
    CHECK(strstr(simt_report_text(plain, SIMT_JSON), "\"kernel\": \"k\""));
    CHECK(strstr(simt_report_text(plain, SIMT_SUMMARY_HTML), "2 issued"));
    CHECK(!*simt_report_text(plain, SIMT_PROFILE) && !simt_report_text(plain, (SimtForm)5));
    CHECK(strstr(simt_report_text(profiled, SIMT_PROFILE_HTML), "store [x], 6"));
    simt_report_free(plain);
    simt_report_free(profiled);
}

int main(void) {
    test_modules();
    test_memory();
    test_arguments();
    test_structs(false);
    test_structs(true);
    test_what_lasts();
    test_exact_stops(OPTIONS("--jobs", "2"), OPTIONS("--jobs", "1"));
    test_exact_stops(OPTIONS("--set", "l2.bytes=8192"), OPTIONS("--set", "l2.bytes=8192"));
    test_exact_stops(OPTIONS("--fast", "", "--jobs", "2"), OPTIONS("--fast", ""));
    test_pieces_and_limits();
    test_findings();
    test_estimates();
    test_reports();
    test_callbacks();
    simt_device_free(device);
    return 0;
}
