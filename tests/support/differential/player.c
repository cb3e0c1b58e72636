/*
 * Makes the calls that it reads from standard input, in hexadecimal. A request
 * is a command, a seed, a count, and that many sized buffers. The reply is a
 * line with the status and the buffers again.
 */
#include "player.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST_ARGUMENTS 65

static uint32_t entropy;

void player_random(void *out, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		entropy = entropy * 1664525U + 1013904223U;
		((uint8_t *)out)[i] = (uint8_t)(entropy >> 24);
	}
}

void player_receive(void *out, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		char digits[3] = {0};

		if (scanf(" %2c", digits) != 1)
			exit(0);
		((uint8_t *)out)[i] = (uint8_t)strtoul(digits, NULL, 16);
	}
}

void player_send(const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		printf("%02x", ((const uint8_t *)bytes)[i]);
}

void player_end_line(void)
{
	if (puts("") < 0 || fflush(stdout))
		exit(1);
}

int main(void)
{
	player_start();
	for (;;) {
		void *arguments[MOST_ARGUMENTS];
		uint32_t sizes[MOST_ARGUMENTS];
		uint32_t command = 0;
		uint32_t count = 0;
		int32_t status = 0;

		player_receive(&command, sizeof(command));
		player_receive(&entropy, sizeof(entropy));
		player_receive(&count, sizeof(count));
		for (uint32_t i = 0; i < count; i++) {
			player_receive(&sizes[i], sizeof(sizes[i]));
			arguments[i] = malloc(sizes[i]);
			player_receive(arguments[i], sizes[i]);
		}
		status = player_commands[command](arguments);
		player_send(&status, sizeof(status));
		for (uint32_t i = 0; i < count; i++) {
			player_send(arguments[i], sizes[i]);
			free(arguments[i]);
		}
		player_end_line();
	}
}
