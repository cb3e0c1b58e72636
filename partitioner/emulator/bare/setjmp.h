/* On the emulator storage never fails, and a guard that does is a panic. */
#ifndef BARE_SETJMP_H
#define BARE_SETJMP_H

typedef char jmp_buf[1];
#define setjmp(escape) ((void)(escape), 0)
#define longjmp(escape, value) __builtin_trap()

#endif
