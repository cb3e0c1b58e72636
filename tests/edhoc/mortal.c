/* Preloaded, it makes the TA seem dead from when /tmp/die appears to the next
 * session. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdbool.h>
#include <tee_client_api.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static bool dead;

TEEC_Result TEEC_InitializeContext(const char *name, TEEC_Context *context)
{
	dead = false;
	return REAL(TEEC_InitializeContext)(name, context);
}

TEEC_Result TEEC_InvokeCommand(TEEC_Session *session, uint32_t commandID,
			       TEEC_Operation *operation,
			       uint32_t *returnOrigin)
{
	dead |= !unlink("/tmp/die");
	if (dead)
		return TEEC_ERROR_TARGET_DEAD;
	return REAL(TEEC_InvokeCommand)(session, commandID, operation,
					returnOrigin);
}
