#include <stddef.h>

typedef struct file FILE;
extern FILE *stderr;

int fprintf(FILE *file, const char *format, ...);
int printf(const char *format, ...);
int putchar(int c);
int puts(const char *text);
int snprintf(char *out, size_t size, const char *format, ...);
int sprintf(char *out, const char *format, ...);
