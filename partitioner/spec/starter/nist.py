"""Recognises the NIST APIs for KEMs and signatures, under any prefix."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from partitioner.model.program import Function
from partitioner.spec import shapes
from partitioner.spec.starter.library import Library
from partitioner.spec.syntax import UNDECIDED

# How the macros for each size end, once underscores and case are dropped.
_SIZE_MACROS = {
    "PK": ("publickeybytes", "lengthpublickey", "pkbytes"),
    "SK": ("secretkeybytes", "lengthsecretkey", "skbytes"),
    "CT": ("ciphertextbytes", "lengthciphertext", "ctbytes"),
    "OUT": (
        "sharedsecretbytes",
        "lengthsharedsecret",
        "signaturebytes",
        "lengthsignature",
        "bytes",
    ),
}
_MOST_CANDIDATES = 4
_OTHER_SIZES = re.compile(r"(key|text|coins?|seed|sym|poly\w*|crh|tr|rnd|pk|sk|ct|msg)bytes$")

_CHOSEN_MESSAGE = 'chosen("signatures are unforgeable for any message")'
_SECRET_KEY = "handle(secret_key) {}"
_KEYPAIR = ['release("the public key") {}[$PK]', "new(secret_key) {}"]


@dataclass(frozen=True)
class Form:
    """One function of an API. In `words`, `{}` is the parameter and `{next}` the one after it."""

    api_name: str
    ending: str  # of its name, as a pattern
    words: list[str]  # empty for an integer, and for a length that the entry sets
    with_context: str = ""  # FIPS 204 puts a context and its length before the key


_KEM = [
    Form("keygen", "keypair", _KEYPAIR),
    Form("encaps", "enc(aps)?", [
        'release("the ciphertext") {}[$CT]',
        f"{UNDECIDED} {{}}[$OUT]",
        'chosen("the caller picks its peer") {}[$PK]',
    ]),
    Form("decaps", "dec(aps)?", [
        f"{UNDECIDED} {{}}[$OUT]",
        'chosen("the KEM is secure against chosen ciphertexts") {}[$CT]',
        _SECRET_KEY,
    ]),
]  # fmt: skip
_SIGNATURE = [
    Form("keygen", "keypair", _KEYPAIR),
    Form("sign", "sign(ature)?", [
        'release("a signature") len({next}, $OUT) {}', "",
        f"{_CHOSEN_MESSAGE} len({{next}}, {UNDECIDED}) {{}}", "",
        _SECRET_KEY,
    ], _CHOSEN_MESSAGE),
    Form("verify", "verify", [
        "in len({next}, $OUT) {}", "", f"in len({{next}}, {UNDECIDED}) {{}}", "", "in {}[$PK]",
    ], "in"),
]  # fmt: skip
# The oldest form joins the signature and the message.
_ATTACHED = [
    _SIGNATURE[0],
    Form("sign", "(sign)?", [
        f'release("a signed message") len({{next}}, $OUT + {UNDECIDED}) {{}}',
        *_SIGNATURE[1].words[1:],
    ], _CHOSEN_MESSAGE),
    Form("open", "open", [
        f"out len({{next}}, $OUT + {UNDECIDED}) {{}}", "",
        f"in len({{next}}, $OUT + {UNDECIDED}) {{}}", "",
        "in {}[$PK]",
    ], "in"),
]  # fmt: skip


@dataclass
class Api:
    is_kem: bool
    secret_key_bytes: str
    entries: list[tuple[Function, str, list[str]]]  # with the API name and the parameters


def recognise(functions: Sequence[Function], library: Library) -> Api | None:
    """The first complete API among the functions."""
    for keypair in functions:
        for name in (keypair.written_name, keypair.name):
            if not name.endswith("keypair"):
                continue
            prefix = name.removesuffix("keypair").rstrip("_")
            for forms in (_KEM, _SIGNATURE, _ATTACHED):
                found = [next(_matching(form, prefix, functions), None) for form in forms]
                if len(members := [f for f in found if f]) < len(forms):
                    continue
                # Where `open` exists, `sign` is the attached form.
                attached = any(_matching(_ATTACHED[2], prefix, functions))
                if forms is _SIGNATURE and attached and members[1].name.endswith("sign"):
                    continue
                return _describe(forms, members, library)
    return None


def _matching(form: Form, prefix: str, functions: Sequence[Function]) -> Iterator[Function]:
    pattern = re.compile(f"{re.escape(prefix)}_?{form.ending}")
    for function in sorted(functions, key=lambda function: -len(function.name)):
        named = pattern.fullmatch(function.written_name) or pattern.fullmatch(function.name)
        if named and len(words := _words(form, function)) == len(function.parameters):
            pairs = zip(words, function.parameters, strict=True)
            if all(p.type.category in shapes.POINTERS for word, p in pairs if word):
                yield function


def _words(form: Form, function: Function) -> list[str]:
    if form.with_context and len(function.parameters) == len(form.words) + 2:
        return [
            *form.words[:-1],
            f"{form.with_context} len({{next}}, 255) {{}}",
            "",
            form.words[-1],
        ]
    return form.words


def _describe(forms: list[Form], members: list[Function], library: Library) -> Api:
    sizes = {key: _size(key, members, library) for key in _SIZE_MACROS}
    entries = []
    for form, function in zip(forms, members, strict=True):
        names = [p.name or f"arg{index + 1}" for index, p in enumerate(function.parameters)]
        parameters = []
        for index, words in enumerate(_words(form, function)):
            if function.parameters[index].type.count:
                words = re.sub(r"\[\$\w+\]", "", words)  # its type gives the size
            text = words.format(names[index], next=names[(index + 1) % len(names)])
            parameters.append(re.sub(r"\$(\w+)", lambda match: sizes[match[1]], text))
        entries.append((function, form.api_name, list(filter(None, parameters))))
    declared = members[0].parameters[1].type
    return Api(forms is _KEM, str(declared.size) if declared.count else sizes["SK"], entries)


def _size(key: str, members: list[Function], library: Library) -> str:
    """The header's macro for a size, or its value if the sources do not see the macro."""

    def rank(macro: str) -> tuple[int, bool]:
        """One header may serve several parameter sets, which the symbol's name tells apart."""
        pairs = zip(macro.lower(), members[0].name.lower(), strict=False)
        shared = len(list(itertools.takewhile(lambda pair: pair[0] == pair[1], pairs)))
        return -shared, "CRYPTO_" not in macro

    plain = {
        macro: macro.lower().replace("_", "")
        for macro, arguments in library.header.macros(0).items()
        if not arguments
    }
    candidates = [
        macro
        for macro, letters in plain.items()
        if letters.endswith(_SIZE_MACROS[key])
        and (key != "OUT" or not _OTHER_SIZES.search(letters))
    ]
    best = sorted(macro for macro in candidates if rank(macro) == min(map(rank, candidates)))
    values = {library.header.value(macro, 0) for macro in best[:_MOST_CANDIDATES]}
    if len(values) != 1 or len(best) > _MOST_CANDIDATES or not (value := values.pop()):
        return UNDECIDED
    code = library.code
    seen = not code or all(code.value(best[0], f.unit) == value for f in members if f.defined)
    return best[0] if seen else str(value)
