/* A TA written by hand, to test the board apart from the generator. */
#ifndef PROBE_H
#define PROBE_H

/* clang-format off */
#define PROBE_UUID {0x3f8a61c4, 0x9d27, 0x4b50, \
		    {0xa6, 0xe3, 0x0c, 0x5b, 0x7e, 0x19, 0xd8, 0x42}}
/* clang-format on */

#define PROBE_SIZE 32
#define PROBE_SPIN_INSTRUCTIONS 1000000

/* Each takes one in-out block of PROBE_SIZE bytes. */
enum probe_command {
	PROBE_NOTHING,
	PROBE_SPIN,
	PROBE_HOLD, /* keeps random bytes, and returns them inverted */
	PROBE_STORE,
	PROBE_LOAD,
	PROBE_PANIC,
	PROBE_HANG,
};

#endif
