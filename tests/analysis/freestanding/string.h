/* What the programs need of the C library, for targets that have none
 * installed. */
#include <stddef.h>

void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
int memcmp(const void *a, const void *b, size_t size);
char *strcpy(char *to, const char *from);
size_t strnlen(const char *text, size_t most);
size_t strlen(const char *text);
int strcasecmp(const char *left, const char *right);
char *strcat(char *to, const char *from);
char *strncat(char *to, const char *from, size_t most);
char *strndup(const char *text, size_t most);
size_t strspn(const char *text, const char *set);
char *strstr(const char *text, const char *part);
