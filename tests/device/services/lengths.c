/* Lengths that are checked when they are set, and then trusted. ROOM differs by version. */
#include <split.h>
#include <stdint.h>
#include <string.h>

#define TEXT SPLIT_CHOSEN("any") SPLIT_LEN(size, ROOM) const char *text, size_t size

typedef struct SPLIT_PUBLIC {
	char text[32];
	uint16_t size;
	uint32_t edition;
} note;

static struct {
	int8_t size;
	char text[32];
} lines[2];

SPLIT_ENTRY void jot(SPLIT_NEW note *n, TEXT)
{
	memcpy(n->text, text, size);
	n->size = (uint16_t)size;
	n->edition = ROOM;
}

SPLIT_ENTRY int recall(SPLIT_OUT char out[32], SPLIT_HANDLE const note *n)
{
	char copy[ROOM] = {0};

	memcpy(copy, n->text, n->size);
	memcpy(out, copy, ROOM);
	return n->edition == 0;
}

SPLIT_ENTRY void pin(TEXT)
{
	memcpy(lines[1].text, text, size);
	lines[1].size = (int8_t)size;
}

SPLIT_ENTRY void pinned(SPLIT_OUT char out[32], SPLIT_CHOSEN("any") uint8_t line)
{
	char copy[ROOM] = {0};

	memcpy(copy, lines[line & 1].text, (size_t)lines[line & 1].size);
	memcpy(out, copy, ROOM);
}

#ifdef MIGRATES
struct edition {
	uint32_t edition;
};

void from_edition(note *n, const struct edition *old)
{
	n->edition = old->edition;
}

struct roomy {
	uint16_t size;
};

int from_roomy(note *n, const struct roomy *old)
{
	if (n->size)
		return 1;
	n->size = old->size < ROOM ? old->size : ROOM;
	return 0;
}

struct roomy_lines {
	struct {
		int8_t size;
	} lines[2];
};

int lines_from_roomy(const struct roomy_lines *old)
{
	if (lines[1].size)
		return 1;
	if (old->lines[1].size > ROOM)
		lines[1].size = ROOM;
	return 0;
}
#endif
