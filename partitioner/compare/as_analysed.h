/*
 * It follows split.h, whose annotations have vanished by then, so that the
 * unsplit source takes the branches that the analysis took.
 */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
#define __PARTITIONER__ 1
