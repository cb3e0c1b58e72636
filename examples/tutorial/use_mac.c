#include <mac.h>
#include <stdio.h>

/* The example of the SipHash paper: the key 00..0f and the message 00..0e. */
int main(void)
{
	mac_session *session = NULL;
	mac_key_handle key = {0};
	uint8_t bytes[16];
	uint8_t tag[8];
	mac_error error = mac_open_session(&session);

	for (size_t i = 0; i < sizeof(bytes); i++)
		bytes[i] = (uint8_t)i;
	if (!error)
		error = mac_load(session, &key, bytes);
	if (!error)
		error = mac_tag(session, tag, key, bytes, 15);
	mac_close_session(session);
	if (error) {
		printf("%s\n", mac_strerror(error));
		return 1;
	}
	for (size_t i = sizeof(tag); i > 0; i--)
		printf("%02x", tag[i - 1]);
	printf("\n");
	return 0;
}
