/* Sorts a connection's messages: scene commands into its pending frame, the rest into jobs. */
#pragma once

#include "server/net/connection.h"

/* Sorts every whole message received. False if the connection cannot go on; it has been told why.
 */
bool intake_received(connection *client);

/* Queues an error, as the answer to `message` if that is not NULL. False if memory ran out. */
bool intake_refuse(connection *client, const wire_message *message, const wire_error *error);
