/* What a complete handshake leaves (RFC 9528, 4.2.1 and appendix H). */
#ifndef EDHOC_EXPORTER_H
#define EDHOC_EXPORTER_H

#include "suite.h"

typedef struct {
	int8_t suite;
	uint8_t exporter_label; /* of PRK_exporter */
	digest prk_out;
} keys;

/* clang-format off */

/*
 * EDHOC_Exporter. OSCORE's master secret is 16 bytes of label 0, and its salt
 * 8 bytes of label 1, each with an empty context.
 */
SPLIT_ENTRY int export_secret(
	SPLIT_RELEASE("an application's key reveals neither PRK_out nor another")
	SPLIT_LEN(size, EDHOC_EXPORT_MAX) uint8_t *out,
	size_t size,
	SPLIT_HANDLE const keys *agreed,
	SPLIT_CHOSEN("the KDF is a PRF on any label") uint32_t label,
	SPLIT_CHOSEN("the KDF is a PRF on any context")
	SPLIT_LEN(context_size, EDHOC_CONTEXT_MAX) const uint8_t *context,
	size_t context_size);

/* EDHOC_KeyUpdate: replaces PRK_out, so that earlier exports cannot recur. */
SPLIT_ENTRY int update_keys(
	SPLIT_HANDLE keys *agreed,
	SPLIT_CHOSEN("the KDF is a PRF on any context")
	SPLIT_LEN(context_size, EDHOC_CONTEXT_MAX) const uint8_t *context,
	size_t context_size);

/* clang-format on */

#endif
