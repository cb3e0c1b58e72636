/*
 * Secure storage for a service's own C code. See docs/storage.md.
 *
 * These objects belong to the service: every client sees the same ones, and
 * only through the service's entries. The host library's store, load, list and
 * delete calls cannot reach them.
 */
#ifndef SPLIT_STORE_H
#define SPLIT_STORE_H

#include <stddef.h>
#include <stdint.h>

/* A name is 1 to SPLIT_NAME_MAX bytes of any value. Names are public. */
#define SPLIT_NAME_MAX 40

/*
 * Declares five functions for a kind of handle that has stored fields. The
 * tool supplies their bodies and contracts. Each returns a split_store_status.
 *
 * split_find_KIND    fills in the object and restores it, or leaves it zeroed.
 * split_keep_KIND    writes its stored fields atomically, under a new name.
 * split_remove_KIND  deletes an object.
 * split_list_KIND    gives the name of object number `index`, from 0.
 *
 * split_remove_every_KIND deletes all objects of the kind, every client's too.
 * It is not atomic, and leaves open handles as they are.
 */
#define SPLIT_STORE(kind, type)                                                \
	int split_find_##kind(type *object, const uint8_t *name, size_t size); \
	int split_keep_##kind(const type *object, const uint8_t *name,         \
			      size_t size);                                    \
	int split_remove_##kind(const uint8_t *name, size_t size);             \
	int split_remove_every_##kind(void);                                   \
	int split_list_##kind(uint8_t name[SPLIT_NAME_MAX], size_t *size,      \
			      size_t index)

#endif
