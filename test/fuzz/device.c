// Fuzzes a device's functions. The input is a sequence of calls, with good, stale and wild handles,
// addresses and sizes. A copy of each allocation says what the device must hold.
#include "lib/simt.h"
#include "test/fuzz/fuzz.h"

#include <string.h>

static const char KERNELS[] =
    ".global u32 total\n"
    ".kernel bump(u8 *x, u32 n)\n"
    "mad %i, blockIdx.x, blockDim.x, threadIdx.x\nset.ge %out, %i, n\n@%out exit\n"
    "load.u8 %v, [x + %i]\nadd %v, %v, 1\nstore.u8 [x + %i], %v\natom.add %v, [total], 1\n"
    ".kernel race(u32 *x, u32 n)\nstore [x], blockIdx.x\nprint \"%u\\n\", n\n"
    ".kernel spin(f16 a, u64 b)\n.local u32 s[64]\nagain: store [s], 1\nbarrier\nbranch again\n"
    ".kernel empty()\n";
static const char PLACED[] =
    ".global u8 fixed[300] at 0x100100 in host = iota\n.global u32 p align 1024 = fixed\n"
    ".kernel poke(u8 *x, u32 n)\nload %p, [p]\nstore.u8 [%p + threadIdx.x], n\n";
static const char *const SOURCES[] = {KERNELS, PLACED, ".global u8 large[200000]\n",
                                      "not assembly\n"};

static const char *const OPTIONS[][2] = {
    {"--fast", NULL},        {"--check", NULL},          {"--jobs", "2"},        {"--shuffle", "1"},
    {"--max-cycles", "900"}, {"--set", "l2.bytes=4096"}, {"--machine", "scalar"}};

enum { SLOTS = 8, MOST_BYTES = 2048 };

typedef struct {
    SimtAddress address; // It stays after a free, to be used by mistake.
    size_t bytes;        // 0 once it is freed.
    uint8_t copy[MOST_BYTES];
} Allocation;

typedef struct {
    Trial *trial;
    size_t at;
    SimtDevice *device;
    SimtModule modules[SLOTS];
    Allocation allocations[SLOTS];
    bool is_unfinished;
} Host;

static unsigned next(Host *host) {
    return host->at < host->trial->length ? host->trial->bytes[host->at++] : 0;
}

// Mostly small, and sometimes at the edge of a type.
static uint64_t next_number(Host *host) {
    unsigned first = next(host);
    return first < 192   ? first
           : first < 240 ? first % 8 * 256 + next(host)
                         : (UINT64_C(1) << next(host) % 64) - first % 2;
}

static SimtAddress next_address(Host *host) {
    unsigned choice = next(host);
    SimtAddress address = host->allocations[choice % SLOTS].address;
    return choice < 128 ? address : choice < 240 ? address + next_number(host) : next_number(host);
}

static SimtKernel next_kernel(Host *host) {
    unsigned choice = next(host);
    SimtModule module = host->modules[choice % SLOTS];
    return choice < 240 ? module << 32 | choice / SLOTS % 5 : next_number(host);
}

static SimtStatus checked(const Host *host, SimtStatus status) {
    expect(host->trial,
           status == SIMT_OK || status == SIMT_UNFINISHED || simt_device_messages(host->device)[0],
           "a failure has a message");
    return status;
}

// The allocation that holds all those bytes, or NULL.
static Allocation *holder(Host *host, SimtAddress address, uint64_t bytes) {
    for (Allocation *each = host->allocations; each < host->allocations + SLOTS; each++)
        if (address - each->address < each->bytes &&
            bytes <= each->bytes - (address - each->address))
            return each;
    return NULL;
}

// Compares each allocation with its copy, or after a launch with no known result, renews the copy.
static void read_back(Host *host, bool compares) {
    for (Allocation *each = host->allocations; each < host->allocations + SLOTS; each++) {
        uint8_t bytes[MOST_BYTES];
        expect(host->trial,
               simt_copy_out(host->device, bytes, each->address, each->bytes) == SIMT_OK,
               "an allocation can be read");
        expect(host->trial, !compares || memcmp(bytes, each->copy, each->bytes) == 0,
               "memory holds what was put there");
        memcpy(each->copy, bytes, each->bytes);
    }
}

static void load(Host *host) {
    const char *source = SOURCES[next(host) % COUNT_OF(SOURCES)];
    Simt *program = simt_new();
    simt_add_bytes(program, "fuzz.s", source, strlen(source));
    checked(host, simt_module_load(host->device, program, &host->modules[next(host) % SLOTS]));
    simt_free(program);
}

static void allocate(Host *host) {
    Allocation *slot = &host->allocations[next(host) % SLOTS];
    size_t bytes = next_number(host);
    SimtAddress address;
    if (checked(host,
                simt_allocate(host->device, bytes, (SimtHome)(next(host) % 4), "a", &address)))
        return;
    expect(host->trial, bytes == 0 || !holder(host, address, 1), "allocations are apart");
    *slot = (Allocation){address, bytes < MOST_BYTES ? bytes : MOST_BYTES, {0}};
}

static void deallocate(Host *host) {
    SimtAddress address = next_address(host);
    Allocation *owner = holder(host, address, 1);
    SimtStatus status = checked(host, simt_deallocate(host->device, address));
    if (owner)
        expect(host->trial,
               (status == SIMT_OK) == (owner->address == address && !host->is_unfinished),
               "only an allocation's start frees it");
    if (owner && status == SIMT_OK)
        owner->bytes = 0;
}

static void copy_in(Host *host) {
    SimtAddress address = next_address(host);
    uint64_t count = next_number(host);
    uint8_t bytes[MOST_BYTES];
    memset(bytes, (int)next(host), sizeof bytes);
    Allocation *owner = holder(host, address, count);
    SimtStatus status = checked(
        host, simt_copy_in(host->device, address, count <= sizeof bytes ? bytes : NULL, count));
    expect(host->trial, !owner || host->is_unfinished || status == SIMT_OK, "a good copy works");
    if (owner && status == SIMT_OK)
        memcpy(owner->copy + (address - owner->address), bytes, count);
    else if (status == SIMT_OK && !host->is_unfinished)
        read_back(host, false);
}

static SimtArgument next_argument(Host *host) {
    static const uint8_t bytes[8] = {0, 2, 16};
    unsigned choice = next(host);
    return choice < 240   ? simt_integer((int64_t)next_number(host))
           : choice < 245 ? simt_real((double)next_number(host))
           : choice < 253 ? simt_bytes(bytes, next(host) % 9)
                          : (SimtArgument){.kind = (SimtArgumentKind)(next(host) % 8)};
}

static void launch(Host *host, bool whole) {
    SimtKernel kernel = next_kernel(host);
    SimtShape shape = {.grid = {(uint32_t)next_number(host)},
                       .block = {(uint32_t)next_number(host)}};
    unsigned odd = next(host);
    if (odd >= 240)
        shape = (SimtShape){{shape.grid[0], next(host), 2}, {shape.block[0], 2}, next_number(host)};
    SimtAddress address = next_address(host);
    SimtArgument arguments[3] = {odd % 8 == 7 ? next_argument(host) : simt_address(address)};
    arguments[1] = next_argument(host);
    size_t count = odd < 192 ? 2 : odd % 4;
    SimtStatus status = checked(host, (whole ? simt_launch : simt_launch_begin)(
                                          host->device, kernel, &shape, arguments, count));
    host->is_unfinished |= !whole && status == SIMT_OK;
    if (host->is_unfinished)
        return;

    // Only bump has a result that is known.
    const SimtKernelInfo *info;
    simt_kernel_info(host->device, kernel, &info);
    uint64_t threads = (uint64_t)shape.grid[0] * shape.block[0], n = (uint64_t)arguments[1].integer;
    n = n < threads ? n : threads;
    Allocation *owner = holder(host, address, n);
    bool is_known = status == SIMT_OK && strcmp(info->name, "bump") == 0 && owner && odd < 192 &&
                    odd % 8 != 7 && arguments[1].kind == SIMT_INTEGER;
    for (uint64_t i = 0; is_known && i < n; i++)
        owner->copy[address - owner->address + i]++;
    read_back(host, is_known || status == SIMT_BAD_USAGE || status == SIMT_BAD_INPUT);
}

static void go_on(Host *host, bool stops) {
    double done = 0;
    SimtStatus status =
        checked(host, stops ? simt_launch_stop(host->device)
                            : simt_launch_continue(host->device, next_number(host), &done));
    expect(host->trial, done >= 0 && done <= 1, "progress is a share");
    if (status != SIMT_UNFINISHED)
        read_back(host, !host->is_unfinished);
    host->is_unfinished = status == SIMT_UNFINISHED;
}

static void ask(Host *host) {
    SimtDevice *device = host->device;
    checked(host, simt_launch_statistic(device, "cycles", NULL));
    checked(host, simt_launch_json(device, NULL));
    checked(host, simt_launch_output(device, NULL, NULL));
    checked(host, simt_launch_findings(device, NULL, NULL));
    checked(host, simt_find_global(device, host->modules[next(host) % SLOTS], "total", NULL));
    SimtKernel kernel = next_kernel(host);
    unsigned threads = (unsigned)next_number(host);
    checked(host, simt_kernel_occupancy(device, kernel, threads, next_number(host), NULL));
}

static void fuzz_one(Trial *trial) {
    Host *host = NEW(trial->pool, Host);
    host->trial = trial;
    Simt *options = simt_new();
    simt_set(options, "--jobs", "1");
    simt_set(options, "--max-instructions", "10000");
    simt_set(options, "--max-memory", "512K");
    simt_set(options, "--max-output", "4K");
    for (unsigned i = 0, chosen = next(host); i < COUNT_OF(OPTIONS); i++)
        if (chosen >> i & 1)
            simt_set(options, OPTIONS[i][0], OPTIONS[i][1]);
    expect(trial, simt_device_new(options, &host->device) == SIMT_OK, "the options are good");
    simt_free(options);
    for (unsigned calls = 0; calls < 64 && host->at < trial->length; calls++) {
        switch (next(host) % 10) {
        case 0: load(host); break;
        case 1:
            checked(host, simt_module_unload(host->device, host->modules[next(host) % SLOTS]));
            break;
        case 2: allocate(host); break;
        case 3: deallocate(host); break;
        case 4: copy_in(host); break;
        case 5: launch(host, true); break;
        case 6: launch(host, false); break;
        case 7: go_on(host, false); break;
        case 8: go_on(host, true); break;
        default: ask(host); break;
        }
    }
    simt_device_free(host->device);
}
