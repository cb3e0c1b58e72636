/* A spec's `marks` puts this folder on the search path, and defines the why. */
#ifndef SPLIT_MARKS_H
#define SPLIT_MARKS_H

#include <split.h>

/* The analysis tells a mark from a declassification by the start of its why. */
#define SPLIT_MARKED(bytes, size)                                              \
	__extension__({                                                        \
		SPLIT_DECLASSIFY(bytes, size, "marked: " SPLIT_WHY_MARKED);    \
		0;                                                             \
	})
#define SPLIT_NOT_MARKED(bytes, size)                                          \
	__extension__({                                                        \
		(void)(bytes), (void)(size);                                   \
		0;                                                             \
	})

#endif
