/* jasminc's output for x86-64.jazz. Do not edit: run `make proofs-formosa`. */
#if defined(__x86_64__) && defined(__ELF__)
	.att_syntax
	.text
	.p2align	5
	.global	jasmin_1024__differ
	.global	jasmin_768__differ
	.global	jasmin_512__differ
	.global	jasmin_move_if
	.global	jasmin_decode_message
	.global	jasmin_encode_message
	.global	jasmin_decompress
	.global	jasmin_compress
	.type	jasmin_1024__differ, %function
jasmin_1024__differ:
	movl	$0, %eax
	movq	$0, %rcx
	jmp 	Ljasmin_1024__differ$1
Ljasmin_1024__differ$2:
	movzbl	(%rdi,%rcx), %edx
	movzbl	(%rsi,%rcx), %r8d
	xorl	%r8d, %edx
	orl 	%edx, %eax
	incq	%rcx
Ljasmin_1024__differ$1:
	cmpq	$1568, %rcx
	jb  	Ljasmin_1024__differ$2
	movl	$0, %edx
	subl	%eax, %edx
	shrl	$24, %edx
	movl	%edx, %eax
	ret
	.type	jasmin_768__differ, %function
jasmin_768__differ:
	movl	$0, %eax
	movq	$0, %rcx
	jmp 	Ljasmin_768__differ$1
Ljasmin_768__differ$2:
	movzbl	(%rdi,%rcx), %edx
	movzbl	(%rsi,%rcx), %r8d
	xorl	%r8d, %edx
	orl 	%edx, %eax
	incq	%rcx
Ljasmin_768__differ$1:
	cmpq	$1088, %rcx
	jb  	Ljasmin_768__differ$2
	movl	$0, %edx
	subl	%eax, %edx
	shrl	$24, %edx
	movl	%edx, %eax
	ret
	.type	jasmin_512__differ, %function
jasmin_512__differ:
	movl	$0, %eax
	movq	$0, %rcx
	jmp 	Ljasmin_512__differ$1
Ljasmin_512__differ$2:
	movzbl	(%rdi,%rcx), %edx
	movzbl	(%rsi,%rcx), %r8d
	xorl	%r8d, %edx
	orl 	%edx, %eax
	incq	%rcx
Ljasmin_512__differ$1:
	cmpq	$768, %rcx
	jb  	Ljasmin_512__differ$2
	movl	$0, %edx
	subl	%eax, %edx
	shrl	$24, %edx
	movl	%edx, %eax
	ret
	.type	jasmin_move_if, %function
jasmin_move_if:
	movq	$0, %rcx
	jmp 	Ljasmin_move_if$1
Ljasmin_move_if$2:
	movzbl	(%rdi,%rcx), %eax
	movzbl	(%rsi,%rcx), %r8d
	xorl	%eax, %r8d
	andl	%edx, %r8d
	xorl	%r8d, %eax
	movb	%al, (%rdi,%rcx)
	incq	%rcx
Ljasmin_move_if$1:
	cmpq	$32, %rcx
	jb  	Ljasmin_move_if$2
	ret
	.type	jasmin_decode_message, %function
jasmin_decode_message:
	movq	$0, %rcx
	jmp 	Ljasmin_decode_message$1
Ljasmin_decode_message$2:
	movzbl	(%rsi,%rcx), %eax
	movq	%rcx, %rdx
	shlq	$3, %rdx
	movl	%eax, %r8d
	andl	$1, %r8d
	movw	%r8w, (%rdi,%rdx,2)
	shrl	$1, %eax
	incq	%rdx
	movl	%eax, %r8d
	andl	$1, %r8d
	movw	%r8w, (%rdi,%rdx,2)
	shrl	$1, %eax
	incq	%rdx
	movl	%eax, %r8d
	andl	$1, %r8d
	movw	%r8w, (%rdi,%rdx,2)
	shrl	$1, %eax
	incq	%rdx
	movl	%eax, %r8d
	andl	$1, %r8d
	movw	%r8w, (%rdi,%rdx,2)
	shrl	$1, %eax
	incq	%rdx
	movl	%eax, %r8d
	andl	$1, %r8d
	movw	%r8w, (%rdi,%rdx,2)
	shrl	$1, %eax
	incq	%rdx
	movl	%eax, %r8d
	andl	$1, %r8d
	movw	%r8w, (%rdi,%rdx,2)
	shrl	$1, %eax
	incq	%rdx
	movl	%eax, %r8d
	andl	$1, %r8d
	movw	%r8w, (%rdi,%rdx,2)
	shrl	$1, %eax
	incq	%rdx
	andl	$1, %eax
	movw	%ax, (%rdi,%rdx,2)
	incq	%rcx
Ljasmin_decode_message$1:
	cmpq	$32, %rcx
	jb  	Ljasmin_decode_message$2
	ret
	.type	jasmin_encode_message, %function
jasmin_encode_message:
	movq	$0, %rcx
	jmp 	Ljasmin_encode_message$1
Ljasmin_encode_message$2:
	movl	$0, %eax
	movq	%rcx, %rdx
	shlq	$3, %rdx
	movzwl	(%rsi,%rdx,2), %r8d
	shll	$0, %r8d
	addl	%r8d, %eax
	incq	%rdx
	movzwl	(%rsi,%rdx,2), %r8d
	shll	$1, %r8d
	addl	%r8d, %eax
	incq	%rdx
	movzwl	(%rsi,%rdx,2), %r8d
	shll	$2, %r8d
	addl	%r8d, %eax
	incq	%rdx
	movzwl	(%rsi,%rdx,2), %r8d
	shll	$3, %r8d
	addl	%r8d, %eax
	incq	%rdx
	movzwl	(%rsi,%rdx,2), %r8d
	shll	$4, %r8d
	addl	%r8d, %eax
	incq	%rdx
	movzwl	(%rsi,%rdx,2), %r8d
	shll	$5, %r8d
	addl	%r8d, %eax
	incq	%rdx
	movzwl	(%rsi,%rdx,2), %r8d
	shll	$6, %r8d
	addl	%r8d, %eax
	incq	%rdx
	movzwl	(%rsi,%rdx,2), %r8d
	shll	$7, %r8d
	addl	%r8d, %eax
	movb	%al, (%rdi,%rcx)
	incq	%rcx
Ljasmin_encode_message$1:
	cmpq	$32, %rcx
	jb  	Ljasmin_encode_message$2
	ret
	.type	jasmin_decompress, %function
jasmin_decompress:
	movl	$3329, %eax
	shll	$11, %eax
	movl	$0, %ecx
	jmp 	Ljasmin_decompress$3
Ljasmin_decompress$4:
	shrl	$1, %eax
	incl	%ecx
Ljasmin_decompress$3:
	cmpl	%esi, %ecx
	jb  	Ljasmin_decompress$4
	movq	$0, %rcx
	jmp 	Ljasmin_decompress$1
Ljasmin_decompress$2:
	movzwl	(%rdi,%rcx,2), %r8d
	imull	%eax, %r8d
	addl	$1024, %r8d
	shrl	$11, %r8d
	movw	%r8w, (%rdi,%rcx,2)
	incq	%rcx
Ljasmin_decompress$1:
	cmpq	$256, %rcx
	jb  	Ljasmin_decompress$2
	ret
	.type	jasmin_compress, %function
jasmin_compress:
	movl	$3329, %eax
	movl	$40318, %ecx
	movl	$1, %edx
	movl	$0, %r8d
	jmp 	Ljasmin_compress$3
Ljasmin_compress$4:
	shll	$1, %edx
	incl	%r8d
Ljasmin_compress$3:
	cmpl	%esi, %r8d
	jb  	Ljasmin_compress$4
	movl	%edx, %esi
	decl	%esi
	movq	$0, %r8
	jmp 	Ljasmin_compress$1
Ljasmin_compress$2:
	movswl	(%rdi,%r8,2), %r9d
	addl	$33280, %r9d
	addl	$10, %r9d
	imull	%edx, %r9d
	addl	$1664, %r9d
	movl	%r9d, %r10d
	shrl	$11, %r10d
	incl	%r10d
	imull	%ecx, %r10d
	shrl	$16, %r10d
	movl	%r10d, %r11d
	imull	%eax, %r11d
	subl	%r11d, %r9d
	shrl	$31, %r9d
	subl	%r9d, %r10d
	andl	%esi, %r10d
	movw	%r10w, (%rdi,%r8,2)
	incq	%r8
Ljasmin_compress$1:
	cmpq	$256, %r8
	jb  	Ljasmin_compress$2
	ret
	.ident	"Jasmin Compiler 2026.03.2"
	.section	".note.GNU-stack", "", %progbits
#endif
	.section	.note.GNU-stack,"",%progbits
