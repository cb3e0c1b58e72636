/* What a program gets from the emulated board. */
#ifndef PERK_M4_BOARD_H
#define PERK_M4_BOARD_H

#include <stddef.h>

/* QEMU's standard input and output. Reading gives how many bytes there were. */
size_t board_read(void *bytes, size_t size);
void board_write(const void *bytes, size_t size);

/* The program. Its result is QEMU's exit status. */
int board_main(void);

#endif
