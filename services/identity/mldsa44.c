#define MLDSA_SET 44
#include "signer.inc"
