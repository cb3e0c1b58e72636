srcs-y += bare.c
