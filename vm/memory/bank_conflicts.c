// Bank conflicts. Word n of shared memory is in bank n mod `banks`, and a bank gives one word in
// each pass. Lanes that want different words of one bank take turns. Lanes that want the same word
// share it in a broadcast, except in an atomic, where each must see what the one before it left.
#include "support/arith.h"
#include "vm/memory/access.h"

unsigned bank_conflict_passes(const Row *address, LaneMask lanes, unsigned bytes, unsigned banks,
                              RequestKind kind) {
    LaneMask asking[MAX_BANKS] = {0}; // One lane for each distinct word that is asked of the bank.
    uint8_t distinct[MAX_BANKS] = {0};
    unsigned most = 0;
    // Accesses are aligned, so two wide ones are the same words or have none in common. The banks
    // of their first words therefore stand for the rest.
    FOR_EACH_LANE (lane, lanes) {
        uint32_t word = address->lane[lane] / 4;
        unsigned bank = word & (banks - 1);
        bool is_broadcast = false;
        FOR_EACH_LANE (other, kind == REQUEST_ATOMIC ? 0 : asking[bank])
            is_broadcast |= address->lane[other] / 4 == word;
        if (is_broadcast)
            continue;
        asking[bank] |= 1U << lane;
        most = (unsigned)max_u64(most, ++distinct[bank]);
    }
    return most * (unsigned)divide_up(bytes, 4 * banks);
}
