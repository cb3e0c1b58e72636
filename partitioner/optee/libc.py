"""OP-TEE's C library: what it lacks, and the names that it takes from the program.

Its <stdint.h> defines `L`, for one. Where the service uses such a name, the TA gets a header that
stands before the dev kit's, includes it, and gives the name back. Such headers also add what
the analysed C library has and this one lacks.
"""

import errno
import re

from partitioner.base.errors import UsageError
from partitioner.base.excerpt import place
from partitioner.base.names import OWN_PREFIX
from partitioner.glue import text
from partitioner.glue.render import Stock
from partitioner.glue.source_half import SourceHalf
from partitioner.model.program import Function, Global

FOLDER = "libc"

# What OP-TEE's libutils offers of the C library.
_TA_LIBC = frozenset(
    "abort abs bcmp calloc consttime_memcmp free isalnum isalpha iscntrl isdigit isgraph islower "  # noqa: SIM905
    "isprint ispunct isspace isupper isxdigit malloc memchr memcmp memcpy memmove memset "
    "memzero_explicit printf putchar puts qsort realloc snprintf sprintf strchr strcmp strcpy "
    "strlcat strlcpy strlen strncmp strncpy strnlen strrchr strstr strtok_r strtoul tolower "
    "toupper vsnprintf".split()
)
_TA_LIBRARIES = ("TEE_", "__", "split_")

_TRACE = ("MSG", "EMSG", "IMSG", "DMSG", "FMSG", "SMSG", "INMSG", "OUTMSG", "DHEXDUMP")
_TAKEN = {
    "stdint.h": ("U", "UL", "ULL", "L", "LL"),
    # <stdlib.h> and <assert.h> include these two.
    "compiler.h": (
        "barrier", "fallthrough", "COMMENT_CHAR", "__bss", "__data", "__noinline", "__packed",
        "__section", "__used", "__weak",
    ),
    "trace.h": (*_TRACE, "MAX_PRINT_SIZE"),
}  # fmt: skip
# The dev kit writes these with the macros that are given back.
_CONSTANTS = {"UINT32_C": "__UINT32_C", "INT64_C": "__INT64_C", "UINT64_C": "__UINT64_C"}

# A compiler calls these unasked, so they keep their names.
_UNASKED = ("abort", "memcmp", "memcpy", "memmove", "memset")
# What OP-TEE's own archives define, and its headers may declare. The build asks the kit for more.
_KIT_SYMBOLS = re.compile(
    r"(TEE|TA|trace|malloc|raw|mempool|nex|qsort|base64|pthread_mutex|tahead)_\w+"
    r"|(ins|rem)_array_elem\w*|atomic_(inc|dec)32|ta_(head|heap|heap_size|params|param_types|props)"
    r"|ta_num_props|tee_(invoke_supp_plugin|map_zi|props|unmap|uuid_from_str)|dhex_dump"
    r"|b(get|getr|getz|pool|rel|stats)|dl(open|close|sym|_iterate_phdr)|v?snprintk|std(out|err)"
    r"|f(putc|puts|write)|write|rand|strlc(at|py)|consttime_memcmp|memzero_explicit"
    r"|malloc|calloc|realloc|memalign|aligned_alloc|free|free_wipe"
)
_DECLARING = ("trace.h", "malloc.h")  # <stdlib.h> and <assert.h> bring some of those by these

_MISSING = ("endian.h", "byteswap.h", "sys/param.h")
_WIPE = '{ __builtin_memset(bytes, 0, size); __asm__ volatile("" : : "r"(bytes) : "memory"); }'
_SUPPLIED = {
    name: f"#ifndef SPLIT_{name}\n#define SPLIT_{name}\nstatic inline void {name}{rest}\n#endif"
    for name, rest in (
        ("explicit_bzero", f"(void *bytes, __SIZE_TYPE__ size)\n{_WIPE}"),
        ("bzero", f"(void *bytes, __SIZE_TYPE__ size)\n{_WIPE}"),
        ("exit", "(int status)\n{ (void)status; abort(); }"),
    )
}
FUNCTIONS = _TA_LIBC.union(_SUPPLIED)  # that a service may call
# The analysis saw these types as wide as a pointer, and the dev kit has them narrower.
_FAST = {
    name: f"#undef {name}\n#define {name} {wide}"
    for pattern, wide in (
        ("int_fast{}_t", "intptr_t"), ("uint_fast{}_t", "uintptr_t"),
        ("INT_FAST{}_MIN", "INTPTR_MIN"), ("INT_FAST{}_MAX", "INTPTR_MAX"),
        ("UINT_FAST{}_MAX", "UINTPTR_MAX"),
    )
    for name in map(pattern.format, (16, 32))
}  # fmt: skip
_ADDED = {
    "stdint.h": _FAST | {"PTRDIFF_MAX": "#define PTRDIFF_MAX __PTRDIFF_MAX__"},
    "stdlib.h": {
        "EXIT_SUCCESS": "#define EXIT_SUCCESS 0",
        "EXIT_FAILURE": "#define EXIT_FAILURE 1",
        "exit": _SUPPLIED["exit"],
    },
    "string.h": {name: _SUPPLIED[name] for name in ("bzero", "explicit_bzero")},
    "stdio.h": {"sprintf": '#pragma GCC diagnostic ignored "-Wdeprecated-declarations"'},
    "strings.h": {"bzero": _SUPPLIED["bzero"]},
}


def check_can_link(half: SourceHalf) -> None:
    interface = half.inputs.interface
    supplied = {e.name for e in interface.externals if e.bodies.get("ta")} | _TA_LIBC
    supplied |= {each.name for each in half.library}
    missing = {
        f"`{caller.name}` calls `{callee.name}`, which a TA does not have": caller.location
        for callee, caller in half.undefined()
        if callee.name not in supplied
        and not (callee.system and callee.name in _SUPPLIED)
        and callee.id not in interface.random
        and not callee.name.startswith(_TA_LIBRARIES)
    }
    if missing:
        (message, location), *others = missing.items()
        fix = 'define it in the sources, or give it `body ta "file.c";` in the spec'
        raise UsageError(message, fix, location, [f"{place(at)}: {text}" for text, at in others])


def _defined(half: SourceHalf) -> list[Function | Global]:
    program, held = half.inputs.program, set(half.half.symbols)
    held -= half.inputs.interface.random.keys()
    symbols: list[Function | Global] = [*program.functions, *program.globals]
    return [each for each in symbols if each.defined and each.id in held]


def renames(half: SourceHalf) -> dict[str, str]:
    """Other names for the service's heap, and for what both it and OP-TEE define."""
    own = sorted({each.name for each in _defined(half)})
    clashes = {name: f"{OWN_PREFIX}{name}" for name in own if _KIT_SYMBOLS.fullmatch(name)}
    return {name: f"split_{name}" for name in half.heap_functions} | clashes


def may_clash(half: SourceHalf) -> list[str]:
    """The service's other external names, which a library in some dev kit may define too."""
    names = {each.name for each in _defined(half) if each.linkage != "static"}
    names -= {*renames(half), *_UNASKED}
    return sorted(name for name in names if re.fullmatch(r"\w+", name, re.ASCII))


def headers(stock: Stock, half: SourceHalf) -> dict[str, str]:
    """Those that stand before the dev kit's, by path."""
    words = half.words
    if "arm_neon" in words and not words.isdisjoint(["stdlib", "assert"]):
        words = {*words, "__data"}  # GCC's header names a parameter so
    included = {name for names in half.includes.values() for name in names}
    found = {name: stock.runtime(f"ta/{FOLDER}/{name}") for name in _MISSING if name in included}
    if "errno.h" in included:
        codes = (name for name in sorted(words) if name[0] == "E" and hasattr(errno, name))
        lines = [f"#define {name} {getattr(errno, name)}" for name in codes]
        found["errno.h"] = _header("Linux's error numbers, as far as the service uses them.", lines)

    hidden = {header: [n for n in names if n in words] for header, names in _TAKEN.items()}
    renamed = [old for old, new in renames(half).items() if new.startswith(OWN_PREFIX)]
    for header in _DECLARING if renamed else ():
        hidden[header] = hidden.get(header, []) + renamed
    needed = words - _SUPPLIED.keys() | {callee.name for callee, _ in half.undefined()}
    declared = [name for each in half.library for name in each.headers]
    for header in dict.fromkeys([*hidden, *_ADDED, *declared]):
        added = [line for name, line in _ADDED.get(header, {}).items() if name in needed]
        added += [each.prototype for each in half.library if header in each.headers]
        if added or hidden.get(header):
            found[header] = _wrapper(header, hidden.get(header, []), added)
    return {f"{FOLDER}/{name}": code for name, code in found.items()}


def _wrapper(header: str, hidden: list[str], added: list[str]) -> str:
    lines = [f'#pragma push_macro("{name}")\n#undef {name}' for name in hidden]
    lines.append(f"#include_next <{header}>")
    lines += [f'#pragma pop_macro("{name}")' for name in hidden]
    if header == "stdint.h":
        lines += [f"#undef {old}\n#define {old}(v) {new}(v)" for old, new in _CONSTANTS.items()]
    return _header(f"OP-TEE's <{header}>, as the service expects it.", lines + added)


def _header(about: str, lines: list[str]) -> str:
    return "\n".join([text.comment(f"{about}\nGenerated by partitioner: do not edit."), *lines, ""])
