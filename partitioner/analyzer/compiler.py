"""What the compiler that builds the halves would answer, where Clang's answer may differ."""

import functools
import os
import re
from collections.abc import Sequence
from pathlib import Path

from partitioner.analyzer import targets
from partitioner.base import process
from partitioner.model.program import Compiler, Source
from partitioner.model.target import SOFT_FLOAT, Target

# The macros by which a source tells compilers and levels of optimisation apart.
_IDENTITY = (
    "__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__", "__VERSION__",
    "__OPTIMIZE__", "__OPTIMIZE_SIZE__", "__NO_INLINE__", "__BITINT_MAXWIDTH__",
    "__clang__", "__clang_major__", "__clang_minor__", "__clang_patchlevel__", "__clang_version__",
    "__llvm__", "__has_feature", "__has_extension", "__has_warning", "__is_identifier",
    "__has_declspec_attribute", "__has_constexpr_builtin",
)  # fmt: skip

_SIZE_UNKNOWN = "(object,type)=((type) & 2 ? (__SIZE_TYPE__)0 : ~(__SIZE_TYPE__)0)"
# These builtins tell how much the optimiser knows. Each gets an answer that C alone decides, and
# a half that uses one holds its definition. A conditional has the type of its `int *` only if its
# other arm is an integer constant expression.
FIXED_BUILTINS = (
    "-D__builtin_constant_p(value)="
    "_Generic(1 ? (void *)((long)(value) * 0l) : (int *)1, int *: 1, default: 0)",
    f"-D__builtin_object_size{_SIZE_UNKNOWN}",
    f"-D__builtin_dynamic_object_size{_SIZE_UNKNOWN}",
)


def header_flags(target: Target) -> list[str]:
    """The C library's headers are for hard floats, and want one more file to be read without."""
    soft = SOFT_FLOAT in target.machine_flags
    return [f"-idirafter{Path(__file__).with_name('soft_float')}"] if soft else []


def for_ta(target: Target, sources: Sequence[Source]) -> Compiler | None:
    """None if it is not installed. The last -O among the sources' flags is the TA's level."""
    program = targets.compiler_for(target)
    levels = [flag for each in sources for flag in each.flags if re.fullmatch(r"-O\w*", flag)]
    return _ask(os.path.abspath(program), ["-O2", *levels][-1]) if program else None  # noqa: PTH100


@functools.cache
def _ask(program: str, level: str) -> Compiler | None:
    done = process.attempt([program, level, "-dM", "-E", "-x", "c", "-"], "ask the compiler")
    defined = dict(re.findall(r"^#define (\w+) (.*)$", done.stdout, re.MULTILINE))
    return Compiler(program, {name: defined.get(name) for name in _IDENTITY}) if defined else None
