// Prints what numeral_read makes of each line: its length, kind, magnitude and double.
#include "support/numeral.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    static const char *const kinds[] = {"whole", "fraction", "huge", "other"};
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        Numeral numeral = numeral_read(line, strcspn(line, "\n"));
        printf("%zu %s %" PRIu64 " %a\n", numeral.length, kinds[numeral.kind],
               numeral.kind == NUMERAL_WHOLE ? numeral.magnitude : 0, numeral.real);
    }
    return 0;
}
