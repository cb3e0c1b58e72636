/*
 * How the code in this folder fails. It never prints, exits or keeps state, so
 * a library may link it. What does such things is in cli/.
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include <stdbool.h>
#include <stdio.h>

#define MUST_CHECK __attribute__((warn_unused_result))

/* A function that returns false has filled this in. */
struct problem {
	char text[256]; /* follows the name of the input: "is empty" */
};

/* Takes what printf does, and is false. */
#define REFUSE(problem, ...)                                                   \
	(snprintf((problem)->text, sizeof((problem)->text), __VA_ARGS__), false)

static inline bool out_of_memory(struct problem *problem)
{
	return REFUSE(problem, "does not fit in memory");
}

#endif
