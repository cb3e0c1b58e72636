/* What player.c and the generated adapters give to each other. */
#ifndef PLAYER_H
#define PLAYER_H

#include <stddef.h>

/* Each argument is a buffer. Returns the entry's status. */
typedef int player_command(void **arguments);

extern player_command *const player_commands[];

void player_start(void);

/* Entropy that depends only on the call's seed. */
void player_random(void *out, size_t size);

void player_receive(void *out, size_t size);
void player_send(const void *bytes, size_t size);
void player_end_line(void);

#endif
