/* The one place where the bytes of a file become text. */
#ifndef TEXT_H
#define TEXT_H

#include "bytes.h"

/* For the message about a file in which nothing made sense. */
#define TEXT_ENCODINGS "text must be UTF-8, or UTF-16 with a byte order mark"

/*
 * Takes off a byte order mark, and turns UTF-16 that has one into UTF-8. Any
 * other file stays as it is, so that its comments may be in any encoding.
 */
MUST_CHECK bool text_decode(struct buffer *file, struct problem *problem);

#endif
