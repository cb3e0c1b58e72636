/*
 * Signing makes three passes over the rounds: to commit, to answer the first
 * challenge, and to answer the second. Each pass derives a round's parties
 * again, so that only one round is in memory at a time.
 */
#include "challenge.h"
#include "encoding.h"
#include "instance.h"
#include "perk.h"
#include "permutation.h"
#include "round.h"

typedef struct {
	perk_instance instance;
	perk_challenges challenges;
	uint8_t pi_inverse[PERK_N];
	uint8_t roots[PERK_ROUNDS * PERK_SEED_BYTES];
	perk_permutations firsts;
	perk_round round;
} signer;

static void start(signer *s, const perk_key *key,
		  const uint8_t coins[PERK_COINS_BYTES])
{
	uint8_t pi[PERK_N];

	perk_expand_instance(&s->instance, key->pk);
	perk_expand_secret(pi, key->seed);
	perk_identity(s->pi_inverse);
	perk_permute_positions(s->pi_inverse, pi);
	memcpy(s->round.salt, coins + PERK_SEED_BYTES, PERK_SALT_BYTES);
	perk_expand_seed(s->roots, sizeof(s->roots), s->round.salt, coins);
}

static void commit(perk_hash *h1, signer *s, uint8_t number)
{
	perk_round *round = &s->round;
	uint16_t masks[PERK_N];
	uint16_t image[PERK_M];
	uint8_t commitments[2 * PERK_HASH_BYTES];

	perk_grow_tree(round, &s->roots[number * PERK_SEED_BYTES]);

	/* first[i] = P^-1[pi[i]], where P is all the other permutations. */
	perk_identity(round->first);
	perk_sum_masks(masks, round->first, round);
	perk_permute_positions(round->first, s->pi_inverse);
	memcpy(&s->firsts.entries[number * PERK_N], round->first, PERK_N);

	for (size_t end = PERK_PARTIES; end > 0; end -= 2) {
		perk_commit_to_pair(commitments, round, number, end - 1);
		perk_hash_bytes(h1, commitments, sizeof(commitments));
	}
	perk_multiply(image, &s->instance, masks);
	perk_commit_to_image(commitments, round, number, image);
	perk_hash_bytes(h1, commitments, PERK_HASH_BYTES);
}

/* Brings a round back, and gives the share that party 0 starts from. */
static void resume(uint16_t share[PERK_N], signer *s, uint8_t number)
{
	perk_grow_tree(&s->round, &s->roots[number * PERK_SEED_BYTES]);
	memcpy(s->round.first, &s->firsts.entries[number * PERK_N], PERK_N);
	perk_combine(share, s->challenges.kappa[number], s->instance.x, PERK_N);
}

static void respond(perk_hash *h2, signer *s, uint8_t number)
{
	uint16_t share[PERK_N];

	resume(share, s, number);
	for (size_t party = 0; party < PERK_PARTIES; party++) {
		perk_advance_share(share, &s->round, party);
		perk_hash_words(h2, share, PERK_N);
	}
}

static void reveal(uint8_t signature[PERK_SIGNATURE_BYTES], signer *s,
		   uint8_t number)
{
	const size_t hidden = s->challenges.hidden[number];
	uint8_t *opening =
		&signature[PERK_AT_OPENINGS + number * PERK_OPENING_BYTES];
	uint16_t share[PERK_N];

	resume(share, s, number);
	for (size_t party = 0; party <= hidden; party++)
		perk_advance_share(share, &s->round, party);
	perk_pack_elements(&signature[PERK_AT_SHARES], number * PERK_N, share,
			   PERK_N);
	perk_commit_to_party(opening, &s->round, number, hidden);
	perk_open_tree(opening + PERK_HASH_BYTES, &s->round, hidden);

	/* With all the other parties open, party 0's would give away pi. */
	if (hidden == 0)
		perk_identity(&s->firsts.entries[number * PERK_N]);
}

void perk_sign_internal(uint8_t signature[PERK_SIGNATURE_BYTES],
			const perk_key *key, const uint8_t *message,
			size_t message_size,
			const uint8_t coins[PERK_COINS_BYTES])
{
	signer s;
	perk_hash first;
	perk_hash second;
	uint8_t h1[PERK_HASH_BYTES];
	uint8_t h2[PERK_HASH_BYTES];

	start(&s, key, coins);
	perk_start_transcript(&first, s.round.salt, message, message_size,
			      key->pk);
	second = first;

	for (uint8_t number = 0; number < PERK_ROUNDS; number++)
		commit(&first, &s, number);
	perk_hash_finish(h1, &first, PERK_DOMAIN_H1);
	SPLIT_DECLASSIFY(h1, sizeof(h1), "h1 is part of the signature");
	perk_first_challenge(&s.challenges, h1);

	perk_hash_bytes(&second, h1, sizeof(h1));
	for (uint8_t number = 0; number < PERK_ROUNDS; number++)
		respond(&second, &s, number);
	perk_hash_finish(h2, &second, PERK_DOMAIN_H2);
	SPLIT_DECLASSIFY(h2, sizeof(h2), "h2 is part of the signature");
	perk_second_challenge(&s.challenges, h2);

	memcpy(&signature[PERK_AT_SALT], s.round.salt, PERK_SALT_BYTES);
	memcpy(&signature[PERK_AT_H1], h1, sizeof(h1));
	memcpy(&signature[PERK_AT_H2], h2, sizeof(h2));
	for (uint8_t number = 0; number < PERK_ROUNDS; number++)
		reveal(signature, &s, number);
	perk_pack_permutations(&signature[PERK_AT_PERMUTATIONS], &s.firsts);
}

void perk_sign(uint8_t signature[PERK_SIGNATURE_BYTES], const perk_key *key,
	       const uint8_t *message, size_t message_size)
{
	uint8_t coins[PERK_COINS_BYTES];

	perk_random(coins, sizeof(coins));
	perk_sign_internal(signature, key, message, message_size, coins);
}
