#include "common.h"
#include <setjmp.h>

void elsewhere(uint8_t *bytes);
extern uint8_t undefined[4];
static jmp_buf escape;
static uint8_t *kept;

SPLIT_ENTRY void external(OUT) { elsewhere(out); } // unsupported: no body and no contract
SPLIT_ENTRY void external_data(OUT) { out[0] = undefined[0]; } // unsupported: no definition
SPLIT_ENTRY void jump(void) { longjmp(escape, 1); } // unsupported
SPLIT_ENTRY void assembly(OUT) { __asm__("svc #0"); } // unsupported: `svc` in inline assembly
SPLIT_ENTRY void host_pointer(OUT, uint64_t at) { out[0] = *(uint8_t *)at; } // unsupported: comes from an integer
SPLIT_ENTRY void host_function(uint64_t at) { ((void (*)(void))at)(); } // unsupported: comes from an integer
SPLIT_ENTRY void device(OUT) { out[0] = *(volatile uint8_t *)0x9000000; } // unsupported
SPLIT_ENTRY void past_the_end(OUT, KEY) { memcpy(out, (const uint8_t *)k + 40, 16); } // out-of-bounds: which has 48
SPLIT_ENTRY void dangling(OUT) { kept = out; } // unsupported, elsewhere: keeps a pointer
SPLIT_ENTRY void null(OUT) { uint8_t *nothing = 0; out[0] = *nothing; } // dangling-pointer: null
SPLIT_ENTRY void unknown_range(OUT, CHOSEN) { SPLIT_DECLASSIFY(out, in[0], "a test"); } // out-of-bounds
SPLIT_ENTRY void past_the_end_on_one_path(OUT, CHOSEN) { uint8_t x[4] = { 0 }; if (in[0]) out[0] = *(x + 4); } // out-of-bounds: which has 4
