// expect: out-of-bounds
// The check on an index into a growing array is off by one.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
typedef struct { uint32_t *items; size_t count, capacity; } list;
SPLIT_ENTRY void make(SPLIT_NEW list *l){}
SPLIT_ENTRY int push(SPLIT_HANDLE list *l, ANY uint32_t x){
 if(l->count==l->capacity){ size_t c=l->capacity?2*l->capacity:4; if(c>64) return 1; uint32_t *n=realloc(l->items,c*sizeof *n); if(!n) return 1; l->items=n; l->capacity=c; }
 l->items[l->count++]=x; return 0;}
SPLIT_ENTRY int at(SPLIT_OUT uint32_t *x, SPLIT_HANDLE const list *l, ANY size_t i){ if(i>l->count) return 1; *x=l->items[i]; return 0;}
