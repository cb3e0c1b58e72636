/*
 * With an argument it stores a key and a pin, and locks if that is "lock".
 * Without one it prints whether the service is locked, and if the key loads.
 */
#include <stdio.h>
#include <string.h>

#ifdef EDHOC
#include <edhoc.h>

#include "../../../services/edhoc/codes.h"
#define API(name) edhoc_##name
#define KEY(name) edhoc_identity_##name

static int provision(edhoc_session *session, edhoc_identity_handle *key)
{
	uint8_t credential[EDHOC_CREDENTIAL_MAX];
	const uint8_t name[] = "k";
	uint32_t kind = 0;
	size_t size = 0;

	return edhoc_generate_identity(session, key, EDHOC_MLKEM512, name, 1,
				       name, 1) ||
	       edhoc_credential(session, credential, &size, &kind, *key) ||
	       edhoc_pin(session, credential, size);
}
#else
#include <mlkem768.h>
#define API(name) mlkem768_##name
#define KEY(name) mlkem768_key_##name

static int provision(mlkem768_session *session, mlkem768_key_handle *key)
{
	uint8_t ek[1184];

	return mlkem768_keygen(session, key, ek) ||
	       mlkem768_pin(session, (const uint8_t *)"k", 1, ek);
}
#endif

int main(int argc, char **argv)
{
	API(session) *session = NULL;
	API(error) error = API(open_session)(&session);
	KEY(handle) key = {0};
	bool locked = false;

	if (argc > 1)
		return error || provision(session, &key) ||
		       KEY(store)(session, key, "k") ||
		       (!strcmp(argv[1], "lock") && API(lock)(session));
	if (!error)
		error = API(is_locked)(session, &locked);
	if (error)
		puts(API(error_name)(error));
	else
		printf("%slocked %s\n", locked ? "" : "un",
		       KEY(load)(session, &key, "k") ? "keyless" : "key");
	API(close_session)(session);
	return 0;
}
