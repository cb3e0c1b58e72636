/*
 * Keccak-f[1600] for AArch64, with the state in registers. keccak_permute() in
 * permute.c is its C twin.
 *
 * No rotation of step rho is executed. A register instead lags behind its lane
 * by a fixed amount: lane = register rotated left by the lag. EOR and BIC can
 * rotate their second operand, so each closes the gap between its operands and
 * leaves its result at the first one's lag. The assembler does the sums.
 *
 * Theta needs one register more than the state and its parities. It spills a
 * lane, or with KECCAK_USE_X18 borrows x18, as compilers do on Linux. With a
 * shadow call stack, as on Android, a signal handler needs that at any time.
 */
#if defined(__AARCH64EL__)

#if !defined(KECCAK_USE_X18) || defined(__ANDROID__)
#define SPILLS
#endif

/* Lane (x, y) is a<x + 5y>. Column parities, and later temporaries, are c<x>. */
.irp i, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17
	a\i .req x\i
.endr
	a18 .req x19
	a19 .req x20
	a20 .req x21
	a21 .req x22
	a22 .req x23
	a23 .req x24
	a24 .req x25
	c0 .req x26
	c1 .req x27
	c2 .req x28
	c3 .req x29
	c4 .req x30

/* Theta's addend for each column takes over a register that is no longer read. */
	t0 .req c4
#ifdef SPILLS
	t1 .req a0
#else
	t1 .req x18
#endif
	t2 .req c1
	t3 .req c2
	t4 .req c3

/* Each has the lag of the parity on its left. See `theta` below. */
	.set .Ltlag0, 2
	.set .Ltlag1, 0
	.set .Ltlag2, 44
	.set .Ltlag3, 10
	.set .Ltlag4, 45

	.set .Lstate, 96
	.set .Liota_next, 104
	.set .Lborrowed, 112
	.set .Lframe, 128

/* Step pi is one cycle through 24 lanes: to, from, from's column, rho. */
.macro each_move do, first
	\do 10,  1, 1,  1, \first
	\do  1,  6, 1, 44, a1
	\do  6,  9, 4, 20, a6
	\do  9, 22, 2, 61, a9
	\do 22, 14, 4, 39, a22
	\do 14, 20, 0, 18, a14
	\do 20,  2, 2, 62, a20
	\do  2, 12, 2, 43, a2
	\do 12, 13, 3, 25, a12
	\do 13, 19, 4,  8, a13
	\do 19, 23, 3, 56, a19
	\do 23, 15, 0, 41, a23
	\do 15,  4, 4, 27, a15
	\do  4, 24, 4, 14, a4
	\do 24, 21, 1,  2, a24
	\do 21,  8, 3, 55, a21
	\do  8, 16, 1, 45, a8
	\do 16,  5, 0, 36, a16
	\do  5,  3, 3, 28, a5
	\do  3, 18, 3, 21, a3
	\do 18, 17, 2, 15, a18
	\do 17, 11, 1, 10, a17
	\do 11,  7, 2,  6, a11
	\do  7, 10, 0,  3, a7
.endm

.macro set_lag to, from, column, rho, register
	.set .Llag\to, (.Ltlag\column + \rho) & 63
.endm

	.set .Llag0, 0
	each_move set_lag, a10

.macro mix op, out, a, a_lag, b, b_lag
	\op \out, \a, \b, ror #(((\a_lag) - (\b_lag)) & 63)
.endm

.macro remove_lag to, from, column, rho, register
	ror a\to, a\to, #(-.Llag\to & 63)
.endm

/* Adds one more lane to each parity. `on` is 0 if nothing lags yet, else 1. */
.macro parity on, l0, l1, l2, l3, l4, s0=c0, s1=c1, s2=c2, s3=c3, s4=c4
	mix eor, c0, \s0, 0,           a\l0, \on*.Llag\l0
	mix eor, c2, \s2, \on*.Ltlag3, a\l2, \on*.Llag\l2
	mix eor, c4, \s4, \on*.Ltlag0, a\l4, \on*.Llag\l4
	mix eor, c1, \s1, \on*.Ltlag2, a\l1, \on*.Llag\l1
	mix eor, c3, \s3, \on*.Ltlag4, a\l3, \on*.Llag\l3
.endm

.macro theta_rho_pi to, from, column, rho, register
	mix eor, \register, t\column, .Ltlag\column, a\from, .Lon*.Llag\from
.endm

/*
 * Lane 0 never lags, so neither do the first parity and column 1's addend. Each
 * other parity starts from the lane that came from column 1, so lags repeat
 * from round to round.
 */
.macro theta on
	parity \on,  5,  6,  2,  3,  4, a0, a1, a17, a8, a24
	parity \on, 10, 11,  7, 13,  9
	parity \on, 15, 16, 12, 18, 14
	parity \on, 20, 21, 22, 23, 19
.if !\on
	ror c2, c2, #.Ltlag3
	ror c4, c4, #.Ltlag0
	ror c1, c1, #.Ltlag2
	ror c3, c3, #.Ltlag4
.endif
#ifdef SPILLS
	str a0, [sp, #.Lborrowed]
#endif
	mix eor, t1, c0, 0,       c2, .Ltlag3+1
	mix eor, t3, c2, .Ltlag3, c4, .Ltlag0+1
	mix eor, t0, c4, .Ltlag0, c1, .Ltlag2+1
	mix eor, t2, c1, .Ltlag2, c3, .Ltlag4+1
	mix eor, t4, c3, .Ltlag4, c0, 1

	.set .Lon, \on
	each_move theta_rho_pi, c0
#ifdef SPILLS
	ldr a0, [sp, #.Lborrowed]
#endif
	mix eor, a0, a0, 0, t0, .Ltlag0
.endm

/* One row. Its first lane is read from `in`; `spare` is a free register. */
.macro chi l0, l1, l2, l3, l4, in, spare
	mix bic, \spare, a\l2, .Llag\l2, a\l1, .Llag\l1
	mix bic, c1, a\l3, .Llag\l3, a\l2, .Llag\l2
	mix bic, c2, a\l4, .Llag\l4, a\l3, .Llag\l3
	mix bic, c3, \in,  .Llag\l0, a\l4, .Llag\l4
	mix bic, c4, a\l1, .Llag\l1, \in,  .Llag\l0
	mix eor, a\l0, \in,  .Llag\l0, \spare, .Llag\l2
	mix eor, a\l1, a\l1, .Llag\l1, c1, .Llag\l3
	mix eor, a\l2, a\l2, .Llag\l2, c2, .Llag\l4
	mix eor, a\l3, a\l3, .Llag\l3, c3, .Llag\l0
	mix eor, a\l4, a\l4, .Llag\l4, c4, .Llag\l1
.endm

/* The rest of a round. It is round `step` of the four in the loop. */
.macro chi_iota step
	chi 10, 11, 12, 13, 14, c0, a10
	chi  0,  1,  2,  3,  4, a0, c0
	chi  5,  6,  7,  8,  9, a5, c0
	chi 15, 16, 17, 18, 19, a15, c0
	chi 20, 21, 22, 23, 24, a20, c0
	ldr c0, [sp, #.Liota_next]
.if \step < 3
	ldr c1, [c0, #8 * \step + 8]
.else
	ldr c1, [c0, #32]!
	str c0, [sp, #.Liota_next]
.endif
	eor a0, a0, c1
.endm

.macro transfer_state pair, single
	\pair a0,  a1,  [c0]
	\pair a2,  a3,  [c0, #16]
	\pair a4,  a5,  [c0, #32]
	\pair a6,  a7,  [c0, #48]
	\pair a8,  a9,  [c0, #64]
	\pair a10, a11, [c0, #80]
	\pair a12, a13, [c0, #96]
	\pair a14, a15, [c0, #112]
	\pair a16, a17, [c0, #128]
	\pair a18, a19, [c0, #144]
	\pair a20, a21, [c0, #160]
	\pair a22, a23, [c0, #176]
	\single a24, [c0, #192]
.endm

.macro transfer_saved pair
	\pair x29, x30, [sp]
	\pair x19, x20, [sp, #16]
	\pair x21, x22, [sp, #32]
	\pair x23, x24, [sp, #48]
	\pair x25, x26, [sp, #64]
	\pair x27, x28, [sp, #80]
.endm

/* void keccak_permute_a64(uint64_t lanes[25]) */
	.text
	.balign 16
	.global keccak_permute_a64
	.hidden keccak_permute_a64
	.type keccak_permute_a64, %function
keccak_permute_a64:
	hint 34 /* bti c */
	sub sp, sp, #.Lframe
	transfer_saved stp
	mov c0, x0
	adrp c1, .Liota - 8
	add c1, c1, :lo12:.Liota - 8
	stp c0, c1, [sp, #.Lstate]
#ifndef SPILLS
	str x18, [sp, #.Lborrowed]
#endif
	transfer_state ldp, ldr
	theta 0
	b .Lfirst

.Lrounds:
	theta 1
.Lfirst:
	chi_iota 0
.irp step, 1, 2, 3
	theta 1
	chi_iota \step
.endr
	tbz c0, #8, .Lrounds

	each_move remove_lag, a10
	ldr c0, [sp, #.Lstate]
	transfer_state stp, str
#ifndef SPILLS
	ldr x18, [sp, #.Lborrowed]
#endif
	transfer_saved ldp
	add sp, sp, #.Lframe
	ret
	.size keccak_permute_a64, . - keccak_permute_a64

/* Bit 8 of the address turns on at the last constant, which ends the loop. */
	.section .rodata
	.balign 512
	.skip 256 - 23 * 8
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
