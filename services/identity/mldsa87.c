#define MLDSA_SET 87
#include "signer.inc"
