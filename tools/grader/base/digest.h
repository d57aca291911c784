// Digests tell whether an assignment, a test or a submission has changed since it was graded.
#ifndef TOOLS_GRADER_BASE_DIGEST_H
#define TOOLS_GRADER_BASE_DIGEST_H

#include "support/arith.h"
#include "support/map.h"
#include "support/text.h"

#include <inttypes.h>
#include <string.h>

static inline void digest_add_number(uint64_t *digest, uint64_t number) {
    *digest = splitmix64(digest) ^ number;
}

static inline void digest_add_bytes(uint64_t *digest, const void *bytes, size_t length) {
    digest_add_number(digest, hash_bytes(bytes, length));
}

static inline void digest_add_string(uint64_t *digest, const char *string) {
    digest_add_bytes(digest, string, strlen(string));
}

static inline const char *digest_text(Pool *pool, uint64_t digest) {
    return pool_printf(pool, "%016" PRIx64, digest);
}

#endif
