/* jasminc's output for cortex-m4.jazz. Do not edit: run `make proofs-formosa`. */
#if defined(__ARM_ARCH_7EM__)
	.thumb
	.syntax unified
	.global	jasmin_1024__differ
	.global	jasmin_768__differ
	.global	jasmin_512__differ
	.global	jasmin_move_if
	.global	jasmin_decode_message
	.global	jasmin_encode_message
	.global	jasmin_decompress
	.global	jasmin_compress
	.thumb_func
	.type	jasmin_1024__differ, %function
jasmin_1024__differ:
	push	{lr}
	MOV 	r2, #0
	MOV 	lr, #0
	b   	Ljasmin_1024__differ$1
Ljasmin_1024__differ$2:
	LDRB	r3, [r0, lr]
	LDRB	r12, [r1, lr]
	EOR 	r3, r3, r12
	ORR 	r2, r2, r3
	ADD 	lr, lr, #1
Ljasmin_1024__differ$1:
	CMP 	lr, #1568
	bcc 	Ljasmin_1024__differ$2
	MOV 	r0, #0
	SUB 	r0, r0, r2
	LSR 	r0, r0, #24
	pop 	{pc}
	.thumb_func
	.type	jasmin_768__differ, %function
jasmin_768__differ:
	push	{lr}
	MOV 	r2, #0
	MOV 	lr, #0
	b   	Ljasmin_768__differ$1
Ljasmin_768__differ$2:
	LDRB	r3, [r0, lr]
	LDRB	r12, [r1, lr]
	EOR 	r3, r3, r12
	ORR 	r2, r2, r3
	ADD 	lr, lr, #1
Ljasmin_768__differ$1:
	CMP 	lr, #1088
	bcc 	Ljasmin_768__differ$2
	MOV 	r0, #0
	SUB 	r0, r0, r2
	LSR 	r0, r0, #24
	pop 	{pc}
	.thumb_func
	.type	jasmin_512__differ, %function
jasmin_512__differ:
	push	{lr}
	MOV 	r2, #0
	MOV 	lr, #0
	b   	Ljasmin_512__differ$1
Ljasmin_512__differ$2:
	LDRB	r3, [r0, lr]
	LDRB	r12, [r1, lr]
	EOR 	r3, r3, r12
	ORR 	r2, r2, r3
	ADD 	lr, lr, #1
Ljasmin_512__differ$1:
	CMP 	lr, #768
	bcc 	Ljasmin_512__differ$2
	MOV 	r0, #0
	SUB 	r0, r0, r2
	LSR 	r0, r0, #24
	pop 	{pc}
	.thumb_func
	.type	jasmin_move_if, %function
jasmin_move_if:
	push	{lr}
	MOV 	lr, #0
	b   	Ljasmin_move_if$1
Ljasmin_move_if$2:
	LDRB	r3, [r0, lr]
	LDRB	r12, [r1, lr]
	EOR 	r12, r12, r3
	AND 	r12, r12, r2
	EOR 	r3, r3, r12
	STRB	r3, [r0, lr]
	ADD 	lr, lr, #1
Ljasmin_move_if$1:
	CMP 	lr, #32
	bcc 	Ljasmin_move_if$2
	pop 	{pc}
	.thumb_func
	.type	jasmin_decode_message, %function
jasmin_decode_message:
	push	{lr}
	MOV 	r2, #0
	b   	Ljasmin_decode_message$1
Ljasmin_decode_message$2:
	LDRB	r3, [r1, r2]
	MOV 	r12, r2
	LSL 	r12, r12, #3
	MOV 	lr, r3
	AND 	lr, lr, #1
	STRH	lr, [r0, r12, lsl #1]
	LSR 	r3, r3, #1
	ADD 	r12, r12, #1
	MOV 	lr, r3
	AND 	lr, lr, #1
	STRH	lr, [r0, r12, lsl #1]
	LSR 	r3, r3, #1
	ADD 	r12, r12, #1
	MOV 	lr, r3
	AND 	lr, lr, #1
	STRH	lr, [r0, r12, lsl #1]
	LSR 	r3, r3, #1
	ADD 	r12, r12, #1
	MOV 	lr, r3
	AND 	lr, lr, #1
	STRH	lr, [r0, r12, lsl #1]
	LSR 	r3, r3, #1
	ADD 	r12, r12, #1
	MOV 	lr, r3
	AND 	lr, lr, #1
	STRH	lr, [r0, r12, lsl #1]
	LSR 	r3, r3, #1
	ADD 	r12, r12, #1
	MOV 	lr, r3
	AND 	lr, lr, #1
	STRH	lr, [r0, r12, lsl #1]
	LSR 	r3, r3, #1
	ADD 	r12, r12, #1
	MOV 	lr, r3
	AND 	lr, lr, #1
	STRH	lr, [r0, r12, lsl #1]
	LSR 	r3, r3, #1
	ADD 	r12, r12, #1
	AND 	r3, r3, #1
	STRH	r3, [r0, r12, lsl #1]
	ADD 	r2, r2, #1
Ljasmin_decode_message$1:
	CMP 	r2, #32
	bcc 	Ljasmin_decode_message$2
	pop 	{pc}
	.thumb_func
	.type	jasmin_encode_message, %function
jasmin_encode_message:
	push	{lr}
	MOV 	r2, #0
	b   	Ljasmin_encode_message$1
Ljasmin_encode_message$2:
	MOV 	r3, #0
	MOV 	r12, r2
	LSL 	r12, r12, #3
	LDRH	lr, [r1, r12, lsl #1]
	LSL 	lr, lr, #0
	ADD 	r3, r3, lr
	ADD 	r12, r12, #1
	LDRH	lr, [r1, r12, lsl #1]
	LSL 	lr, lr, #1
	ADD 	r3, r3, lr
	ADD 	r12, r12, #1
	LDRH	lr, [r1, r12, lsl #1]
	LSL 	lr, lr, #2
	ADD 	r3, r3, lr
	ADD 	r12, r12, #1
	LDRH	lr, [r1, r12, lsl #1]
	LSL 	lr, lr, #3
	ADD 	r3, r3, lr
	ADD 	r12, r12, #1
	LDRH	lr, [r1, r12, lsl #1]
	LSL 	lr, lr, #4
	ADD 	r3, r3, lr
	ADD 	r12, r12, #1
	LDRH	lr, [r1, r12, lsl #1]
	LSL 	lr, lr, #5
	ADD 	r3, r3, lr
	ADD 	r12, r12, #1
	LDRH	lr, [r1, r12, lsl #1]
	LSL 	lr, lr, #6
	ADD 	r3, r3, lr
	ADD 	r12, r12, #1
	LDRH	lr, [r1, r12, lsl #1]
	LSL 	lr, lr, #7
	ADD 	r3, r3, lr
	STRB	r3, [r0, r2]
	ADD 	r2, r2, #1
Ljasmin_encode_message$1:
	CMP 	r2, #32
	bcc 	Ljasmin_encode_message$2
	pop 	{pc}
	.thumb_func
	.type	jasmin_decompress, %function
jasmin_decompress:
	push	{lr}
	MOVw	r3, #3329
	LSL 	r3, r3, #11
	MOV 	r2, #0
	b   	Ljasmin_decompress$3
Ljasmin_decompress$4:
	LSR 	r3, r3, #1
	ADD 	r2, r2, #1
Ljasmin_decompress$3:
	CMP 	r2, r1
	bcc 	Ljasmin_decompress$4
	MOV 	r2, #0
	b   	Ljasmin_decompress$1
Ljasmin_decompress$2:
	LDRH	r12, [r0, r2, lsl #1]
	MUL 	r12, r12, r3
	ADD 	r12, r12, #1024
	LSR 	r12, r12, #11
	STRH	r12, [r0, r2, lsl #1]
	ADD 	r2, r2, #1
Ljasmin_decompress$1:
	CMP 	r2, #256
	bcc 	Ljasmin_decompress$2
	pop 	{pc}
	.thumb_func
	.type	jasmin_compress, %function
jasmin_compress:
	push	{lr}
	SUB 	lr, sp, #16
	BIC 	lr, lr, #3
	MOV 	r12, sp
	MOV 	sp, lr
	STR 	r6, [sp]
	STR 	r5, [sp, #4]
	STR 	r4, [sp, #8]
	STR 	r12, [sp, #12]
	MOV 	r12, r1
	MOVw	r1, #3329
	MOVw	r2, #40318
	MOV 	r3, #1
	MOV 	lr, #0
	b   	Ljasmin_compress$3
Ljasmin_compress$4:
	LSL 	r3, r3, #1
	ADD 	lr, lr, #1
Ljasmin_compress$3:
	CMP 	lr, r12
	bcc 	Ljasmin_compress$4
	MOV 	r12, r3
	SUB 	r12, r12, #1
	MOV 	lr, #0
	b   	Ljasmin_compress$1
Ljasmin_compress$2:
	LDRSH	r4, [r0, lr, lsl #1]
	ADD 	r4, r4, #33280
	ADD 	r4, r4, #10
	MUL 	r4, r4, r3
	ADD 	r4, r4, #1664
	MOV 	r5, r4
	LSR 	r5, r5, #11
	ADD 	r5, r5, #1
	MUL 	r5, r5, r2
	LSR 	r5, r5, #16
	MOV 	r6, r5
	MUL 	r6, r6, r1
	SUB 	r4, r4, r6
	LSR 	r4, r4, #31
	SUB 	r4, r5, r4
	AND 	r4, r4, r12
	STRH	r4, [r0, lr, lsl #1]
	ADD 	lr, lr, #1
Ljasmin_compress$1:
	CMP 	lr, #256
	bcc 	Ljasmin_compress$2
	LDR 	r6, [sp]
	LDR 	r5, [sp, #4]
	LDR 	r4, [sp, #8]
	LDR 	sp, [sp, #12]
	pop 	{pc}
	.ident	"Jasmin Compiler 2026.03.2"
	.section	".note.GNU-stack", "", %progbits
#endif
	.section	.note.GNU-stack,"",%progbits
