#define TA_UUID {0xba5e, 0, 0, {0}}
#define TA_FLAGS 0
#define TA_STACK_SIZE 2048
#define TA_DATA_SIZE 32768
