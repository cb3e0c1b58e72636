#include "words.h"

#include <strings.h>

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

static const char *const uses[] = {
	[IDENTITY_STAYS] = "stays",
	[IDENTITY_MAY_LEAVE] = "may-leave",
	[IDENTITY_OPENS_BACKUPS] = "opens-backups",
};

static const char *const origins[] = {
	[IDENTITY_MADE_INSIDE] = "made-inside",
	[IDENTITY_IMPORTED] = "imported",
	[IDENTITY_RESTORED] = "restored",
};

int type_named(const char *word)
{
	for (uint8_t type = 1; scheme_of(type); type++)
		if (!strcasecmp(word, scheme_of(type)->name))
			return type;
	return strcasecmp(word, "xwing") ? -1 : IDENTITY_X_WING;
}

int use_named(const char *word)
{
	for (size_t use = 0; use < COUNT(uses); use++)
		if (!strcasecmp(word, uses[use]))
			return (int)use;
	return -1;
}

const char *use_word(uint8_t use)
{
	return use < COUNT(uses) ? uses[use] : "unknown";
}

const char *origin_word(uint8_t origin)
{
	return origin < COUNT(origins) ? origins[origin] : "unknown";
}

const char *status_words(int status)
{
	switch (status) {
	case IDENTITY_WRONG_TYPE:
		return "the key or the peer has the wrong type: ML-DSA only "
		       "signs, and "
		       "ML-KEM and X-Wing only encrypt";
	case IDENTITY_WRONG_USE:
		return "the key's use forbids this: a backup takes a may-leave "
		       "key, and an opens-backups key is a KEM's and does "
		       "nothing else";
	case IDENTITY_DESTROYED:
		return "a reset of the device has destroyed the key";
	case IDENTITY_GAVE_UP:
		return "signing gave up, which means that the TEE's entropy is "
		       "broken";
	case IDENTITY_NOT_PROVISIONED:
		return "the device has no attestation key: root makes it with "
		       "`identity-client provision`, before the lock";
	case IDENTITY_NOT_AUTHORISED:
		return "the command is not the next one that this device's "
		       "authority signed";
	case IDENTITY_OTHER_KEY:
		return "the command names another key";
	case IDENTITY_NOT_LOCKED:
		return "keys are backed up and restored only after the lock";
	default:
		return NULL;
	}
}
