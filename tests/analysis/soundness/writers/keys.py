"""Idioms that compute with a key: timing, releases, declassification and forged input."""


def _two(d):
    """Two different bytes of the key."""
    return [f"{d.secret()}[{i}]" for i in d.random.sample(range(4), 2)]


def _operand(d):
    """Statements, and a byte that they leave public unless they slip."""
    x, _ = _two(d)
    return d.pick(
        lambda: ("", d.slip("(uint8_t)a", x)),
        lambda: (f"memcpy(t, {d.secret()}, 4); memset(t, b, {d.slip(4, 3)});", "t[3]"),
        lambda: (f"uint8_t v = a; if (b == 4) v = {x}; if (b == {d.slip(4, 3)}) v = 0;", "v"),
        lambda: (f"uint32_t v = (uint32_t){x} << 8 | (a & 255);", f"(v >> {d.slip(0, 1)} & 255)"),
        lambda: (
            f"union {{ uint16_t both; uint8_t half[2]; }} u = {{.both = a}}; u.half[1] = {x};",
            f"(uint8_t)(u.both >> {d.slip(0, 4, 8)})",
        ),
        lambda: (f"t[4] = {x}; t[a & 3] = b;", f"t[n % {d.slip(4, 5)}]"),
    )


def branch(d):
    before, v = _operand(d)
    work = d.member("uint8_t")
    use = d.pick(
        f"if ({v} & 8) {work}++;",
        f"{work} = ({v} & 8) && b;",
        f"for (int i = 0; i < {v} >> 4; i++) {work} ^= i;",
        f"switch ({v} >> 6) {{ case 0: {work} = 1; break; case 2: {work} = 2; }}",
        f"memset(&{work}, 1, {v} >> 7);",
        f'uint8_t text[2] = {{{v} & 128, 1}}; {work} = memcmp(text, "\\0\\1", 2);',
        f"char text[2] = {{{v} & 128, 0}}; {work} = strlen(text);",
    )
    d.add(f"{before} {use}")


def lookup(d):
    before, v = _operand(d)
    work, table = d.member("uint8_t"), d.store()("uint8_t", "[16]")
    use = d.pick(
        f"{work} = {table}[{v} >> 4];",
        f"{table}[{v} >> 4] = 1;",
        f"memcpy(&{work}, {table} + ({v} >> 4), 1);",
    )
    d.add(f"{before} {use}")


def divide(d):
    before, v = _operand(d)
    sign = d.pick("/", "%")
    quotient = d.pick(f"OPERAND({v}) {sign} {d.pick(3, 8, 13)}", f"1000u {sign} OPERAND({v} + 1u)")
    d.add(f"{before} {d.member('uint32_t')} = {quotient};")


def busy(d):
    """The callee has done so much work on public data that it is tried with ranges alone."""
    before, v = _operand(d)
    step = d.helper(
        "void",
        "uint8_t *bytes, size_t size",
        "unsigned busy = 0; for (int i = 0; i < 200; i++) busy += i; if (size > 3) busy++; "
        "bytes[1] = OPERAND(bytes[0]) / 3;",
    )
    d.add(
        f"{before} uint8_t open[2] = {{1, 2}}, last[2] = {{{v}}}; if (b != 7) return 1; "
        f"for (int i = 0; i < 60; i++) {step}(open, a); "
        f"for (int i = 0; i < 1; i++) {step}(last, 1);"
    )


def show(d):
    before, v = _operand(d)
    d.add(f"{before} {d.pick(f'out[7] = {v};', f'if (n) echo[n - 1] = {v};', f'return {v};')}")


def counted(d):
    """A waiver releases nothing: how often a loop ran is as secret as its bound."""
    before, v = _operand(d)
    d.timed = False
    loop = d.pick(
        f"do turns++; while (turns < {v} >> 3);",
        f"while (turns != {v} >> 3) turns++;",
        f"for (;;) if (++turns > {v} >> 3) break;",
    )
    d.add(f"{before} unsigned turns = 0; {loop} out[6] = turns;")


def on_success(d):
    """Outputs are copied only if the entry succeeds."""
    key = d.secret()
    d.add(
        d.pick(
            lambda: f"out[0] = {key}[0]; if (a != 1) return {d.slip(1, 'b')}; out[0] = 0;",
            lambda: (
                f"int status = 0; if (b > 3) {{ out[1] = {key}[1]; status = 1; }} "
                f"if (b == {d.slip(2, 4)}) status = 0; if (status) return status;"
            ),
            lambda: (
                f"if (n > 4) return 1; memcpy(echo, {key}, n); "
                f"memset(echo, 0, n{d.slip('', ' & 6')});"
            ),
            lambda: (
                "uint8_t own[4]; UNWRITTEN(own); "
                f"memset(own, b, {d.slip(4, 3, 'a & 3')}); memcpy(out, own, 4);"
            ),
        )
    )


def carried(d):
    """A secret waits in state for another call."""
    x, _ = _two(d)
    cell = d.store()("uint8_t", "[2]")
    d.entry(f"{cell}[0] = {x}; {cell}[1] = a; {d.slip('', 'if (b == 2) return 1;')} {cell}[0] = 0;")
    d.add(f"out[2] = {cell}[a & 1];")


def release(d):
    x, y = _two(d)
    key, mixed = d.secret(), f"{x} {d.pick('^', '+', '-')} {y}"
    mask = "(uint8_t)-(a & 1)"
    code = d.pick(
        lambda: f"tag[0] = {d.slip(mixed, x, f'{x} ^ a', f'{x} + {x}', f'{x} * 3 + b')};",
        lambda: f"uint8_t v = {d.slip(mixed, x)}; tag[1] = {d.pick('v << 3 | v >> 5', 'v & 1')};",
        lambda: f"uint8_t v = ({d.slip(mixed, x)}) & 15; tag[1] = v + 48 + ((9 - v) >> 8 & 39);",
        lambda: (
            f"uint8_t one = {mixed}, two = {d.slip(f'{x} + 2 * {y}', y)}; "
            f"tag[2] = "
            f"{d.pick(f'one ^ ({mask} & (one ^ two))', f'(one & {mask}) | (two & ~{mask})')};"
        ),
        lambda: (
            f"tag[2] = {x} ^ "
            f"{d.slip(y, f'({y} & {mask})', f'({y} * (a & 1))', f'({y} >> (a & 15))')};"
        ),
        lambda: (
            f"uint8_t sum = {x}; for (size_t i = 0; i < {d.slip('n + 1', 'n')}; i++) "
            f"sum = sum * 5 + {y}; tag[3] = sum;"
        ),
        lambda: f"tag[3] = {x} + {d.slip(y, x).replace('k->', 'other->')};",
        lambda: f"tag[3] = {key}[0] + {key}[{d.slip('1 + (a & 1)', 'a & 1')}];",
        lambda: (
            f"uint32_t word; memcpy(&word, {key}, 4); tag[0] = word >> 8 ^ {d.slip('word', 'a')};"
        ),
    )
    d.add(code)


def stream(d):
    """A byte that stays secret in the handle may not be released too."""
    x, y = _two(d)
    byte, salt = d.member("uint8_t"), d.name("")
    d.add(f"{byte} = {x} * 7 + {y} + {salt}; tag[0] = {byte}; {d.slip(f'{byte} = 0;', '')}")


def declassify(d):
    key = d.secret()
    mix = f"for (int i = 0; i < 4; i++) t[i] = {key}[i] + {key}[(i + 1) & 3];"
    code = d.pick(
        lambda: (
            f"if (n > 4) return 1; {mix} "
            f'SPLIT_DECLASSIFY(t, {d.slip("n", "n / 2", "n & 6")}, "mixed"); memcpy(echo, t, n);'
        ),
        lambda: (
            f'size_t size = a & 3; {mix} SPLIT_DECLASSIFY(t, size + 1, "mixed"); '
            f"out[0] = t[{d.slip(0, 1, 3)}];"
        ),
        lambda: (
            f'{mix} t[4] = {key}[0]; SPLIT_DECLASSIFY(t, a % {d.slip(5, 6)}, "mixed"); '
            "memset(t, 0, 8);"
        ),
        lambda: (
            f"if (n != 4) return 1; uint8_t differs = 0; for (int i = 0; i < 4; i++) "
            f"differs |= {key}[i] ^ in[i]; uint8_t bad = differs != 0; "
            f'SPLIT_DECLASSIFY(&bad, 1, "a verdict"); '
            f"if ({d.slip('bad', 'differs > 250')}) return 1;"
        ),
        lambda: (
            f'{mix} {d.slip("", "if (b != 3)")} SPLIT_DECLASSIFY(t + 1, 2, "mixed"); '
            f"out[1] = t[1 + (a & {d.slip(1, 2)})];"
        ),
    )
    d.add(f"{code} memset(t, 0, 8);")


def forge(d):
    x, y = _two(d)
    v = d.slip("(uint8_t)a", "forged")
    kept = d.store()("uint8_t", "[2]")
    use = d.pick(
        f"{kept}[0] = {v};",
        f"{kept}[{v} & 1] = b;",
        f"if ({v} > 3) {kept}[1]++;",
        f"if ({v} == 2) return 1; {kept}[1] = b;",
        f"memset({kept}, b, {v} & 1);",
        f"tag[1] = ({x} ^ {y}) + {v};",
        f'uint8_t shown = {x} + {y} + {v}; SPLIT_DECLASSIFY(&shown, 1, "mixed");',
    )
    d.add(f"out[3] = forged; {use}")


PIECES = [branch, branch, lookup, lookup, divide, divide, busy, show, counted, on_success, carried]
PIECES += [release, release, release, stream, declassify, declassify, forge, forge]
