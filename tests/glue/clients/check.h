/* A client runs the case that its argument names, and exits 1 if it fails. */
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, __LINE__, #condition)

static inline void check(int holds, int line, const char *condition)
{
	if (holds)
		return;
	(void)fprintf(stderr, "line %d: %s\n", line, condition);
	exit(1);
}

struct test_case {
	const char *name;
	void (*run)(void);
};

/* clang-format off */
#define CASE(name) {#name, name}
/* clang-format on */

static inline void run_case(const struct test_case *cases, const char *name)
{
	while (cases->name && strcmp(cases->name, name) != 0)
		cases++;
	CHECK(cases->name != NULL);
	cases->run();
}

#endif
