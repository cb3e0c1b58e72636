/* Leaks that only a whole key exchange reaches. */
#include <split.h>
#include <split_tee.h>

typedef struct {
	SPLIT_SECRET uint8_t scalar[32];
} party;

typedef struct {
	SPLIT_SECRET uint8_t key[32];
} channel;

typedef struct {
	uint8_t text[4];
	uint8_t tag[16];
} sealed;

static const uint8_t nonce[13];
static const uint8_t table[256] = {1, 2, 3};

SPLIT_RANDOM void draw(uint8_t *out, size_t size);

static int shown(int verdict)
{
	SPLIT_DECLASSIFY(&verdict, sizeof(verdict), "a test");
	return verdict;
}

static int agree(channel *with, const party *own, const uint8_t theirs[32])
{
	uint8_t shared[32] = {0};

	return shown(split_p256_ecdh(shared, own->scalar, theirs)) ||
	       split_hmac_sha256(with->key, nonce, sizeof(nonce), shared, 32);
}

SPLIT_ENTRY int start(SPLIT_NEW party *own,
		      SPLIT_RELEASE("a public key") uint8_t point[32])
{
	static const uint8_t generator[32] = SPLIT_P256_GENERATOR_X;

	draw(own->scalar, 32);
	return shown(split_p256_ecdh(point, own->scalar, generator));
}

/* It seals the text twice over. */
SPLIT_ENTRY int greet(SPLIT_RELEASE("ciphertexts") sealed out[2],
		      SPLIT_HANDLE const party *own,
		      SPLIT_CHOSEN("a test") const uint8_t theirs[32],
		      SPLIT_CHOSEN("a test") const uint16_t text[2])
{
	const uint8_t *in = (const uint8_t *)text;
	channel with = {0};

	return agree(&with, own, theirs) ||
	       split_aes_gcm_seal(out[0].text, out[0].tag, with.key, 32, nonce,
				  nonce, 1, in, 4) ||
	       split_aes_ccm_seal(out[1].text, out[1].tag, 8, with.key, 16,
				  nonce, nonce, 1, in, 4);
}

SPLIT_ENTRY int accept(SPLIT_NEW channel *with, SPLIT_HANDLE const party *own,
		       SPLIT_CHOSEN("a test") const uint8_t theirs[32],
		       SPLIT_CHOSEN("a test") const sealed in[2])
{
	uint16_t text[2][2] = {0};

	if (agree(with, own, theirs))
		return -1;
	if (shown(split_aes_gcm_open((uint8_t *)text[0], in[0].tag, with->key,
				     32, nonce, nonce, 1, in[0].text, 4)) ||
	    shown(split_aes_ccm_open((uint8_t *)text[1], in[1].tag, 8,
				     with->key, 16, nonce, nonce, 1, in[1].text,
				     4)))
		return -2;
	SPLIT_DECLASSIFY(&text[0][1], 2, "a test");
	SPLIT_DECLASSIFY(&text[1][1], 2, "a test");
	if (text[0][1] != 0x1234 || text[1][1] != 0x1234)
		return -3;
	/* In the example these bits are zeros, as a failure leaves them. */
	with->key[1] ^= table[text[0][0] & 0xff]; /* secret-index */
	return 0;
}

SPLIT_ENTRY void use(SPLIT_RELEASE("a test") uint8_t *out,
		     SPLIT_HANDLE const channel *with)
{
	*out = table[with->key[0]]; /* secret-index */
}
