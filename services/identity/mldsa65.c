#define MLDSA_SET 65
#include "signer.inc"
