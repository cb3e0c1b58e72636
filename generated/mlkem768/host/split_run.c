/* Runs calls of an entry: one or a batch, through the TA or without it. */
#include <stdlib.h>

#include "split_client.h"

#define AT_OUTCOME 8

/* Where the calls of one world switch are prepared. */
struct space {
	struct split_session *session;
	const struct split_entry *entry;
	char *blocks;
	char *locals;
};

static struct split_call call_at(const struct space *space, size_t slot,
				 const char *args)
{
	char *local = space->locals + slot * space->entry->local_size;

	return (struct split_call){
		.session = space->session,
		.entry = space->entry,
		.args = args,
		.block = space->blocks + slot * space->entry->size,
		.local = local,
		.sizes = (void *)local,
	};
}

static void set_int(char *args, size_t offset, int value)
{
	memcpy(args + offset, &value, sizeof(value));
}

static enum split_error error_in(const struct split_entry *entry,
				 const char *args)
{
	return (enum split_error)split_get(args + entry->error_offset,
					   sizeof(int));
}

/* Records how the call ended, and wipes all that it touched. */
static void conclude(const struct split_call *call, char *args,
		     enum split_error error)
{
	const struct split_entry *entry = call->entry;

	set_int(args, entry->error_offset, (int)error);
	set_int(args, entry->status_offset,
		error == SPLIT_ERROR_FAILED ? (int)split_status(call) : 0);
	split_wipe(call->block, entry->fixed_size);
	for (size_t i = 0; i < entry->variables; i++)
		split_wipe(call->block + entry->variable[i], call->sizes[i]);
	split_wipe(call->local, entry->local_size);
}

/* Gives how many calls are left for the TA. Their blocks lie end to end. */
static size_t start_all(const struct space *space, char *args, size_t count)
{
	const struct split_entry *entry = space->entry;
	size_t ready = 0;

	for (size_t i = 0; i < count; i++, args += entry->args_size) {
		struct split_call call = call_at(space, ready, args);
		enum split_error error = entry->start(&call);

		if (!error && (split_status(&call) || !entry->command))
			conclude(&call, args, entry->finish(&call));
		else if (error)
			conclude(&call, args, error);
		else {
			set_int(args, entry->error_offset, SPLIT_OK);
			ready++;
		}
	}
	return ready;
}

static void run_together(const struct space *space, char *args, size_t count)
{
	const struct split_entry *entry = space->entry;
	size_t ready = start_all(space, args, count);
	enum split_error sent = SPLIT_OK;

	if (!ready)
		return;
	for (size_t slot = 0; ready > 1 && slot < ready; slot++)
		split_put(space->blocks + slot * entry->size + AT_OUTCOME, 4,
			  SPLIT_UNWRITTEN);
	sent = split_invoke(space->session, entry->command + (ready > 1), 0,
			    ready * entry->size, entry->uses_storage);
	for (size_t slot = 0; slot < ready; args += entry->args_size) {
		struct split_call call = call_at(space, slot, args);
		enum split_error error = sent;

		if (error_in(entry, args))
			continue;
		if (!error)
			error = split_error_of((uint32_t)split_get(
				call.block + AT_OUTCOME, 4));
		conclude(&call, args, error ? error : entry->finish(&call));
		slot++;
	}
}

/* Its frame lies over those of the calls that its caller made before. */
__attribute__((noinline)) static void wipe_stack(size_t size)
{
	char below[size];

	split_wipe(below, size);
}

static void fail_all(const struct split_entry *entry, char *args, size_t count,
		     enum split_error error)
{
	for (size_t i = 0; i < count; i++, args += entry->args_size) {
		set_int(args, entry->error_offset, (int)error);
		set_int(args, entry->status_offset, 0);
	}
}

static void run_in_host(const struct split_entry *entry, char *args,
			size_t count)
{
	size_t alignment = entry->service->alignment;
	char *memory = calloc(1, entry->size + entry->local_size + alignment);
	struct space space = {.entry = entry};

	if (memory) {
		space.blocks = memory + -(uintptr_t)memory % alignment;
		space.locals = space.blocks + entry->size;
		start_all(&space, args, count);
		if (entry->stack_size)
			wipe_stack(entry->stack_size);
	} else {
		fail_all(entry, args, count, SPLIT_ERROR_MEMORY);
	}
	free(memory);
}

static void run_in_ta(struct split_session *session,
		      const struct split_entry *entry, char *args, size_t count)
{
	struct space space = {session, entry, session->shared.buffer,
			      session->local};

	for (size_t done = 0; done < count; done += entry->batch) {
		size_t left = count - done;
		enum split_error error = split_lock(session);

		if (error) {
			fail_all(entry, args + done * entry->args_size, left,
				 error);
			return;
		}
		run_together(&space, args + done * entry->args_size,
			     left < entry->batch ? left : entry->batch);
		pthread_mutex_unlock(&session->lock);
	}
}

enum split_error split_run(struct split_session *session,
			   const struct split_entry *entry, void *args,
			   size_t count)
{
	char *each = args;

	split_last.status = 0;
	if ((count && !args) || (entry->command && !session))
		return SPLIT_ERROR_ARGUMENT;
	if (entry->command)
		run_in_ta(session, entry, args, count);
	else if (split_cpu_is_lacking(entry->service))
		fail_all(entry, args, count, SPLIT_ERROR_CPU);
	else
		run_in_host(entry, args, count);

	for (size_t i = 0; i < count; i++, each += entry->args_size) {
		if (error_in(entry, each)) {
			split_last.status = (int)split_get(
				each + entry->status_offset, sizeof(int));
			return error_in(entry, each);
		}
	}
	return SPLIT_OK;
}
