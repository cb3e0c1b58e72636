/*
 * Starts a Cortex-M4, and confines it to the RAM of board.ld. After the
 * program's own output it writes the bytes of static data and of stack used.
 */
#include "board.h"

#include <stdint.h>
#include <string.h>

/* Exit statuses, mirrored in firmware.py. */
#define MEMORY_FAULT 70
#define OTHER_FAULT 71

#define PAINT 0xa5c3965aU

/* Arm's semihosting calls. */
#define SYS_OPEN 0x01
#define SYS_WRITE 0x05
#define SYS_READ 0x06
#define SYS_EXIT_EXTENDED 0x20
#define APPLICATION_EXIT 0x20026
#define MODE_READ 0
#define MODE_WRITE 4

/* The system control space of Armv7-M. */
#define REGISTER(address) (*(volatile uint32_t *)(address)) /* NOLINT */
#define CFSR REGISTER(0xe000ed28) /* its low byte has the MPU's faults */
#define CPACR REGISTER(0xe000ed88)
#define MPU_CTRL REGISTER(0xe000ed94)
#define MPU_RNR REGISTER(0xe000ed98)
#define MPU_RBAR REGISTER(0xe000ed9c)
#define MPU_RASR REGISTER(0xe000eda0)
#define FPU_ON (0xfU << 20)
#define READ_AND_EXECUTE (6U << 24)
#define READ_AND_WRITE (3U << 24 | 1U << 28)
#define NORMAL_MEMORY (1U << 17)

extern uint32_t flash_start[], flash_end[], ram_start[], ram_end[];
extern uint32_t stack_top[], data_end[], data_in_flash[];

static uintptr_t semihost(uintptr_t call, const uintptr_t *arguments)
{
	uintptr_t result = 0;

	__asm__ volatile("mov r0, %1\nmov r1, %2\nbkpt 0xab\nmov %0, r0"
			 : "=r"(result)
			 : "r"(call), "r"(arguments)
			 : "r0", "r1", "memory");
	return result;
}

/* Gives how many bytes were moved before the stream ended. */
static size_t transfer(uintptr_t call, uintptr_t mode, uintptr_t bytes,
		       size_t size)
{
	const uintptr_t console =
		semihost(SYS_OPEN, (uintptr_t[]){(uintptr_t)":tt", mode, 3});
	size_t left = size;

	for (size_t before = 0; left && left != before;) {
		before = left;
		left = semihost(call, (uintptr_t[]){console,
						    bytes + size - left, left});
	}
	return size - left;
}

size_t board_read(void *bytes, size_t size)
{
	return transfer(SYS_READ, MODE_READ, (uintptr_t)bytes, size);
}

void board_write(const void *bytes, size_t size)
{
	transfer(SYS_WRITE, MODE_WRITE, (uintptr_t)bytes, size);
}

static void stop(int status)
{
	semihost(SYS_EXIT_EXTENDED, (uintptr_t[]){APPLICATION_EXIT, status});
}

static uint32_t bytes_between(const void *start, const void *end)
{
	return (uintptr_t)end - (uintptr_t)start;
}

/* The region's size must be a power of two. */
static void allow(uint32_t region, const void *start, const void *end,
		  uint32_t access)
{
	const uint32_t size = __builtin_ctz(bytes_between(start, end)) - 1;

	MPU_RNR = region;
	MPU_RBAR = (uintptr_t)start;
	MPU_RASR = access | NORMAL_MEMORY | size << 1 | 1;
}

/* With no background region, any other address faults. */
static void confine(void)
{
	allow(0, flash_start, flash_end, READ_AND_EXECUTE);
	allow(1, ram_start, ram_end, READ_AND_WRITE);
	MPU_CTRL = 1;
	__asm__ volatile("dsb\nisb" : : : "memory");
}

static void report_ram(void)
{
	const volatile uint32_t *deepest = ram_start;
	uint32_t used[2] = {bytes_between(stack_top, ram_end)};

	while (*deepest == PAINT)
		deepest++;
	used[1] = (uintptr_t)stack_top - (uintptr_t)deepest;
	board_write(used, sizeof(used));
}

static void on_reset(void)
{
	uintptr_t sp = 0;
	int status = 0;

	CPACR = FPU_ON;
	confine();
	memcpy(stack_top, data_in_flash, bytes_between(stack_top, data_end));
	memset(data_end, 0, bytes_between(data_end, ram_end));
	__asm__ volatile("mov %0, sp" : "=r"(sp));
	for (volatile uint32_t *word = ram_start; (uintptr_t)word < sp; word++)
		*word = PAINT;
	status = board_main();
	report_ram();
	stop(status);
}

__attribute__((used)) static void report_fault(void)
{
	stop(CFSR & 0xff ? MEMORY_FAULT : OTHER_FAULT);
}

/* The stack may be what has failed, so it starts again. */
__attribute__((naked)) static void on_fault(void)
{
	__asm__("ldr r0, =stack_top\nmov sp, r0\nb report_fault");
}

/* Every fault is a HardFault, as none is enabled by itself. */
__attribute__((section(".vectors"), used)) static const struct {
	void *stack;
	void (*reset)(void), (*nmi)(void), (*hard_fault)(void);
} vectors = {stack_top, on_reset, on_fault, on_fault};
