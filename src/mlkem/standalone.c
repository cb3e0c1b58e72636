/*
 * Brings in Keccak, with ML-KEM's back end, so that this folder builds alone.
 * A program that compiles ../keccak itself leaves this file out.
 */
#if defined(MLKEM_PORTABLE) && !defined(KECCAK_PORTABLE)
#define KECCAK_PORTABLE
#endif
#if defined(MLKEM_ASSEMBLY) && !defined(KECCAK_ASSEMBLY)
#define KECCAK_ASSEMBLY
#endif

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "../keccak/permute.c"
#include "../keccak/sponge.c"
#include "../keccak/state.c"
/* NOLINTEND(bugprone-suspicious-include) */
