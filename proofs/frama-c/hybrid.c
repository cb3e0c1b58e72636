/*
 * For Eva: what X-Wing and its HPKE add to ML-KEM, in portable C. The sizes of
 * a message cover no block, whole ones and a part of one.
 */
#include <__fc_builtin.h>

/* Only value_barrier() has one, and nothing else can change that local. */
#define volatile

#include "../../src/chacha/chacha20_poly1305.c"
#include "../../src/x25519/x25519.c"

static void exchange(size_t size)
{
	uint8_t in[128];
	uint8_t out[128];
	uint8_t tag[16];
	uint8_t *end = &in[sizeof(in) - size];

	Frama_C_make_unknown((char *)in, sizeof(in));
	chacha20_poly1305_seal(&out[sizeof(out) - size], tag, in, in, end, size,
			       end, size);
	//@ assert tag_is_set: \initialized(&tag);
	if (chacha20_poly1305_open(&out[sizeof(out) - size], tag, in, in, end,
				   size, end, size))
		Frama_C_show_each_succeeded(0);
}

int main(void)
{
	uint8_t in[2][X25519_BYTES];
	uint8_t out[X25519_BYTES];

	Frama_C_make_unknown((char *)in, sizeof(in));
	x25519(out, in[0], in[1]);
	//@ assert out_is_set: \initialized(&out);
	exchange(0);
	exchange(64);
	exchange(81);
	Frama_C_show_each_end(0);
	return 0;
}
