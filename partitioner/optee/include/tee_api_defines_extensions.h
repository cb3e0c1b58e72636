/* As much of OP-TEE's own constants as the glue of a TA names. */
#define TEE_STORAGE_PRIVATE_REE 0x80000000
#define TEE_STORAGE_PRIVATE_RPMB 0x80000100
