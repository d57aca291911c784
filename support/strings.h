// Small things to ask of a string.
#ifndef SUPPORT_STRINGS_H
#define SUPPORT_STRINGS_H

#include <stdbool.h>
#include <string.h>

static inline bool starts_with(const char *string, const char *start) {
    return strncmp(string, start, strlen(start)) == 0;
}

bool ends_with(const char *string, const char *end);
// Cuts the spaces from both ends.
char *trim(char *string);
// What follows the last slash.
const char *path_name(const char *path);
// A path under the folder, which may be NULL, as it is named from there. Any other is given back.
const char *path_from_folder(const char *folder, const char *path);
// For qsort, on an array of strings.
int compare_strings(const void *left, const void *right);

#endif
