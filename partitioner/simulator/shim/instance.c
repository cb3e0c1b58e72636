/*
 * Linked into each TA before its symbols are made local. The build gathers the
 * TA's variables in two sections, so that a new instance can start afresh.
 */
#include <stdlib.h>
#include <tee_internal_api.h>
#include <user_ta_header.h>
#include <user_ta_header_defines.h>

#include "simulator.h"

extern char ta_data_start[], ta_data_end[], ta_bss_start[], ta_bss_end[];

__attribute__((constructor)) static void announce(void)
{
	simulator_register(&(struct simulator_ta){
		.uuid = TA_UUID,
		.keep_alive = (TA_FLAGS)&TA_FLAG_INSTANCE_KEEP_ALIVE,
		.create = TA_CreateEntryPoint,
		.destroy = TA_DestroyEntryPoint,
		.open = TA_OpenSessionEntryPoint,
		.close = TA_CloseSessionEntryPoint,
		.invoke = TA_InvokeCommandEntryPoint,
		.variables = {{ta_data_start, ta_data_end, NULL},
			      {ta_bss_start, ta_bss_end, NULL}},
	});
}
