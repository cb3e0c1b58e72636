#define _GNU_SOURCE
#include "pem.h"

#include <limits.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <string.h>

/* The first `-----WORD LABEL-----` from `start` on. Its data may be NULL. */
static struct bytes find_marker(struct bytes text, const uint8_t *start,
				const char *word, const char *label)
{
	char marker[80];
	size_t left = text.data + text.size - start;

	snprintf(marker, sizeof(marker), "-----%s %s%s", word,
		 label ? label : "", label ? "-----" : "");
	return (struct bytes){memmem(start, left, marker, strlen(marker)),
			      strlen(marker)};
}

bool pem_has(struct bytes text, const char *label)
{
	return text.size && find_marker(text, text.data, "BEGIN", label).data;
}

static bool from_base64(struct buffer *to, struct bytes digits,
			struct problem *problem)
{
	EVP_ENCODE_CTX *decoder = EVP_ENCODE_CTX_new();
	EVP_ENCODE_CTX *blank = EVP_ENCODE_CTX_new();
	int size = 0;
	int rest = 0;
	bool done = decoder && blank && digits.size <= INT_MAX
			    ? buffer_new(to, digits.size, problem)
			    : out_of_memory(problem);

	if (done) {
		EVP_DecodeInit(decoder);
		/* The decoder would take a dash for the end of its input. */
		if (memchr(digits.data, '-', digits.size) ||
		    EVP_DecodeUpdate(decoder, to->data, &size, digits.data,
				     (int)digits.size) < 0 ||
		    EVP_DecodeFinal(decoder, to->data + size, &rest) < 0)
			done = REFUSE(problem, "has a PEM block that is not "
					       "base64, or has lost a part");
		to->size = done ? size + rest : 0;
		/* It holds the last line, and freeing it wipes nothing. */
		EVP_ENCODE_CTX_copy(decoder, blank);
	}
	EVP_ENCODE_CTX_free(decoder);
	EVP_ENCODE_CTX_free(blank);
	return done;
}

/*
 * PEM_read_bio() does not serve here. It frees its decoder with a line of the
 * key in it, and misses a block that is indented, joined into one line, or
 * begun after other text.
 */
bool pem_decode(struct buffer *text, const char *label, struct problem *problem)
{
	struct bytes all = buffer_bytes(text);
	struct bytes begin = find_marker(all, all.data, "BEGIN", label);
	struct buffer der = {0};
	const uint8_t *start = NULL;
	const uint8_t *end = NULL;
	bool done = false;

	if (!begin.data)
		return REFUSE(problem, "has no `%s` block", label);
	start = begin.data + begin.size;
	end = find_marker(all, start, "END", label).data;
	if (!end)
		return REFUSE(problem, "is cut short: it has no END line");
	if (find_marker(all, end, "BEGIN", label).data)
		return REFUSE(problem, "holds more than one key");
	done = from_base64(&der, (struct bytes){start, end - start}, problem);
	buffer_free(text);
	*text = der;
	return done;
}

bool pem_encode(struct buffer *der, const char *label, struct problem *problem)
{
	BIO *memory = BIO_new(BIO_s_mem());
	bool done = memory && PEM_write_bio(memory, label, "", der->data,
					    (long)der->size) > 0;
	char *text = NULL;
	size_t size = done ? BIO_get_mem_data(memory, &text) : 0;

	buffer_free(der);
	done = done ? buffer_copy(der, (struct bytes){(uint8_t *)text, size},
				  problem)
		    : out_of_memory(problem);
	BIO_free(memory);
	return done;
}
