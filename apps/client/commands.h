/* The client's commands, and what the command line gives them. */
#ifndef COMMANDS_H
#define COMMANDS_H

#include "client.h"

#if MLKEM_SET == 512
#include <mlkem512.h>
#elif MLKEM_SET == 768
#include <mlkem768.h>
#else
#include <mlkem1024.h>
#endif

struct options {
	const char *name; /* of a key or a pinned peer */
	const char *in;
	const char *out;
	const char *to_key;
	const char *info;
	const char *psk;
	const char *psk_id;
	uint16_t aead;
	bool der;
	bool pinned;
	bool no_peers;
	bool delete_all;
	bool by_group;
	uint32_t group;
};

extern struct options options;

/* Opens the session on first use, so that bad input needs no TEE. */
API(session) * session(void);

/* Ends the program with the cause, if there is an error. */
void check(API(error) error);

API(key_handle) load_key(void);
API(peer_handle) find_pinned(void);

void run_keygen(void);
void run_import(void);
void run_list(void);
void run_delete(void);
void run_pubkey(void);
void run_pin(void);
void run_unpin(void);
void run_lock(void);
void run_status(void);
void run_reset(void);
void run_encrypt(void);
void run_decrypt(void);

#endif
