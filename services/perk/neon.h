/* What the files of the NEON back end share. */
#ifndef PERK_NEON_H
#define PERK_NEON_H

#include <arm_neon.h>

#include "../../src/common/bytes.h"

/* An array of vectors stays in registers only if all its indices are known. */
#define FULLY_UNROLLED _Pragma("GCC unroll 25")

#endif
