#include "backlog.h"

#include <fcntl.h>
#include <poll.h>

/* Linux doubles it. One response takes little of it, even in tiny segments. */
#define SEND_BUFFER (64 * 1024)

static bool is_socket_of(int socket, const coap_session_t *connection)
{
	coap_address_t own;
	coap_address_t peer;

	coap_address_init(&own);
	coap_address_init(&peer);
	return !getpeername(socket, &peer.addr.sa, &peer.size) &&
	       !getsockname(socket, &own.addr.sa, &own.size) &&
	       coap_address_equals(&peer,
				   coap_session_get_addr_remote(connection)) &&
	       coap_address_equals(&own,
				   coap_session_get_addr_local(connection));
}

/* libcoap hides the socket, but accept() took the lowest free number. */
int watch_backlog(const coap_session_t *connection)
{
	const int size = SEND_BUFFER;

	for (int socket = 0; fcntl(socket, F_GETFD) >= 0; socket++)
		if (is_socket_of(socket, connection) &&
		    !setsockopt(socket, SOL_SOCKET, SO_SNDBUF, &size,
				sizeof(size)))
			return socket;
	return -1;
}

bool is_backed_up(int socket)
{
	struct pollfd writable = {.fd = socket, .events = POLLOUT};

	return poll(&writable, 1, 0) == 0;
}
