/* The command line of identity-client. */
#include <string.h>

#include "../../../src/hpke/hpke.h"
#include "own.h"

#define TYPE_WORDS                                                             \
	"ml-dsa-44, ml-dsa-65, ml-dsa-87, ml-kem-768, ml-kem-1024 or x-wing"

struct own_options own = {.context = ""};

/* clang-format off */
static const char usage[] =
	"usage: " PROGRAM " COMMAND [NAME] [OPTION...]\n"
	"\n"
	"  keygen NAME     make and store a key of a --type, and write its public key\n"
	"  import NAME     store a private key (PKCS#8, with its seed)\n"
	"  pubkey NAME     write a public key (SubjectPublicKeyInfo)\n"
	"  reference NAME  write the file by which OpenSSL's programs use a key\n"
	"  show NAME       tell a key's type, origin, use and fingerprint\n"
	"  list            name your keys\n"
	"  delete NAME     destroy a key\n"
	"\n"
	"  sign NAME       sign the input\n"
	"  verify [NAME]   check the input's --signature, by a key or by --key\n"
	"  encrypt [NAME]  encrypt to a pinned peer, or to --to-key\n"
	"  decrypt NAME    decrypt with a key\n"
	"  attest NAME     write the TA's certificate for a key and a --nonce\n"
	"  request NAME    write a certificate request, attested if it has a --nonce\n"
	"\n"
	"  provision       make the attestation key, as root, and write its public key\n"
	"  authority       name the public key whose commands are obeyed, as root\n"
	"  pin NAME        store a peer's public key, as root\n"
	"  unpin NAME      remove it, as root\n"
	"  lock            end those four and importing, as root\n"
	"  status          say if the service is locked and its storage protected\n"
	"  device          tell what the authority's next command must be bound to\n"
	"  obey [NAME]     carry out the authority's command\n"
	"  reset           start afresh after the state was lost, as root\n"
	"\n"
	"  -i, --in FILE       default: standard input\n"
	"  -o, --out FILE      default: standard output\n"
	"  --der               write DER, not PEM; both are always read\n"
	"  --group GID         use this group's keys, not the user's\n"
	"  --type TYPE         ml-dsa-44, ml-dsa-65, ml-dsa-87, ml-kem-768, ml-kem-1024\n"
	"                      or x-wing\n"
	"  --use USE           stays (the default), may-leave or opens-backups\n"
	"  --pinned            have list and pubkey work on pinned peers\n"
	"  --context TEXT      ML-DSA's context, which both sides must give\n"
	"  --signature FILE    a signature's raw bytes\n"
	"  --key FILE          a public key to verify by\n"
	"  --to-key FILE       a public key to encrypt to\n"
	"  --info TEXT         HPKE's context, which both sides must give\n"
	"  --aead NAME         aes-256-gcm (the default), aes-128-gcm or\n"
	"                      chacha20-poly1305\n"
	"  --kdf NAME          hkdf-sha256 (the default) or hkdf-sha384\n"
	"  --psk FILE          a pre-shared key of 32 to 256 raw bytes\n"
	"  --psk-id TEXT       its name\n"
	"  --nonce HEX         the verifier's 32 bytes\n"
	"  --subject TEXT      such as /O=Example/CN=pump; default: /CN=NAME\n"
	"  --certificate FILE  the attestation key's, to go into the request\n"
	"  --backup FILE       what obey restores\n"
	"  --opener NAME       the key to which that was sealed\n"
	"  --no-peers          have lock go on with no peer and no authority\n"
	"  --delete-all        confirm that reset deletes every key and pin\n"
	"\n"
	"Exit status: 0 done, 1 refused or failed, 2 bad input or usage.\n";

static const struct option known[] = {
	COMMON_OPTIONS,
	{"type", required_argument, NULL, 'T'},
	{"use", required_argument, NULL, 'u'},
	{"context", required_argument, NULL, 'c'},
	{"signature", required_argument, NULL, 's'},
	{"key", required_argument, NULL, 'y'},
	{"kdf", required_argument, NULL, 'f'},
	{"nonce", required_argument, NULL, 'e'},
	{"subject", required_argument, NULL, 'S'},
	{"certificate", required_argument, NULL, 'C'},
	{"backup", required_argument, NULL, 'b'},
	{"opener", required_argument, NULL, 'O'},
	{0},
};

static const struct command commands[] = {
	{"keygen", run_keygen, 1, 1, "godTu", NULL},
	{"import", run_import, 1, 1, "giu", NULL},
	{"pubkey", run_pubkey, 1, 1, "godp", NULL},
	{"reference", run_reference, 1, 1, "go", NULL},
	{"show", run_show, 1, 1, "g", NULL},
	{"list", run_list, 0, 0, "gp", NULL},
	{"delete", run_delete, 1, 1, "g", NULL},
	{"sign", run_sign, 1, 1, "gioc", NULL},
	{"verify", run_verify, 0, 1, "gicsy", NULL},
	{"encrypt", run_encrypt, 0, 1, "giotnafkK", NULL},
	{"decrypt", run_decrypt, 1, 1, "gionafkK", NULL},
	{"attest", run_attest, 1, 1, "gode", NULL},
	{"request", run_request, 1, 1, "godeSC", NULL},
	{"provision", run_provision, 0, 0, "od", NULL},
	{"authority", run_authority, 0, 0, "i", NULL},
	{"pin", run_pin, 1, 1, "gi", NULL},
	{"unpin", run_unpin, 1, 1, "g", NULL},
	{"lock", run_lock_device, 0, 0, "gN", NULL},
	{"status", run_status, 0, 0, "g", NULL},
	{"device", run_device, 0, 0, "g", NULL},
	{"obey", run_obey, 0, 1, "giobO", NULL},
	{"reset", run_reset, 0, 0, "D", NULL},
	{0},
};
/* clang-format on */

static uint8_t named(int number, const char *message)
{
	if (number < 0)
		fail(BAD_INPUT, "%s", message);
	return number;
}

static uint16_t parse_kdf(const char *text)
{
	if (!strcmp(text, "hkdf-sha384"))
		return HPKE_HKDF_SHA384;
	if (strcmp(text, "hkdf-sha256") != 0)
		fail(BAD_INPUT, "--kdf is hkdf-sha256 or hkdf-sha384");
	return 0;
}

static void set_own_option(int letter, const char *value)
{
	switch (letter) {
	case 'T':
		own.type = named(type_named(value), "--type is " TYPE_WORDS);
		break;
	case 'u':
		own.use = named(use_named(value), "--use is " USE_WORDS);
		break;
	case 'c':
		own.context = value;
		break;
	case 's':
		own.signature = value;
		break;
	case 'y':
		own.key = value;
		break;
	case 'f':
		options.kdf = parse_kdf(value);
		break;
	case 'e':
		own.nonce = value;
		break;
	case 'S':
		own.subject = value;
		break;
	case 'C':
		own.certificate = value;
		break;
	case 'b':
		own.backup = value;
		break;
	case 'O':
		check_name(value, IDENTITY_NAME_MAX);
		own.opener = value;
		break;
	default:
		set_option(letter, value);
	}
}

int main(int argc, char **argv)
{
	const struct command_line line = {usage, known, commands,
					  set_own_option};

	run_client(&line, argc, argv);
	return 0;
}
