#include "reference.h"

#include <openssl/asn1t.h>
#include <string.h>

#include "../../common/arguments.h"
#include "../../common/der.h"
#include "../../common/pem.h"

#define VERSION 1
#define GROUP_QUERY "?group="

typedef struct {
	int32_t version;
	ASN1_OCTET_STRING *name;
	ASN1_OCTET_STRING *public_key; /* its type, and then its own bytes */
	ASN1_INTEGER *group;	       /* optional */
} asn1_reference;

/* clang-format off */
ASN1_SEQUENCE(asn1_reference) = {
	ASN1_EMBED(asn1_reference, version, INT32),
	ASN1_SIMPLE(asn1_reference, name, ASN1_OCTET_STRING),
	ASN1_SIMPLE(asn1_reference, public_key, ASN1_OCTET_STRING),
	ASN1_OPT(asn1_reference, group, ASN1_INTEGER),
} static_ASN1_SEQUENCE_END(asn1_reference)

bool reference_set_name(struct reference *reference, struct bytes name,
			struct problem *problem)
/* clang-format on */
{
	if (!name.size || name.size > IDENTITY_NAME_MAX)
		return REFUSE(problem, "needs a name of 1 to %d bytes",
			      IDENTITY_NAME_MAX);
	if (has_control(name))
		return REFUSE(problem, "has a control character in its name");
	memcpy(reference->name, name.data, name.size);
	reference->name[name.size] = 0;
	return true;
}

bool reference_set_group(struct reference *reference, const char *number,
			 struct problem *problem)
{
	if (!read_number(&reference->group, number, GROUP_MAX))
		return REFUSE(problem, "has a group that is not a number");
	reference->by_group = true;
	return true;
}

bool reference_from_uri(struct reference *reference, const char *uri,
			struct problem *problem)
{
	const char *next = strchr(uri, ':');
	uint8_t name[IDENTITY_NAME_MAX + 1];
	size_t size = 0;

	*reference = (struct reference){0};
	if (!next)
		return REFUSE(problem, "is not a URI");
	for (next++; *next && *next != '?' && size < sizeof(name); next++) {
		int byte = (uint8_t)*next;

		if (byte == '%') {
			const int high = OPENSSL_hexchar2int(next[1]);
			const int low =
				high < 0 ? -1 : OPENSSL_hexchar2int(next[2]);

			if (low < 0)
				return REFUSE(problem, "has a %% without two "
						       "hexadecimal digits");
			byte = high << 4 | low;
			next += 2;
		}
		name[size++] = byte;
	}
	if (!reference_set_name(reference, (struct bytes){name, size}, problem))
		return false;
	if (*next && strncmp(next, GROUP_QUERY, strlen(GROUP_QUERY)) != 0)
		return REFUSE(problem,
			      "has a query other than " GROUP_QUERY "GID");
	return !*next ||
	       reference_set_group(reference, next + strlen(GROUP_QUERY),
				   problem);
}

bool reference_from_der(struct reference *reference, struct bytes der,
			struct problem *problem)
{
	const ASN1_ITEM *item = ASN1_ITEM_rptr(asn1_reference);
	asn1_reference *read = der_read(der, item);
	const struct bytes key =
		read ? der_bytes(read->public_key) : (struct bytes){0};
	const identity_scheme *scheme =
		key.size ? scheme_of(key.data[0]) : NULL;
	uint64_t group = 0;
	bool done = scheme && read->version == VERSION &&
		    key.size == 1U + scheme->public_bytes &&
		    (!read->group ||
		     ASN1_INTEGER_get_uint64(&group, read->group)) &&
		    group <= GROUP_MAX;

	*reference = (struct reference){0};
	done = done ? reference_set_name(reference, der_bytes(read->name),
					 problem)
		    : REFUSE(problem, "is damaged, or of a later version");
	if (done) {
		memcpy(reference->public_key, key.data, key.size);
		reference->by_group = read->group != NULL;
		reference->group = group;
	}
	ASN1_item_free((ASN1_VALUE *)read, item);
	return done;
}

bool reference_write(struct buffer *file, const struct reference *reference,
		     bool pem, struct problem *problem)
{
	const int key_size =
		1 + scheme_of(reference->public_key[0])->public_bytes;
	asn1_reference value = {
		VERSION, ASN1_OCTET_STRING_new(), ASN1_OCTET_STRING_new(),
		reference->by_group ? ASN1_INTEGER_new() : NULL};
	bool done = value.name && value.public_key &&
		    ASN1_STRING_set(value.name, reference->name, -1) &&
		    ASN1_STRING_set(value.public_key, reference->public_key,
				    key_size) &&
		    (!reference->by_group ||
		     (value.group &&
		      ASN1_INTEGER_set_uint64(value.group, reference->group)));

	*file = (struct buffer){0};
	done = (done || out_of_memory(problem)) &&
	       der_write(file, &value, ASN1_ITEM_rptr(asn1_reference),
			 problem) &&
	       (!pem || pem_encode(file, REFERENCE_LABEL, problem));
	ASN1_INTEGER_free(value.group);
	ASN1_OCTET_STRING_free(value.name);
	ASN1_OCTET_STRING_free(value.public_key);
	return done;
}
