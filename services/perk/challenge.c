#include "challenge.h"

#include "sample.h"

void perk_start_transcript(perk_hash *hash, const uint8_t salt[PERK_SALT_BYTES],
			   const uint8_t *message, size_t message_size,
			   const uint8_t pk[PERK_PUBLIC_KEY_BYTES])
{
	perk_hash_start(hash, salt);
	perk_hash_bytes(hash, message, message_size);
	perk_hash_bytes(hash, pk, PERK_PUBLIC_KEY_BYTES);
}

static void sample_nonzero(uint16_t kappa[PERK_T], perk_stream *stream)
{
	uint16_t any = 0;

	while (!any) {
		perk_sample_elements(kappa, PERK_T, stream);
		for (size_t j = 0; j < PERK_T; j++)
			any |= kappa[j];
	}
}

void perk_first_challenge(perk_challenges *challenges,
			  const uint8_t h1[PERK_HASH_BYTES])
{
	perk_stream stream;

	perk_stream_start(&stream, h1);
	for (size_t number = 0; number < PERK_ROUNDS; number++)
		sample_nonzero(challenges->kappa[number], &stream);
}

void perk_second_challenge(perk_challenges *challenges,
			   const uint8_t h2[PERK_HASH_BYTES])
{
	perk_stream stream;

	perk_stream_start(&stream, h2);
	perk_stream_read(challenges->hidden, PERK_ROUNDS, &stream);
	for (size_t number = 0; number < PERK_ROUNDS; number++)
		challenges->hidden[number] &= PERK_PARTIES - 1;
}
