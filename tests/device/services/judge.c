/* Externals whose aborts stand for anything that the host can see. */
#include <stdint.h>
#include <stdlib.h>

int judge(const uint8_t *code, uint8_t value) { if (*code == value) abort(); return 2; }
void show(void) { abort(); }
