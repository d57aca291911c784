// Hints for words that mean something in other assemblers. Each gives NULL if it has none.
#ifndef ASM_HINTS_H
#define ASM_HINTS_H

// For an instruction or a directive, in lower case and without its suffixes.
const char *hint_for_mnemonic(const char *word);
const char *hint_for_suffix(const char *suffix);
// For an undefined symbol, or a %name that nothing writes.
const char *hint_for_function(const char *name);
const char *hint_for_symbol(const char *name);

#endif
