#include "command_line.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../arguments.h"
#include "files.h"

static const struct command *find(const struct command *commands,
				  const char *name)
{
	for (const struct command *each = commands; each->name; each++)
		if (!strcmp(each->name, name))
			return each;
	fail(BAD_INPUT, "there is no command `%s`: see --help", name);
}

const struct command *read_command_line(const struct command_line *line,
					int argc, char **argv)
{
	const struct option *known = line->known;
	const struct command *command = NULL;
	bool given[128] = {false};
	int letter = 0;

	while ((letter = getopt_long(argc, argv, "i:o:h", known, NULL)) >= 0) {
		if (letter == 'h')
			exit(fputs(line->usage, stdout) < 0);
		if (letter == '?') /* getopt has said what is wrong */
			exit(BAD_INPUT);
		line->set_option(letter, optarg);
		given[letter] = true;
	}
	if (optind == argc) {
		fputs(line->usage, stderr);
		exit(BAD_INPUT);
	}
	command = find(line->commands, argv[optind++]);
	for (const struct option *option = known; option->name; option++)
		if (given[option->val] &&
		    !strchr(command->options, option->val))
			fail(BAD_INPUT, "%s takes no --%s", command->name,
			     option->name);
	return command;
}

void check_name(const char *name, size_t most_bytes)
{
	const struct bytes bytes = {(const uint8_t *)name, strlen(name)};

	if (!bytes.size || bytes.size > most_bytes)
		fail(BAD_INPUT, "a name has 1 to %zu bytes", most_bytes);
	if (has_control(bytes))
		fail(BAD_INPUT, "a name has no control characters");
}
