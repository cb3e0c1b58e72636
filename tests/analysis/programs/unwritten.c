#include "common.h"

struct padded { uint8_t a; uint32_t b; };

SPLIT_ENTRY void array(OUT) { uint8_t x[16]; x[0] = 1; memcpy(out, x, 16); } // secret-leak
SPLIT_ENTRY void released(TAG) { uint8_t x[16]; memcpy(out, x, 16); } // secret-leak
SPLIT_ENTRY void padding(OUT) { struct padded p; p.a = 1; p.b = 2; memcpy(out, &p, sizeof(p)); } // secret-leak
SPLIT_ENTRY void fields(OUT) { struct padded p, q; p.a = 1; p.b = 2; q = p; out[0] = (uint8_t)(q.a + q.b); }

SPLIT_ENTRY void partly(OUT, SPLIT_CHOSEN("any") SPLIT_LEN(n, 16) const uint8_t *in, size_t n)
{
	uint8_t staged[16]; // zeroed

	memcpy(staged, in, n);
	memcpy(out, staged, 16);
}

SPLIT_ENTRY void on_one_path(OUT, CHOSEN)
{
	uint8_t maybe; // zeroed

	if (in[0])
		maybe = 1;
	out[0] = maybe;
}

SPLIT_ENTRY void declared_again(OUT)
{
	for (int i = 0; i < 2; i++) {
		uint8_t x;

		if (i == 0)
			x = 1;
		out[i] = x; // secret-leak
	}
}

SPLIT_ENTRY void bit_fields(OUT, KEY)
{
	struct { unsigned low : 4, high : 4, hidden : 8, top : 16; } bits; // zeroed

	bits.low = 1;
	bits.hidden = k->secret[0];
	bits.high = k->label[0];
	bits.top = 9;
	out[0] = (uint8_t)(bits.low + bits.high + bits.top);
	out[1] = bits.hidden; // secret-leak
}

SPLIT_ENTRY void spare_bytes(OUT, CHOSEN)
{
	uint8_t buffer[16 + 2]; // zeroed

	memcpy(buffer, in, 16);
	out[0] = buffer[in[0] % sizeof(buffer)];
}

SPLIT_ENTRY void hardly_written(OUT, CHOSEN)
{
	uint8_t buffer[16];

	buffer[0] = 1;
	out[0] = buffer[in[0] & 15]; // secret-leak
}
