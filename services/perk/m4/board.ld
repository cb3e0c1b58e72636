/*
 * An STM32F405 with 128 KiB of RAM. Static data is at the top and the stack is
 * below it, so a stack that grows too far leaves the RAM and overwrites nothing.
 */
flash_start = 0x08000000;
flash_end = flash_start + 1M;
ram_start = 0x20000000;
ram_end = ram_start + 128K;

SECTIONS
{
	.text flash_start : { KEEP(*(.vectors)) *(.text* .rodata*) . = ALIGN(16); }
	data_in_flash = .;

	stack_top = (ram_end - SIZEOF(.data) - SIZEOF(.bss)) & ~63;
	.data stack_top : AT(data_in_flash) { *(.data*) . = ALIGN(64); }
	data_end = .;
	.bss (NOLOAD) : { *(.bss* COMMON) }

	/DISCARD/ : { *(.ARM.exidx*) }
}

ASSERT(stack_top >= ram_start + 1K && . <= ram_end, "static data does not fit the RAM")
ASSERT(data_in_flash + SIZEOF(.data) <= flash_end, "the code does not fit the flash")
