/*
 * Jasmin's output for the Cortex-M4 is Thumb-2 that Armv7-A runs as it is. That
 * file is kept byte for byte as it was proved, so its guard is opened from here.
 */
#if defined(MLKEM_JASMIN_ARMV7) && defined(__ARMEL__) && __ARM_ARCH_PROFILE == 'A'
#define __ARM_ARCH_7EM__ 1
#include "../jasmin/cortex-m4.S"
#endif

	.section .note.GNU-stack, "", %progbits
