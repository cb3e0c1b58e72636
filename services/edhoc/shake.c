#include "shake.h"

#include "../../src/keccak/state.h"

#define RATE 136
#define SHAKE_SUFFIX 0x1f
#define CSHAKE_SUFFIX 0x04

/* It goes byte by byte, so that each index has a bound of its own. */
typedef struct {
	size_t used;
	uint64_t lanes[25];
} sponge;

static void next_block(sponge *s)
{
	KECCAK_PERMUTE(s->lanes);
	s->used = 0;
}

/* Gives the place of the next byte. */
static size_t step(sponge *s)
{
	if (s->used >= RATE)
		next_block(s);
	return s->used++;
}

static void absorb_byte(sponge *s, uint8_t byte)
{
	const size_t at = step(s);

	s->lanes[at >> 3] ^= (uint64_t)byte << 8 * (at & 7);
}

static void absorb_all(sponge *s, const uint8_t *data, size_t size)
{
	for (size_t i = 0; i < size; i++)
		absorb_byte(s, data[i]);
}

static void squeeze(sponge *s, uint8_t suffix, uint8_t *out, size_t size)
{
	absorb_byte(s, suffix);
	s->lanes[RATE / 8 - 1] ^= (uint64_t)1 << 63;
	next_block(s);
	for (size_t i = 0; i < size; i++) {
		const size_t at = step(s);

		out[i] = (uint8_t)(s->lanes[at >> 3] >> 8 * (at & 7));
	}
}

void shake_hash(uint8_t out[SHAKE_BYTES], const uint8_t *data, size_t size)
{
	sponge s = {0};

	absorb_all(&s, data, size);
	squeeze(&s, SHAKE_SUFFIX, out, SHAKE_BYTES);
}

void kmac(uint8_t *out, size_t out_size, const uint8_t key[SHAKE_BYTES],
	  const uint8_t *data, size_t size)
{
	/* How bytepad() starts: for the function's name, and a 512-bit key. */
	static const uint8_t name[] = {1,   RATE, 1,   32, 'K',
				       'M', 'A',  'C', 1,  0};
	static const uint8_t key_size[] = {1, RATE, 2, 2, 0};
	const size_t bits = 8 * out_size;
	sponge s = {0};

	absorb_all(&s, name, sizeof(name));
	next_block(&s);
	absorb_all(&s, key_size, sizeof(key_size));
	absorb_all(&s, key, SHAKE_BYTES);
	next_block(&s);
	absorb_all(&s, data, size);
	if (bits > UINT8_MAX)
		absorb_byte(&s, (uint8_t)(bits >> 8));
	absorb_byte(&s, (uint8_t)bits);
	absorb_byte(&s, bits > UINT8_MAX ? 2 : 1);
	squeeze(&s, CSHAKE_SUFFIX, out, out_size);
}
