/*
 * SPLIT_DECLASSIFY for compiled code. It emits a local symbol and no
 * instruction. The symbol's name says where the address and the size are at
 * that point, so that the trace check can tell which bytes became public.
 */
#ifndef SPLIT_MARK_H
#define SPLIT_MARK_H

#if defined(__GNUC__) && defined(__ELF__) && !defined(__FRAMAC__) &&           \
	!defined(__PARTITIONER__)

/* A nop tells the mark from a jump target that shares its address. */
#ifdef SPLIT_MARK_WITH_NOP
#define SPLIT_MARK_TEXT_ "\"split.declassify.%= %0 %1 nop\": nop"
#else
#define SPLIT_MARK_TEXT_ "\"split.declassify.%= %0 %1\":"
#endif

#undef SPLIT_DECLASSIFY
#define SPLIT_DECLASSIFY(ptr, bytes, why)                                      \
	__asm__ volatile(SPLIT_MARK_TEXT_                                      \
			 :                                                     \
			 : "r"(ptr), "nr"((__SIZE_TYPE__)(bytes))              \
			 : "memory")

#endif

#endif
