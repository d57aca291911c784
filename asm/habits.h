// Hints for words that mean something in other assemblers. Each gives NULL if it has none.
#ifndef ASM_HABITS_H
#define ASM_HABITS_H

// For an instruction or a directive, in lower case and without its suffixes.
const char *habit_of_mnemonic(const char *word);
const char *habit_of_suffix(const char *suffix);
// For an undefined symbol, or a %name that nothing writes.
const char *habit_of_function(const char *name);
const char *habit_of_symbol(const char *name);

#endif
