	.syntax	unified
	.thumb
	.global	halve
	.type	halve, %function
halve:
	ldrb	r2, [r1]
	lsrs	r2, r2, #1
	strb	r2, [r0]
	bx	lr
	.size	halve, . - halve
