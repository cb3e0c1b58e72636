#ifndef DEPTH
#define DEPTH 1000
#endif
	.syntax unified
	.thumb

/* 5 instructions a turn, of which one is skipped, and 1 to return. */
	.global spin
	.type spin, %function
spin:	subs r0, #1
	ite eq
	moveq.w r1, #1
	movne r1, #2
	bne spin
	bx lr

/* Writes the lowest word of a frame of DEPTH bytes. */
	.global dig
	.type dig, %function
dig:	ldr r0, =DEPTH
	sub sp, r0
	str r0, [sp]
	add sp, r0
	bx lr
