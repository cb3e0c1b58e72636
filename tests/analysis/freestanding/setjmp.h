typedef long long jmp_buf[32];

_Noreturn void longjmp(jmp_buf saved, int value);
