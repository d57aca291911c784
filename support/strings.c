#include "support/strings.h"

#include <ctype.h>

bool ends_with(const char *string, const char *end) {
    size_t length = strlen(string), end_length = strlen(end);
    return length >= end_length && strcmp(string + length - end_length, end) == 0;
}

char *trim(char *string) {
    while (isspace((unsigned char)*string))
        string++;
    for (size_t length = strlen(string); length > 0 && isspace((unsigned char)string[length - 1]);)
        string[--length] = '\0';
    return string;
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

int compare_strings(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

const char *path_from_folder(const char *folder, const char *path) {
    size_t length = folder ? strlen(folder) : 0;
    if (length > 1 && starts_with(path, folder) && path[length] == '/')
        path += length + 1;
    return starts_with(path, "./") ? path + 2 : path;
}
