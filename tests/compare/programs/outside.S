	.global	halve
	.type	halve, %function
halve:
	ldrb	w2, [x1]
	lsr	w2, w2, 1
	strb	w2, [x0]
	ret
	.size	halve, . - halve
	.section .note.GNU-stack, "", %progbits
