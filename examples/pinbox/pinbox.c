/* Seals data under a key that only the owner's PIN unlocks. See README.md. */
#include <split.h>
#include <split_tee.h>
#include <stdbool.h>
#include <string.h>

#define KEY_BYTES 32
#define PIN_MIN 4
#define PIN_MAX 12
#define TRIES 3
#define DATA_MAX 1024

/* Sealed data is a nonce, a tag and the ciphertext. */
#define AT_TAG SPLIT_GCM_NONCE_BYTES
#define OVERHEAD (AT_TAG + SPLIT_GCM_TAG_BYTES)

enum {
	BAD_PIN = 1,
	WRONG_PIN,
	BLOCKED,
	ALREADY_SET_UP
};

/* Persistent, by the spec. It starts with no tries, so nothing unlocks it. */
static struct {
	bool is_set_up;
	uint8_t tries_left;
	uint8_t pin_key[KEY_BYTES];
	uint8_t pin_mac[32];
	uint8_t sealing_key[KEY_BYTES];
} box;

/* A session holds one of these once it has given the right PIN. */
typedef struct {
	uint8_t key[KEY_BYTES];
} unlocked;

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);

static bool differ(const uint8_t *a, const uint8_t *b, size_t size)
{
	uint8_t bits = 0;

	for (size_t i = 0; i < size; i++)
		bits |= a[i] ^ b[i];
	return (bits + 255) >> 8;
}

/* clang-format off */

/* Makes the keys and sets the PIN, once. */
SPLIT_ENTRY int set_up(
	SPLIT_SECRET SPLIT_CHOSEN("the owner picks the PIN")
	SPLIT_LEN(pin_size, PIN_MAX) const uint8_t *pin, size_t pin_size)
{
	int status = 0;

	if (box.is_set_up)
		return ALREADY_SET_UP;
	if (pin_size < PIN_MIN)
		return BAD_PIN;
	entropy(box.pin_key, KEY_BYTES);
	entropy(box.sealing_key, KEY_BYTES);
	status = split_hmac_sha256(box.pin_mac, box.pin_key, KEY_BYTES, pin,
				   pin_size);
	if (status)
		return status;
	box.tries_left = TRIES;
	box.is_set_up = true;
	return 0;
}

/* Three wrong PINs in a row block the box for good. */
SPLIT_ENTRY int unlock(
	SPLIT_NEW unlocked *access,
	SPLIT_SECRET SPLIT_CHOSEN("each guess costs a try")
	SPLIT_LEN(pin_size, PIN_MAX) const uint8_t *pin, size_t pin_size)
{
	uint8_t mac[sizeof(box.pin_mac)];
	bool is_wrong = true;
	int status = 0;

	if (!box.tries_left)
		return BLOCKED;
	status = split_hmac_sha256(mac, box.pin_key, KEY_BYTES, pin, pin_size);
	if (status)
		return status;

	/* The TA saves the count before it declassifies the verdict. */
	box.tries_left--;
	is_wrong = differ(mac, box.pin_mac, sizeof(mac));
	SPLIT_DECLASSIFY(&is_wrong, sizeof(is_wrong), "the try has been counted");
	if (is_wrong)
		return WRONG_PIN;

	box.tries_left = TRIES;
	memcpy(access->key, box.sealing_key, KEY_BYTES);
	return 0;
}

SPLIT_ENTRY uint8_t tries_left(void)
{
	return box.tries_left;
}

SPLIT_ENTRY int seal(
	SPLIT_RELEASE("a random nonce, and AES-GCM's output")
	SPLIT_LEN(size + OVERHEAD, DATA_MAX + OVERHEAD) uint8_t *sealed,
	SPLIT_HANDLE const unlocked *access,
	SPLIT_SECRET SPLIT_CHOSEN("any data may be sealed")
	SPLIT_LEN(size, DATA_MAX) const uint8_t *data, size_t size)
{
	entropy(sealed, SPLIT_GCM_NONCE_BYTES);
	return split_aes_gcm_seal(sealed + OVERHEAD, sealed + AT_TAG,
				  access->key, KEY_BYTES, sealed, NULL, 0,
				  data, size);
}

SPLIT_ENTRY SPLIT_RELEASE("whether the data is genuine") int unseal(
	SPLIT_RELEASE("the caller has given the PIN")
	SPLIT_LEN(size, DATA_MAX) uint8_t *data,
	SPLIT_HANDLE const unlocked *access,
	SPLIT_CHOSEN("AES-GCM refuses a forgery")
	SPLIT_LEN(size + OVERHEAD, DATA_MAX + OVERHEAD) const uint8_t *sealed,
	size_t size)
{
	return split_aes_gcm_open(data, sealed + AT_TAG, access->key,
				  KEY_BYTES, sealed, NULL, 0,
				  sealed + OVERHEAD, size);
}
