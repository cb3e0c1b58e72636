#define MLKEM_SET 1024
#include "kem.inc"
