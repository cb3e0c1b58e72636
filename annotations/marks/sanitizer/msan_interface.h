#ifndef SPLIT_MSAN_INTERFACE_H
#define SPLIT_MSAN_INTERFACE_H

#include "../split_marks.h"

#define __msan_unpoison(bytes, size) SPLIT_MARKED(bytes, size)
#define __msan_poison(bytes, size) SPLIT_NOT_MARKED(bytes, size)
#define __msan_allocated_memory(bytes, size) SPLIT_NOT_MARKED(bytes, size)
#define __msan_check_mem_is_initialized(bytes, size)                           \
	SPLIT_NOT_MARKED(bytes, size)

#endif
