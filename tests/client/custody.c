/* usage: custody keygen|decaps|encaps, with raw bytes on the standard streams
 */
#include <mlkem768-custody.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
	mlkem768_custody_session *session = NULL;
	mlkem768_custody_key_handle key;
	mlkem768_custody_mlkem_secret secret;
	uint8_t ek[1184];
	uint8_t c[1088];
	int failed = argc != 2 || mlkem768_custody_open_session(&session);

	if (!failed && !strcmp(argv[1], "keygen"))
		failed = mlkem768_custody_keygen(session, &key, ek) ||
			 mlkem768_custody_key_store(session, key, "tls") ||
			 !fwrite(ek, sizeof(ek), 1, stdout);
	else if (!failed && !strcmp(argv[1], "decaps"))
		failed = !fread(c, sizeof(c), 1, stdin) ||
			 mlkem768_custody_key_load(session, &key, "tls") ||
			 mlkem768_custody_decaps(session, &secret, key, c) ||
			 !fwrite(&secret, sizeof(secret), 1, stdout);
	else if (!failed)
		failed = !fread(ek, sizeof(ek), 1, stdin) ||
			 mlkem768_custody_encaps_to(session, &secret, c, ek) ||
			 !fwrite(c, sizeof(c), 1, stdout) ||
			 !fwrite(&secret, sizeof(secret), 1, stdout);
	mlkem768_custody_close_session(session);
	return failed;
}
