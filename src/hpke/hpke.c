#include "hpke.h"

#ifdef HPKE_WITH_CHACHA20
#include "../chacha/chacha20_poly1305.h"
#endif

#define HKDF_SHA256 1
#define HKDF_SHA384 2

/* What goes into one HMAC. The labels and counters fit in 32 bytes. */
typedef struct {
	uint8_t bytes[HPKE_HASH_MAX + 32 + HPKE_INFO_MAX];
	size_t size;
} hmac_input;

static void append(hmac_input *input, const uint8_t *data, size_t size)
{
	for (size_t i = 0; i < size; i++)
		input->bytes[input->size + i] = data[i];
	input->size += size;
}

static void append_text(hmac_input *input, const char *text)
{
	while (*text)
		input->bytes[input->size++] = (uint8_t)*text++;
}

static void append_number(hmac_input *input, size_t number)
{
	const uint8_t big_endian[2] = {(uint8_t)(number >> 8), (uint8_t)number};

	append(input, big_endian, 2);
}

static void append_label(hmac_input *input, const hpke_context *context,
			 const char *label)
{
	append_text(input, "HPKE-v1HPKE");
	append_number(input, context->kem);
	append_number(input, context->kdf);
	append_number(input, context->aead);
	append_text(input, label);
}

/* `hash_size` chooses the hash, and is the size of the key and of the MAC. */
static int hmac(uint8_t *mac, size_t hash_size, const uint8_t *key,
		const hmac_input *input)
{
#ifdef HPKE_WITH_SHA384
	if (hash_size == 48)
		return split_hmac_sha384(mac, key, hash_size, input->bytes,
					 input->size);
#endif
	return split_hmac_sha256(mac, key, hash_size, input->bytes,
				 input->size);
}

/* Section 4, LabeledExtract. */
static int extract(uint8_t *prk, size_t hash_size, const hpke_context *context,
		   const uint8_t *salt, const char *label, const uint8_t *ikm,
		   size_t ikm_size)
{
	hmac_input input;

	input.size = 0;
	append_label(&input, context, label);
	append(&input, ikm, ikm_size);
	return hmac(prk, hash_size, salt, &input);
}

/* Section 4, LabeledExpand. */
static int expand(uint8_t *out, size_t size, size_t hash_size,
		  const hpke_context *context, const uint8_t *prk,
		  const char *label, const uint8_t *info, size_t info_size)
{
	uint8_t block[HPKE_HASH_MAX] = {0};
	uint8_t counter = 1;
	hmac_input input;

	for (size_t at = 0; at < size; at += hash_size, counter++) {
		input.size = 0;
		append(&input, block, at ? hash_size : 0);
		append_number(&input, size);
		append_label(&input, context, label);
		append(&input, info, info_size);
		append(&input, &counter, 1);
		if (hmac(block, hash_size, prk, &input))
			return SPLIT_TEE_FAILED;
		for (size_t i = 0; i < hash_size && at + i < size; i++)
			out[at + i] = block[i];
	}
	return 0;
}

static size_t key_size(const hpke_context *context)
{
	return context->aead == HPKE_AES_128_GCM ? 16 : 32;
}

static int derive_keys(hpke_context *context, size_t hash_size,
		       const uint8_t shared_secret[32],
		       const hpke_options *options)
{
	/* HMAC pads its key with zeros, so these serve for any hash. */
	const uint8_t no_salt[HPKE_HASH_MAX] = {0};
	uint8_t salt[HPKE_HASH_MAX] = {0};
	/* The mode, then the hashes of the PSK's name and of the info. */
	uint8_t binding[1 + 2 * HPKE_HASH_MAX];
	const size_t binding_size = 1 + 2 * hash_size;
	uint8_t secret[HPKE_HASH_MAX];

	for (size_t i = 0; i < 32; i++)
		salt[i] = shared_secret[i];
	binding[0] = options->psk_size != 0;
	if (extract(&binding[1], hash_size, context, no_salt, "psk_id_hash",
		    options->psk_id, options->psk_id_size) ||
	    extract(&binding[1 + hash_size], hash_size, context, no_salt,
		    "info_hash", options->info, options->info_size) ||
	    extract(secret, hash_size, context, salt, "secret", options->psk,
		    options->psk_size) ||
	    expand(context->key, key_size(context), hash_size, context, secret,
		   "key", binding, binding_size) ||
	    expand(context->base_nonce, sizeof(context->base_nonce), hash_size,
		   context, secret, "base_nonce", binding, binding_size) ||
	    expand(context->exporter_secret, hash_size, hash_size, context,
		   secret, "exp", binding, binding_size))
		return SPLIT_TEE_FAILED;
	return 0;
}

static int has_aead(uint16_t aead)
{
#ifdef HPKE_WITH_CHACHA20
	if (aead == HPKE_CHACHA20_POLY1305)
		return 1;
#endif
	return aead == HPKE_AES_128_GCM || aead == HPKE_AES_256_GCM;
}

int hpke_schedule(hpke_context *context, const uint8_t shared_secret[32],
		  const hpke_options *options)
{
	*context = (hpke_context){
		.kem = options->kem, .kdf = HKDF_SHA256, .aead = options->aead};
#ifdef HPKE_WITH_SHA384
	if (options->aead & HPKE_HKDF_SHA384) {
		context->kdf = HKDF_SHA384;
		context->aead ^= HPKE_HKDF_SHA384;
	}
#endif
	if (!has_aead(context->aead))
		return HPKE_UNKNOWN_AEAD;
	if (options->psk_id_size ? options->psk_size < HPKE_PSK_MIN
				 : options->psk_size != 0)
		return HPKE_BAD_PSK;
#ifdef HPKE_WITH_SHA384
	if (context->kdf == HKDF_SHA384)
		return derive_keys(context, 48, shared_secret, options);
#endif
	return derive_keys(context, 32, shared_secret, options);
}

/* Section 5.2, ComputeNonce. */
static int next_nonce(uint8_t nonce[SPLIT_GCM_NONCE_BYTES],
		      const hpke_context *context)
{
	uint64_t sequence = context->sequence;

	for (size_t i = SPLIT_GCM_NONCE_BYTES; i-- > 0; sequence >>= 8)
		nonce[i] = context->base_nonce[i] ^ (uint8_t)sequence;
	return context->sequence == UINT64_MAX ? HPKE_EXHAUSTED : 0;
}

int hpke_seal(hpke_sender *sender, uint8_t *sealed, const uint8_t *aad,
	      size_t aad_size, const uint8_t *message, size_t size)
{
	hpke_context *context = &sender->context;
	uint8_t nonce[SPLIT_GCM_NONCE_BYTES];

	if (next_nonce(nonce, context))
		return HPKE_EXHAUSTED;
#ifdef HPKE_WITH_CHACHA20
	if (context->aead == HPKE_CHACHA20_POLY1305) {
		chacha20_poly1305_seal(sealed, &sealed[size], context->key,
				       nonce, aad, aad_size, message, size);
		context->sequence++;
		return 0;
	}
#endif
	/* A failure gives nothing out, so it does not use up the nonce. */
	if (split_aes_gcm_seal(sealed, &sealed[size], context->key,
			       key_size(context), nonce, aad, aad_size, message,
			       size))
		return SPLIT_TEE_FAILED;
	context->sequence++;
	return 0;
}

int hpke_open(hpke_recipient *recipient, uint8_t *message, const uint8_t *aad,
	      size_t aad_size, const uint8_t *sealed, size_t size)
{
	hpke_context *context = &recipient->context;
	uint8_t nonce[SPLIT_GCM_NONCE_BYTES];
	int verdict = 0;

	if (next_nonce(nonce, context))
		return HPKE_EXHAUSTED;
#ifdef HPKE_WITH_CHACHA20
	if (context->aead == HPKE_CHACHA20_POLY1305) {
		if (!chacha20_poly1305_open(message, &sealed[size],
					    context->key, nonce, aad, aad_size,
					    sealed, size))
			return SPLIT_TEE_FORGED;
		context->sequence++;
		return 0;
	}
#endif
	verdict = split_aes_gcm_open(message, &sealed[size], context->key,
				     key_size(context), nonce, aad, aad_size,
				     sealed, size);
	SPLIT_DECLASSIFY(&verdict, sizeof(verdict),
			 "an AEAD tells whether a message is genuine");
	if (verdict)
		return verdict;
	context->sequence++;
	return 0;
}

/* Section 5.3. */
static int export_secret(const hpke_context *context, uint8_t *out, size_t size,
			 const uint8_t *purpose, size_t purpose_size)
{
#ifdef HPKE_WITH_SHA384
	if (context->kdf == HKDF_SHA384)
		return expand(out, size, 48, context, context->exporter_secret,
			      "sec", purpose, purpose_size);
#endif
	return expand(out, size, 32, context, context->exporter_secret, "sec",
		      purpose, purpose_size);
}

int hpke_sender_export(const hpke_sender *sender, uint8_t *out, size_t size,
		       const uint8_t *purpose, size_t purpose_size)
{
	return export_secret(&sender->context, out, size, purpose,
			     purpose_size);
}

int hpke_recipient_export(const hpke_recipient *recipient, uint8_t *out,
			  size_t size, const uint8_t *purpose,
			  size_t purpose_size)
{
	return export_secret(&recipient->context, out, size, purpose,
			     purpose_size);
}
