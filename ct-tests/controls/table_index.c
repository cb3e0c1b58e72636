/* Noise sampling that looks a secret up in a table. */
#include "control.h"

SPLIT_ENTRY void table_index(RESULT int8_t noise[N],
			     SECRET const uint8_t bits[N])
{
	static const int8_t centred[16] = {0,  1, 1, 2, -1, 0,	0,  1,
					   -1, 0, 0, 1, -2, -1, -1, 0};

	for (size_t i = 0; i < N; i++)
		noise[i] = centred[bits[i] & 15];
}
