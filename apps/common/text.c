#include "text.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

#define UNIT_BYTES 2
#define UTF8_BYTES_PER_UNIT 3

static bool take_mark(struct buffer *file, const char *mark)
{
	size_t size = strlen(mark);

	if (file->size < size || memcmp(file->data, mark, size) != 0)
		return false;
	file->size -= size;
	memmove(file->data, file->data + size, file->size);
	return true;
}

/* Returns the size of the text, in which each surrogate is a question mark. */
static size_t convert(iconv_t converter, struct buffer to, struct buffer from)
{
	char *in = (char *)from.data;
	char *out = (char *)to.data;

	while (iconv(converter, &in, &from.size, &out, &to.room) ==
		       (size_t)-1 &&
	       errno == EILSEQ) {
		in += UNIT_BYTES;
		from.size -= UNIT_BYTES;
		*out++ = '?';
		to.room--;
	}
	return out - (char *)to.data;
}

static bool to_utf8(struct buffer *file, const char *encoding,
		    struct problem *problem)
{
	size_t room = file->size / UNIT_BYTES * UTF8_BYTES_PER_UNIT;
	struct buffer text = {0};
	struct buffer scratch = {0};
	iconv_t converter = NULL;
	bool done = false;

	if (file->size % UNIT_BYTES)
		return REFUSE(problem, "is UTF-16 with an odd number of bytes");
	converter = iconv_open("UTF-8", encoding);
	if ((intptr_t)converter == -1)
		return REFUSE(problem, "is UTF-16, which this system cannot "
				       "convert: save it as UTF-8");
	done = buffer_new(&text, room, problem) &&
	       buffer_new(&scratch, room, problem);
	if (done) {
		text.size = convert(converter, text, *file);
		/* The converter keeps a copy, which only more input wipes. */
		explicit_bzero(file->data, file->size);
		convert(converter, scratch, *file);
	}
	iconv_close(converter);
	buffer_free(&scratch);
	buffer_free(file);
	*file = text;
	return done;
}

/*
 * glibc has UCS-2 built in, but loads UTF-16 from a module that small devices
 * leave out. They differ only in surrogates, which can be in nothing but a
 * comment.
 */
bool text_decode(struct buffer *file, struct problem *problem)
{
	if (take_mark(file, "\xff\xfe"))
		return to_utf8(file, "UCS-2LE", problem);
	if (take_mark(file, "\xfe\xff"))
		return to_utf8(file, "UCS-2BE", problem);
	take_mark(file, "\xef\xbb\xbf");
	return true;
}
