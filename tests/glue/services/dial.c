#include <stddef.h>

size_t dial(void);

size_t dial(void)
{
	static size_t turns;

	return turns++;
}
