/* Storage never fails on the emulator, so no entry is ended early. */
#ifndef BARE_SETJMP_H
#define BARE_SETJMP_H

typedef char jmp_buf[1];
#define setjmp(escape) ((void)(escape), 0)
#define longjmp(escape, value) __builtin_trap()

#endif
