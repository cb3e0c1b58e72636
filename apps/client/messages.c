/*
 * A message is HPKE's encapsulation and then its sealed chunks. Every chunk but
 * the last is full, and has the associated data "more", so none can be dropped
 * from the end. A message of one chunk is thus plain single-shot HPKE.
 */
#include <stdlib.h>
#include <string.h>

#include "../../src/hpke/hpke.h"
#include "commands.h"

/* The format fixes it, whatever the service's limit may become. */
#define CHUNK_BYTES 16384
#define SEALED_BYTES (CHUNK_BYTES + HPKE_TAG_BYTES)

static const uint8_t more[] = {'m', 'o', 'r', 'e'};

/* Each has room for one byte more, which shows whether the input goes on. */
static struct {
	uint8_t psk[HPKE_PSK_MAX + 1];
	size_t psk_size;
	uint8_t plain[CHUNK_BYTES + 1];
	uint8_t sealed[SEALED_BYTES + 1];
} buffers;

#define STRING(text) (const uint8_t *)(text), strlen(text)
#define AGREED                                                                 \
	options.aead | options.kdf, STRING(options.info), buffers.psk,         \
		buffers.psk_size, STRING(options.psk_id)

static void wipe_buffers(void)
{
	explicit_bzero(&buffers, sizeof(buffers));
}

static void prepare(void)
{
	atexit(wipe_buffers);
	if (strlen(options.info) > HPKE_INFO_MAX ||
	    strlen(options.psk_id) > HPKE_INFO_MAX)
		fail(BAD_INPUT, "--info and --psk-id take at most %d bytes",
		     HPKE_INFO_MAX);
	if (!options.psk != !options.psk_id[0])
		fail(BAD_INPUT, "--psk and --psk-id go together");
	if (!options.psk)
		return;
	buffers.psk_size = read_input(open_input(options.psk), buffers.psk,
				      sizeof(buffers.psk));
	if (buffers.psk_size < HPKE_PSK_MIN || buffers.psk_size > HPKE_PSK_MAX)
		fail(BAD_INPUT, "%s: a PSK has %d to %d bytes", options.psk,
		     HPKE_PSK_MIN, HPKE_PSK_MAX);
}

struct chunk {
	size_t size;
	size_t more_size; /* of the associated data: zero in the last chunk */
};

static struct chunk read_chunk(struct input input, uint8_t *data, size_t full,
			       bool first)
{
	size_t size = first ? 0 : 1;

	if (!first)
		data[0] = data[full];
	size += read_input(input, data + size, full + 1 - size);
	return size > full ? (struct chunk){full, sizeof(more)}
			   : (struct chunk){size, 0};
}

static API(peer_handle) choose_peer(void)
{
	API(peer_handle) peer = {0};
	uint8_t ek[KEM_PUBLIC_KEY_BYTES];

	if (!options.name == !options.to_key)
		fail(BAD_INPUT,
		     "encrypt needs a pinned peer's name, or --to-key");
	if (options.name)
		return find_pinned();
	read_public_key(options.to_key, ek);
	check(API(import_peer)(session(), &peer, ek));
	return peer;
}

void run_encrypt(void)
{
	struct input input = open_input(options.in);
	API(sender_handle) sender = {0};
	API(peer_handle) peer = {0};
	uint8_t enc[KEM_CIPHERTEXT_BYTES];
	struct chunk chunk;

	prepare();
	peer = choose_peer();
	open_output(options.out, false);
	chunk = read_chunk(input, buffers.plain, CHUNK_BYTES, true);
	check(API(seal_first)(session(), &sender, enc, peer, AGREED,
			      buffers.sealed, more, chunk.more_size,
			      buffers.plain, chunk.size));
	write_output(enc, peer_enc_bytes(peer));
	write_output(buffers.sealed, chunk.size + HPKE_TAG_BYTES);
	while (chunk.more_size) {
		chunk = read_chunk(input, buffers.plain, CHUNK_BYTES, false);
		check(API(seal)(session(), sender, buffers.sealed, more,
				chunk.more_size, buffers.plain, chunk.size));
		write_output(buffers.sealed, chunk.size + HPKE_TAG_BYTES);
	}
}

/* The size that it gives is the plaintext's. */
static struct chunk read_sealed(struct input input, bool first)
{
	struct chunk chunk =
		read_chunk(input, buffers.sealed, SEALED_BYTES, first);

	if (chunk.size < HPKE_TAG_BYTES)
		fail(FAILED, "cannot decrypt: the message is cut short");
	chunk.size -= HPKE_TAG_BYTES;
	return chunk;
}

void run_decrypt(void)
{
	struct input input = open_input(options.in);
	API(recipient_handle) recipient = {0};
	API(key_handle) key = {0};
	API(error) error = CONSTANT(OK);
	uint8_t enc[KEM_CIPHERTEXT_BYTES] = {0};
	size_t enc_size = 0;
	struct chunk chunk;

	prepare();
	key = load_key();
	enc_size = key_enc_bytes(key);
	open_output(options.out, true);
	if (read_input(input, enc, enc_size) < enc_size)
		fail(FAILED, "cannot decrypt: the message is cut short");
	chunk = read_sealed(input, true);
	error = API(open_first)(session(), &recipient, enc, key, AGREED,
				buffers.plain, more, chunk.more_size,
				buffers.sealed, chunk.size);
	if (error == CONSTANT(ERROR_FAILED) &&
	    API(last_status)() == SPLIT_TEE_FORGED && chunk.more_size)
		fail(FAILED,
		     "cannot decrypt: the message is damaged, has another "
		     "key, " AGREED_OPTIONS ", or was not sealed in chunks of "
		     "%d bytes",
		     CHUNK_BYTES);
	check(error);
	write_output(buffers.plain, chunk.size);
	while (chunk.more_size) {
		chunk = read_sealed(input, false);
		check(API(open)(session(), recipient, buffers.plain, more,
				chunk.more_size, buffers.sealed, chunk.size));
		write_output(buffers.plain, chunk.size);
	}
}
