/* Guards, for the accesses that are checked at run time and not proved. */
#ifndef SPLIT_BOUNDS_H
#define SPLIT_BOUNDS_H

/* Ends the running call, or else stops the program. */
void split_out_of_bounds(void) __attribute__((__noreturn__));

/* A negative value is a very large one here. */
static __inline__ unsigned long long
split_at_most(unsigned long long split_value, unsigned long long split_most)
{
	if (split_value > split_most)
		split_out_of_bounds();
	return split_value;
}

static __inline__ unsigned long long
split_not_zero(unsigned long long split_value)
{
	if (!split_value)
		split_out_of_bounds();
	return split_value;
}

#endif
