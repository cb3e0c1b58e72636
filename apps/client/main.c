/* The command line of the key service's client. */
#include <stdlib.h>
#include <string.h>

#include "../../src/hpke/hpke.h"
#include "../common/cli/command_line.h"
#include "commands.h"

const char program[] = PROGRAM;
struct options options = {.info = "", .psk_id = "", .aead = HPKE_AES_256_GCM};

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
	{"in", required_argument, NULL, 'i'},
	{"out", required_argument, NULL, 'o'},
	{"der", no_argument, NULL, 'd'},
	{"pinned", no_argument, NULL, 'p'},
	{"no-peers", no_argument, NULL, 'N'},
	{"delete-all", no_argument, NULL, 'D'},
	{"to-key", required_argument, NULL, 't'},
	{"info", required_argument, NULL, 'n'},
	{"aead", required_argument, NULL, 'a'},
	{"psk", required_argument, NULL, 'k'},
	{"psk-id", required_argument, NULL, 'K'},
	{"group", required_argument, NULL, 'g'},
	{"help", no_argument, NULL, 'h'},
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

static uint16_t parse_aead(const char *text)
{
	if (!strcmp(text, "aes-128-gcm"))
		return HPKE_AES_128_GCM;
	if (strcmp(text, "aes-256-gcm") != 0)
		fail(BAD_INPUT, "--aead is aes-256-gcm or aes-128-gcm");
	return HPKE_AES_256_GCM;
}

static uint32_t parse_group(const char *text)
{
	char *end = NULL;
	unsigned long long group = strtoull(text, &end, 10);

	if (text[0] < '0' || text[0] > '9' || *end || group >= UINT32_MAX)
		fail(BAD_INPUT, "--group takes a group's number");
	return group;
}

static void set_option(int letter, const char *value)
{
	switch (letter) {
	case 'i':
		options.in = value;
		break;
	case 'o':
		options.out = value;
		break;
	case 'd':
		options.der = true;
		break;
	case 'p':
		options.pinned = true;
		break;
	case 'N':
		options.no_peers = true;
		break;
	case 'D':
		options.delete_all = true;
		break;
	case 't':
		options.to_key = value;
		break;
	case 'n':
		options.info = value;
		break;
	case 'a':
		options.aead = parse_aead(value);
		break;
	case 'k':
		options.psk = value;
		break;
	case 'K':
		options.psk_id = value;
		break;
	case 'g':
		options.by_group = true;
		options.group = parse_group(value);
		break;
	default:
		abort();
	}
}

static void check_name(const char *name)
{
	size_t size = strlen(name);

	if (!size || size > CONSTANT(NAME_MAX))
		fail(BAD_INPUT, "a name has 1 to %d bytes", CONSTANT(NAME_MAX));
	for (size_t i = 0; i < size; i++)
		if ((uint8_t)name[i] < ' ' || name[i] == 0x7f)
			fail(BAD_INPUT, "a name has no control characters");
}

static bool is_stdin(const char *path)
{
	return path && !strcmp(path, "-");
}

int main(int argc, char **argv)
{
	const struct command_line line = {usage, known, commands, set_option};
	const struct command *command = read_command_line(&line, argc, argv);
	const int names = argc - optind;

	if (names < command->least_words)
		fail(BAD_INPUT, "%s needs a name", command->name);
	if (names > command->most_words)
		fail(BAD_INPUT, "%s takes %s name; files go after -i and -o",
		     command->name, command->most_words ? "one" : "no");
	if (names) {
		options.name = argv[optind];
		check_name(options.name);
	}
	if ((!options.in || is_stdin(options.in)) + is_stdin(options.to_key) +
		    is_stdin(options.psk) >
	    1)
		fail(BAD_INPUT, "only one input can be standard input");
	command->run();
	close_output();
	return 0;
}
