"""Idioms with indices and lengths at their bounds, within one call."""


def _buffer(d):
    """Its declaration, its name and its size."""
    size = d.pick(4, 5, 7, 8, 8, 11)
    record = (
        "struct { MEMBER(uint8_t head[3]); "
        f"MEMBER(uint8_t body[{size}]); MEMBER(uint8_t tail[9]); }} r = {{0}}; "
        "FENCE(r.head); FENCE(r.body);"
    )
    declaration, name = d.pick(
        (f"uint8_t own[{size}] = {{0}};", "own"),
        (record, "r.body"),
        lambda: ("", d.member("uint8_t", f"[{size}]")),
        lambda: ("", d.variable("uint8_t", f"[{size}]")),
        (f"uint8_t *own = calloc(1, {size}); if (!own) return 3;", "own"),
    )
    return declaration, name, size


def index(d):
    declare, at, size = _buffer(d)
    number = d.pick("a", "n", "b", "a + n", "a - 1", "n / 2 + a", "b * 2 + 1", "a >> 1", "-b")
    type = d.pick("size_t", "size_t", "uint8_t", "uint32_t", "int", "int8_t", "int16_t", "long")

    def bad():
        low = "" if type.startswith(("u", "s")) else d.slip("i < 0 || ", "", "i < -1 || ")
        return f"{low}i {d.slip('>=', '>')} {size}"

    check = d.pick(
        lambda: f"if ({bad()}) return 1;",
        lambda: f"if (({d.slip('size_t', 'uint8_t', 'int')})i >= {size}) return 1;",
        lambda: f"i &= {d.slip(3, 15, 12)};",
        lambda: f"i = {d.slip('(size_t)', '(int)')}i % {d.slip(size, size + 1)};",
        lambda: f"i = {bad()} ? {d.slip(size - 1, size)} : i;",
        lambda: f"int bad = {bad()}; if (b == 3) bad = {d.slip(1, 0)}; if (bad) return 2;",
        lambda: f"i &= -({type})((size_t)i {d.slip('<', '<=')} {size});",
        lambda: (
            f"if ({d.helper('int', f'{type} i', f'if ({bad()}) return -1; return 0;')}(i) "
            f"{d.slip('!= 0', '> 0', '< -1')}) return 1;"
        ),
        lambda: (
            f"switch (i) {{ case 0: case 2: break; case {size}: i--; {d.slip('', 'i++;')} break; "
            "default: return 1; }"
        ),
    )
    use = d.pick(f"out[0] ^= {at}[i];", f"{at}[i] = 1;", f"*({at} + {size - 1} - i) = 2;")
    d.add(f"{declare} {type} i = {number}; {check} {use}")


def copy(d):
    declare, at, size = _buffer(d)
    right = d.pick(
        f"a > {size} || n > {size} - a",
        f"a > {size} || a + n > {size}",
        f"a + n < a || a + n > {size}",
    )
    check = d.slip(
        right,
        f"a + n > {size}",
        f"a > {size} || n > {size}",
        f"n > {size} - a",
        f"(uint32_t)a > {size} || n > {size} - (uint32_t)a",
        f"a > {size} || a + n > {size + 1}",
    )
    use = d.pick(
        f"memcpy(echo, {at} + a, n);",
        f"memcpy({at} + a, in, n);",
        f"memset(&{at}[a], 1, n);",
        f"memmove({at}, {at} + a, n);",
        f"out[1] = memcmp({at} + a, {at} + a, n) != 0;",
        f"for (size_t i = 0; i < n; i++) {at}[a + i] = in[i];",
    )
    d.add(
        d.pick(
            f"{declare} if ({check}) return 1; {use}",
            f"{declare} int status = 0; if ({check}) status = 1; if (b == 5) status = 2; "
            f"if (!status) {{ {use} }}",
        )
    )


def loop(d):
    declare, at, size = _buffer(d)
    step = d.pick(2, 3, 4)
    code = d.pick(
        lambda: f"for (size_t i = 0; i {d.slip('<', '<=')} n; i++) {at}[i & 3] ^= in[i];",
        lambda: f"for (size_t i = n; i > 0; i--) {at}[0] ^= in[i{d.slip(' - 1', '', ' - 2')}];",
        lambda: f"for (size_t i = n; {d.slip('i-- > 0', 'i-- > 0 || !n')};) echo[i] = in[i];",
        lambda: f"for (const uint8_t *p = in; p != in + n; p++) {at}[1] += p[{d.slip(0, 1, -1)}];",
        lambda: (
            f"for (size_t i = 0; {d.slip(f'i + {step} <= n', 'i < n', f'i <= n - {step}')}; "
            f"i += {step}) {at}[2] ^= in[i + {step - 1}];"
        ),
        lambda: (
            f"const uint8_t *p = in; size_t left = n; while (left >= {step}) {{ "
            f"{at}[2] ^= p[{d.slip(step - 1, step)}]; p += {step}; left -= {step}; }} "
            f"if ({d.slip('left', 'n')}) {at}[3] = *p;"
        ),
        lambda: (
            f"size_t used = 0; for (size_t i = 0; i < n; i++) {{ {at}[used++] = in[i]; "
            f"if (used == {d.slip(size, size + 1)}) used = 0; }}"
        ),
        lambda: (
            "size_t kept = 0; for (size_t i = 0; i < n; i++) "
            f"if (in[i] != 1 && kept {d.slip('<', '<=')} {size}) {at}[kept++] = in[i];"
        ),
        lambda: (
            f"size_t i = 0; {d.slip('if (!n) return 1;', '')} "
            f"do {at}[0] ^= in[i]; while (++i {d.slip('<', '<=')} n);"
        ),
        lambda: (
            f"size_t i = 0; while (i < n && in[i] != 2) i++; "
            f"if (i {d.slip('<', '<=')} n) {at}[1] = in[i];"
        ),
        lambda: (
            f"for (size_t i = 0; i < n; i++) for (size_t j = 0; j <= i{d.slip('', ' + 1')}; j++) "
            "echo[j] ^= in[i - j];"
        ),
        lambda: (
            f"size_t low = 0, high = {d.slip('n', 'n + 1')}; while (low < high) {{ "
            "size_t mid = low + (high - low) / 2; "
            "if (in[mid] < a) low = mid + 1; else high = mid; }"
        ),
        lambda: (
            "size_t i = 0; while (i < n) { size_t size = in[i++]; "
            f"if (size > n - i{d.slip('', ' + 1')}) return 1; memcpy(echo, in + i, size); "
            "i += size; }"
        ),
    )
    d.add(f"{declare} {code}")


def jump(d):
    again, inside = d.name("again"), d.name("inside")
    d.add(
        f"size_t i = 0; if (b == 2 && n > {d.slip(1, 0)}) {{ i = 1; goto {inside}; }} "
        f"{again}: if (i {d.slip('<', '<=')} n) {{ t[0]++; {inside}: t[1] ^= in[i++]; "
        f"goto {again}; }}"
    )


def parsed(d):
    """A callee checks a length and hands it back through a pointer."""
    parse = d.helper(
        "int",
        "const uint8_t *from, size_t size, size_t *length",
        f"if (size < {d.slip(1, 0)}) return 1; *length = from[0]; "
        f"return *length {d.slip('>=', '>')} size ? 2 : 0;",
    )
    d.add(
        f"size_t length = 0; if ({parse}(in, n, &length) {d.slip('!= 0', '== 1')}) return 1; "
        "memcpy(echo, in + 1, length);"
    )


def remembered(d):
    """The callee is long enough to be remembered, and each call has other bounds."""
    declare, at, size = _buffer(d)
    count = d.pick("count", str(size))
    fill = d.helper(
        "void",
        "uint8_t *to, size_t count",
        f"for (int round = 0; round < 12; round++) for (size_t i = 0; i < {count}; i++) to[i] = 1;",
    )
    d.add(
        f"{declare} uint8_t wide[16] = {{0}}; for (int i = 0; i < 2; i++) {{ "
        f"{fill}(wide + i, {size}); "
        f"{fill}({at}{d.slip('', ' + i', ' - i', ' + (a & 1)')}, {size}); }}"
    )


def unreachable(d):
    """What is proved of a call that cannot happen says nothing of the next call."""
    at = d.variable("uint8_t")
    busy = "unsigned busy = 0; for (int i = 0; i < 40; i++) busy += i;"
    touch = d.helper("void", "void", f"{busy} uint8_t own[4]; own[{at}] = 1;")
    d.entry(f"{at} = a{d.slip(' & 3', '')};")
    d.entry(
        "uint8_t x = a, y = a >> 8, z = b; int either = b & 256 ? x : y; "
        f"for (int i = 0; i < 2; i++) if (either > z && x < z && y < z) {touch}();"
    )
    d.entry(f"for (int i = 0; i < 2; i++) {touch}();")


def string(d):
    declare, at, size = _buffer(d)
    code = d.pick(
        lambda: (
            f"if (n {d.slip('>=', '>')} {size}) return 1; memcpy({at}, in, n); "
            f"{at}[{size - 1}] = {d.slip(0, 1)}; out[2] = strlen((char *){at});"
        ),
        lambda: f"out[2] = strnlen((const char *)in, n{d.slip('', ' + 1')});",
        lambda: (
            f"size_t size = strnlen((const char *)in, n); if (size {d.slip('<', '<=')} n) "
            "echo[size] = 1;"
        ),
        lambda: f'strcpy((char *){at}, b ? "ab" : "{"x" * d.slip(size - 1, size)}");',
        lambda: (
            f"const uint8_t *p = memchr(in, 3, n); if ({d.slip('p', 'n')}) "
            f"out[3] = p[{d.slip(0, 1, -1)}];"
        ),
        lambda: f'if (n >= {d.slip(2, 1)}) out[3] = !strncmp((const char *)in, "\\1\\1", 2);',
        lambda: (
            f"if (n < 2) return 1; echo[0] = 1; echo[1] = {d.slip(0, 1)}; "
            "out[2] = strlen((char *)echo + (a & 1));"
        ),
        lambda: f"""char one[] = "z"; t[memcmp(one, "a", 1){d.slip(" > 0", "")}] = 1;""",
    )
    d.add(f"{declare} {code}")


def arithmetic(d):
    type, width = d.pick(("uint32_t", 32), ("uint64_t", 64))
    shift = d.pick("<<", ">>")
    code = d.pick(
        lambda: f"if (a {d.slip('<', '<=')} {width}) out[4] = ({type})b {shift} a;",
        lambda: f"if ({d.slip('b >= 0 && ', '')}b < {width}) out[4] = ({type})a {shift} b;",
        lambda: (
            f"{type} x = b; unsigned by = a & {width - 1}; "
            f"out[4] = x << by | x >> (({width} - by){d.slip(f' & {width - 1}', '')});"
        ),
        lambda: f"if (b != {d.slip(0, 1)}) out[5] = a {d.pick('/', '%')} (size_t)b;",
        lambda: f"if (a) out[5] = 100u / ({d.slip('size_t', 'uint8_t', 'uint32_t')})a;",
        lambda: f"if (a {d.slip('>', '>=')} n) out[5] = 100 % (a - n);",
    )
    d.add(code)


def wide(d):
    """Elements of more than a byte, and members of elements."""
    code = d.pick(
        lambda: (
            f"uint32_t words[3] = {{0}}; if ({d.slip('a > 3', 'a * 4 > 12', 'a > 4')}) return 1; "
            "for (size_t i = 0; i < a; i++) words[i] = 1;"
        ),
        lambda: (
            f"uint32_t word; if (n < 4 || a > n - {d.slip(4, 3)}) return 1; "
            "memcpy(&word, in + a, 4); out[6] = word;"
        ),
        lambda: (
            "struct { MEMBER(uint8_t key[3]); MEMBER(uint8_t value[5]); } rows[2] = {0}; "
            "FENCE(rows[0].key); FENCE(rows[1].key); "
            f"if (a < {d.slip(2, 3)} && n < {d.slip(3, 4)}) rows[a].key[n] = 1;"
        ),
        lambda: f"uint16_t own[n + 1]; if (a {d.slip('<=', '<= 1 +')} n) own[a] = 1;",
        lambda: (
            "union { uint32_t word; uint8_t bytes[4]; } u = {.word = b}; "
            f"if (u.bytes[0] < 8) {{ u.{d.slip('bytes[1]', 'word')} = a; t[u.bytes[0]] = 1; }}"
        ),
    )
    d.add(code)


PIECES = [index, index, index, copy, copy, loop, loop, loop, jump, parsed, remembered]
PIECES += [string, string, arithmetic, wide, unreachable]
