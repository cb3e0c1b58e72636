/*
 * Uses apps/common/ as a library does, and watches the memory that it frees.
 *
 * usage: key_reader FILE PROBE...
 *
 * Prints the private key's seed, or its problem. The status is 1 if a freed
 * block held a probe, which is bytes in hexadecimal, and 2 if an error was left
 * in libcrypto's queue. With LEAK set it frees the file without wiping it.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <malloc.h>
#include <openssl/err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../../apps/common/key_file.h"

#define PROBES_MAX 32

void __libc_free(void *block);

static struct bytes probes[PROBES_MAX];
static int probe_count;
static int status;

void free(void *block)
{
	size_t size = malloc_usable_size(block);

	for (int i = 0; block && i < probe_count; i++)
		if (memmem(block, size, probes[i].data, probes[i].size))
			status = 1;
	__libc_free(block);
}

static struct bytes unhex(const char *text)
{
	long size = 0;
	const uint8_t *data = OPENSSL_hexstr2buf(text, &size);

	return (struct bytes){data, size};
}

int main(int argc, char **argv)
{
	static uint8_t file[64 * 1024];
	ssize_t size = read(open(argv[1], O_RDONLY), file, sizeof(file));
	struct problem problem;
	struct key key;

	if (size < 0 || argc - 2 > PROBES_MAX)
		abort();
	for (int i = 2; i < argc; i++)
		probes[i - 2] = unhex(argv[i]);
	probe_count = argc - 2;

	if (key_read(&key, PRIVATE_KEY, (struct bytes){file, size}, &problem) &&
	    key_read_seed(&key, &problem))
		for (size_t i = 0; i < key.seed.size; i++)
			printf("%02x", key.seed.data[i]);
	else
		fputs(problem.text, stdout);
	key_free(&key);
	if (getenv("LEAK"))
		OPENSSL_free(OPENSSL_memdup(file, size));
	return ERR_peek_error() ? 2 : status;
}
