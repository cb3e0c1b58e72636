/* What each identity holds of the things that all clients share. */
#include <tee_internal_api.h>

#include "split_runtime.h"

struct split_client {
	TEE_Identity identity;
	size_t sessions, heap;
};

/* Counts a new session and makes it `split_client`'s, if that is fair. */
bool split_admit(const TEE_Identity *identity);
void split_dismiss(void);

/* Sets PSTATE.DIT for this call, if the processor is known to have it. */
void split_fix_timing(void);
