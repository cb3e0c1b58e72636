#include "round.h"

#include "party.h"

#define NODE(round, index) (&(round)->tree[(index) * PERK_SEED_BYTES])
#define LEAF(round, party) NODE(round, PERK_PARTIES - 1 + (party))

/* What follows the salt in the hash of a node, and of a party's seed. */
#define NODE_INPUT_BYTES (1 + PERK_SEED_BYTES + 1)
#define SEED_INPUT_BYTES (2 + PERK_SEED_BYTES + 1)

static void node_input(uint8_t input[NODE_INPUT_BYTES], const perk_round *round,
		       size_t index)
{
	input[0] = (uint8_t)index;
	memcpy(input + 1, NODE(round, index), PERK_SEED_BYTES);
	input[NODE_INPUT_BYTES - 1] = PERK_DOMAIN_TREE;
}

/* Derives the level below this one, whose nodes are an even number. */
static void grow_level(perk_round *round, size_t level)
{
	const size_t start = ((size_t)1 << level) - 1;

	for (size_t index = start; index < 2 * start; index += 2) {
		uint8_t inputs[2][NODE_INPUT_BYTES];

		node_input(inputs[0], round, index);
		node_input(inputs[1], round, index + 1);
		perk_hash_pair(NODE(round, 2 * index + 1), round->salt,
			       inputs[0], inputs[1], NODE_INPUT_BYTES);
	}
}

void perk_grow_tree(perk_round *round, const uint8_t root[PERK_SEED_BYTES])
{
	const uint8_t index = 0;
	perk_hash hash;

	perk_hash_start(&hash, round->salt);
	perk_hash_bytes(&hash, &index, 1);
	perk_hash_bytes(&hash, root, PERK_SEED_BYTES);
	perk_hash_finish(NODE(round, 1), &hash, PERK_DOMAIN_TREE);
	for (size_t level = 1; level < PERK_DEPTH; level++)
		grow_level(round, level);
}

/* The sibling of the hidden party's ancestor at this level. */
static size_t sibling(size_t hidden, size_t level)
{
	return ((size_t)1 << level) - 1 + (hidden >> (PERK_DEPTH - level) ^ 1);
}

void perk_open_tree(uint8_t path[PERK_DEPTH * PERK_SEED_BYTES],
		    const perk_round *round, size_t hidden)
{
	for (size_t level = 1; level <= PERK_DEPTH; level++)
		memcpy(&path[(level - 1) * PERK_SEED_BYTES],
		       NODE(round, sibling(hidden, level)), PERK_SEED_BYTES);
}

void perk_regrow_tree(perk_round *round,
		      const uint8_t path[PERK_DEPTH * PERK_SEED_BYTES],
		      size_t hidden)
{
	/* One of these is hidden. What grows from it is replaced or unused. */
	memcpy(NODE(round, 1), path, PERK_SEED_BYTES);
	memcpy(NODE(round, 2), path, PERK_SEED_BYTES);
	for (size_t level = 1; level < PERK_DEPTH; level++) {
		grow_level(round, level);
		memcpy(NODE(round, sibling(hidden, level + 1)),
		       &path[level * PERK_SEED_BYTES], PERK_SEED_BYTES);
	}
}

static void load_party(perk_party *party, const perk_round *round, size_t index)
{
	memcpy(party->salt, round->salt, PERK_SALT_BYTES);
	memcpy(party->seed, LEAF(round, index), PERK_SEED_BYTES);
}

void perk_sum_masks(uint16_t sum[PERK_N], uint8_t positions[PERK_N],
		    const perk_round *round)
{
	perk_party party;

	load_party(&party, round, 0);
	perk_party_mask(sum, &party);
	for (size_t index = 1; index < PERK_PARTIES; index++) {
		load_party(&party, round, index);
		perk_party_run_tracked(sum, positions, &party);
	}
}

void perk_advance_share(uint16_t share[PERK_N], const perk_round *round,
			size_t index)
{
	perk_party party;

	load_party(&party, round, index);
	if (index == 0)
		perk_party_run_first(share, round->first, &party);
	else
		perk_party_run(share, &party);
}

void perk_commit_to_party(uint8_t commitment[PERK_HASH_BYTES],
			  const perk_round *round, uint8_t number, size_t party)
{
	const uint8_t counters[2] = {number, (uint8_t)party};
	perk_hash hash;

	perk_hash_start(&hash, round->salt);
	perk_hash_bytes(&hash, counters, sizeof(counters));
	if (party == 0)
		perk_hash_bytes(&hash, round->first, PERK_N);
	perk_hash_bytes(&hash, LEAF(round, party), PERK_SEED_BYTES);
	perk_hash_finish(commitment, &hash, PERK_DOMAIN_COMMITMENT);
}

static void seed_input(uint8_t input[SEED_INPUT_BYTES], const perk_round *round,
		       uint8_t number, size_t party)
{
	input[0] = number;
	input[1] = (uint8_t)party;
	memcpy(input + 2, LEAF(round, party), PERK_SEED_BYTES);
	input[SEED_INPUT_BYTES - 1] = PERK_DOMAIN_COMMITMENT;
}

void perk_commit_to_pair(uint8_t commitments[2 * PERK_HASH_BYTES],
			 const perk_round *round, uint8_t number, size_t party)
{
	uint8_t inputs[2][SEED_INPUT_BYTES];

	if (party == 1) {
		perk_commit_to_party(commitments, round, number, 1);
		perk_commit_to_party(commitments + PERK_HASH_BYTES, round,
				     number, 0);
		return;
	}
	seed_input(inputs[0], round, number, party);
	seed_input(inputs[1], round, number, party - 1);
	perk_hash_pair(commitments, round->salt, inputs[0], inputs[1],
		       SEED_INPUT_BYTES);
}

void perk_commit_to_image(uint8_t commitment[PERK_HASH_BYTES],
			  const perk_round *round, uint8_t number,
			  const uint16_t image[PERK_M])
{
	perk_hash hash;

	perk_hash_start(&hash, round->salt);
	perk_hash_bytes(&hash, &number, 1);
	perk_hash_words(&hash, image, PERK_M);
	perk_hash_finish(commitment, &hash, PERK_DOMAIN_COMMITMENT);
}
