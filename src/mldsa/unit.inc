/*
 * One parameter set as one unit, for a program that has several. The file that
 * includes this defines MLDSA_SET. All sets share mu.c.
 */
#define MLDSA_SET_IN_NAMES

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "encoding.c"
#include "keys.c"
#include "neon_bytes.c"
#include "neon_ntt.c"
#include "portable.c"
#include "rounding.c"
#include "sampling.c"
#include "sign.c"
#include "verify.c"
/* NOLINTEND(bugprone-suspicious-include) */
