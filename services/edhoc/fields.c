#include "exchange.h"

#define KEYSTREAM_2 0

void take_ead(reader *in)
{
	while (next_type(in) != CBOR_END) {
		const int64_t label = take_int(in);

		if (next_type(in) == CBOR_BYTES)
			take_bytes(in);
		require(in->status, label >= 0, EDHOC_CRITICAL_EAD);
	}
}

/* Appends the text under KEYSTREAM_2. */
static void put_masked(buffer *out, exchange *x, const digest *prk, reader text)
{
	const size_t size = at_most(text.end - text.at, EDHOC_PLAINTEXT_MAX);
	uint8_t keystream[EDHOC_PLAINTEXT_MAX] = {0};
	uint8_t bytes[EDHOC_PLAINTEXT_MAX] = {0};

	take_raw(bytes, size, &text);
	require(&x->status, text.at == text.end, EDHOC_TOO_LONG);
	derive(&x->suite, keystream, size, prk, KEYSTREAM_2,
	       x->state->transcript.bytes, x->suite.hash_size);
	for (size_t i = 0; i < size; i++)
		put_byte(out, bytes[i] ^ keystream[i]);
}

void send_masked(exchange *x, const digest *prk, const uint8_t *prefix,
		 size_t prefix_size, const buffer *plaintext)
{
	put_head(&x->reply, CBOR_BYTES,
		 (uint32_t)(prefix_size + plaintext->size));
	put_raw(&x->reply, prefix, prefix_size);
	put_masked(&x->reply, x, prk, read_buffer(plaintext, &x->status));
}

void unmask(exchange *x, buffer *plaintext, reader masked)
{
	put_masked(plaintext, x, &x->state->prk, masked);
	SPLIT_DECLASSIFY(plaintext->bytes, sizeof(plaintext->bytes),
			 "PLAINTEXT_2 has identifiers and a MAC, and whoever "
			 "sends a message_1 may read one");
}

void send_sealed(exchange *x, const digest *prk, uint32_t label,
		 const capsule *ct, const buffer *plaintext)
{
	const size_t size = plaintext->size + x->suite.mac_size;

	put_head(&x->reply, CBOR_BYTES, (uint32_t)(size + (ct ? CT_BYTES : 0)));
	if (ct)
		put_raw(&x->reply, ct->bytes, CT_BYTES);
	seal(&x->suite, &x->reply, prk, label, &x->state->transcript,
	     plaintext);
}

reader open_sealed(exchange *x, buffer *plaintext, uint32_t label,
		   reader sealed)
{
	unseal(&x->suite, plaintext, &x->state->prk, label,
	       &x->state->transcript, sealed);
	return read_buffer(plaintext, &x->status);
}

reader take_last(reader *message)
{
	const reader contents = take_bytes(message);

	expect_end(message);
	return contents;
}

void await_confirmation(exchange *x)
{
	x->state->stage =
		x->state->options & EDHOC_MESSAGE_4 ? 4 : STAGE_COMPLETE;
}

void send_confirmation(exchange *x, uint32_t label)
{
	const buffer empty = {0};

	if (x->state->options & EDHOC_MESSAGE_4)
		send_sealed(x, &x->state->prk, label, NULL, &empty);
	x->state->stage = STAGE_COMPLETE;
}

void take_confirmation(exchange *x, reader *message, uint32_t label)
{
	buffer plaintext = {0};
	reader in = open_sealed(x, &plaintext, label, take_last(message));

	take_ead(&in);
	x->state->stage = STAGE_COMPLETE;
}
