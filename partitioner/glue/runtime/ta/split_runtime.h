/* What the commands of every generated TA are built from. */
#ifndef SPLIT_RUNTIME_H
#define SPLIT_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "split_service.h"

#define SPLIT_ERROR_HANDLE 0x53500001
#define SPLIT_ERROR_QUOTA 0x53500002

/* Shared memory is volatile, and only these three touch it, once per byte. */
void split_copy(volatile char *to, const volatile char *from, size_t size);
uint64_t split_get(const volatile char *from, size_t size);
void split_put(volatile char *to, size_t size, uint64_t value);

/* These write zeros, and no compiler may leave them out. */
void split_wipe(char *bytes, size_t size);
void split_wipe_stack(void);

/* Gives the handle of a new object, all zeros, or 0 if the quota is used up. */
uint64_t split_open(const void *owner, size_t kind);
/* Gives the object, or NULL unless the handle is open, `owner`'s and `kind`. */
char *split_find(const void *owner, size_t kind, uint64_t handle);
/* Wipes the object. Gives false unless the handle is open and `owner`'s. */
bool split_close(const void *owner, uint64_t handle, bool destroy);
void split_close_all(const void *owner);
extern uint64_t split_generation;
/* Runs the kind's destructor. Generated, if any kind has one. */
void split_destroy(size_t kind, char *object);

#endif
