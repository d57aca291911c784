// The checker: finds the bugs that a repeatable machine hides. It is one observer of a device.
// All that it learns is in the device's state pool, so a snapshot includes it.
#ifndef VM_CHECK_CHECK_H
#define VM_CHECK_CHECK_H

#include "vm/device.h"

typedef struct Checker Checker;

typedef struct {
    bool lanes; // Also report races between the lanes of one warp. PTX always has this.
    // If not NULL, told of each byte each time that it is found to race, on any thread.
    void (*racing_byte)(void *context, uint64_t block, uint32_t address);
    void *context;
} CheckOptions;

// Call it before the device has run or given a snapshot. It lasts as long as the device,
// which `pool` must outlive.
Checker *checker_attach(Pool *pool, Device *device, const Program *program,
                        const CheckOptions *options);

// A checker is for one program, so a device with several modules has one for each, and they take
// turns between launches. Detaching forgets the findings.
void checker_detach(Checker *checker);
void checker_attach_again(Checker *checker);

// Has every launch checked in (cycle, SM) order, which is slower. Only then does a sighting have
// its true moment, and a finding show in checker_count before its launch ends. Call it first.
void checker_keep_order(Checker *checker);

typedef enum {
    FINDING_RACE,
    FINDING_UNINITIALIZED,
    FINDING_SHUFFLE,
    FINDING_BARRIER,
    FINDING_CONVENTION,
    FINDING_BOUNDS,
    FINDING_KIND_COUNT
} FindingKind;

extern const char *const finding_kind_names[FINDING_KIND_COUNT];

// One lane at one instruction. Running to `moment` stops just before the instruction issues.
typedef struct {
    Moment moment; // Only its count of instructions is known: its cycle is NO_LIMIT.
    uint32_t instruction;
    uint64_t block;
    uint32_t warp, lane;
    const char *text; // A sentence that says who it was and what it did.
} Sighting;

// It and its strings last until the device next runs or is restored.
typedef struct {
    FindingKind kind;
    const char *message, *hint;
    // The two places that it is about, which may be one. It is listed under the first.
    uint32_t instruction, other_instruction;
    const char *file; // Of `instruction`; "" and 0 in a stripped program.
    uint32_t line;
    uint64_t count; // Once for each lane, or for a barrier, each warp.
    // The first time that it happened: where it came to light, and the earlier access, the other
    // barrier, the origin of the value or the instruction that did the damage. A race is
    // described anew if it turns up between threads that are further apart.
    Sighting found, earlier;
} Finding;

// Findings in the order that they came to light. The count rises as an instruction issues, so to
// stop at a new one, have an observer's `stops` compare it with what it was, and look once more
// when the run ends. `found.moment` then leads back to just before the instruction.
size_t checker_count(const Checker *checker);
const Finding *checker_finding(const Checker *checker, size_t index);

// What to tell a user at the end: by line, and without those that only follow from a race.
typedef VEC(const Finding *) FindingList;
FindingList checker_findings(Pool *pool, const Checker *checker);

// An error with its notes and hint.
void finding_report(const Finding *finding, const Program *program, Diagnostics *diagnostics);

#endif
