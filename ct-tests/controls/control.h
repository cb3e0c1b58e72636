/*
 * Each control is a one-entry service that leaks on purpose. The routines share
 * a signature, so that dudect can time them too. Never use them for real.
 */
#ifndef CONTROL_H
#define CONTROL_H

#include <split.h>
#include <stddef.h>
#include <stdint.h>

#define N 256
#define Q 3329

#define RESULT SPLIT_RELEASE("only the timing is under test")
#define SECRET SPLIT_SECRET SPLIT_CHOSEN("only the timing is under test")

#endif
