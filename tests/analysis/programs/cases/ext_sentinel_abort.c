// expect: clean
// An external's handle is compared with -1, and the TA aborts.
#include "../common.h"
#include <stdlib.h>
struct dev;
struct dev *open_dev(void);
SPLIT_ENTRY void f(void)
{
	if (open_dev() == (struct dev *)-1)
		abort();
}
