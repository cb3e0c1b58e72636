#include "mu.h"

#include "../keccak/sponge.h"

/* The caller's state has one layout on every target, which a sponge has not. */
static int resume(keccak_sponge *sponge, const mldsa_mu_state *state)
{
	if (!state->next || state->next > SHAKE256_RATE)
		return MLDSA_BAD_STATE;
	sponge->used = (size_t)state->next - 1;
	memcpy(sponge->lanes, state->lanes, sizeof(sponge->lanes));
	return 0;
}

static void suspend(mldsa_mu_state *state, const keccak_sponge *sponge)
{
	state->next = sponge->used + 1;
	memcpy(state->lanes, sponge->lanes, sizeof(state->lanes));
}

static int start(keccak_sponge *sponge,
		 const uint8_t key_hash[MLDSA_KEY_HASH_BYTES],
		 const uint8_t *context, size_t context_size)
{
	const uint8_t prefix[2] = {0, (uint8_t)context_size};

	if (context_size > MLDSA_CONTEXT_MAX)
		return MLDSA_LONG_CONTEXT;
	*sponge = (keccak_sponge){0};
	keccak_add(sponge, &keccak_shake256, key_hash, MLDSA_KEY_HASH_BYTES);
	keccak_add(sponge, &keccak_shake256, prefix, sizeof(prefix));
	keccak_add(sponge, &keccak_shake256, context, context_size);
	return 0;
}

int mldsa_mu(uint8_t mu[MLDSA_MU_BYTES],
	     const uint8_t key_hash[MLDSA_KEY_HASH_BYTES],
	     const uint8_t *context, size_t context_size,
	     const uint8_t *message, size_t size)
{
	keccak_sponge sponge;

	if (start(&sponge, key_hash, context, context_size))
		return MLDSA_LONG_CONTEXT;
	keccak_add(&sponge, &keccak_shake256, message, size);
	keccak_finish(mu, MLDSA_MU_BYTES, &sponge, &keccak_shake256);
	return 0;
}

int mldsa_mu_start(mldsa_mu_state *state,
		   const uint8_t key_hash[MLDSA_KEY_HASH_BYTES],
		   const uint8_t *context, size_t context_size)
{
	keccak_sponge sponge;

	if (start(&sponge, key_hash, context, context_size))
		return MLDSA_LONG_CONTEXT;
	suspend(state, &sponge);
	return 0;
}

int mldsa_mu_add(mldsa_mu_state *state, const uint8_t *piece, size_t size)
{
	keccak_sponge sponge;

	if (resume(&sponge, state))
		return MLDSA_BAD_STATE;
	keccak_add(&sponge, &keccak_shake256, piece, size);
	suspend(state, &sponge);
	return 0;
}

int mldsa_mu_finish(uint8_t mu[MLDSA_MU_BYTES], const mldsa_mu_state *state)
{
	keccak_sponge sponge;

	if (resume(&sponge, state))
		return MLDSA_BAD_STATE;
	keccak_finish(mu, MLDSA_MU_BYTES, &sponge, &keccak_shake256);
	return 0;
}
