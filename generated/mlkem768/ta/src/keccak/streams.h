/*
 * SHAKE of one seed with several indices, as samplers draw it. A back end
 * advances KECCAK_WAYS such streams at once.
 */
#ifndef KECCAK_STREAMS_H
#define KECCAK_STREAMS_H

#include "sponge.h"
#include "state.h"

/* keccak_start_indexed() starts stream i, at lanes[25 * i]. */
typedef struct {
	uint64_t lanes[25 * KECCAK_WAYS];
} keccak_streams;

/* As keccak_read(), for whole lanes and an `out` that is aligned as they are.
 */
INLINED void keccak_read_lanes(uint8_t *out, const uint64_t lanes[25],
			       size_t size)
{
	typedef uint64_t __attribute__((may_alias)) lane;

	UNROLLED_FULLY
	for (size_t i = 0; i < size >> 3; i++)
		((lane *)out)[i] = lanes[i];
}

/*
 * Gives `size` bytes of each stream, end to end, from its next blocks. `out` is
 * VECTOR_ALIGNED, and the size is a multiple of 8.
 */
INLINED void keccak_squeeze_each(uint8_t *out, size_t size,
				 keccak_streams *streams, size_t rate)
{
	UNROLLED
	for (size_t at = 0; at < size; at += rate) {
		KECCAK_PERMUTE_WAYS(streams->lanes);
		UNROLLED
		for (size_t way = 0; way < KECCAK_WAYS; way++)
			keccak_read_lanes(&out[way * size + at],
					  &streams->lanes[25 * way],
					  size - at < rate ? size - at : rate);
	}
}

#endif
