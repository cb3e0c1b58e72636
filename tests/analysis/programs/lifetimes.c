/* A pointer may be used only while its object lives. */
#include "common.h"
#include <stdlib.h>

static uint8_t *own(void) { uint8_t x = 1, *p = &x; return p; }

SPLIT_ENTRY void returned(OUT) { out[0] = *own(); } // dangling-pointer: scope
SPLIT_ENTRY void block(OUT) { uint8_t *p; { uint8_t x = 1; p = &x; } out[0] = *p; } // dangling-pointer: scope
SPLIT_ENTRY void untested(void) { uint8_t *p = malloc(1); *p = 1; free(p); } // dangling-pointer: null
SPLIT_ENTRY void freed(OUT) { uint8_t *p = calloc(1, 1); if (p) { free(p); out[0] = *p; } } // dangling-pointer: freed
SPLIT_ENTRY void freed_twice(void) { uint8_t *p = malloc(1); free(p); free(p); } // dangling-pointer: already
SPLIT_ENTRY void not_allocated(OUT) { free(out); } // dangling-pointer: start of an allocation

SPLIT_ENTRY void moved(OUT)
{
	uint8_t *old = calloc(2, 1), *grown = old ? realloc(old, 4) : NULL;

	if (!grown) {
		free(old);
		return;
	}
	out[0] = grown[1];
	out[1] = old[1]; // dangling-pointer: freed
}

SPLIT_ENTRY void several(void)
{
	uint8_t *all[3];

	for (int i = 0; i < 3; i++)
		all[i] = malloc(4);
	for (int i = 0; i < 3; i++)
		free(all[i]);
}

typedef struct SPLIT_PUBLIC { uint8_t *kept, *dropped; } owner;

SPLIT_ENTRY int owner_make(SPLIT_NEW owner *o)
{
	o->kept = calloc(4, 1);
	o->dropped = calloc(4, 1);
	return !o->kept || !o->dropped;
}

SPLIT_ENTRY void owner_drop(SPLIT_HANDLE owner *o) { free(o->dropped); } // dangling-pointer: already
SPLIT_ENTRY void owner_kept(OUT, SPLIT_HANDLE const owner *o) { out[0] = o->kept[3]; }
SPLIT_ENTRY void owner_dropped(OUT, SPLIT_HANDLE const owner *o) { out[0] = o->dropped[3]; } // dangling-pointer: freed
