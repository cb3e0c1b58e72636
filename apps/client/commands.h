/* The client's commands, and what the command line gives them. */
#ifndef COMMANDS_H
#define COMMANDS_H

#include "../../services/keys/kem.h"
#include "../common/cli/command_line.h"
#include "client.h"

struct options {
	const char *name; /* of a key or a pinned peer */
	const char *in;
	const char *out;
	const char *to_key;
	const char *info;
	const char *psk;
	const char *psk_id;
	uint16_t aead;
	uint16_t kdf; /* which the TA takes as a part of aead */
	bool der;
	bool pinned;
	bool no_peers;
	bool delete_all;
	bool by_group;
	uint32_t group;
};

extern struct options options;

/* clang-format off */
#define COMMON_OPTIONS \
	{"in", required_argument, NULL, 'i'}, \
	{"out", required_argument, NULL, 'o'}, \
	{"der", no_argument, NULL, 'd'}, \
	{"pinned", no_argument, NULL, 'p'}, \
	{"no-peers", no_argument, NULL, 'N'}, \
	{"delete-all", no_argument, NULL, 'D'}, \
	{"to-key", required_argument, NULL, 't'}, \
	{"info", required_argument, NULL, 'n'}, \
	{"aead", required_argument, NULL, 'a'}, \
	{"psk", required_argument, NULL, 'k'}, \
	{"psk-id", required_argument, NULL, 'K'}, \
	{"group", required_argument, NULL, 'g'}, \
	{"help", no_argument, NULL, 'h'}
/* clang-format on */

/* Takes one of those. */
void set_option(int letter, const char *value);

/* Reads the command line and runs its command. */
void run_client(const struct command_line *line, int argc, char **argv);

/* Opens the session on first use, so that bad input needs no TEE. */
API(session) * session(void);

/* Ends the program with the cause, if there is an error. */
void check(API(error) error);

API(key_handle) load_key(void);
API(peer_handle) find_pinned(void);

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

/* Each client has its own of these. */

void run_keygen(void);
void run_import(void);

/* A public key is in the form that the TA takes. */
void read_public_key(const char *path, uint8_t ek[KEM_PUBLIC_KEY_BYTES]);
void write_public_key(const uint8_t ek[KEM_PUBLIC_KEY_BYTES]);

/* The size of an encapsulation to this peer or key. */
size_t peer_enc_bytes(API(peer_handle) peer);
size_t key_enc_bytes(API(key_handle) key);

/* NULL if the status is not one of this service alone. */
const char *own_status(int status);

#endif
