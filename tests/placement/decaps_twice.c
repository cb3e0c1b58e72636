/* Prints the clock ticks of four decapsulations with one new key. */
#include <inttypes.h>
#include <mlkem768.h>
#include <stdio.h>

static uint64_t ticks(void)
{
	uint64_t count = 0;

	__asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(count));
	return count;
}

int main(void)
{
	static const uint8_t c[1088];
	uint8_t ek[1184];
	mlkem768_session *session = NULL;
	mlkem768_key_handle key = {0};
	mlkem768_secret_handle secret = {0};

	if (mlkem768_open_session(&session) ||
	    mlkem768_keygen(session, &key, ek))
		return 1;
	for (int i = 0; i < 4; i++) {
		const uint64_t start = ticks();

		if (mlkem768_decaps(session, &secret, key, c))
			return 1;
		printf("%" PRIu64 "\n", ticks() - start);
	}
	return 0;
}
