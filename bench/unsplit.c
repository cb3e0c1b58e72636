/* The source as an ordinary library, in the normal world. */
#include <string.h>
#include <sys/random.h>

#include "../src/mlkem/mlkem.h"
#include "measure.h"

void mlkem_random(uint8_t *out, size_t size)
{
	require(getrandom(out, size, 0) == (ssize_t)size, "getrandom");
}

void bench_prepare(void)
{
}

void bench_round(void)
{
	static mlkem_key key;
	static uint8_t ek[MLKEM_PUBLIC_KEY_BYTES];
	static uint8_t c[MLKEM_CIPHERTEXT_BYTES];
	mlkem_secret sent;
	mlkem_secret received;

	MEASURE("", "keygen", (mlkem_keygen(&key, ek), 0));
	MEASURE("", "encaps", mlkem_encaps_to(&sent, c, ek));
	MEASURE("", "decaps", (mlkem_decaps(&received, &key, c), 0));
	require(!memcmp(sent.bytes, received.bytes, sizeof(sent.bytes)),
		"the secrets agree");
}
