/* Verification, in one pass over the rounds. All that it sees is public. */
#include "challenge.h"
#include "encoding.h"
#include "field.h"
#include "instance.h"
#include "perk.h"
#include "round.h"

typedef struct {
	perk_instance instance;
	uint16_t y[PERK_T * PERK_M];
	perk_challenges challenges;
	perk_permutations firsts;
	perk_round round;
} verifier;

static bool is_identity(const uint8_t p[PERK_N])
{
	bool same = true;

	for (size_t i = 0; i < PERK_N; i++)
		same &= p[i] == i;
	return same;
}

static bool read_share(uint16_t share[PERK_N],
		       const uint8_t signature[PERK_SIGNATURE_BYTES],
		       uint8_t number)
{
	return perk_unpack_elements(share, &signature[PERK_AT_SHARES],
				    number * PERK_N, PERK_N);
}

/* Reads the challenges and the permutations. False if anything is malformed. */
static bool parse(verifier *v, const uint8_t signature[PERK_SIGNATURE_BYTES])
{
	bool valid =
		perk_padding_is_zero(&signature[PERK_AT_SHARES],
				     PERK_ROUNDS * PERK_N * PERK_ELEMENT_BITS);

	memcpy(v->round.salt, &signature[PERK_AT_SALT], PERK_SALT_BYTES);
	perk_first_challenge(&v->challenges, &signature[PERK_AT_H1]);
	perk_second_challenge(&v->challenges, &signature[PERK_AT_H2]);
	valid &= perk_unpack_permutations(&v->firsts,
					  &signature[PERK_AT_PERMUTATIONS]);
	for (uint8_t number = 0; number < PERK_ROUNDS; number++) {
		uint16_t share[PERK_N];

		valid &= read_share(share, signature, number);
		/* No hash covers it, so only one value may be accepted. */
		if (v->challenges.hidden[number] == 0)
			valid &= is_identity(
				&v->firsts.entries[number * PERK_N]);
	}
	return valid;
}

/* Adds every party's share to h2, and leaves the last one in `share`. */
static void replay_parties(perk_hash *h2, uint16_t share[PERK_N],
			   const perk_round *round, size_t hidden,
			   const uint16_t given[PERK_N])
{
	for (size_t party = 0; party < PERK_PARTIES; party++) {
		if (party == hidden)
			memcpy(share, given, PERK_N * sizeof(*share));
		else
			perk_advance_share(share, round, party);
		perk_hash_words(h2, share, PERK_N);
	}
}

static void replay_commitments(perk_hash *h1, const perk_round *round,
			       uint8_t number, size_t hidden,
			       const uint8_t given[PERK_HASH_BYTES])
{
	for (size_t end = PERK_PARTIES; end > 0; end -= 2) {
		uint8_t commitments[2 * PERK_HASH_BYTES];

		perk_commit_to_pair(commitments, round, number, end - 1);
		if (hidden == end - 1)
			memcpy(commitments, given, PERK_HASH_BYTES);
		if (hidden == end - 2)
			memcpy(commitments + PERK_HASH_BYTES, given,
			       PERK_HASH_BYTES);
		perk_hash_bytes(h1, commitments, sizeof(commitments));
	}
}

/* If pi is right, A s_N - sum of kappa_j y_j is A times the masks. */
static void replay_image(perk_hash *h1, const verifier *v, uint8_t number,
			 const uint16_t last_share[PERK_N])
{
	uint16_t image[PERK_M];
	uint16_t expected[PERK_M];
	uint8_t commitment[PERK_HASH_BYTES];

	perk_multiply(image, &v->instance, last_share);
	perk_combine(expected, v->challenges.kappa[number], v->y, PERK_M);
	for (size_t i = 0; i < PERK_M; i++)
		image[i] = perk_reduce_once((uint32_t)image[i] + PERK_Q -
					    expected[i]);
	perk_commit_to_image(commitment, &v->round, number, image);
	perk_hash_bytes(h1, commitment, sizeof(commitment));
}

static void replay(perk_hash *h1, perk_hash *h2, verifier *v,
		   const uint8_t signature[PERK_SIGNATURE_BYTES],
		   uint8_t number)
{
	const size_t hidden = v->challenges.hidden[number];
	const uint8_t *opening =
		&signature[PERK_AT_OPENINGS + number * PERK_OPENING_BYTES];
	uint16_t share[PERK_N];
	uint16_t given[PERK_N];

	perk_regrow_tree(&v->round, opening + PERK_HASH_BYTES, hidden);
	memcpy(v->round.first, &v->firsts.entries[number * PERK_N], PERK_N);
	(void)read_share(given, signature, number); /* parse() has checked it */
	perk_combine(share, v->challenges.kappa[number], v->instance.x, PERK_N);

	replay_parties(h2, share, &v->round, hidden, given);
	replay_commitments(h1, &v->round, number, hidden, opening);
	replay_image(h1, v, number, share);
}

static bool finishes_as(perk_hash *hash, enum perk_domain domain,
			const uint8_t expected[PERK_HASH_BYTES])
{
	uint8_t found[PERK_HASH_BYTES];
	int difference = 0;

	perk_hash_finish(found, hash, domain);
	for (size_t i = 0; i < PERK_HASH_BYTES; i++)
		difference |= found[i] ^ expected[i];
	return !difference;
}

int perk_verify(const uint8_t signature[PERK_SIGNATURE_BYTES],
		const uint8_t pk[PERK_PUBLIC_KEY_BYTES], const uint8_t *message,
		size_t message_size)
{
	verifier v;
	perk_hash first;
	perk_hash second;

	if (!perk_unpack_elements(v.y, pk + PERK_SEED_BYTES, 0,
				  PERK_T * PERK_M))
		return PERK_MALFORMED_KEY;
	if (!parse(&v, signature))
		return PERK_MALFORMED_SIGNATURE;
	perk_expand_instance(&v.instance, pk);

	perk_start_transcript(&first, v.round.salt, message, message_size, pk);
	second = first;
	perk_hash_bytes(&second, &signature[PERK_AT_H1], PERK_HASH_BYTES);
	for (uint8_t number = 0; number < PERK_ROUNDS; number++)
		replay(&first, &second, &v, signature, number);

	if (!finishes_as(&first, PERK_DOMAIN_H1, &signature[PERK_AT_H1]) ||
	    !finishes_as(&second, PERK_DOMAIN_H2, &signature[PERK_AT_H2]))
		return PERK_MISMATCH;
	return 0;
}
