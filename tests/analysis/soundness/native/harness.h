/* What a batch of programs and the driver share. */
#ifndef HARNESS_H
#define HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
	MOST_PARTS = 24,
	GAP = 16
};

struct call {
	uint8_t *out, *tag, *echo;
	void *k, *other;
	const uint8_t *in;
	size_t n, a;
	int b;
	uint8_t forged;
};

/* Each list ends with zeros. The first entry makes the handle, if any. */
struct program {
	uint64_t seed;
	size_t handle_size;
	bool secret, timed, forged;
	int (*entries[MOST_PARTS])(const struct call *call);
	struct member {
		size_t offset, size;
		bool is_pointer;
	} members[MOST_PARTS];
	struct global {
		void *bytes;
		size_t size;
		bool is_pointer;
	} globals[MOST_PARTS];
};

/* world.c */
void entropy(uint8_t *out, size_t size);
void fill_unwritten(void *bytes, size_t size);
void declassify(void *bytes, size_t size);
void trace_operand(uint64_t value);
void probe(int site, int64_t value);

/* heap.c. Whether an allocation fails depends on the call and on the line. */
void *heap_allocate(size_t count, size_t size, int line);
void *heap_reallocate(void *block, size_t size, int line);
void heap_free(void *block);
void fence(void *end_of_member);

/* strings.c */
void *traced_memmove(void *to, const void *from, size_t size);
void *traced_memset(void *to, int byte, size_t size);
int traced_memcmp(const void *one, const void *two, size_t size);
void *traced_memchr(const void *bytes, int byte, size_t size);
size_t traced_strnlen(const char *text, size_t most);
int traced_strncmp(const char *one, const char *two, size_t most);
char *traced_strcpy(char *to, const char *from);

#endif
