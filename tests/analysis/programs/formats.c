/* The functions of partitioner/libc, whose findings are at their calls. */
#include "common.h"
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#define TEXT SPLIT_OUT char out[16]
#define NAME SPLIT_CHOSEN("any name") const char in[8]
#define TERMINATED char name[9]; memcpy(name, in, 8); name[8] = 0

SPLIT_ENTRY void label(TEXT, KEY) { snprintf(out, 16, "key-%u/%d", k->label[0], (int8_t)k->label[1]); }
SPLIT_ENTRY void cut_short(TEXT, uint64_t n) { snprintf(out, 16, "%llu and %s", (unsigned long long)n, "more"); }
SPLIT_ENTRY void wrong_size(TEXT, uint32_t n) { snprintf(out, 17, "%16u", n); } // out-of-bounds
SPLIT_ENTRY void hexadecimal(TEXT, KEY) { for (int i = 0; i < 7; i++) sprintf(out + 2 * i, "%02x", k->label[i]); }
SPLIT_ENTRY void no_room_for_the_zero(TEXT, KEY) { for (int i = 0; i < 8; i++) sprintf(out + 2 * i, "%02x", k->label[i]); } // out-of-bounds
SPLIT_ENTRY void one_of_two(TEXT, int is) { snprintf(out, 16, "is %s", is ? "unlocked" : "not"); }
SPLIT_ENTRY void with_precision(TEXT, NAME) { sprintf(out, "<%.8s>", in); }
SPLIT_ENTRY void unterminated(TEXT, NAME) { snprintf(out, 16, "%s", in); } // out-of-bounds
SPLIT_ENTRY void secret_character(KEY) { char out[16]; snprintf(out, 16, "%c", k->secret[0]); } // secret-branch
SPLIT_ENTRY void too_few(TEXT) { snprintf(out, 16, "%u %u", 1); } // out-of-bounds: the variable arguments
SPLIT_ENTRY void address(TEXT) { snprintf(out, 16, "%p", (void *)out); } // unsupported: a format other than
SPLIT_ENTRY void count(TEXT) { int n; snprintf(out, 16, "%n", &n); } // unsupported: a format other than

SPLIT_ENTRY void logs(KEY, NAME) { printf("%u %.8s\n", k->label[0], in); puts("done"); fprintf(stderr, "%c", in[0]); }
SPLIT_ENTRY void logs_a_secret(KEY) { printf("%02x", k->secret[0]); } // secret-leak: the log
SPLIT_ENTRY void logs_a_secret_character(KEY) { putchar(k->secret[0]); } // secret-leak: the log
SPLIT_ENTRY void logs_an_address(KEY) { printf("%zx", (size_t)k); } // secret-leak: the log
SPLIT_ENTRY void logs_a_pointer_as_text(KEY) { printf("%.4s", (const char *)&k); } // secret-leak: the log
SPLIT_ENTRY SPLIT_TIMING_OK("a test") void logs_secret_text(KEY) { printf("%.4s", k->secret); } // secret-leak: the log
SPLIT_ENTRY SPLIT_TIMING_OK("a test") void formats_the_key(SPLIT_RELEASE("untrue") char out[16], KEY) { snprintf(out, 16, "%02x", k->secret[0]); } // secret-leak: plain copy
SPLIT_ENTRY SPLIT_TIMING_OK("a test") void logs_a_branch(KEY) { if (MIXED) puts("odd"); } // secret-leak: the log

SPLIT_ENTRY void joined(TEXT, NAME) { TERMINATED; strcpy(out, "key "); strcat(out, name); }
SPLIT_ENTRY void joined_too_long(TEXT, NAME) { TERMINATED; strcpy(out, "the key "); strcat(out, name); } // out-of-bounds
SPLIT_ENTRY void joined_in_part(TEXT, NAME) { strcpy(out, "the key "); strncat(out, in, 7); }
SPLIT_ENTRY int found(NAME) { TERMINATED; const char *at = strstr(name, "ab"); return at ? at[2] : 0; }
SPLIT_ENTRY int not_found(NAME) { TERMINATED; return *strstr(name, "ab"); } // dangling-pointer
SPLIT_ENTRY int skipped(NAME) { TERMINATED; return name[strspn(name, " \t")] + strcasecmp(name, "Admin"); }
SPLIT_ENTRY int number(NAME) { TERMINATED; char *end; return strtoul(name, &end, 0) > 9 ? *end : atoi(name); }
SPLIT_ENTRY void folded(TEXT, NAME) { out[0] = isalpha(in[0]) ? toupper(in[0]) : '_'; }
SPLIT_ENTRY void secret_class(KEY) { volatile int is = isdigit(k->secret[0]); } // secret-branch
SPLIT_ENTRY int duplicated(NAME) { char *copy = strndup(in, 8); int c = copy ? *copy : 0; free(copy); return c; }
