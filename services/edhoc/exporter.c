#include "exporter.h"

#define KEY_UPDATE 11

int export_secret(uint8_t *out, size_t size, const keys *agreed, uint32_t label,
		  const uint8_t *context, size_t context_size)
{
	int status = 0;
	const cipher_suite suite = select_suite(agreed->suite, &status);
	digest prk_exporter = {0};

	derive(&suite, prk_exporter.bytes, suite.hash_size, &agreed->prk_out,
	       agreed->exporter_label, context, 0);
	derive(&suite, out, size, &prk_exporter, label, context, context_size);
	return status;
}

int update_keys(keys *agreed, const uint8_t *context, size_t context_size)
{
	int status = 0;
	const cipher_suite suite = select_suite(agreed->suite, &status);
	digest updated = {0};

	derive(&suite, updated.bytes, suite.hash_size, &agreed->prk_out,
	       KEY_UPDATE, context, context_size);
	if (!status)
		agreed->prk_out = updated;
	return status;
}
