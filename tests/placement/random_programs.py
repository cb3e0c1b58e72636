"""Writes services at random, from statements that invite cuts and hoists.

Each entry is one program. Around its work stands C whose meaning a rewriter could change: `sizeof`,
macros, conversions, statics, `goto` and attributes.

Buffers are public or secret for life, so that the analysis accepts most entries.
"""

import random
import re
from dataclasses import dataclass, field

# Entries of one kind share its cache, and each check of one of them pays for all of that cache.
_OF_ONE_KIND = 11

_OPENING = """#include <stddef.h>
#include <stdint.h>
/* Inlined at every call, these would take most of the compiler's time. */
__attribute__((noinline)) static void stir(uint8_t *state, size_t size);
__attribute__((noinline)) static void expand(uint8_t out[32], const uint8_t seed[16]);
__attribute__((noinline)) static void combine(uint8_t *, const uint8_t *, const uint8_t *);
#include "common.h"
SPLIT_HOST static void pinned(uint8_t *out, const uint8_t *seed) { expand(out, seed); }

#define SIZE_OF(x) sizeof(x)
#define STIR(x) do { stir(x, sizeof x); } while (0)
#define STIR_TWICE(x) stir(x, 16); stir(x + 16, 16)
#define DECLARE(name, from) uint8_t name[32]; expand(name, from)
#define SPELLED(x) sizeof #x
#define OWN_NAME __func__
#define HERE __LINE__
#define SHOW(value) (shown[2] ^= (uint8_t)(value))
#define CALL(function, ...) function(__VA_ARGS__)

static uint8_t calls;
static void count_exit(uint8_t **shown) { (*shown)[3]++; }

static void derive(uint8_t *out, const key *k, unsigned domain)
{
\tuint8_t subkey[32];
\texpand(subkey, k->secret);
\tsubkey[0] += (uint8_t)(domain + (domain >> 8));
\tstir(subkey, 32);
\tcombine(out, subkey, out);
}
static void derive_bool(uint8_t *out, const key *k, _Bool domain) { derive(out, k, domain); }
static void derive_byte(uint8_t *out, const key *k, uint8_t domain) { derive(out, k, domain); }
static void derive_signed(uint8_t *out, const key *k, int8_t domain) { derive(out, k, domain); }
"""
_KIND = """typedef key {kind};
SPLIT_ENTRY void new_{kind}(SPLIT_NEW {kind} *k, ANY const uint8_t label[16])
{{ entropy(k->secret, 16); memcpy(k->label, label, 16); }}
SPLIT_ENTRY void re{kind}(SPLIT_HANDLE {kind} *k) {{ stir(k->secret, 16); stir(k->label, 16); }}
"""
_PARAMETERS = "uint8_t *shown, uint8_t *hidden, const key *k, const uint8_t *in"


@dataclass
class _Scope:
    public: list[str]
    secret: list[str]
    returns: bool
    depth: int  # of calls
    scalars: list[str] = field(default_factory=list)
    arrays: list[str] = field(default_factory=list)  # locals of 32 bytes
    exit: str = ""  # the label at its end, once a `goto` names it


class _Writer:
    def __init__(self, seed: str, pins: bool):
        self.rng = random.Random(seed)
        self.pins = pins
        self.functions = []
        self.count = 0

    def entry(self, name: str, kind: str) -> str:
        self.functions = []
        handle = f"SPLIT_HANDLE const {kind} *"
        returns = self.rng.random() < 0.6
        body = self._body(_Scope(["shown"], ["hidden"], returns, 0))
        other = ""
        if self.rng.random() < 0.1:
            other, domain = f", {handle}j", self.rng.choice(["k == j", "3"])
            body = body.replace(
                "{\n", f"{{\n\tderive(hidden, k, {domain}); derive(hidden, j, 1);\n", 1
            )
        head = (
            f"SPLIT_ENTRY {'int' if returns else 'void'} {name}(SPLIT_OUT uint8_t shown[32], "
            f"TAG uint8_t hidden[32], {handle}k{other}, ANY const uint8_t in[32])"
        )
        return "".join([*self.functions, f"{head}\n{body}"])

    def _name(self, stem: str) -> str:
        self.count += 1
        return f"{stem}{self.count}"

    def _body(self, scope: _Scope) -> str:
        lines = ["size_t i = 0;", "(void)i; (void)shown; (void)hidden; (void)k; (void)in;"]
        declared = []
        if scope.depth == 0 and self.rng.random() < 0.5:
            lines.append(self._conversion(scope))
        for _ in range(self.rng.randint(2, 7 - 2 * scope.depth)):
            if self.rng.random() < 0.5:
                lines += self._declaration(scope, declared)
            lines.append(self._statement(scope, nested=False))
        for name in declared:  # so that most of the work matters
            target = "shown" if name in scope.public and self.rng.random() < 0.6 else "hidden"
            lines.append(f"combine({target} + {self.rng.choice([0, 16])}, {name}, {target});")
        if scope.exit:
            lines.append(f"{scope.exit}: stir(shown, 16);")
        if scope.returns and scope.exit:
            lines.append("return 0;")
        elif scope.returns:
            lines.append(
                f"return {self._call(scope, True)};" if self._may_call(scope) else "return 0;"
            )
        return "{\n" + "".join(f"\t{line}\n" for line in lines) + "}\n"

    def _may_call(self, scope: _Scope) -> bool:
        return scope.depth < 2 and self.rng.random() < 0.3

    def _declaration(self, scope: _Scope, declared: list[str]) -> list[str]:
        rng, name, is_secret = self.rng, self._name("v"), self.rng.random() < 0.4
        pool = scope.secret if is_secret else scope.public
        source = self._source(scope, is_secret)
        other = rng.choice(pool)
        pool.append(name)
        declared.append(name)
        if rng.random() < 0.25:
            return [
                rng.choice(
                    [
                        f"uint8_t {name}_[32] = {{7}}, *{name} = {name}_;",
                        f"uint8_t *{name} = {other};",
                    ]
                )
            ]
        like, fill = rng.choice(scope.arrays or ["(uint8_t[32]){0}"]), f"expand({name}, {source});"
        scope.arrays.append(name)
        return rng.choice(
            [
                *[[f"uint8_t {name}[32];", fill]] * 3,
                [f"uint8_t {name}[32] = {{{rng.randint(0, 3)}}};"],
                [f"uint8_t {name}[sizeof {like}];", fill],
                [f"uint8_t {name}[SIZE_OF({like})] = {{sizeof({like}) / 2}};"],
                [f"__typeof__({like}) {name};", fill],
                [
                    f"enum {{ {name}_size = sizeof({like}) }};",
                    f"uint8_t {name}[{name}_size];",
                    fill,
                ],
                [f"typedef __typeof__({like}) {name}_type;", f"{name}_type {name};", fill],
                [f"uint8_t {name}[32] __attribute__((aligned(32)));", fill],
                [f"_Alignas(16) uint8_t {name}[32] __attribute__((unused));", fill],
                [f"DECLARE({name}, {source});"],
            ]
        )

    def _conversion(self, scope: _Scope) -> str:
        """Entries share this work, but only if the converted arguments are the same."""
        function = "derive" + self.rng.choice(["", "_bool", "_byte", "_signed"])
        domain = self.rng.choice(["1", "2", "255", "258", "-1", "2.5", "'a'", "(uint8_t)258"])
        return f"{function}({self.rng.choice(scope.secret)}, k, {domain});"

    def _trimming(self, scope: _Scope, nested: bool) -> str:
        rng, name = self.rng, self._name("t")
        forms = [
            "SHOW(HERE);",
            "SHOW(__COUNTER__);",
            f"SHOW((int8_t){self._source(scope, False)}[0] >> 1);",
            f"CALL(stir, {rng.choice(scope.public)}, 16);",
            self._conversion(scope),
        ]
        if scope.arrays:
            array = rng.choice(scope.arrays)
            forms += [f"STIR({array});", f"stir({array}, sizeof {array});", f"STIR_TWICE({array});"]
            forms += [f"SHOW(sizeof({array}) + sizeof(&{array}) + SPELLED({array}));"]
            forms += [f"SHOW(_Generic(&{array}, uint8_t (*)[32]: 1, default: 2));"]
        if not nested:
            forms += [
                f"static const uint8_t {name}[16] = {{1, 2, 3}}; combine(shown, shown, {name});",
                f"struct {{ uint8_t a; uint32_t b; }} {name} = {{shown[0], fold(in)}}, {name}_;\n"
                f"\t{name}_ = {name}; SHOW({name}_.a + {name}_.b);",
            ]
        # These keep much of a function whole, so they are rare.
        if not nested and rng.random() < 0.3:
            forms = [
                "SHOW(OWN_NAME[sizeof(OWN_NAME) - 2]);",
                "SHOW(calls++);",
                f"static uint8_t {name}; SHOW({name}++);",
                f"int {name} = 0; to_{name}: stir(shown, 16); if (++{name} < 2) goto to_{name};",
            ]
            if not scope.exit:
                forms.append(f"uint8_t *{name} __attribute__((cleanup(count_exit))) = shown;")
                forms.append(f"if ({self._condition(scope)}) goto done;")
        chosen = rng.choice(forms)
        scope.exit = "done" if "goto done" in chosen else scope.exit
        return chosen

    def _source(self, scope: _Scope, secret: bool) -> str:
        """Sixteen bytes."""
        buffers = [*scope.public, "in", *(scope.secret if secret else [])]
        of_the_key = ["k->label", *(["k->secret"] * 2 if secret else [])]
        if self.rng.random() < 0.4:
            return self.rng.choice(of_the_key)
        return f"({self.rng.choice(buffers[-4:])} + {self.rng.choice([0, 16])})"

    def _condition(self, scope: _Scope) -> str:
        byte = f"{self._source(scope, False)}[{self.rng.randrange(16)}]"
        return f"({self.rng.choice([byte, byte, *scope.scalars])} & 3) == 1"

    def _statement(self, scope: _Scope, nested: bool) -> str:
        rng, is_secret = self.rng, self.rng.random() < 0.4
        target = rng.choice((scope.secret if is_secret else scope.public)[-3:])
        half, source = f"{target} + {rng.choice([0, 16])}", self._source(scope, is_secret)
        kinds = ["if", "if", "exit", "call", "call", "scalar", "reveal"]
        match rng.choice(["work"] * 7 + ["trimming"] * 4 + kinds):
            case "trimming":
                return self._trimming(scope, nested)
            case "if":
                arms = [self._statement(scope, nested=True) for _ in range(3)]
                other = f" else {{ {arms[1]} {arms[2]} }}" if rng.random() < 0.4 else ""
                return f"if ({self._condition(scope)}) {{ {arms[0]} }}{other}"
            case "exit":
                status = rng.choice([" 0", " 3", " -1", " 5"]) if scope.returns else ""
                return f"if ({self._condition(scope)}) {{ return{status}; }}"
            case "call" if scope.depth < 2:
                if scope.returns and rng.random() < 0.4:
                    return f"if ({self._call(scope, True)}) {{ return 9; }}"
                return f"{self._call(scope, rng.random() < 0.3)};"
            case "scalar" if not nested:
                source = self._source(scope, False)
                scope.scalars.append(name := self._name("n"))
                return f"const uint8_t {name} = fold({source}); shown[1] ^= {name};"
            case "reveal" if not nested:
                source = self._source(scope, True)
                scope.public.append(name := self._name("r"))
                scope.arrays.append(name)
                return (
                    f"uint8_t {name}[32]; expand({name}, {source});\n"
                    f'\tSPLIT_DECLASSIFY({name}, 32, "a hash");'
                )
        # A plain copy of the key may not be released.
        mix = f" stir({target}, 32);" if source == "k->secret" else ""
        forms = [
            f"expand({target}, {source});",
            f"stir({half}, 16);",
            f"stir({target}, 32);",
            f"memmove({half}, {source}, 16);{mix}",
            f"for (i = 0; i < 16; i++) {{ {target}[2 * i] += {source}[i]; }}{mix}",
            f"{target}[{self._source(scope, False)}[3] & 31] = 5;",
        ]
        if self.pins and not is_secret and not nested:
            forms.append(f"pinned({target}, {source});")
        return rng.choice(forms)

    def _call(self, scope: _Scope, returns: bool) -> str:
        name = self._name("helper")
        body = self._body(_Scope(["shown"], ["hidden"], returns, scope.depth + 1))
        words = self.rng.choice(
            [
                "",
                "",
                "inline ",
                "__attribute__((noinline)) ",
                "inline __attribute__((always_inline)) ",
            ]
        )
        self.functions.append(
            f"static {words}{'int' if returns else 'void'} {name}({_PARAMETERS})\n{body}"
        )
        shown, hidden = self.rng.choice(scope.public), self.rng.choice(scope.secret)
        return f"{name}({shown}, {hidden}, k, {self.rng.choice(['in', *scope.public])})"


def entries(seed: str, count: int, pins: bool) -> dict[str, str]:
    """The text of each entry with its helpers, by its name."""
    writer = _Writer(seed, pins)
    return {
        f"entry{number}": writer.entry(f"entry{number}", f"key{number // _OF_ONE_KIND}")
        for number in range(count)
    }


def source(texts: dict[str, str]) -> str:
    fold = "static uint8_t fold(const uint8_t *p) { uint8_t t[32]; expand(t, p); return t[31]; }\n"
    kinds = sorted(set(re.findall(r"\bkey\d+", "".join(texts.values()))))
    return "\n".join([_OPENING, fold, *(_KIND.format(kind=k) for k in kinds), *texts.values()])
