/* The identity service's numbers, in words. */
#ifndef IDENTITY_WORDS_H
#define IDENTITY_WORDS_H

#include "../../../services/identity/keyring.h"

#define USE_WORDS "stays, may-leave or opens-backups"

/* Each is -1 for a word that it does not know. Case does not matter. */
int type_named(const char *word);
int use_named(const char *word);

const char *use_word(uint8_t use);
const char *origin_word(uint8_t origin);

/* NULL for a status that other services have too. */
const char *status_words(int status);

#endif
