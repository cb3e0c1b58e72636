/*
 * A QEMU plugin that counts how often each instruction runs. It writes lines of
 * an address and a count to the log. Debian ships no header for the plugin API.
 */
#include <inttypes.h>
#include <stdio.h>

#define CODE_BYTES (4U << 20)
#define INLINE_ADD_U64 0

struct block;
struct instruction;

size_t qemu_plugin_tb_n_insns(const struct block *block);
struct instruction *qemu_plugin_tb_get_insn(const struct block *block,
					    size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct instruction *instruction);
void qemu_plugin_register_vcpu_insn_exec_inline(struct instruction *instruction,
						int operation, void *counter,
						uint64_t step);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id,
					   void (*callback)(uint64_t,
							    struct block *));
void qemu_plugin_register_atexit_cb(uint64_t id,
				    void (*callback)(uint64_t, void *),
				    void *data);
void qemu_plugin_outs(const char *text);

int qemu_plugin_version = 1;

static uint64_t counts[CODE_BYTES / 2];

static void on_translation(uint64_t id, struct block *block)
{
	(void)id;
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
		struct instruction *each = qemu_plugin_tb_get_insn(block, i);
		uint64_t address = qemu_plugin_insn_vaddr(each);

		if (address < CODE_BYTES)
			qemu_plugin_register_vcpu_insn_exec_inline(
				each, INLINE_ADD_U64, &counts[address / 2], 1);
	}
}

static void on_end(uint64_t id, void *data)
{
	char line[64];

	(void)id, (void)data;
	for (size_t i = 0; i < CODE_BYTES / 2; i++) {
		if (counts[i]) {
			snprintf(line, sizeof(line), "%zu %" PRIu64 "\n", 2 * i,
				 counts[i]);
			qemu_plugin_outs(line);
		}
	}
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv)
{
	(void)info, (void)argc, (void)argv;
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
	qemu_plugin_register_atexit_cb(id, on_end, NULL);
	return 0;
}
