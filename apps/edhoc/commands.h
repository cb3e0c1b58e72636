/* The commands. Each takes its arguments from `options`. */
#ifndef COMMANDS_H
#define COMMANDS_H

/* manage.c */
void run_keygen(void);
void run_import(void);
void run_credential(void);
void run_list(void);
void run_delete(void);
void run_pin(void);
void run_unpin(void);
void run_lock(void);
void run_status(void);
void run_reset(void);

/* initiator.c */
void run_connect(void);

/* responder.c */
void run_serve(void);

#endif
