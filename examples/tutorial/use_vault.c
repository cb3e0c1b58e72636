#include <stdio.h>
#include <vault.h>

int main(void)
{
	uint8_t message[] = "open the door";
	vault_session *session = NULL;
	vault_key_handle key = {0};
	uint8_t tag[8];
	char text[17];
	vault_error error = vault_open_session(&session);

	if (!error)
		error = vault_generate(session, &key);
	if (!error)
		error = vault_sign(session, tag, key, message, sizeof(message));
	if (!error)
		error = vault_spell(session, text, tag);
	if (error) {
		printf("%s\n", vault_strerror(error));
		vault_close_session(session);
		return 1;
	}
	printf("tag: %s\n", text);

	error = vault_check(session, tag, key, message, sizeof(message));
	printf("the message: %s\n", error ? "refused" : "accepted");
	message[0] ^= 1;
	error = vault_check(session, tag, key, message, sizeof(message));
	printf("another message: %s\n", error ? "refused" : "accepted");

	vault_close_session(session);
	return 0;
}
