/* Runs a local entry on a stack of its own, and counts copies of its secret
 * there. */
#define _GNU_SOURCE
#include <mlkem768-custody.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

static char stack[1 << 18];
static uint8_t secret[32], ciphertext[1088], ek[1184];
static mlkem768_custody_error error;

static void encapsulate(void)
{
	error = mlkem768_custody_encaps_to(NULL, (void *)secret, ciphertext,
					   ek);
}

int main(void)
{
	ucontext_t caller, callee;
	int copies = 0;

	getcontext(&callee);
	callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof(stack)};
	callee.uc_link = &caller;
	makecontext(&callee, encapsulate, 0);
	swapcontext(&caller, &callee);
	for (size_t at = 0; at + 8 <= sizeof(stack); at++)
		for (size_t part = 0; part < sizeof(secret); part += 8)
			copies += !memcmp(stack + at, secret + part, 8);
	printf("%d\n", copies);
	return (int)error;
}
