/* The numbers that the TA and its clients share. See docs/services/edhoc.md. */
#ifndef EDHOC_CODES_H
#define EDHOC_CODES_H

#define EDHOC_ID_MAX 32 /* a kid or a connection identifier */
#define EDHOC_SUBJECT_MAX 128
#define EDHOC_CREDENTIAL_MAX 1024
#define EDHOC_SUITES_MAX 8
#define EDHOC_MESSAGE_MAX 2048
#define EDHOC_PLAINTEXT_MAX 256
#define EDHOC_CONTEXT_MAX 256
#define EDHOC_EXPORT_MAX 256
#define EDHOC_REFUSAL_MAX 64

/* COSE's `kty`. */
enum edhoc_key_type {
	EDHOC_P256 = 2,
	EDHOC_MLKEM512 = 7,
};

/* METHOD, which is the first byte of message_1. Only 3 is registered. */
enum edhoc_method {
	EDHOC_CLASSICAL = 3,
	EDHOC_KEM = 5,
	EDHOC_IKR = 6,
};

/* Only 2 is registered. */
enum edhoc_suite {
	EDHOC_P256_SHA256 = 2,
	EDHOC_MLKEM512_SHA256 = 7,
	EDHOC_MLKEM512_SHAKE256 = -22,
};

/* Both parties must agree on these. Other methods ignore them. */
enum edhoc_option {
	EDHOC_FRAMING_00 = 1, /* KEM: messages 3 and 4 are two byte strings */
	EDHOC_MESSAGE_4 = 2,  /* classical and IKR: the Responder confirms */
};

/* What an entry returns, beside the codes of split_store.h and split_tee.h. */
enum edhoc_status {
	EDHOC_BAD_ARGUMENT = 1,
	EDHOC_LOCKED = 2,
	EDHOC_BAD_CREDENTIAL = 3,
	EDHOC_BAD_KEY = 4,
	EDHOC_MALFORMED = 5,
	EDHOC_TOO_LONG = 6,
	EDHOC_WRONG_METHOD = 7,
	EDHOC_WRONG_SUITE = 8,
	EDHOC_CRITICAL_EAD = 9,
	EDHOC_SAME_CONNECTION_ID = 10,
	EDHOC_UNKNOWN_PEER = 11,
	EDHOC_WRONG_PEER = 12,
	EDHOC_WRONG_IDENTITY = 13,
	EDHOC_FORGED = 14,
	EDHOC_OUT_OF_ORDER = 15,
	EDHOC_PEER_REFUSED = 16,
};

#endif
