/*
 * Notices a TCP client that leaves responses unread. libcoap queues without
 * limit what a socket does not take, its own pongs and errors too.
 */
#ifndef BACKLOG_H
#define BACKLOG_H

#include "link.h"

/* The socket of a connection accepted just now, or -1 if it is gone. */
int watch_backlog(const coap_session_t *connection);
/* Whether that socket is gone, or its buffer is nearly full. */
bool is_backed_up(int socket);

#endif
