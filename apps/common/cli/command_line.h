/* Commands and their options, for the command-line programs. */
#ifndef COMMAND_LINE_H
#define COMMAND_LINE_H

#include <getopt.h>
#include <stddef.h>

struct command {
	const char *name;
	void (*run)(void);
	int least_words;
	int most_words;
	const char *options; /* by their letters in `known` */
	const char *words;   /* what it takes, for a message */
};

/* Each list ends with zeros. The short options are -i, -o and -h. */
struct command_line {
	const char *usage;
	const struct option *known;
	const struct command *commands;
	void (*set_option)(int letter, const char *value);
};

/* Exits on --help or a mistake. The command's words start at `optind`. */
const struct command *read_command_line(const struct command_line *line,
					int argc, char **argv);

/* Exits unless it can name a stored object. */
void check_name(const char *name, size_t most_bytes);

#endif
