/* As much of the GlobalPlatform API as the glue of a TA names. */
#ifndef TEE_INTERNAL_API_H
#define TEE_INTERNAL_API_H

#include <stddef.h>
#include <stdint.h>

typedef uint32_t TEE_Result;

typedef struct {
	uint32_t timeLow;
	uint16_t timeMid, timeHiAndVersion;
	uint8_t clockSeqAndNode[8];
} TEE_UUID;

typedef struct {
	uint32_t login;
	TEE_UUID uuid;
} TEE_Identity;

typedef struct {
	struct {
		void *buffer;
		size_t size;
	} memref;
} TEE_Param;

#define TEE_SUCCESS 0
#define TEE_ERROR_ACCESS_DENIED 0xffff0001
#define TEE_ERROR_ACCESS_CONFLICT 0xffff0003
#define TEE_ERROR_BAD_FORMAT 0xffff0005
#define TEE_ERROR_BAD_PARAMETERS 0xffff0006
#define TEE_ERROR_BAD_STATE 0xffff0007
#define TEE_ERROR_ITEM_NOT_FOUND 0xffff0008
#define TEE_ERROR_NOT_SUPPORTED 0xffff000a
#define TEE_ERROR_NO_DATA 0xffff000b
#define TEE_ERROR_OUT_OF_MEMORY 0xffff000c
#define TEE_ERROR_SECURITY 0xffff000f
#define TEE_ERROR_OVERFLOW 0xffff300f
#define TEE_ERROR_STORAGE_NO_SPACE 0xffff3041
#define TEE_ERROR_CORRUPT_OBJECT 0xf0100001
#define TEE_ERROR_STORAGE_NOT_AVAILABLE 0xf0100003

#define TEE_DATA_FLAG_ACCESS_READ 0x1
#define TEE_DATA_FLAG_ACCESS_WRITE 0x2
#define TEE_DATA_FLAG_ACCESS_WRITE_META 0x4
#define TEE_DATA_FLAG_OVERWRITE 0x400
#define TEE_DATA_SEEK_SET 0
#define TEE_LOGIN_USER 1
#define TEE_LOGIN_GROUP 2
#define TEE_LOGIN_REE_KERNEL 0x80000000
#define TEE_MALLOC_FILL_ZERO 0
#define TEE_NUM_PARAMS 4
#define TEE_PARAM_TYPE_VALUE_INPUT 1
#define TEE_PARAM_TYPE_MEMREF_INOUT 7
#define TEE_PARAM_TYPES(a, b, c, d) ((a) | (b) << 4 | (c) << 8 | (d) << 12)
#define TEE_PROPSET_CURRENT_CLIENT NULL

#define __noinline
#define __unused

void *TEE_Malloc(size_t size, uint32_t hint);
void TEE_Free(void *buffer);
void TEE_GenerateRandom(void *buffer, size_t size);
TEE_Result TEE_GetPropertyAsIdentity(void *set, const char *name,
				     TEE_Identity *identity);

#endif
