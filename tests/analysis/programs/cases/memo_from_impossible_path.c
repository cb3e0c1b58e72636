// expect: out-of-bounds
// A call is first met on a path that no run takes, and then on a real one.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
static uint8_t at[2];
static void heavy(void) { unsigned busy = 0; for (int j = 0; j < 60; j++) busy += j; uint8_t t[4]; t[at[1]] = 1; }
SPLIT_ENTRY void set(ANY uint8_t a) { at[1] = a; }
SPLIT_ENTRY void f(ANY uint8_t w, ANY uint8_t x, ANY uint8_t y, ANY uint8_t z, ANY int c) {
	int m = c ? x : y;
	for (int i = 0; i < 1; i++) if (m > z && x < z && y < z) heavy();
}
SPLIT_ENTRY void g(void) { for (int i = 0; i < 1; i++) heavy(); }
