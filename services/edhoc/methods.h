/*
 * The three handshakes. When one starts, METHOD and SUITES_I have been written
 * to the reply, or taken from the message.
 */
#ifndef EDHOC_METHODS_H
#define EDHOC_METHODS_H

#include "exchange.h"

void classical_initiate(exchange *x);
void classical_respond(exchange *x, reader *message);
void classical_advance(exchange *x, reader *message);

void kem_initiate(exchange *x);
void kem_respond(exchange *x, reader *message);
void kem_advance(exchange *x, reader *message);

void ikr_initiate(exchange *x);
void ikr_respond(exchange *x, reader *message);
void ikr_advance(exchange *x, reader *message);

#endif
