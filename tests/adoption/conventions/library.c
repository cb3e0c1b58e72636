/* A toy library with the calling conventions, and the C, of real ones. */
#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int (*generator)(void *context, uint8_t *out, size_t size);
enum verdict {
	REFUSED = 0x5a,
	GRANTED = 0xa5
};

struct pair {
	uint8_t public[8], private[8];
};

struct mode {
	const struct pair *pair;
	uint32_t *uses;
};

bool draw(void *context, uint8_t *out, size_t size);

static void mix(uint8_t *out, const uint8_t key[8], size_t size, uint8_t salt)
{
	for (size_t i = 0; i < size; i++)
		out[i] = (uint8_t)(key[i % 8] * key[(i + 1) % 8] + salt + i);
}

int pair_make(struct pair *pair, int bits, generator next, void *context)
{
	if (bits != 64 || next(context, pair->private, 8))
		return -1;
	mix(pair->public, pair->private, 8, 0);
	return 0;
}

bool pair_load(struct pair *pair, const uint8_t bytes[8], int version)
{
	memcpy(pair->private, bytes, 8);
	return version == 1;
}

enum verdict pair_draw(struct pair *pair, int version)
{
	return draw(NULL, pair->private, 8) && version == 1 ? GRANTED : REFUSED;
}

int pair_stamp(const struct pair *pair, uint8_t *out, size_t *size)
{
	if (*size < 4)
		return -7;
	*size = *size < 12 ? 4 : 12;
	mix(out, pair->private, *size, 1);
	return 0;
}

/* It ignores the room that it is told of. */
void pair_scribble(const struct pair *pair, uint8_t *out, size_t *size)
{
	mix(out, pair->private, *size = 8, 2);
}

static void node(uint8_t out[8], const struct pair *pair, int index, int height)
{
	volatile uint8_t frame[3000];
	uint8_t right[8];

	frame[index] = (uint8_t)index;
	if (!height) {
		mix(out, pair->private, 8, frame[index]);
		return;
	}
	node(out, pair, 2 * index, height - 1);
	node(right, pair, 2 * index + 1, height - 1);
	for (int i = 0; i < 8; i++)
		out[i] = (uint8_t)(3 * out[i] + right[i] + frame[index]);
}

void pair_root(const struct pair *pair, uint8_t out[8])
{
	node(out, pair, 0, 5);
}

int mode_start(struct mode *mode, const struct pair *pair)
{
	mode->pair = pair;
	mode->uses = calloc(1, sizeof(*mode->uses));
	return mode->uses ? 0 : -1;
}

void mode_stop(struct mode *mode)
{
	free(mode->uses);
}

void mode_name(struct mode *mode, char name[24], const char given[8])
{
	char *copy = strdup("#");

	if (!copy)
		return;
	snprintf(name, 24, "%-8.8s%s%03u", given, copy, ++*mode->uses);
	name[0] = (char)(isalpha(name[0]) ? toupper(name[0]) : '?');
	printf("named %.23s\n", name);
	free(copy);
}

void mode_tag(const struct mode *mode, uint8_t tag[8])
{
	mix(tag, mode->pair->private, 8, 1);
}

void describe(char out[16], const char text[8])
{
	char own[9] = {0};

	memcpy(own, text, 8);
	snprintf(out, 16, "%+ld", strtol(own, NULL, 0));
}
