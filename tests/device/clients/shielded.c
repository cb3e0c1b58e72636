/* Makes shielded calls beside a running thread, and then starts another. */
#include <pthread.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "split_client.h"

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;

static void note_process(void *process)
{
	*(long *)process = syscall(SYS_getpid);
}

static void *pass(void *unused)
{
	pthread_mutex_lock(&gate);
	pthread_mutex_unlock(&gate);
	return unused;
}

int main(void)
{
	pthread_t threads[2];
	long process = getpid();

	pthread_mutex_lock(&gate);
	for (size_t i = 0; i < 2; i++) {
		pthread_create(&threads[i], NULL, pass, NULL);
		split_shield(note_process, &process, true);
	}
	pthread_mutex_unlock(&gate);
	for (size_t i = 0; i < 2; i++)
		pthread_join(threads[i], NULL);
	puts(process == getpid() ? "together" : "apart");
	return 0;
}
