/*
 * A TA may not read the registers that list the processor's features, and the
 * host could lie. OP-TEE reports BTI, which only processors with DIT may have.
 */
#include "split_clients.h"

#define BTI "org.trustedfirmware.optee.cpu.feat_bti_implemented"

void split_fix_timing(void)
{
#if defined(__aarch64__) && !defined(SPLIT_SIMULATOR)
	static bool has_asked, on;

	if (!has_asked)
		TEE_GetPropertyAsBool(TEE_PROPSET_TEE_IMPLEMENTATION, BTI, &on);
	has_asked = true;
	if (on || SPLIT_REQUIRES_DIT)
		__asm__ volatile(".inst 0xd503415f"); /* msr dit, #1 */
#endif
}
