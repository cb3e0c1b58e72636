"""The text of a starter spec."""

import glob
import os
import re
import textwrap
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path

from partitioner.base.wording import printable
from partitioner.model.program import Function
from partitioner.spec.names import spoken
from partitioner.spec.starter import guesses, nist
from partitioner.spec.starter.library import Library
from partitioner.spec.syntax import UNDECIDED

_WIDTH = 100

_ROLES = f"""\
// The roles are guesses, and each "why" is a claim that you make: check them all. Delete the
// entries that the host need not call, and in the others replace each {UNDECIDED}:
//   in              host data that must not influence a secret (the default for scalars)
//   chosen("why")   host data that may; put `secret` before it to import a key
//   out             an output that holds no secret
//   release("why")  an output that is computed from secrets, and public by design
//   new, handle     an object that is made in, or stays in, the TA; for packed bytes,
//                   declare `kind NAME[SIZE];` and write `new(NAME)` or `handle(NAME)`
// A size counts elements: `name[32]` is fixed, and `len(length, max) name` varies."""

_KEM_CHOICE = f"""\
// Does the shared secret leave the TA? Replace each {UNDECIDED} before it with one of these:
//   release("the caller's protocol needs it")   the host gets the bytes, as TLS needs
//   new(shared_secret)                          the host gets a handle; declare the kind as above,
//                                               and add entries that use it"""

_SIGNATURE_CHOICE = f"// Replace each {UNDECIDED} in a `len` with the longest message to accept."

_NEXT = """\
// Then run `partitioner --annotate` on this file. Where it finds a value that is computed from
// secrets but public by design, such as the seed of a matrix, the public key before it is copied
// into the secret one, or the verdict on a tag, say so:
//   declassify("why") callee(parameter[0 .. 32]) in caller;
//   timing_ok("why") function;"""


def write(
    name: str,
    header: Path,
    library: Library,
    defines: Sequence[str],
    folder: Path,
    targets: Mapping[str, str | None],
) -> str:
    """A spec that will lie in `folder`."""
    functions = library.functions(header)
    api = nist.recognise(functions, library)
    paragraphs = [
        [
            f"// Made from {printable(header.name)}. It fails until no {UNDECIDED} is left.",
            f"service {name};",
            f'uuid "{uuid.uuid4()}";',
            *(f"target {side} {target};" for side, target in targets.items() if target),
        ],
        _sources(library, defines, folder),
        [f"random {spoken(function)};" for function in library.entropy()]
        or ["// Name the function that draws entropy, if there is one:", "//   random f;"],
        *(_known(api, functions) if api else _guessed(functions, library)),
        [_NEXT],
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def _sources(library: Library, defines: Sequence[str], folder: Path) -> list[str]:
    def quoted(path: Path, pattern: str = "") -> str:
        relative = os.path.relpath(path, folder)
        text = str(Path(glob.escape(relative), pattern)) if pattern else relative
        return '"' + text.replace('"', '\\"') + '"'

    patterns = ", ".join(quoted(source, "*.c") for source in library.folders)
    patterns = patterns or ",\n        ".join(map(quoted, library.files))
    lines = [f"sources {patterns};" if patterns else f'sources "{UNDECIDED}/*.c";']
    if library.excluded:
        lines.append(f"exclude {', '.join(map(quoted, library.excluded))};")
    if library.includes:
        lines.append(f"include {', '.join(map(quoted, library.includes))};")
    for macro, equals, value in (define.partition("=") for define in defines):
        lines.append(f"define {macro} = {value};" if equals else f"define {macro};")
    return lines


def _known(api: nist.Api, functions: Sequence[Function]) -> list[list[str]]:
    offered = [function for function, _, _ in api.entries]
    others = ", ".join(spoken(function) for function in functions if function not in offered)
    return [
        [f"kind secret_key[{api.secret_key_bytes}];"],
        [
            _KEM_CHOICE if api.is_kem else _SIGNATURE_CHOICE,
            *(_entry(function, words, f" as {alias}") for function, alias, words in api.entries),
        ],
        textwrap.wrap(
            others and f"Not offered: {others}.",
            _WIDTH,
            initial_indent="// ",
            subsequent_indent="// ",
        ),
    ]


def _guessed(functions: Sequence[Function], library: Library) -> list[list[str]]:
    known = [each for each in (library.code or library.header).program.functions if each.defined]
    destructors = guesses.destructors(functions, known)
    kinds = [f"kind {name} {{ destructor {spoken(f)}; }}" for name, f in destructors.items()]
    entries, sizes, macros = [], set(), library.header.macros(0)
    for function in (each for each in functions if each not in destructors.values()):
        if function.variadic or function.result.category == "pointer":
            why = "takes any number of arguments" if function.variadic else "returns a pointer"
            entries.append(f"// {spoken(function)} {why}, so it cannot be an entry.")
            continue
        guess = guesses.Guess(function, macros)
        sizes |= {guess.packed} - {None}
        entries.append(_entry(function, guess.parameters, guess.result))
    if sizes:
        known_sizes = sizes - {UNDECIDED}
        kinds.append(f"kind key[{known_sizes.pop() if len(known_sizes) == 1 else UNDECIDED}];")
    return [kinds, [_ROLES], entries]


def _entry(function: Function, parameters: list[str], ending: str) -> str:
    head = f"entry {spoken(function)}"
    line = f"{head}({', '.join(parameters)}){ending};" if parameters else f"{head}{ending};"
    if len(line) <= _WIDTH:
        return line
    return f"{head}(\n    " + ",\n    ".join(parameters) + f"){ending};"


def choices(text: str) -> int:
    return len(re.findall(rf"\b{UNDECIDED}\b", re.sub(r"(?m)^//.*", "", text)))
