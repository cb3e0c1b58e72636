/*
 * Annotations that tell partitioner where secrets are and what the host may
 * see. They vanish under any other compiler. See docs/annotations.md.
 */
#ifndef SPLIT_H
#define SPLIT_H

#ifdef __PARTITIONER__

#define SPLIT_MARK_(...) __attribute__((annotate(__VA_ARGS__)))
#define SPLIT_TEXT_(...) #__VA_ARGS__

void __split_declassify(const volatile void *bytes, __SIZE_TYPE__ size,
			const char *why);

#define SPLIT_DECLASSIFY(ptr, bytes, why) __split_declassify(ptr, bytes, "" why)

/* Before a statement. Clang has no other attribute for one that takes text. */
#define SPLIT_BOUNDS_OK(why)                                                   \
	__attribute__((suppress("split.bounds_ok", "" why)))

#else

#define SPLIT_MARK_(...)
#define SPLIT_BOUNDS_OK(why)

#ifndef SPLIT_DECLASSIFY
#define SPLIT_DECLASSIFY(ptr, bytes, why) ((void)0)
#endif

#endif

/* Functions */
#define SPLIT_ENTRY SPLIT_MARK_("split.entry")
#define SPLIT_RANDOM SPLIT_MARK_("split.random")
#define SPLIT_HOST SPLIT_MARK_("split.host")
#define SPLIT_TA SPLIT_MARK_("split.ta")
#define SPLIT_TIMING_OK(why) SPLIT_MARK_("split.timing_ok", "" why)

/* Objects and types */
#define SPLIT_SECRET SPLIT_MARK_("split.secret")
#define SPLIT_PUBLIC SPLIT_MARK_("split.public")

/* Parameters of an entry */
#define SPLIT_IN SPLIT_MARK_("split.in")
#define SPLIT_CHOSEN(why) SPLIT_MARK_("split.chosen", "" why)
#define SPLIT_OUT SPLIT_MARK_("split.out")
#define SPLIT_RELEASE(why) SPLIT_MARK_("split.release", "" why)
#define SPLIT_NEW SPLIT_MARK_("split.new")
#define SPLIT_HANDLE SPLIT_MARK_("split.handle")
#define SPLIT_LEN(length, max)                                                 \
	SPLIT_MARK_("split.len", SPLIT_TEXT_(length), (max))

#endif
