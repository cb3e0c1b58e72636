/*
 * Keccak-f[1600] in Thumb-2, for Armv7-A and the Cortex-M4. keccak_permute() in
 * permute.c is its C twin.
 *
 * A lane is two words: half 0 has its even bits, and half 1 its odd ones. A
 * rotation of the lane then rotates each word, and swaps them if it is odd.
 *
 * As in keccak_a64.S, no rotation of step rho is executed. A word lags behind
 * its true value by a fixed amount, and EOR and BIC close the gaps. The state
 * lies on the stack, and each round moves it from one copy to the other.
 */
#if defined(__ARMEL__) && __ARM_ARCH_ISA_THUMB >= 2 && defined(__ARM_FEATURE_DSP)

	.syntax unified
	.thumb

/* In a copy, half h of lane (x, y) is at 40y + 20h + 4x. */
	.set .Lfirst, 0
	.set .Lsecond, 200
	.set .Liota_next, 400
	.set .Liota_end, 404
	.set .Lstate, 408
	.set .Lframe, 428

/*
 * Half h of column x has its parity in sum<x><h> and theta's addend in t<x><h>.
 * Seven addends take the place of the parity on their left, and three spill.
 */
	sum00 .req r0
	sum10 .req r1
	sum20 .req r2
	sum30 .req r3
	sum40 .req r4
	sum01 .req r5
	sum11 .req r6
	sum21 .req r7
	sum31 .req r8
	sum41 .req r9
	t10 .req r0
	t30 .req r2
	t40 .req r3
	t00 .req r4
	t11 .req r5
	t21 .req r6
	t31 .req r7
	.set .Lspilled01, 416
	.set .Lspilled20, 420
	.set .Lspilled41, 424

/* Half a row, on its way through chi. */
	word0 .req r1
	word1 .req r8
	word2 .req r9
	word3 .req r10
	word4 .req r11

/* Step pi: the row, and for each of its lanes the column, row and rho it had. */
.macro each_row do, arguments:vararg
	\do 0,  0,0, 0,  1,1,44,  2,2,43,  3,3,21,  4,4,14, \arguments
	\do 1,  3,0,28,  4,1,20,  0,2, 3,  1,3,45,  2,4,61, \arguments
	\do 2,  1,0, 1,  2,1, 6,  3,2,25,  4,3, 8,  0,4,18, \arguments
	\do 3,  4,0,27,  0,1,36,  1,2,10,  2,3,15,  3,4,56, \arguments
	\do 4,  2,0,62,  3,1,55,  4,2,39,  0,3,41,  1,4, 2, \arguments
.endm

/* A word lags as the addend of its old column does, and by its share of rho. */
.macro set_lag x, y, column, rho
.if \rho & 1
	.set .Llag\x\y\()0, (.Ltlag\column\()1 + (\rho + 1) / 2) & 31
	.set .Llag\x\y\()1, (.Ltlag\column\()0 + \rho / 2) & 31
.else
	.set .Llag\x\y\()0, (.Ltlag\column\()0 + \rho / 2) & 31
	.set .Llag\x\y\()1, (.Ltlag\column\()1 + \rho / 2) & 31
.endif
.endm

.macro set_lags y, x0,y0,r0, x1,y1,r1, x2,y2,r2, x3,y3,r3, x4,y4,r4, unused
	set_lag 0, \y, \x0, \r0
	set_lag 1, \y, \x1, \r1
	set_lag 2, \y, \x2, \r2
	set_lag 3, \y, \x3, \r3
	set_lag 4, \y, \x4, \r4
.endm

/* A parity lags as its row 0 does, and hands that on to the next addend. */
.macro hand_on x, next, rho
	set_lag \x, 0, \x, \rho
	.set .Ltlag\next\()0, .Llag\x\()00
	.set .Ltlag\next\()1, .Llag\x\()01
.endm

/* The last parity is rotated into place, so lags repeat from round to round. */
	.set .Ltlag00, 0
	.set .Ltlag01, 0
	hand_on 0, 1, 0
	hand_on 1, 2, 44
	hand_on 2, 3, 43
	hand_on 3, 4, 21
	each_row set_lags, 0

/* The result lags as `a` does. */
.macro mix op, out, a, a_lag, b, b_lag
.if ((\a_lag) - (\b_lag)) & 31
	\op \out, \a, \b, ror #(((\a_lag) - (\b_lag)) & 31)
.else
	\op \out, \a, \b
.endif
.endm

.macro rotate out, bits
.if (\bits) & 31
	ror \out, \out, #((\bits) & 31)
.endif
.endm

.macro add_pair from, y, at, a, b, xa, ha, xb, hb
	ldrd \a, \b, [sp, #\from + 40 * \y + \at]
	mix eor, sum\xa\ha, sum\xa\ha, .Llag\xa\()0\ha, \a, .Llag\xa\y\ha
	mix eor, sum\xb\hb, sum\xb\hb, .Llag\xb\()0\hb, \b, .Llag\xb\y\hb
.endm

.macro parities from
	add lr, sp, #\from
	ldm lr, {r0-r9}
.irp y, 1, 2, 3, 4
	add_pair \from, \y,  0, r10, r11, 0,0, 1,0
	add_pair \from, \y,  8, r12, lr,  2,0, 3,0
	add_pair \from, \y, 16, r10, r11, 4,0, 0,1
	add_pair \from, \y, 24, r12, lr,  1,1, 2,1
	add_pair \from, \y, 32, r10, r11, 3,1, 4,1
.endr
	rotate sum40, -.Llag400
	rotate sum41, -.Llag401
.endm

/* In this order, each parity is read for the last time as it is replaced. */
.macro addends
	mix eor, r10, sum41, 0,        sum10, .Llag100
	mix eor, r11, sum10, .Llag100, sum31, .Llag301+1
	mix eor, r12, sum31, .Llag301, sum00, .Llag000
	strd r10, r11, [sp, #.Lspilled01]
	str r12, [sp, #.Lspilled41]
	mix eor, t10, sum00, .Llag000, sum21, .Llag201+1
	mix eor, t31, sum21, .Llag201, sum40, 0
	mix eor, t00, sum40, 0,        sum11, .Llag101+1
	mix eor, t21, sum11, .Llag101, sum30, .Llag300
	mix eor, t40, sum30, .Llag300, sum01, .Llag001+1
	mix eor, t11, sum01, .Llag001, sum20, .Llag200
	mix eor, t30, sum20, .Llag200, sum41, 1
.endm

.macro theta out, from, x, y, h
	ldr \out, [sp, #\from + 40 * \y + 20 * \h + 4 * \x]
.ifdef .Lspilled\x\h
	ldr r12, [sp, #.Lspilled\x\h]
	mix eor, \out, r12, .Ltlag\x\h, \out, .Llag\x\y\h
.else
	mix eor, \out, t\x\h, .Ltlag\x\h, \out, .Llag\x\y\h
.endif
.endm

.macro theta_rho out, from, x, y, rho, h
.if (\rho ^ \h) & 1
	theta \out, \from, \x, \y, 1
.else
	theta \out, \from, \x, \y, 0
.endif
.endm

.macro chi out, y, h, x, next, after
	mix bic, \out, word\after, .Llag\after\y\h, word\next, .Llag\next\y\h
	mix eor, \out, word\x, .Llag\x\y\h, \out, .Llag\after\y\h
.endm

.macro row y, x0,y0,r0, x1,y1,r1, x2,y2,r2, x3,y3,r3, x4,y4,r4, from, to, iota
.irp h, 0, 1
	theta_rho word0, \from, \x0, \y0, \r0, \h
	theta_rho word1, \from, \x1, \y1, \r1, \h
	theta_rho word2, \from, \x2, \y2, \r2, \h
	theta_rho word3, \from, \x3, \y3, \r3, \h
	theta_rho word4, \from, \x4, \y4, \r4, \h
	chi r12, \y, \h, 0, 1, 2
.if \y == 0
	ldr lr, [sp, #.Liota_next]
	ldr lr, [lr, #\iota + 4 * \h]
	eor r12, r12, lr
.endif
	chi lr, \y, \h, 1, 2, 3
	strd r12, lr, [sp, #\to + 40 * \y + 20 * \h]
	chi r12, \y, \h, 2, 3, 4
	chi lr, \y, \h, 3, 4, 0
	strd r12, lr, [sp, #\to + 40 * \y + 20 * \h + 8]
	chi r12, \y, \h, 4, 0, 1
	str r12, [sp, #\to + 40 * \y + 20 * \h + 16]
.endr
.endm

.macro round from, to, iota
	parities \from
	addends
	each_row row, \from, \to, \iota
.endm

/* Exchanges the bits of r2 under `mask` with those `bits` higher in r1. */
.macro exchange bits, mask
	eor r3, r2, r1, lsr #\bits
	and r3, r3, #\mask
	eor r2, r2, r3
	eor r1, r1, r3, lsl #\bits
.endm

.macro each_lane do
.irp y, 0, 1, 2, 3, 4
.irp x, 0, 1, 2, 3, 4
	\do \x, \y
.endr
.endr
.endm

.macro take_lane x, y
	bl .Lseparate
	rotate r1, .Llag\x\y\()0
	rotate r2, .Llag\x\y\()1
	str r1, [sp, #.Lfirst + 40 * \y + 4 * \x]
	str r2, [sp, #.Lfirst + 40 * \y + 20 + 4 * \x]
.endm

.macro give_lane x, y
	ldr r1, [sp, #.Lfirst + 40 * \y + 4 * \x]
	ldr r2, [sp, #.Lfirst + 40 * \y + 20 + 4 * \x]
	rotate r1, -.Llag\x\y\()0
	rotate r2, -.Llag\x\y\()1
	bl .Lweave
.endm

	.text
	.balign 4
.Liota:
	.word 0x00000001, 0x00000000, 0x00000000, 0x00000089
	.word 0x00000000, 0x8000008b, 0x00000000, 0x80008080
	.word 0x00000001, 0x0000008b, 0x00000001, 0x00008000
	.word 0x00000001, 0x80008088, 0x00000001, 0x80000082
	.word 0x00000000, 0x0000000b, 0x00000000, 0x0000000a
	.word 0x00000001, 0x00008082, 0x00000000, 0x00008003
	.word 0x00000001, 0x0000808b, 0x00000001, 0x8000000b
	.word 0x00000001, 0x8000008a, 0x00000001, 0x80000081
	.word 0x00000000, 0x80000081, 0x00000000, 0x80000008
	.word 0x00000000, 0x00000083, 0x00000000, 0x80008003
	.word 0x00000001, 0x80008088, 0x00000000, 0x80000088
	.word 0x00000001, 0x00008000, 0x00000000, 0x80008082

/* void keccak_permute_thumb(uint64_t lanes[25]) */
	.global keccak_permute_thumb
	.hidden keccak_permute_thumb
	.type keccak_permute_thumb, %function
keccak_permute_thumb:
	push {r4-r11, lr}
	sub sp, sp, #.Lframe
	adr r1, .Liota
	add r2, r1, #24 * 8
	strd r1, r2, [sp, #.Liota_next]
	str r0, [sp, #.Lstate]
	each_lane take_lane

.Lrounds:
	round .Lfirst, .Lsecond, 0
	round .Lsecond, .Lfirst, 8
	ldrd r0, r1, [sp, #.Liota_next]
	add r0, r0, #16
	str r0, [sp, #.Liota_next]
	cmp r0, r1
	bne .Lrounds

	ldr r0, [sp, #.Lstate]
	each_lane give_lane
	add sp, sp, #.Lframe
	pop {r4-r11, pc}

/* Reads the lane at r0, moves on, and gives its halves in r1 and r2. */
.Lseparate:
	ldrd r3, r2, [r0], #8
	pkhbt r1, r3, r2, lsl #16
	pkhtb r2, r2, r3, asr #16
	exchange 8, 0x00ff00ff
	exchange 4, 0x0f0f0f0f
	exchange 2, 0x33333333
	exchange 1, 0x55555555
	bx lr

/* The reverse. */
.Lweave:
	exchange 1, 0x55555555
	exchange 2, 0x33333333
	exchange 4, 0x0f0f0f0f
	exchange 8, 0x00ff00ff
	pkhbt r3, r1, r2, lsl #16
	pkhtb r2, r2, r1, asr #16
	strd r3, r2, [r0], #8
	bx lr
	.size keccak_permute_thumb, . - keccak_permute_thumb

#endif

	.section .note.GNU-stack, "", %progbits
