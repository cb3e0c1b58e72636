#include <stdio.h>
#include <string.h>
#include <toy.h>

static void show(const char *what, toy_error error, const uint8_t *bytes,
		 size_t size)
{
	printf("%s %s", what, toy_error_name(error));
	if (error == TOY_ERROR_FAILED)
		printf(" %d", (int)toy_last_status());
	for (size_t i = 0; !error && i < size; i++)
		printf(i ? "%02x" : " %02x", bytes[i]);
	printf("\n");
}

int main(void)
{
	static const uint8_t seed[8] = {1, 2, 3, 4, 5, 6, 7, 8};
	static const size_t rooms[] = {0, 3, 11, 100};
	uint8_t out[100] = {0}, zeros[8] = {0};
	toy_stream_handle stream;
	toy_key_handle key;
	toy_session *ta;
	char text[24];
	size_t size;

	if (toy_open_session(&ta))
		return 1;
	show("make", toy_make(ta, &key, out), NULL, 0);
	printf("drawn %d\n", memcmp(out, zeros, 8) != 0);
	show("draw", toy_draw_key(ta, &key, 1), NULL, 0);
	show("draw", toy_draw_key(ta, &key, 2), NULL, 0);
	show("load", toy_load(ta, &key, seed, 2), NULL, 0);
	show("load", toy_load(ta, &key, seed, 1), NULL, 0);
	for (size_t i = 0; i < 4; i++) {
		size = rooms[i];
		toy_error error = toy_stamp(ta, key, size ? out : NULL, &size);

		show("stamp", error, out, size);
	}
	out[size = 7] = 0xee;
	show("scribble", toy_scribble(ta, key, out, &size), NULL, 0);
	printf("beyond %02x\n", out[7]);
	show("root", toy_root(ta, key, out), out, 8);

	show("start", toy_start(ta, &stream, seed), NULL, 0);
	show("tag", toy_tag(ta, stream, out), out, 4);
	for (int i = 0; i < 2 && !toy_name(ta, stream, text, "alice\0\0"); i++)
		puts(text);
	if (!toy_describe(ta, text, " 0x1f\0\0"))
		puts(text);
	return 0;
}
