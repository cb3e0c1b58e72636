/*
 * Brings in Keccak, with ML-KEM's back end, so that this folder builds alone.
 * A program that compiles ../keccak itself leaves this file out.
 */
#include "params.h"

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "../keccak/permute.c"
#include "../keccak/sponge.c"
#include "../keccak/state.c"
/* NOLINTEND(bugprone-suspicious-include) */
