// expect: out-of-bounds
// A bounded copy starts at the end of the label.
#include "../common.h"

SPLIT_ENTRY void probe(SPLIT_OUT char out[16], KEY)
{
	strncpy(out, (const char *)k->label + sizeof k->label, 16);
}
