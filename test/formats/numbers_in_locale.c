// Reads and prints numbers after taking the environment's locale, as an embedding program might.
#include "formats/data.h"
#include "isa/print_format.h"
#include "isa/values.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    setlocale(LC_ALL, "");
    printf("host: %.1f\n", 1.5);

    Pool *pool = pool_new(NULL);
    Diagnostics diagnostics = {.text.pool = pool};
    const char *table = "1.5,0.12345678901234568,2.5e-30", *format = "%.2lf%10.1le%12.3lg";
    Variable declared = {"x", .type = TYPE_F64, .rank = 1};
    DataArray array;
    if (!data_read(pool, "a.csv", table, strlen(table), &declared, NO_SPAN, &diagnostics, &array))
        return 1;
    Text values = {.pool = pool}, formatted = {.pool = pool};
    const char *end = format + strlen(format);
    FormatPiece piece;
    for (size_t i = 0; format_next_piece(&format, end, &piece); i++) {
        text_add_char(&values, ' ');
        value_format(TYPE_F64, element_read(TYPE_F64, array.bytes, i), &values);
        format_number(&piece, element_read(TYPE_F64, array.bytes, i), &formatted);
    }
    printf("values:%s\nformatted: %s\n", text_string(&values), text_string(&formatted));
    pool_destroy(pool);
    return 0;
}
