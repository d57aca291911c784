// Requests from standard input, and responses and events to standard output.
#ifndef TOOLS_DEBUGGER_DAP_CONNECTION_H
#define TOOLS_DEBUGGER_DAP_CONNECTION_H

#include "support/json.h"
#include "support/vec.h"

// What came from the client: some JSON, or else why it could not be read.
typedef struct {
    json_t *json;
    char error[JSON_ERROR_TEXT_LENGTH + 64];
} Message;

typedef struct {
    Pool *pool;
    int input;
    Text unread;
    bool is_lost;   // The last frame was bad, and the rest of it needs no second error.
    bool is_closed; // Nothing more will come.
    VEC(Message) queue;
    size_t next; // The first message of the queue that has not been taken.
    json_int_t sent;
} Connection;

// Takes standard input for itself, so that a program named "-" cannot read the protocol.
void connection_open(Connection *connection, Pool *pool);
void connection_close(Connection *connection);

// Adds to the queue what has arrived. With `wait`, it waits for some bytes first.
void connection_receive(Connection *connection, bool wait);
// False if the queue is empty. The caller owns the message's JSON.
bool connection_take(Connection *connection, Message *message);
// The command of a request, or "".
const char *message_command(const Message *message);

// These take over `body`, which may be NULL. `error` is NULL for success.
void connection_respond(Connection *connection, const Message *request, const char *error,
                        json_t *body);
void connection_send_event(Connection *connection, const char *event, json_t *body);

#endif
