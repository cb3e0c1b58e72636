/* The options and the name that every client's commands take. */
#include <stdlib.h>
#include <string.h>

#include "../../src/hpke/hpke.h"
#include "../common/arguments.h"
#include "commands.h"

const char program[] = PROGRAM;
struct options options = {.info = "", .psk_id = "", .aead = HPKE_AES_256_GCM};

static uint16_t parse_aead(const char *text)
{
	if (!strcmp(text, "aes-128-gcm"))
		return HPKE_AES_128_GCM;
	if (!strcmp(text, "aes-256-gcm"))
		return HPKE_AES_256_GCM;
#ifdef KEM_IDENTITY
	if (!strcmp(text, "chacha20-poly1305"))
		return HPKE_CHACHA20_POLY1305;
	fail(BAD_INPUT,
	     "--aead is aes-256-gcm, aes-128-gcm or chacha20-poly1305");
#else
	fail(BAD_INPUT, "--aead is aes-256-gcm or aes-128-gcm");
#endif
}

void set_option(int letter, const char *value)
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
		if (!read_number(&options.group, value, GROUP_MAX))
			fail(BAD_INPUT, "--group takes a group's number");
		break;
	default:
		abort();
	}
}

static bool is_stdin(const char *path)
{
	return path && !strcmp(path, "-");
}

void run_client(const struct command_line *line, int argc, char **argv)
{
	const struct command *command = read_command_line(line, argc, argv);
	const int names = argc - optind;

	if (names < command->least_words)
		fail(BAD_INPUT, "%s needs a name", command->name);
	if (names > command->most_words)
		fail(BAD_INPUT, "%s takes %s name; files go after -i and -o",
		     command->name, command->most_words ? "one" : "no");
	if (names) {
		options.name = argv[optind];
		check_name(options.name, CONSTANT(NAME_MAX));
	}
	if ((!options.in || is_stdin(options.in)) + is_stdin(options.to_key) +
		    is_stdin(options.psk) >
	    1)
		fail(BAD_INPUT, "only one input can be standard input");
	command->run();
	close_output();
}
