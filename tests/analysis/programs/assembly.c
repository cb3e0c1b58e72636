/* Straight-line assembly for AArch64. test_assembly.py checks what each instruction computes. */
#include "common.h"

#define SECRET ((uint64_t)k->secret[0] * k->secret[1])
#define WORD(name) uint64_t name = 0

SPLIT_ENTRY void moves(OUT, KEY) { WORD(x); __asm__("mov %0, %1" : "=r"(x) : "r"((uint64_t)k->label[0])); out[0] = x; }
SPLIT_ENTRY void moves_a_secret(OUT, KEY) { WORD(x); __asm__("mov %0, %1" : "=r"(x) : "r"(SECRET)); out[0] = x; } // secret-leak
SPLIT_ENTRY void copies_the_key(TAG, KEY) { WORD(x); __asm__("ldr %0, [%1]" : "=r"(x) : "r"(k->secret) : "memory"); memcpy(out, &x, 8); } // secret-leak: plain copy
SPLIT_ENTRY void loads_a_pair(OUT, KEY) { WORD(x); WORD(y); __asm__("ldp %0, %1, [%2]" : "=r"(x), "=r"(y) : "r"(k->label) : "memory"); out[0] = x + y; }
SPLIT_ENTRY void loads_too_far(KEY) { WORD(x); __asm__ volatile("ldr %0, [%1, #9]" : "=r"(x) : "r"(k->note) : "memory"); } // out-of-bounds
SPLIT_ENTRY void stores(OUT) { uint8_t *at = out; __asm__ volatile("str xzr, [%0], #8; str xzr, [%0]" : "+r"(at) : : "memory"); }
SPLIT_ENTRY void stores_too_far(OUT) { uint8_t *at = out; __asm__ volatile("str xzr, [%0], #9; str xzr, [%0]" : "+r"(at) : : "memory"); } // out-of-bounds
SPLIT_ENTRY void memory_operand(OUT, KEY) { __asm__("ldrb %w0, %1" : "=r"(out[0]) : "m"(k->label[3])); }
SPLIT_ENTRY void declared_memory(OUT, KEY) { const uint8_t *p = k->label; __asm__("ldrb %w0, [%1, #3]" : "=r"(out[0]) : "r"(p), "m"(*(const uint32_t *)p)); }
SPLIT_ENTRY void undeclared_memory(OUT, KEY) { __asm__("ldrb %w0, [%1]" : "=r"(out[0]) : "r"(k->label)); } // secret-leak
SPLIT_ENTRY void undeclared_but_secret(TAG, KEY) { WORD(x); WORD(y); __asm__ volatile("ldr %0, [%1]" : "=r"(x) : "r"(k->secret)); __asm__ volatile("ldr %0, [%1]" : "=r"(y) : "r"(k->secret + 8)); out[0] = (x ^ y) == 0; }
SPLIT_ENTRY void undeclared_store(OUT) { __asm__ volatile("strb wzr, [%0]" : : "r"(out)); } // unsupported: the clobber `memory`
SPLIT_ENTRY void looks_up(KEY) { WORD(x); __asm__ volatile("ldrb %w0, [%1, %2]" : "=r"(x) : "r"(k->label), "r"(SECRET & 15) : "memory"); } // secret-index
SPLIT_ENTRY void divides(KEY) { WORD(x); __asm__ volatile("udiv %0, %1, %2" : "=r"(x) : "r"(SECRET), "r"(3L)); } // secret-division
SPLIT_ENTRY void selects(TAG, KEY) { WORD(x); __asm__("cmp %1, #0\n\tcsetm %0, ne" : "=r"(x) : "r"(SECRET) : "cc"); out[0] = x; }
SPLIT_ENTRY void shows_a_flag(OUT, KEY) { WORD(x); __asm__("cmp %1, #0; cset %0, eq" : "=r"(x) : "r"(SECRET) : "cc"); out[0] = x; } // secret-leak
SPLIT_ENTRY void keeps_the_flags(KEY) { __asm__ volatile("cmp %0, #0" : : "r"(SECRET)); } // unsupported: the clobber `cc`
SPLIT_ENTRY void reads_old_flags(OUT) { __asm__("cset %w0, eq" : "=r"(out[0])); } // unsupported: has not set
SPLIT_ENTRY void branches(KEY) { __asm__ volatile("cbz %0, 1f\n1:" : : "r"(SECRET)); } // unsupported
SPLIT_ENTRY void changes_an_input(KEY) { __asm__ volatile("mov %0, %1" : : "r"(0L), "r"(SECRET)); } // unsupported: one of its inputs
SPLIT_ENTRY void uses_a_register(KEY) { __asm__ volatile("mov x9, %0" : : "r"(SECRET)); } // unsupported: as clobbered
SPLIT_ENTRY void reads_a_register(OUT) { __asm__("mov %w0, w9" : "=r"(out[0]) : : "x9"); } // secret-leak
SPLIT_ENTRY void upper_half(OUT, CHOSEN) { WORD(x); __asm__("lsr %0, %1, #32" : "=r"(x) : "r"((uint32_t)in[0])); out[0] = x; } // secret-leak
SPLIT_ENTRY void early(OUT, KEY) { WORD(x); WORD(y); __asm__("mov %0, %2; mov %1, %3" : "=&r"(x), "=r"(y) : "r"(SECRET), "r"(y)); out[0] = y; }
SPLIT_ENTRY void not_early(OUT, KEY) { WORD(x); WORD(y); __asm__("mov %0, %2; mov %1, %3" : "=r"(x), "=r"(y) : "r"(SECRET), "r"(y)); out[0] = y; } // secret-leak
SPLIT_ENTRY void barrier(OUT, KEY) { uint32_t x = k->label[0]; __asm__("" : "+rm"(x)); __asm__("" : "+g"(x)); __asm__("" : "+r,m"(x)); out[0] = x; }
SPLIT_ENTRY void secret_barrier(OUT, KEY) { uint32_t x = MIXED; __asm__("" : "+rm"(x)); out[0] = x; } // secret-leak
SPLIT_ENTRY void never_set(OUT) { uint32_t x = 0; __asm__("" : "=rm"(x)); out[0] = x; } // secret-leak
SPLIT_ENTRY void may_be_dropped(OUT) { uint8_t *at = out; __asm__("str xzr, [%0], #8" : "+r"(at) : : "memory"); } // unsupported: `volatile`
SPLIT_ENTRY void partly_set(OUT) { WORD(x); __asm__ volatile("strb wzr, %0" : "=m"(x)); out[0] = x >> 8; } // secret-leak
SPLIT_ENTRY void partly_changed(OUT) { WORD(x); __asm__ volatile("strb wzr, %0" : "+m"(x)); __asm__("" : "+m"(x)); out[0] = x >> 8; }
SPLIT_ENTRY void unset_in_memory(OUT) { WORD(x); __asm__ volatile("" : "=m"(x)); out[0] = x; } // secret-leak
SPLIT_ENTRY void shares_a_register(KEY) { uintptr_t at = (uintptr_t)k; WORD(x); __asm__ volatile("add %0, %0, #16; ldr %1, [%2]" : "+r"(at), "=&r"(x) : "r"(k) : "memory"); } // unsupported: without `&`
SPLIT_ENTRY void of_32_bits(void) { WORD(x); __asm__("rsb %0, %0, #0" : "+r"(x)); } // unsupported: the other kind
