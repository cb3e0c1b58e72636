/* What the clients of the ML-KEM services alone have. */
#include "../../src/mlkem/mlkem.h"

#include <string.h>

#include "commands.h"
#include "keys.h"

static const struct parameter_set {
	int number;
	const char *algorithm;
} sets[] = {
	{512, "2.16.840.1.101.3.4.4.1"},
	{768, "2.16.840.1.101.3.4.4.2"},
	{1024, "2.16.840.1.101.3.4.4.3"},
};

static const struct parameter_set *const own_set = &sets[MLKEM_K - 2];

bool find_key_type(struct key_type *type, const char *algorithm,
		   struct problem *problem)
{
	*type = (struct key_type){0, MLKEM_SEED_BYTES, MLKEM_PUBLIC_KEY_BYTES,
				  MLKEM_EXPANDED_KEY_BYTES};
	for (size_t i = 0; i < sizeof(sets) / sizeof(*sets); i++)
		if (!strcmp(algorithm, sets[i].algorithm))
			return &sets[i] == own_set ||
			       REFUSE(problem,
				      "is an ML-KEM-%d key: use mlkem%d-client",
				      sets[i].number, sets[i].number);
	return REFUSE(problem, "is not an ML-KEM key");
}

void derive_key(const struct key_type *type, const uint8_t *seed,
		uint8_t expanded[EXPANDED_KEY_MAX],
		uint8_t public_key[PUBLIC_KEY_MAX])
{
	mlkem_key key;

	mlkem_import_key(&key, seed);
	mlkem_to_expanded(expanded, &key);
	memcpy(public_key, key.ek, type->public_bytes);
}

void read_public_key(const char *path, uint8_t ek[MLKEM_PUBLIC_KEY_BYTES])
{
	read_key(path, PUBLIC_KEY, ek);
}

void write_public_key(const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES])
{
	write_key(own_set->algorithm,
		  (struct bytes){ek, MLKEM_PUBLIC_KEY_BYTES});
}

size_t peer_enc_bytes(API(peer_handle) peer)
{
	(void)peer;
	return MLKEM_CIPHERTEXT_BYTES;
}

size_t key_enc_bytes(API(key_handle) key)
{
	(void)key;
	return MLKEM_CIPHERTEXT_BYTES;
}

const char *own_status(int status)
{
	(void)status;
	return NULL;
}

void run_keygen(void)
{
	API(key_handle) key = {0};
	uint8_t ek[MLKEM_PUBLIC_KEY_BYTES];

	open_output(options.out, false);
	check(API(keygen)(session(), &key, ek));
	check(API(key_store)(session(), key, options.name));
	write_public_key(ek);
}

void run_import(void)
{
	API(key_handle) key = {0};
	uint8_t seed[MLKEM_SEED_BYTES];
	API(session) *open = session(); /* first, as failing skips the wipe */
	API(error) error = CONSTANT(OK);

	read_key(options.in, PRIVATE_KEY, seed);
	error = API(import_key)(open, &key, seed);
	explicit_bzero(seed, sizeof(seed));
	check(error);
	check(API(key_store)(open, key, options.name));
}
