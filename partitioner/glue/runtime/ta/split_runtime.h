/* What the commands of every generated TA are built from. */
#ifndef SPLIT_RUNTIME_H
#define SPLIT_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "split_service.h"

#define SPLIT_ERROR_HANDLE 0x53500001
#define SPLIT_ERROR_QUOTA 0x53500002
#define SPLIT_ERROR_BOUNDS 0x53500010

/* A macro, so that a proof can put memory that no C may touch in its place. */
#define SPLIT_FRAME(name, size) static char name[size] SPLIT_ALIGNED

/* Shared memory is volatile, and only these three touch it, once per byte. */
void split_copy(volatile char *to, const volatile char *from, size_t size);
uint64_t split_get(const volatile char *from, size_t size);
void split_put(volatile char *to, size_t size, uint64_t value);

/* These write zeros, and no compiler may leave them out. */
void split_wipe(char *bytes, size_t size);
void split_wipe_stack(void);

/* The identity that the TA is serving. */
extern struct split_client *split_client;
/*
 * Whether an identity that holds `held` of the `used` may have more. Alone it
 * gets `share` of `all`, and beside others that part of what they leave.
 */
bool split_is_fair(uint64_t held, uint64_t used, uint64_t share, uint64_t all);

/* Gives the handle of a new object, all zeros, or 0 if the quota is used up. */
uint64_t split_open(const void *owner, size_t kind);
/* Gives the object, or NULL unless the handle is open, `owner`'s and `kind`. */
char *split_find(const void *owner, size_t kind, uint64_t handle);
/* Wipes the object. Gives false unless the handle is open and `owner`'s. */
bool split_close(const void *owner, uint64_t handle, bool destroy);
void split_close_all(const void *owner);
/* Whether a handle is of the kind with this tag. Any is of 0. */
bool split_has_tag(uint64_t handle, uint64_t tag);
extern uint64_t split_generation;

#endif
