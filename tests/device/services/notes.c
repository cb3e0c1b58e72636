/* Stored objects, and no persistent global. */
#include <split.h>

typedef struct SPLIT_PUBLIC { char text; } note;

SPLIT_ENTRY void jot(SPLIT_NEW note *n, SPLIT_CHOSEN("any") char text) { n->text = text; }
SPLIT_ENTRY char recall(SPLIT_HANDLE const note *n) { return n->text; }
