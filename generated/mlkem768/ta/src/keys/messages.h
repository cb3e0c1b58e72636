/*
 * HPKE's set-up with a post-quantum KEM (draft-ietf-hpke-pq). These are entries
 * of the services whose specs name them. See docs/services/keys.md.
 */
#ifndef SERVICE_MESSAGES_H
#define SERVICE_MESSAGES_H

#include "../hpke/hpke.h"
#include "keys.h"

#endif
