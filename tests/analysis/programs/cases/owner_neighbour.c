// expect: secret-leak
// A remembered call reads the number beside its argument, which is secret this
// time.
#include "../common.h"
#include "../number.h"

static int next(number *x, const number *a)
{
	return multiply(x, a, a + 1);
}

SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	number all[3];
	for (int i = 0; i < 3; i++) {
		clear(&all[i]);
		if (grow(&all[i], 4 + in[i]))
			return;
	}
	all[2].limbs[0] = MIXED;
	NUMBER(x, 0);
	for (int i = 0; i < 4; i++)
		if (next(&x, &all[0]))
			return;
	if (!next(&x, &all[1]) && x.count)
		out[0] = (uint8_t)x.limbs[0];
}