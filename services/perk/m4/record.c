/*
 * Makes one known-answer record. It reads the message's size in two bytes, the
 * message, and then the entropy that PERK asks for. It writes the secret key,
 * the public key, the signature, and a byte for each of two verdicts: on the
 * signature, and on the same with a changed bit.
 */
#include "../perk.h"
#include "board.h"

static void read_all(void *bytes, size_t size)
{
	if (board_read(bytes, size) != size)
		__builtin_trap();
}

void perk_random(uint8_t *out, size_t size)
{
	read_all(out, size);
}

int board_main(void)
{
	static perk_key key;
	static uint8_t pk[PERK_PUBLIC_KEY_BYTES];
	static uint8_t message[PERK_MESSAGE_MAX];
	static uint8_t signature[PERK_SIGNATURE_BYTES];
	uint8_t verdicts[2];
	uint16_t size = 0;

	read_all(&size, sizeof(size));
	if (size > sizeof(message))
		return 2;
	read_all(message, size);

	perk_keygen(&key, pk);
	perk_sign(signature, &key, message, size);
	board_write(&key, sizeof(key));
	board_write(pk, sizeof(pk));
	board_write(signature, sizeof(signature));

	verdicts[0] = (uint8_t)perk_verify(signature, pk, message, size);
	signature[0] ^= 1;
	verdicts[1] = (uint8_t)perk_verify(signature, pk, message, size);
	board_write(verdicts, sizeof(verdicts));
	return 0;
}
