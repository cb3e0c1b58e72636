/* Fair shares. A record is free once it has no session and no allocation. */
#include "split_clients.h"

#include <string.h>

#define MOST_SESSIONS (SPLIT_SESSION_SHARE + SPLIT_SESSION_RESERVE)

static struct split_client clients[MOST_SESSIONS];
static size_t sessions;
struct split_client *split_client;

bool split_is_fair(uint64_t held, uint64_t used, uint64_t share, uint64_t all)
{
	return used < all && held * (all - share) < share * (all - used);
}

bool split_admit(const TEE_Identity *identity)
{
	split_client = NULL;
	for (size_t i = 0; i < MOST_SESSIONS; i++) {
		struct split_client *each = &clients[i];

		if (!each->sessions && !each->heap) {
			split_client = split_client ? split_client : each;
		} else if (!memcmp(&each->identity, identity,
				   sizeof(*identity))) {
			split_client = each;
			break;
		}
	}
	if (!split_client || !split_is_fair(split_client->sessions, sessions,
					    SPLIT_SESSION_SHARE, MOST_SESSIONS))
		return false;
	split_client->identity = *identity;
	split_client->sessions++;
	sessions++;
	return true;
}

void split_dismiss(void)
{
	split_client->sessions--;
	sessions--;
}
