/*
 * Keccak-f[1600] with the SHA-3 instructions of Armv8.2, on one state or on two.
 * keccak_permute() and keccak_permute_pair() in permute.c are the C twins.
 *
 * Lane (x, y) of both states is in v<x + 5y>, so two cost what one does.
 */
#if defined(__AARCH64EL__)

	.arch armv8.2-a+sha3

.macro xor3 out, a, b, c
	eor3 v\out\().16b, v\a\().16b, v\b\().16b, v\c\().16b
.endm

.macro addend out, left, right
	rax1 v\out\().2d, v\left\().2d, v\right\().2d
.endm

.macro move to, from, addend, rho
	xar v\to\().2d, v\from\().2d, v\addend\().2d, #(64 - \rho) & 63
.endm

/* out = a ^ (~b & c) */
.macro chi out, a, b, c
	bcax v\out\().16b, v\a\().16b, v\c\().16b, v\b\().16b
.endm

/* One row. Its first two lanes are read twice, so they come in other registers. */
.macro row l0, l1, l2, l3, l4, in0, in1
	chi \l0, \in0, \in1, \l2
	chi \l1, \in1, \l2, \l3
	chi \l2, \l2, \l3, \l4
	chi \l3, \l3, \l4, \in0
	chi \l4, \l4, \in0, \in1
.endm

.macro round
	/* The parities of the columns, in v25 to v29. */
	xor3 25, 0, 5, 10
	xor3 27, 2, 7, 12
	xor3 29, 4, 9, 14
	xor3 26, 1, 6, 11
	xor3 28, 3, 8, 13
	xor3 25, 25, 15, 20
	xor3 27, 27, 17, 22
	xor3 29, 29, 19, 24
	xor3 26, 26, 16, 21
	xor3 28, 28, 18, 23

	/* Theta's addends for columns 0 to 4: v29, v30, v26, v27 and v28. */
	addend 30, 25, 27
	addend 27, 27, 29
	addend 29, 29, 26
	addend 26, 26, 28
	addend 28, 28, 25

	/*
	 * Steps rho and pi. A row's last three lanes go to their places, and its
	 * first two to those of the next row, in the order in which chi takes them.
	 */
	move 25,  2, 26, 62
	move 31,  8, 27, 55
	move  2, 12, 26, 43
	move  8, 16, 30, 45
	move 12, 13, 27, 25
	move 16,  7, 26,  6
	move 13, 19, 28,  8
	move  7, 10, 29,  3
	move 19, 23, 27, 56
	move 10,  3, 27, 28
	move 23, 15, 29, 41
	move  3, 18, 27, 21
	move 15,  1, 30,  1
	move 18, 17, 26, 15
	move 17, 11, 30, 10
	move 11,  9, 28, 20
	move  9, 22, 26, 61
	move 22, 14, 28, 39
	move 14, 20, 29, 18
	move 20,  4, 28, 27
	move  4, 24, 28, 14
	move 24, 21, 30,  2
	move 21,  5, 29, 36
	move  5,  0, 29,  0
	move  6,  6, 30, 44
	ld1r {v30.2d}, [x2], #8

	row  0,  1,  2,  3,  4,  5,  6
	row  5,  6,  7,  8,  9, 10, 11
	row 10, 11, 12, 13, 14, 15, 16
	row 15, 16, 17, 18, 19, 20, 21
	row 20, 21, 22, 23, 24, 25, 31
	eor v0.16b, v0.16b, v30.16b
.endm

.macro transfer_saved four
	\four {v8.1d-v11.1d}, [sp]
	\four {v12.1d-v15.1d}, [x3]
.endm

.macro transfer_one four, single
	mov x2, x0
	\four {v0.1d-v3.1d}, [x2], #32
	\four {v4.1d-v7.1d}, [x2], #32
	\four {v8.1d-v11.1d}, [x2], #32
	\four {v12.1d-v15.1d}, [x2], #32
	\four {v16.1d-v19.1d}, [x2], #32
	\four {v20.1d-v23.1d}, [x2], #32
	\single {v24.1d}, [x2]
.endm

/* The second state follows the first in memory, and has the upper halves. */
.macro transfer_second four, single
	add x2, x0, #200
	\four {v0.d-v3.d}[1], [x2], #32
	\four {v4.d-v7.d}[1], [x2], #32
	\four {v8.d-v11.d}[1], [x2], #32
	\four {v12.d-v15.d}[1], [x2], #32
	\four {v16.d-v19.d}[1], [x2], #32
	\four {v20.d-v23.d}[1], [x2], #32
	\single {v24.d}[1], [x2]
.endm

.macro permutation name, states
	.balign 16
	.global \name
	.hidden \name
	.type \name, %function
\name:
	hint 34 /* bti c */
	sub sp, sp, #64
	add x3, sp, #32
	transfer_saved st1
	transfer_one ld1, ld1
.if \states == 2
	transfer_second ld4, ld1
.endif
	adrp x2, .Liota
	add x2, x2, :lo12:.Liota
1:
.rept 4
	round
.endr
	tbz x2, #8, 1b

	transfer_one st1, st1
.if \states == 2
	transfer_second st4, st1
.endif
	transfer_saved ld1
	add sp, sp, #64
	ret
	.size \name, . - \name
.endm

	.text
/* void keccak_permute_sha3(uint64_t lanes[25]) */
	permutation keccak_permute_sha3, 1
/* void keccak_permute_pair_sha3(uint64_t lanes[50]) */
	permutation keccak_permute_pair_sha3, 2

/* The table ends where bit 8 of the address turns on, which ends the loop. */
	.section .rodata
	.balign 512
	.skip 256 - 24 * 8
.Liota:
	.quad 0x0000000000000001, 0x0000000000008082, 0x800000000000808a
	.quad 0x8000000080008000, 0x000000000000808b, 0x0000000080000001
	.quad 0x8000000080008081, 0x8000000000008009, 0x000000000000008a
	.quad 0x0000000000000088, 0x0000000080008009, 0x000000008000000a
	.quad 0x000000008000808b, 0x800000000000008b, 0x8000000000008089
	.quad 0x8000000000008003, 0x8000000000008002, 0x8000000000000080
	.quad 0x000000000000800a, 0x800000008000000a, 0x8000000080008081
	.quad 0x8000000000008080, 0x0000000080000001, 0x8000000080008008

#if defined(__ARM_FEATURE_BTI_DEFAULT)
/* Without this note the linker turns BTI off for the whole program. */
	.section .note.gnu.property, "a"
	.balign 8
	.long 4, 16, 5
	.asciz "GNU"
	.long 0xc0000000, 4, 1, 0
#endif

#endif

	.section .note.GNU-stack, "", %progbits
