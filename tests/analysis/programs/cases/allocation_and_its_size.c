// expect: clean
// A handle keeps an allocation beside its size, and walks it by pointer.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
typedef struct { uint8_t *data; size_t size; } blob;
SPLIT_ENTRY int make(SPLIT_NEW blob *b, ANY SPLIT_LEN(n,1024) const uint8_t *in, size_t n){ b->data=malloc(n); if(!b->data) return 1; memcpy(b->data,in,n); b->size=n; return 0;}
SPLIT_ENTRY void get(SPLIT_OUT uint8_t out[1024], SPLIT_HANDLE const blob *b){ memcpy(out,b->data,b->size);}
SPLIT_ENTRY void sum(SPLIT_OUT uint8_t out[1], SPLIT_HANDLE const blob *b){ for(const uint8_t*p=b->data,*e=p+b->size;p<e;p++) *out^=*p;}
SPLIT_ENTRY void sum2(SPLIT_OUT uint8_t out[1], SPLIT_HANDLE const blob *b){ for(const uint8_t*p=b->data;p<b->data+b->size;p++) *out^=*p;}
SPLIT_ENTRY void clear(SPLIT_HANDLE blob *b){ free(b->data); b->data=0; b->size=0;}
SPLIT_ENTRY size_t name(ANY SPLIT_LEN(n,15) const char *in, size_t n){ char b[16]; memcpy(b,in,n); b[n]=0; return strlen(b);}
