/* The command line of the EDHOC client and server. */
#include <signal.h>

#include "../common/cli/command_line.h"
#include "commands.h"
#include "options.h"

const char program[] = "edhoc-coap";

/* clang-format off */
static const char usage[] =
	"usage: edhoc-coap COMMAND [ARGUMENT...] [OPTION...]\n"
	"\n"
	"  keygen NAME --kid HEX   make and store an identity, and write its credential\n"
	"    --kind KIND           ml-kem-512 (the default) or p256\n"
	"    --subject TEXT        a name to put in the credential\n"
	"  import NAME --key FILE  store a credential with its private key, in hexadecimal\n"
	"  credential NAME         write an identity's credential\n"
	"    --hex                 in hexadecimal, for keygen too; both forms are read\n"
	"  list [--pinned]         name your identities, or the pinned peers\n"
	"  delete NAME             destroy an identity\n"
	"  pin                     trust a peer's credential, as root\n"
	"  unpin KID [--kind KIND] remove it, as root\n"
	"  lock                    end pinning and importing for good, as root\n"
	"    --no-peers            although nothing is pinned\n"
	"  status                  say whether the service is locked\n"
	"  reset                   start afresh after the state was lost, as root\n"
	"    --delete-all          confirm that every identity and pin is deleted\n"
	"\n"
	"  connect NAME URI        run a handshake with coap://HOST[:PORT] or\n"
	"                          coap+tcp://HOST[:PORT], and write its OSCORE context\n"
	"    --method METHOD       classical, kem or ikr; by default the identity decides\n"
	"    --peer KID            accept no other server; ikr needs it\n"
	"    --suite NUMBER        for kem and ikr, 7 (the default) or -22\n"
	"    --id HEX              our OSCORE recipient ID; default: 37\n"
	"    --ack-timeout SECONDS before the first retransmission; default: 2\n"
	"  serve NAME [NAME]       answer handshakes with an identity of either kind, or\n"
	"                          both, and write a line for each OSCORE context\n"
	"    --listen ADDRESS      default: 127.0.0.1\n"
	"    --port NUMBER         default: 5683\n"
	"    --udp, --tcp          only this transport\n"
	"  connect and serve:\n"
	"    --mtu BYTES           fit UDP blocks to this, not to the route's MTU\n"
	"    --timeout SECONDS     how long the peer may be silent; default: 93\n"
	"    --framing 00|01       the revision of kem; default: 01; both sides alike\n"
	"    --message-4           classical and ikr end with it; both sides alike\n"
	"\n"
	"  -i, --in FILE           default: standard input\n"
	"  -o, --out FILE          default: standard output\n"
	"\n"
	"Exit status: 0 done, 1 refused or failed, 2 bad input or usage.\n";

static const struct option known[] = {
	{"in", required_argument, NULL, 'i'},
	{"out", required_argument, NULL, 'o'},
	{"key", required_argument, NULL, 'K'},
	{"hex", no_argument, NULL, 'x'},
	{"pinned", no_argument, NULL, 'n'},
	{"no-peers", no_argument, NULL, 'N'},
	{"delete-all", no_argument, NULL, 'D'},
	{"kind", required_argument, NULL, 'k'},
	{"kid", required_argument, NULL, 'd'},
	{"subject", required_argument, NULL, 's'},
	{"method", required_argument, NULL, 'm'},
	{"suite", required_argument, NULL, 'S'},
	{"peer", required_argument, NULL, 'P'},
	{"id", required_argument, NULL, 'c'},
	{"framing", required_argument, NULL, 'f'},
	{"message-4", no_argument, NULL, '4'},
	{"listen", required_argument, NULL, 'l'},
	{"port", required_argument, NULL, 'p'},
	{"udp", no_argument, NULL, 'u'},
	{"tcp", no_argument, NULL, 't'},
	{"mtu", required_argument, NULL, 'M'},
	{"timeout", required_argument, NULL, 'T'},
	{"ack-timeout", required_argument, NULL, 'A'},
	{"help", no_argument, NULL, 'h'},
	{0},
};

static const struct command commands[] = {
	{"keygen", run_keygen, 1, 1, "oxkds", "one name"},
	{"import", run_import, 1, 1, "iK", "one name"},
	{"credential", run_credential, 1, 1, "ox", "one name"},
	{"list", run_list, 0, 0, "n", "no argument"},
	{"delete", run_delete, 1, 1, "", "one name"},
	{"pin", run_pin, 0, 0, "i", "no argument: its file goes after -i"},
	{"unpin", run_unpin, 1, 1, "k", "one kid"},
	{"lock", run_lock, 0, 0, "N", "no argument"},
	{"status", run_status, 0, 0, "", "no argument"},
	{"reset", run_reset, 0, 0, "D", "no argument"},
	{"connect", run_connect, 2, 2, "omSPcf4MTA", "a name and a URI"},
	{"serve", run_serve, 1, 2, "f4lputMT", "one name or two"},
	{0},
};
/* clang-format on */

int main(int argc, char **argv)
{
	const struct command_line line = {usage, known, commands, set_option};
	const struct command *command = read_command_line(&line, argc, argv);

	options.words = argv + optind;
	options.word_count = argc - optind;
	if (options.word_count < command->least_words ||
	    options.word_count > command->most_words)
		fail(BAD_INPUT, "%s takes %s", command->name, command->words);
	/* A peer that closes its connection must not end the program. */
	signal(SIGPIPE, SIG_IGN);
	command->run();
	close_output();
	return 0;
}
