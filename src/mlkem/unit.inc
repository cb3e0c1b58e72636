/*
 * One parameter set as one unit, for a program that has several. The file that
 * includes this defines MLKEM_SET.
 */
#define MLKEM_SET_IN_NAMES

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "bytes.c"
#include "mlkem.c"
#include "neon_ntt.c"
#include "neon_poly.c"
#include "neon_sample.c"
#include "pke.c"
#include "portable_ntt.c"
#include "portable_poly.c"
/* NOLINTEND(bugprone-suspicious-include) */
