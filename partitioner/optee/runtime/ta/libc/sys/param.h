/* OP-TEE has no <sys/param.h>. */
#ifndef SPLIT_SYS_PARAM_H
#define SPLIT_SYS_PARAM_H

#include <limits.h>
#include <sys/types.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define howmany(size, unit) (((size) + (unit) - 1) / (unit))
#define roundup(size, unit) (howmany(size, unit) * (unit))

#endif
