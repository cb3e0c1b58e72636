/* The files and the text that identity-client reads and writes. */
#include <stdarg.h>

#include "../../common/der.h"
#include "../../common/pem.h"
#include "../../common/text.h"
#include "own.h"

#define FILE_MAX ((size_t)256 * 1024)

void *read_value(const char *path, const char *label, const ASN1_ITEM *item,
		 const char *what)
{
	const struct input input = open_input(path);
	struct buffer *file = read_whole(input, FILE_MAX);
	struct problem problem;
	void *value = NULL;

	if (!text_decode(file, &problem) ||
	    (pem_has(buffer_bytes(file), NULL) &&
	     !pem_decode(file, label, &problem)))
		fail(BAD_INPUT, "%s %s", input.name, problem.text);
	value = der_read(buffer_bytes(file), item);
	buffer_free(file);
	if (!value)
		fail(BAD_INPUT, "%s is not %s in PEM or DER", input.name, what);
	return value;
}

void write_value(struct bytes der, const char *label)
{
	struct buffer file = {0};
	struct problem problem;

	if (!buffer_copy(&file, der, &problem) ||
	    (!options.der && !pem_encode(&file, label, &problem)))
		fail(FAILED, "the output %s", problem.text);
	write_output(file.data, file.size);
	buffer_free(&file);
}

void print(const char *format, ...)
{
	char line[128];
	va_list arguments;

	va_start(arguments, format);
	(void)vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	write_output(line, strlen(line));
}

void print_hex(const char *title, const uint8_t *bytes, size_t size)
{
	print("%s: ", title);
	for (size_t i = 0; i < size; i++)
		print("%02x", bytes[i]);
	print("\n");
}
