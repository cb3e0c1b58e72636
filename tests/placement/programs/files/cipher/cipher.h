#include "../../common.h"

#define NAMESPACED(name) cipher_##name
#define encrypt NAMESPACED(encrypt)

void encrypt(uint8_t out[16], const key *k, const uint8_t in[16], int rounds);
void seal(uint8_t wide[32], const key *k, const uint8_t in[16]);
void derive(uint8_t out[32], const key *k);
