// Copying a C struct copies its padding, which nothing has written. PTX has no struct types, so
// padding is recognised by where it lies, and may then be copied to a global without a finding.
#ifndef ANALYSIS_CHECKER_PADDING_H
#define ANALYSIS_CHECKER_PADDING_H

#include "analysis/checker/state.h"

// Whether these unset bits, of the word that a lane is loading, could all be padding.
bool could_be_padding(RunnerCheck *check, unsigned lane, uint32_t word_address, uint32_t bits);

#endif
