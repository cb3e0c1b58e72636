#ifndef SPLIT_MEMCHECK_H
#define SPLIT_MEMCHECK_H

#include "../split_marks.h"

#define VALGRIND_MAKE_MEM_DEFINED(bytes, size) SPLIT_MARKED(bytes, size)
#define VALGRIND_MAKE_MEM_UNDEFINED(bytes, size) SPLIT_NOT_MARKED(bytes, size)
#define VALGRIND_CHECK_MEM_IS_DEFINED(bytes, size) SPLIT_NOT_MARKED(bytes, size)

#endif
