// Global memory: the globals of each module, and the host's allocations.
#ifndef VM_STORAGE_GLOBAL_H
#define VM_STORAGE_GLOBAL_H

#include "support/undo.h"
#include "vm/decode/launch.h"

// The host's vector loads may read this far past the last word that a lane asks for.
enum { OVERREAD_BYTES = 64 };

// What a region holds, and whether that is still its initial value.
typedef struct {
    Pool *pool, *data_pool;
    const Program *program; // NULL for an allocation, which has one variable of bytes.
    VEC(const Variable *) variables;
    UndoArea area;
    uint64_t first_write; // The `launch` that first changed it, 0 if none has, or WRITTEN_BY_HOST.
    bool is_kept_by_host; // See global_keep_at.
} RegionContents;

#define WRITTEN_BY_HOST UINT64_MAX

// An allocation, a global, or several globals that touch.
typedef struct {
    uint32_t address;
    uint64_t bytes;
    uint8_t *memory;
    RegionContents *contents;
} Region;

struct GlobalMemory {
    Pool *pool;
    VEC(Region) regions;            // By address.
    VEC(const Variable *) far_away; // Those in host or peer memory, by address.
    VEC(Variable) freed;            // The latest allocations to go, for a fault to name.
    uint64_t bytes, dram_bytes;
    uint32_t first_address, next_address; // Where there may be room, and where the search begins.

    // So that a launch can be taken back. A region that had its initial value when the launch began
    // needs no saving, but that is known only if every launch has had a number.
    UndoLog *undo;   // NULL if the launch in progress will never be taken back.
    uint64_t launch; // Its number, from 1; or 0 if it may write without global_before_write.
};

GlobalMemory *global_memory_new(Pool *pool, uint32_t first_address);

// Gives the program's globals their memory and their initial values.
void global_map(GlobalMemory *memory, const Program *program);
void global_unmap(GlobalMemory *memory, const Program *program);

// Whether nothing is mapped in those bytes, or less than `gap` from them.
bool global_is_vacant(const GlobalMemory *memory, uint64_t address, uint64_t bytes, uint32_t gap);
// The lowest address from `from` on at which so many bytes have a gap on each side; or 0.
uint32_t global_find_room(const GlobalMemory *memory, uint64_t from, uint64_t bytes);

// Gives the address for the next allocation, or 0 if there is no room.
uint32_t global_choose_address(GlobalMemory *memory, uint64_t bytes, uint32_t alignment);
// Puts so many zeros at a vacant address. `name` is copied.
void global_allocate(GlobalMemory *memory, uint32_t address, uint32_t bytes, Home home,
                     const char *name);
// As device_keep_at.
void global_keep_at(GlobalMemory *memory, uint32_t address, uint8_t *bytes);
// False unless an allocation starts at the address.
bool global_free(GlobalMemory *memory, uint32_t address);

// The last region that starts at or before the address, which may be past its end; or NULL.
static inline const Region *region_before(const GlobalMemory *memory, uint32_t address) {
    const Region *regions = memory->regions.items;
    size_t count = memory->regions.count;
    if (count == 0 || address < regions->address)
        return NULL;
    for (; count > 1; count -= count / 2)
        if (regions[count / 2].address <= address)
            regions += count / 2;
    return regions;
}

// NULL unless all the bytes are in one region.
uint8_t *global_bytes(const GlobalMemory *memory, uint32_t address, uint64_t bytes);
Home global_far_line_home(const GlobalMemory *memory, uint32_t line);

// Where a line is kept: with the host or a peer if any of a global of theirs is in it.
static inline Home global_line_home(const GlobalMemory *memory, uint32_t line) {
    return memory->far_away.count > 0 ? global_far_line_home(memory, line) : HOME_DRAM;
}

// Reads or writes a word, or as much of one as `bytes` says if that is less.
static inline uint32_t read_piece(const uint8_t *memory, unsigned bytes) {
    if (bytes < 4)
        return bytes == 1 ? memory[0] : memory[0] | (uint32_t)memory[1] << 8;
    uint32_t word;
    memcpy(&word, memory, 4);
    return word;
}

static inline void write_piece(uint8_t *memory, unsigned bytes, uint32_t value) {
    if (bytes >= 4)
        memcpy(memory, &value, 4);
    else if (bytes == 2)
        memcpy(memory, &value, 2);
    else
        memory[0] = (uint8_t)value;
}

// Call this before those lanes each write so many bytes of global memory.
void global_before_write(const GlobalMemory *memory, const Row *addresses, LaneMask lanes,
                         uint32_t bytes);
// The same for one run of bytes. False if the rest of their region needs no call either.
bool global_before_span(const GlobalMemory *memory, uint32_t address, uint32_t bytes);
// Gives their initial values back to the regions that the launch in progress was first to change.
// The undo log has the rest of what it changed.
void global_take_back(GlobalMemory *memory);

#endif
