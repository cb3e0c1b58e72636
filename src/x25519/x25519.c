#include "x25519.h"

#include "field.h"

/* A point's u-coordinate, as x / z. */
typedef struct {
	element x;
	element z;
} projective;

/* a^(2^count) b. */
static void square_and_multiply(element *out, const element *a, size_t count,
				const element *b)
{
	element power = *a;

	for (size_t i = 0; i < count; i++)
		square(&power, &power);
	multiply(out, &power, b);
}

/* a^(p - 2). The exponent is 250 ones and then 01011. */
static void invert(element *out, const element *a)
{
	/* Each is a^(2^n - 1), whose exponent is n ones. */
	element ones2;
	element ones5;
	element ones25;
	element ones;

	square_and_multiply(&ones2, a, 1, a);
	square_and_multiply(&ones5, &ones2, 2, &ones2);
	square_and_multiply(&ones5, &ones5, 1, a);
	ones25 = ones5;
	for (size_t n = 5; n < 25; n += 5)
		square_and_multiply(&ones25, &ones25, 5, &ones5);
	ones = ones25;
	for (size_t n = 25; n < 250; n += 25)
		square_and_multiply(&ones, &ones, 25, &ones25);
	square_and_multiply(&ones, &ones, 2, a);
	square_and_multiply(out, &ones, 3, &ones2);
}

/* Section 5: p becomes 2p and q becomes p + q. u is that of their difference.
 */
static void ladder_step(projective *p, projective *q, const element *u)
{
	element a;
	element b;
	element c;
	element d;

	add(&a, &p->x, &p->z);
	subtract(&b, &p->x, &p->z);
	add(&c, &q->x, &q->z);
	subtract(&d, &q->x, &q->z);
	multiply(&d, &d, &a);
	multiply(&c, &c, &b);
	add(&q->x, &d, &c);
	square(&q->x, &q->x);
	subtract(&q->z, &d, &c);
	square(&q->z, &q->z);
	multiply(&q->z, &q->z, u);

	square(&a, &a);
	square(&b, &b);
	multiply(&p->x, &a, &b);
	subtract(&c, &a, &b);
	scale(&d, &c, 121665);
	add(&d, &d, &a);
	multiply(&p->z, &c, &d);
}

void x25519(uint8_t out[X25519_BYTES], const uint8_t scalar[X25519_BYTES],
	    const uint8_t point[X25519_BYTES])
{
	uint8_t k[X25519_BYTES];
	projective p = {.x = {{1}}};
	projective q = {.z = {{1}}};
	uint32_t swapped = 0;
	element u;

	memcpy(k, scalar, sizeof(k));
	k[0] &= 248;
	k[31] |= 64;
	from_bytes(&u, point);
	q.x = u;
	for (size_t left = 255; left > 0; left--) {
		const size_t i = left - 1;
		const uint32_t bit = (uint32_t)k[i >> 3] >> (i & 7) & 1;

		swap_if(&p.x, &q.x, swapped ^ bit);
		swap_if(&p.z, &q.z, swapped ^ bit);
		swapped = bit;
		ladder_step(&p, &q, &u);
	}
	/* The last bit is zero, so the two are in their places. */
	invert(&p.z, &p.z);
	multiply(&p.x, &p.x, &p.z);
	to_bytes(out, &p.x);
}

void x25519_public_key(uint8_t out[X25519_BYTES],
		       const uint8_t scalar[X25519_BYTES])
{
	static const uint8_t base[X25519_BYTES] = {9};

	x25519(out, scalar, base);
}
