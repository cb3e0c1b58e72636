/*
 * Compares a back end with the proved kernels. `record` writes their answers
 * to long tapes of inputs. `compare` reads these, and slides its own kernels
 * along each tape one step at a time, so every value visits every lane.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pke.h"

enum {
	WORDS = 65536,
	TAPE = WORDS + MLKEM_N,
	LARGEST_D = 11
};

/* Odd, so its multiples are all values, with unlike ones side by side. */
#define STRIDE 40503U

typedef struct {
	const char *name;
	void (*run)(uint8_t *out, const uint8_t *in, unsigned parameter);
	size_t lanes;
	size_t in_step; /* bytes in one lane */
	size_t out_step;
} kernel;

static bool recording;
static unsigned long calls;

static void compress(uint8_t *out, const uint8_t *in, unsigned d)
{
	poly f;

	memcpy(&f, in, sizeof(f));
#ifdef PLANTED_FAULT
	if (d == 10 && f.c[77] == 1234)
		f.c[77] += 4;
#endif
	mlkem_poly_compress(&f, d);
	memcpy(out, &f, sizeof(f));
}

static void decompress(uint8_t *out, const uint8_t *in, unsigned d)
{
	poly f;

	memcpy(&f, in, sizeof(f));
	mlkem_poly_decompress(&f, d);
	memcpy(out, &f, sizeof(f));
}

static void encode(uint8_t *out, const uint8_t *in, unsigned d)
{
	poly f;

	memcpy(&f, in, sizeof(f));
	mlkem_poly_encode(out, &f, d);
}

static void decode(uint8_t *out, const uint8_t *in, unsigned d)
{
	poly f;

	mlkem_poly_decode(&f, in, d);
	memcpy(out, &f, sizeof(f));
}

/* Each lane is a pair of bytes: the target's, and the source's. */
static void move_if(uint8_t *out, const uint8_t *in, unsigned mask)
{
	uint8_t source[32];

	for (size_t i = 0; i < sizeof(source); i++) {
		out[i] = in[2 * i];
		source[i] = in[2 * i + 1];
	}
	mlkem_bytes_move_if(out, source, (uint8_t)mask);
}

static void exchange(uint8_t *answers, size_t size)
{
	size_t done = recording ? fwrite(answers, 1, size, stdout)
				: fread(answers, 1, size, stdin);

	if (done != size) {
		(void)fputs("the tape is short\n", stderr);
		exit(2);
	}
}

static void disagree(const char *name, unsigned parameter, size_t at)
{
	(void)fprintf(stderr, "%s(%u) differs at %zu\n", name, parameter, at);
	exit(1);
}

/* The tape holds `values` lanes, and then its own beginning once more. */
static void slide(const kernel *k, unsigned parameter, const void *tape,
		  size_t values)
{
	static uint8_t answers[2 * (TAPE + MLKEM_N)];
	const size_t length = values + k->lanes;
	const uint8_t *in = tape;
	uint8_t out[sizeof(poly)];

	for (size_t at = 0; recording && at < length; at += k->lanes)
		k->run(&answers[at * k->out_step], &in[at * k->in_step],
		       parameter);
	exchange(answers, length * k->out_step);
	for (size_t at = 0; !recording && at < values; at++, calls++) {
		k->run(out, &in[at * k->in_step], parameter);
		if (memcmp(out, &answers[at * k->out_step],
			   k->lanes * k->out_step) != 0)
			disagree(k->name, parameter, at);
	}
}

static const uint16_t *words_below(size_t bound)
{
	static uint16_t tape[TAPE];

	for (size_t i = 0; i < TAPE; i++)
		tape[i] = (uint16_t)(i * STRIDE % bound);
	return tape;
}

static void compare_messages(void)
{
	const kernel encoder = {"encode", encode, 32, 16, 1};
	const kernel decoder = {"decode", decode, 32, 1, 16};
	uint8_t bytes[256 + 32];
	uint16_t bits[8 * sizeof(bytes)];

	for (size_t i = 0; i < 8 * sizeof(bytes); i++) {
		bytes[i / 8] = (uint8_t)(i / 8 * STRIDE);
		bits[i] = bytes[i / 8] >> i % 8 & 1;
	}
	slide(&encoder, 1, bits, 256);
	slide(&decoder, 1, bytes, 256);
}

/* No difference, each bit of each byte, and all differences in 32 lanes. */
static void compare_differences(void)
{
	uint8_t a[MLKEM_CIPHERTEXT_BYTES];
	uint8_t b[sizeof(a)];

	memcpy(a, words_below(WORDS), sizeof(a));
	memcpy(b, a, sizeof(b));
	for (size_t at = 0; at < sizeof(a); at++) {
		for (unsigned change = 0; change < 256; change++) {
			if (at >= 32 && (change & (change - 1)))
				continue;
			b[at] = (uint8_t)(a[at] ^ change);

			const uint8_t own = mlkem_bytes_differ(a, b, sizeof(a));
			uint8_t proved = own;

			exchange(&proved, 1);
			if (own != proved)
				disagree("differ", change, at);
			calls++;
		}
		b[at] = a[at];
	}
}

int main(int argc, char **argv)
{
	const kernel compressor = {"compress", compress, MLKEM_N, 2, 2};
	const kernel decompressor = {"decompress", decompress, MLKEM_N, 2, 2};
	const kernel mover = {"move_if", move_if, 32, 2, 1};

	recording = argc == 2 && strcmp(argv[1], "record") == 0;
	for (unsigned d = 1; d <= LARGEST_D; d++) {
		const size_t range = (size_t)1 << d;

		slide(&compressor, d, words_below(WORDS), WORDS);
		slide(&decompressor, d, words_below(range), range);
	}
	compare_messages();
	slide(&mover, 0, words_below(WORDS), WORDS);
	slide(&mover, 0xff, words_below(WORDS), WORDS);
	compare_differences();
	if (!recording)
		printf("%lu calls agree\n", calls);
	return 0;
}
