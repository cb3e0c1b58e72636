/* Answers requests with the unsplit code: whole operations, and their parts. */
#include "../../services/perk/encoding.h"
#include "../../services/perk/field.h"
#include "../../services/perk/perk.h"
#include "../../services/perk/permutation.h"
#include "../../services/perk/sample.h"
#include "../support/requests.h"

static size_t next_draw;

/* Each draw is a whole field of the request. */
void perk_random(uint8_t *out, size_t size)
{
	if (field[next_draw].size != size)
		abort();
	memcpy(out, field[next_draw++].bytes, size);
}

/* A copy of exactly the field's size, so that sanitizers see an overrun. */
static void *copies[FIELDS_MAX];

static void *copy(size_t i)
{
	free(copies[i]);
	copies[i] = malloc(field[i].size ? field[i].size : 1);
	if (!copies[i])
		abort();
	return memcpy(copies[i], field[i].bytes, field[i].size);
}

static void answer(int32_t status, const void *bytes, size_t size)
{
	reply(status, 1);
	give(bytes, size);
}

static bool answer_scheme(void)
{
	uint8_t signature[PERK_SIGNATURE_BYTES];
	uint8_t pk[PERK_PUBLIC_KEY_BYTES];
	perk_key key;

	if (asks("keygen")) {
		next_draw = 1;
		perk_keygen(&key, pk);
		reply(0, 2);
		give(pk, sizeof(pk));
		give(&key, sizeof(key));
	} else if (asks("sign")) {
		next_draw = 3;
		memset(signature, 0xa5, sizeof(signature));
		perk_sign(signature, copy(1), copy(2), field[2].size);
		answer(0, signature, sizeof(signature));
	} else if (asks("verify")) {
		reply(perk_verify(copy(1), copy(2), copy(3), field[3].size), 0);
	} else {
		return false;
	}
	return true;
}

static bool answer_encoding(void)
{
	uint8_t packed[PERK_PERMUTATIONS_BYTES];
	perk_permutations all;

	if (asks("pack")) {
		const size_t count = field[1].size / 2;
		const uint16_t *elements = copy(1);
		uint8_t *out = copy(2);
		const size_t cut = number(3);

		perk_pack_elements(out, 0, elements, cut);
		perk_pack_elements(out, cut, elements + cut, count - cut);
		answer(0, out, field[2].size);
	} else if (asks("unpack")) {
		uint16_t *out = copy(2);

		answer(!perk_unpack_elements(out, copy(1), number(3),
					     field[2].size / 2),
		       out, field[2].size);
	} else if (asks("pack permutations")) {
		memset(packed, 0xa5, sizeof(packed));
		perk_pack_permutations(packed, copy(1));
		answer(0, packed, sizeof(packed));
	} else if (asks("unpack permutations")) {
		answer(!perk_unpack_permutations(&all, copy(1)), &all,
		       sizeof(all));
	} else {
		return false;
	}
	return true;
}

/* Sorts 0s and 1s, of which column c of 20 rows of 4 ends in ones[c] 1s. */
static bool sorts_columns(const size_t ones[4])
{
	perk_list list;
	size_t zeros = 0;
	bool sorted = true;

	for (size_t i = 0; i < PERK_N; i++) {
		list.at[i] = i / 4 + ones[i % 4] >= 20;
		zeros += !list.at[i];
	}
	perk_sort(&list);
	for (size_t i = 0; i < PERK_N; i++)
		sorted &= list.at[i] == (i >= zeros);
	return sorted;
}

static bool answer_backend(void)
{
	if (asks("sort")) {
		perk_list list;

		memcpy(list.at, BYTES(1));
		perk_sort(&list);
		answer(0, list.at, field[1].size);
	} else if (asks("merge")) {
		int32_t wrong = 0;

		for (size_t n = 0; n < 21 * 21 * 21 * 21; n++)
			wrong += !sorts_columns((size_t[]){
				n % 21, n / 21 % 21, n / 441 % 21, n / 9261});
		reply(wrong, 0);
	} else if (asks("keccak")) {
		uint64_t *lanes = copy(1);

		perk_keccak_pair(lanes, lanes + 25);
		answer(0, lanes, field[1].size);
	} else if (asks("keccak alone")) {
		uint64_t *lanes = copy(1);

		keccak_permute(lanes);
		answer(0, lanes, field[1].size);
	} else {
		return false;
	}
	return true;
}

static void answer_arithmetic(void)
{
	uint16_t elements[PERK_N];
	uint8_t p[PERK_N];
	perk_stream stream;

	if (asks("sample")) {
		perk_stream_start(&stream, copy(1));
		perk_sample_permutation(p, &stream);
		perk_sample_elements(elements, PERK_N, &stream);
		reply(0, 2);
		give(p, sizeof(p));
		give(elements, sizeof(elements));
	} else if (asks("permute")) {
		uint16_t *v = copy(1);

		perk_permute_elements(v, copy(2));
		perk_identity(p);
		perk_permute_positions(p, copy(2));
		reply(0, 2);
		give(v, field[1].size);
		give(p, sizeof(p));
	} else if (asks("reduce")) {
		elements[0] = perk_reduce(number(1));
		answer(0, elements, sizeof(elements[0]));
	} else {
		abort();
	}
}

int main(void)
{
	while (next_request())
		if (!answer_scheme() && !answer_encoding() && !answer_backend())
			answer_arithmetic();
	return 0;
}
