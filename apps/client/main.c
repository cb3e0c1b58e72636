/* The command line of the ML-KEM services' clients. */
#include "commands.h"

/* clang-format off */
static const char usage[] =
	"usage: " PROGRAM " COMMAND [NAME] [OPTION...]\n"
	"\n"
	"  keygen NAME     make and store a key, and write its public key\n"
	"  import NAME     store a private key (PKCS#8, with its seed)\n"
	"  pubkey NAME     write a public key (SubjectPublicKeyInfo)\n"
	"  list            name your keys\n"
	"  delete NAME     destroy a key\n"
	"  pin NAME        store a peer's public key, as root\n"
	"  unpin NAME      remove it, as root\n"
	"  lock            end pinning and importing for good, as root\n"
	"  status          say if the service is locked and its storage protected\n"
	"  reset           start afresh after the state was lost, as root\n"
	"  encrypt [NAME]  encrypt to a pinned peer, or to --to-key\n"
	"  decrypt NAME    decrypt with a key\n"
	"\n"
	"  -i, --in FILE   default: standard input\n"
	"  -o, --out FILE  default: standard output\n"
	"  --der           write DER, not PEM; both are always read\n"
	"  --pinned        have list and pubkey work on pinned peers\n"
	"  --no-peers      have lock go on although nothing is pinned\n"
	"  --delete-all    confirm that reset deletes every key and pin\n"
	"  --to-key FILE   a public key to encrypt to\n"
	"  --info TEXT     HPKE's context, which both sides must give\n"
	"  --aead NAME     aes-256-gcm (the default) or aes-128-gcm\n"
	"  --psk FILE      a pre-shared key of 32 to 256 raw bytes\n"
	"  --psk-id TEXT   its name\n"
	"  --group GID     use this group's keys, not the user's\n"
	"\n"
	"Exit status: 0 done, 1 refused or failed, 2 bad input or usage.\n";

static const struct option known[] = {
	COMMON_OPTIONS,
	{0},
};

static const struct command commands[] = {
	{"keygen", run_keygen, 1, 1, "god", NULL},
	{"import", run_import, 1, 1, "gi", NULL},
	{"pubkey", run_pubkey, 1, 1, "godp", NULL},
	{"list", run_list, 0, 0, "gp", NULL},
	{"delete", run_delete, 1, 1, "g", NULL},
	{"pin", run_pin, 1, 1, "gi", NULL},
	{"unpin", run_unpin, 1, 1, "g", NULL},
	{"lock", run_lock, 0, 0, "gN", NULL},
	{"status", run_status, 0, 0, "g", NULL},
	{"reset", run_reset, 0, 0, "D", NULL},
	{"encrypt", run_encrypt, 0, 1, "giotnakK", NULL},
	{"decrypt", run_decrypt, 1, 1, "gionakK", NULL},
	{0},
};
/* clang-format on */

int main(int argc, char **argv)
{
	const struct command_line line = {usage, known, commands, set_option};

	run_client(&line, argc, argv);
	return 0;
}
