/* A comment on TEE_Panic() does not excuse it from the trace. */
	.global	halve
	.type	halve, %function
halve:
	ldrb	w2, [x1]
	mov	w3, #2
	udiv	w2, w2, w3
	strb	w2, [x0]
	ret
	.size	halve, . - halve
	.section .note.GNU-stack, "", %progbits
