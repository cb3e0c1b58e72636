// expect: secret-leak
// A SPLIT_SECRET local is declared at the head of a switch.
#include "../common.h"

SPLIT_ENTRY void get(OUT, uint8_t what)
{
	switch (what) {
		SPLIT_SECRET uint8_t pin[16];
	case 1:
		memcpy(pin, "3141592653589793", 16);
		memcpy(out, pin, 16);
	}
}
