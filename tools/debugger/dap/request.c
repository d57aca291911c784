// Reading a request's arguments, and wording what is said back.
#include "support/numeral.h"
#include "tools/debugger/dap/adapter.h"

#include <string.h>

static const char *const type_names[] = {
    [JSON_OBJECT] = "an object",       [JSON_ARRAY] = "a list",       [JSON_STRING] = "a string",
    [JSON_INTEGER] = "a whole number", [JSON_TRUE] = "true or false",
};

// NULL if it is missing or wrong.
static json_t *read_value(Request *request, json_t *object, const char *key, json_type type,
                          bool is_required) {
    json_t *value = json_object_get(object, key);
    if (!value || json_is_null(value)) {
        if (is_required)
            diag_error(&request->diagnostics, NO_SPAN, "'%s' is missing", key);
        return NULL;
    }
    if (json_typeof(value) == type || (type == JSON_TRUE && json_is_false(value)))
        return value;
    diag_error(&request->diagnostics, NO_SPAN, "'%s' must be %s", key, type_names[type]);
    return NULL;
}

json_int_t request_integer(Request *request, json_t *object, const char *key,
                           json_int_t otherwise) {
    json_t *value = read_value(request, object, key, JSON_INTEGER, otherwise == REQUIRED);
    json_int_t number = json_integer_value(value);
    if (number < INT32_MIN || number > UINT32_MAX) {
        diag_error(&request->diagnostics, NO_SPAN, "'%s' does not fit in 32 bits", key);
        return 0;
    }
    return value || otherwise == REQUIRED ? number : otherwise;
}

const char *request_text(Request *request, json_t *object, const char *key, const char *otherwise) {
    json_t *value = read_value(request, object, key, JSON_STRING, !otherwise);
    return value ? json_string_value(value) : otherwise ? otherwise : "";
}

bool request_flag(Request *request, json_t *object, const char *key) {
    json_t *value = read_value(request, object, key, JSON_TRUE, false);
    return json_is_true(value);
}

json_t *request_list(Request *request, json_t *object, const char *key, json_type type) {
    json_t *list = read_value(request, object, key, JSON_ARRAY, false);
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (json_typeof(json_array_get(list, i)) != type) {
            diag_error(&request->diagnostics, NO_SPAN, "each item of '%s' must be %s", key,
                       type_names[type]);
            return NULL;
        }
    }
    return list;
}

uint32_t request_address(Request *request, json_t *object, const char *key) {
    const char *text = request_text(request, object, key, NULL);
    Numeral address = numeral_read(text, strlen(text));
    if (!has_failed(request) && (address.length == 0 || text[address.length] ||
                                 address.kind != NUMERAL_WHOLE || address.magnitude > UINT32_MAX))
        diag_error(&request->diagnostics, NO_SPAN, "'%s' must be an address, not '%s'", key, text);
    return (uint32_t)address.magnitude + (uint32_t)request_integer(request, object, "offset", 0);
}

const char *complaint(const Diagnostics *diagnostics) {
    static const char prefix[] = "error: ";
    const char *text = text_string(&diagnostics->text);
    if (strncmp(text, prefix, sizeof prefix - 1) == 0)
        text += sizeof prefix - 1;
    size_t length = strlen(text);
    return pool_copy(diagnostics->text.pool, text, length - (length && text[length - 1] == '\n'));
}

void send_output(Adapter *adapter, const char *category, const char *bytes, size_t length) {
    if (length > 0)
        connection_send_event(
            &adapter->connection, "output",
            json_pack("{ss so}", "category", category, "output", json_bytes(bytes, length)));
}
