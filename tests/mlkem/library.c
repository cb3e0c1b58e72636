/* Answers requests with the unsplit source. */
#include "../../src/keccak/state.h"
#include "../../src/mlkem/mlkem.h"
#include "../../src/mlkem/poly.h"
#include "../support/requests.h"

static mlkem_key key;
static mlkem_secret secret;
static uint8_t out[FIELD_BYTES_MAX];

void mlkem_random(uint8_t *bytes, size_t size)
{
	memcpy(bytes, field[2].bytes, size);
}

static bool answer_kem(void)
{
	if (asks("keygen")) {
		mlkem_import_key(&key, field[1].bytes);
		reply(0, 2);
		mlkem_public_key(out, &key);
		give(out, MLKEM_PUBLIC_KEY_BYTES);
		mlkem_to_expanded(out, &key);
		give(out, MLKEM_EXPANDED_KEY_BYTES);
	} else if (asks("encaps")) {
		reply(mlkem_encaps_to(&secret, out, field[1].bytes), 2);
		give(secret.bytes, sizeof(secret));
		give(out, MLKEM_CIPHERTEXT_BYTES);
	} else if (asks("decaps")) {
		reply(mlkem_from_expanded(&key, field[1].bytes), 1);
		mlkem_decaps(&secret, &key, field[2].bytes);
		give(secret.bytes, sizeof(secret));
	} else {
		return false;
	}
	return true;
}

static bool answer_keccak(void)
{
	const keccak_mode *modes[] = {&keccak_sha3_256, &keccak_sha3_512,
				      &keccak_shake128, &keccak_shake256};
	uint64_t lanes[2][25];

	if (asks("sha3")) {
		/* An odd address, as callers may give. */
		keccak_hash(out + 1, number(2), modes[number(1)], BYTES(3),
			    BYTES(4));
		reply(0, 1);
		give(out + 1, number(2));
	} else if (asks("permute")) {
		memcpy(lanes[0], field[1].bytes, sizeof(lanes[0]));
		memcpy(lanes[1], field[1].bytes, sizeof(lanes[1]));
		KECCAK_PERMUTE(lanes[0]);
		keccak_permute(lanes[1]);
		reply(0, 2);
		give(lanes[0], sizeof(lanes[0]));
		give(lanes[1], sizeof(lanes[1]));
	} else if (asks("permute_ways")) {
		uint64_t ways[25 * KECCAK_WAYS];

		memcpy(ways, field[1].bytes, sizeof(ways));
		KECCAK_PERMUTE_WAYS(ways);
		reply(0, 1);
		give(ways, sizeof(ways));
	} else if (asks("differ")) {
		out[0] = mlkem_bytes_differ(field[1].bytes, BYTES(2));
		reply(0, 1);
		give(out, 1);
	} else {
		return false;
	}
	return true;
}

/* Inputs and outputs are blocks of their exact size, for ASan to guard. */
static void answer_poly(uint8_t *in, poly *f)
{
	static polyvec a;
	static polyvec b;
	const unsigned d = number(2);
	int status = 0;

	memcpy(in, BYTES(1));
	memcpy(f, field[1].bytes, sizeof(*f));
	if (asks("ntt")) {
		mlkem_poly_ntt(f);
	} else if (asks("inverse_ntt")) {
		mlkem_poly_inverse_ntt(f);
	} else if (asks("reduce")) {
		mlkem_poly_reduce(f);
	} else if (asks("compress")) {
		mlkem_poly_compress(f, d);
	} else if (asks("decompress")) {
		mlkem_poly_decompress(f, d);
	} else if (asks("decode")) {
		mlkem_poly_decode(f, in, d);
	} else if (asks("cbd")) {
		mlkem_poly_sample_cbd(f, in, d);
	} else if (asks("dot")) {
		memcpy(&a, field[1].bytes, sizeof(a));
		memcpy(&b, field[2].bytes, sizeof(b));
		mlkem_poly_dot(f, &a, &b);
	} else if (asks("uniform")) {
		reply(0, 1);
		give(&f->c[d], 2 * (mlkem_poly_take_uniform(f, d, in) - d));
		return;
	} else if (asks("encode")) {
		uint8_t *end = in + field[1].size;

		mlkem_poly_encode(end - (size_t)32 * d, f, d);
		reply(0, 1);
		give(end - (size_t)32 * d, (size_t)32 * d);
		return;
	} else {
		status = -1;
	}
	reply(status, 1);
	give(f, sizeof(*f));
}

int main(void)
{
	while (next_request()) {
		if (answer_kem() || answer_keccak())
			continue;

		uint8_t *in = malloc(field[1].size);
		poly *f = malloc(sizeof(*f));

		if (!in || !f)
			abort();
		answer_poly(in, f);
		free(f);
		free(in);
	}
	return 0;
}
