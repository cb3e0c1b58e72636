/* Prints a ciphertext for the all-zero seed's key, and both ends' secrets. */
#include <mlkem512-custody.h>
#include <stdio.h>

static void print(const uint8_t *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		printf("%02x", bytes[i]);
	printf("\n");
}

int main(void)
{
	const uint8_t seed[64] = {0};
	uint8_t ek[800];
	uint8_t c[768];
	mlkem512_custody_session *session = NULL;
	mlkem512_custody_key_handle key;
	mlkem512_custody_mlkem_secret sent;
	mlkem512_custody_mlkem_secret received;

	if (mlkem512_custody_open_session(&session) ||
	    mlkem512_custody_import_key(session, &key, seed) ||
	    mlkem512_custody_public_key(session, ek, key) ||
	    mlkem512_custody_encaps_to(session, &sent, c, ek) ||
	    mlkem512_custody_decaps(session, &received, key, c))
		return 1;
	print(c, sizeof(c));
	print(sent.bytes, sizeof(sent.bytes));
	print(received.bytes, sizeof(received.bytes));
	mlkem512_custody_close_session(session);
	return 0;
}
