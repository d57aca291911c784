// The float formats that a host's language lacks.
#include "lib/simt.h"

#include "isa/floats.h"
#include "isa/values.h"

#include <string.h>

static Type float_named(const char *name) {
    Type type = name ? type_named(name, strlen(name)) : TYPE_COUNT;
    return type != TYPE_COUNT && type_table[type].is_float ? type : TYPE_COUNT;
}

SimtStatus simt_convert_floats(const char *to_type, void *to, const char *from_type,
                               const void *from, size_t count) {
    Type wanted = float_named(to_type), given = float_named(from_type);
    if (wanted == TYPE_COUNT || given == TYPE_COUNT || (count > 0 && (!to || !from)))
        return SIMT_BAD_USAGE;
    for (size_t i = 0; i < count; i++) {
        double value = float_decode(given, element_read(given, from, i));
        element_write(wanted, to, i, float_encode(wanted, value, ROUND_NEAREST));
    }
    return SIMT_OK;
}
