/* SubjectPublicKeyInfo and PKCS#8 for ML-KEM (RFC 9935). */
#include <stdlib.h>
#include <string.h>

#include "../../src/mlkem/mlkem.h"
#include "client.h"

#define KEY_FILE_MAX ((size_t)256 * 1024)
#define STACK_USED_MAX (64 * 1024)

enum tag {
	INTEGER = 0x02,
	BIT_STRING = 0x03,
	OCTET_STRING = 0x04,
	OBJECT_IDENTIFIER = 0x06,
	SEQUENCE = 0x30,
	SEED = 0x80,
	PUBLIC_KEY = 0x81,
	ATTRIBUTES = 0xa0,
};

/* 2.16.840.1.101.3.4.4, which one more arc follows: 1, 2 or 3. */
#define KEM_ARCS 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x04
#define SET_ARC (MLKEM_K - 1)

static const char *name;
static uint8_t file[KEY_FILE_MAX + 1];

static void wipe_file(void)
{
	explicit_bzero(file, sizeof(file));
}

static struct bytes read_der(const char *path, const char *label)
{
	struct input input = open_input(path);
	size_t size = 0;

	atexit(wipe_file);
	name = input.name;
	size = read_input(input, file, sizeof(file));
	if (!size)
		fail(BAD_INPUT, "%s is empty", name);
	if (size > KEY_FILE_MAX)
		fail(BAD_INPUT, "%s is too large to be a key", name);
	return (struct bytes){file, pem_to_der(name, label, file, size)};
}

static void well_formed(bool holds)
{
	if (!holds)
		fail(BAD_INPUT, "%s is not a well-formed key in PEM or DER",
		     name);
}

static bool next_is(struct bytes from, enum tag tag)
{
	return from.size && from.data[0] == tag;
}

/* Takes one element off the front, and returns its contents. */
static struct bytes take(struct bytes *from, enum tag tag)
{
	size_t header = 2;
	size_t size = 0;
	struct bytes contents;

	well_formed(next_is(*from, tag) && from->size >= header);
	size = from->data[1];
	if (size >= 0x80) {
		header += size - 0x80;
		well_formed(header <= 4 && header <= from->size);
		size = 0;
		for (size_t i = 2; i < header; i++)
			size = size << 8 | from->data[i];
		/* DER has one form for each length, the shortest. */
		well_formed(size >= (header == 4 ? 0x100 : 0x80));
	}
	well_formed(size <= from->size - header);
	contents = (struct bytes){from->data + header, size};
	from->data += header + size;
	from->size -= header + size;
	return contents;
}

static struct bytes take_last(struct bytes from, enum tag tag)
{
	struct bytes contents = take(&from, tag);

	well_formed(!from.size);
	return contents;
}

static const uint8_t *sized(struct bytes part, size_t size, const char *what)
{
	if (part.size != size)
		fail(BAD_INPUT, "%s: the %s has %zu bytes, and should have %zu",
		     name, what, part.size, size);
	return part.data;
}

static const uint8_t *public_key_bits(struct bytes bits)
{
	well_formed(bits.size && !bits.data[0]); /* no unused bits */
	return sized((struct bytes){bits.data + 1, bits.size - 1},
		     MLKEM_PUBLIC_KEY_BYTES, "public key");
}

static void take_algorithm(struct bytes *from)
{
	static const uint8_t arcs[] = {KEM_ARCS};
	static const int sets[] = {0, 512, 768, 1024};
	struct bytes algorithm = take(from, SEQUENCE);
	struct bytes oid = take(&algorithm, OBJECT_IDENTIFIER);
	uint8_t arc = oid.size == sizeof(arcs) + 1 ? oid.data[sizeof(arcs)] : 0;

	if (arc < 1 || arc > 3 || memcmp(oid.data, arcs, sizeof(arcs)) != 0)
		fail(BAD_INPUT, "%s is not an ML-KEM key", name);
	if (arc != SET_ARC)
		fail(BAD_INPUT, "%s is an ML-KEM-%d key: use mlkem%d-client",
		     name, sets[arc], sets[arc]);
	well_formed(!algorithm.size);
}

/* The structures that users mix up differ in how they begin. */
static struct bytes open_structure(struct bytes der, bool private)
{
	struct bytes contents = take_last(der, SEQUENCE);
	struct bytes rest = contents;

	if (next_is(contents, INTEGER) && !private)
		fail(BAD_INPUT,
		     "%s is a private key, where a public one is needed", name);
	if (next_is(contents, INTEGER))
		return contents;
	take(&rest, SEQUENCE);
	if (next_is(rest, SEQUENCE))
		fail(BAD_INPUT, "%s is a certificate, not a key", name);
	if (next_is(rest, OCTET_STRING))
		fail(BAD_INPUT, "%s is an encrypted key", name);
	if (private)
		fail(BAD_INPUT,
		     "%s is a public key, where a private one is needed", name);
	return contents;
}

void read_public_key(const char *path, uint8_t ek[MLKEM_PUBLIC_KEY_BYTES])
{
	struct bytes info = open_structure(read_der(path, "PUBLIC KEY"), false);

	take_algorithm(&info);
	memcpy(ek, public_key_bits(take_last(info, BIT_STRING)),
	       MLKEM_PUBLIC_KEY_BYTES);
}

/* Each of `expanded` and `ek` may be missing. */
__attribute__((noinline)) static bool
seed_gives(const uint8_t *seed, const uint8_t *expanded, const uint8_t *ek)
{
	mlkem_key key;
	uint8_t derived[MLKEM_EXPANDED_KEY_BYTES];
	uint8_t difference = 0;

	memcpy(key.seed, seed, sizeof(key.seed));
	mlkem_restore(&key);
	mlkem_to_expanded(derived, &key);
	for (size_t i = 0; expanded && i < sizeof(derived); i++)
		difference |= derived[i] ^ expanded[i];
	return !difference && (!ek || !memcmp(ek, key.ek, sizeof(key.ek)));
}

__attribute__((noinline)) static void wipe_stack(void)
{
	uint8_t used[STACK_USED_MAX];

	explicit_bzero(used, sizeof(used));
}

void read_private_key(const char *path, uint8_t seed[MLKEM_SEED_BYTES])
{
	struct bytes info = open_structure(read_der(path, "PRIVATE KEY"), true);
	struct bytes version = take(&info, INTEGER);
	struct bytes key;
	const uint8_t *found = NULL;
	const uint8_t *expanded = NULL;
	const uint8_t *ek = NULL;
	bool consistent = false;

	well_formed(version.size == 1 && version.data[0] <= 1);
	take_algorithm(&info);
	key = take(&info, OCTET_STRING);
	if (next_is(info, ATTRIBUTES))
		take(&info, ATTRIBUTES);
	if (version.data[0] == 1 && next_is(info, PUBLIC_KEY))
		ek = public_key_bits(take(&info, PUBLIC_KEY));
	well_formed(!info.size);

	if (next_is(key, OCTET_STRING))
		fail(BAD_INPUT,
		     "%s holds only the expanded key. Keys are stored as their "
		     "64-byte seed, which cannot be worked out from it: export "
		     "the key again with its seed",
		     name);
	if (next_is(key, SEQUENCE)) {
		key = take_last(key, SEQUENCE);
		found = sized(take(&key, OCTET_STRING), MLKEM_SEED_BYTES,
			      "seed");
		expanded = sized(take_last(key, OCTET_STRING),
				 MLKEM_EXPANDED_KEY_BYTES, "expanded key");
	} else {
		found = sized(take_last(key, SEED), MLKEM_SEED_BYTES, "seed");
	}
	consistent = (!expanded && !ek) || seed_gives(found, expanded, ek);
	wipe_stack();
	if (!consistent)
		fail(BAD_INPUT,
		     "%s: the seed does not match the rest of the key", name);
	memcpy(seed, found, MLKEM_SEED_BYTES);
	wipe_file();
}

#define LONG_LENGTH(size) 0x82, (size) >> 8, (size) & 0xff

void write_public_key(const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], bool der)
{
	/* clang-format off */
	static const uint8_t header[] = {
		SEQUENCE, LONG_LENGTH(18 + MLKEM_PUBLIC_KEY_BYTES),
		SEQUENCE, 11, OBJECT_IDENTIFIER, 9, KEM_ARCS, SET_ARC,
		BIT_STRING, LONG_LENGTH(1 + MLKEM_PUBLIC_KEY_BYTES), 0,
	};
	/* clang-format on */
	uint8_t info[sizeof(header) + MLKEM_PUBLIC_KEY_BYTES];

	memcpy(info, header, sizeof(header));
	memcpy(info + sizeof(header), ek, MLKEM_PUBLIC_KEY_BYTES);
	if (der)
		write_output(info, sizeof(info));
	else
		write_pem("PUBLIC KEY", (struct bytes){info, sizeof(info)});
}
