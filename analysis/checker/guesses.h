// A compare-and-swap loop starts from a guess at the word, and the atom.cas then verifies it. A
// stale guess only costs another round, so the load that makes it may race with atomics.
//
// A load counts as a guess once any thread has followed it with an atom.cas on the same word.
#ifndef ANALYSIS_CHECKER_GUESSES_H
#define ANALYSIS_CHECKER_GUESSES_H

#include "analysis/checker/state.h"

// Notes the issuing access, in a kernel that has an atom.cas.
void guesses_follow(RunnerCheck *check);

#endif
