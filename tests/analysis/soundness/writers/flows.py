"""Free-form code through which a secret or a forged byte may reach where it must not.

It has no undefined behaviour, and always ends.
"""


class _Flow:
    def __init__(self, draft, tainted, kept):
        self.d, self.tainted, self.kept = draft, tainted, kept
        self.helpers = {}

    def helper(self):
        bodies = {
            "fold": "for (int i = 0; i < 40; i++) to[i & 1] = to[i & 1] * 3 + from[i & 1];",
            "clear": "for (int i = 0; i < 40; i++) to[2] = i; if (from[0] & 1) return; to[1] = 0;",
            "find": "uint8_t i = 0; while (i < 3 && from[i] & 1) i++; to[0] = i;",
        }
        name = self.d.pick(*bodies)
        if name not in self.helpers:
            parameters = "uint8_t *to, const uint8_t *from"
            self.helpers[name] = self.d.helper("void", parameters, bodies[name])
        return self.helpers[name]

    def array(self):
        return self.d.pick("s.one", "s.one", "s.two", "s.bytes", "p", *self.kept)

    def source(self):
        return self.d.pick(self.array, self.array, "open", "closed")

    def index(self):
        return self.d.pick("0", "1", "0", "1", "3", "a & 3", lambda: f"({self.value(0)}) & 3")

    def place(self):
        return self.d.pick("x", "y", "s.word", *[lambda: f"{self.array()}[{self.index()}]"] * 2)

    def value(self, depth=2):
        d = self.d
        if depth == 0 or d.chance(0.4):
            byte = f"(uint32_t){self.source()}[{d.pick(0, 0, 1, 3)}]"
            return d.pick("x", "y", "s.word", "0u", "0xff00u", "255u", byte, byte, byte)
        one, two = self.value(depth - 1), self.value(depth - 1)
        by = d.pick(1, 4, 8, 12, 16, 24)
        return d.pick(
            *[f"(uint32_t)({one} {d.pick('+', '-', '*', '&', '|', '^', '<', '==')} {two})"] * 4,
            f"({one} {d.pick('<<', '>>')} {by})",
            f"(({one} >> {by}) & {d.pick(15, 255, 4095)})",
            f"(uint32_t)((int32_t)({one} << {by}) >> {d.pick(8, 20, 28)})",
            f"(OPERAND({one}) % 5)",
            f"({self.test()} ? {one} : {two})",
        )

    def test(self):
        d = self.d

        # The same few public tests recur, so that labels which depend on conditions matter.
        def bit():
            return d.pick("(b > 2)", "(b < 4)", "(a & 1)", *[lambda: f"({self.value(0)} & 1)"] * 2)

        return d.pick(bit, bit, bit, lambda: f"({bit()} {d.pick('&&', '||')} {bit()})")

    def statement(self, depth, in_loop):
        d = self.d
        simple = [
            *[lambda: f"next = {self.value()}; {self.place()} = next;"] * 4,
            lambda: f"{self.place()} = 0;",
            lambda: f"{d.pick('x', 'y')}++;",
            lambda: f"p = {d.pick('s.one', 's.two')};",
            lambda: f"memmove({self.array()}, {self.source()}, {self.index()});",
            lambda: f"memset({self.array()}, 0, {d.pick('4', self.index)});",
            lambda: f"{self.helper()}({self.array()}, {self.source()});",
            lambda: (
                f"({self.test()} ? {self.helper()} : {self.helper()})"
                f"({self.array()}, {self.source()});"
            ),
            lambda: f"if {self.test()} {d.pick('return 0;', 'return 1;', 'goto end;')}",
        ]
        if in_loop:
            simple += [lambda: f"if {self.test()} {d.pick('break;', 'continue;')}"] * 3
        if depth == 0 or d.chance(0.5):
            return d.pick(*simple)

        def block(loop=in_loop):
            return self.block(depth - 1, loop)

        label, count = d.name("again"), f"turn{depth}"
        return d.pick(
            *[lambda: f"if {self.test()} {block()}"] * 2,
            lambda: f"if {self.test()} {block()} else {block()}",
            lambda: f"for ({count} = 0; {count} < ({self.index()}); {count}++) {block(True)}",
            lambda: f"{count} = 0; do {block(True)} while (++{count} < 4 && {self.test()});",
            lambda: f"switch ({self.index()}) {{ case 0: {block()} case 1: {block()} break; }}",
            lambda: (
                f"{count} = 0; if {self.test()} goto in_{label}; {label}: {block()} "
                f"in_{label}: {block()} if ({self.test()} && ++{count} < 3) goto {label};"
            ),
        )

    def block(self, depth, in_loop=False):
        statements = (self.statement(depth, in_loop) for _ in range(self.d.between(1, 2)))
        return "{ " + "\n".join(statements) + " }"

    def body(self, sink):
        d = self.d
        return (
            "uint32_t x = 0, y = 1, next, turn1, turn2;\n"
            "struct { uint8_t one[4], two[4]; "
            "union { uint32_t word; uint8_t bytes[4]; }; } s = {0};\n"
            f"uint8_t *p = s.one, open[4] = {{a, b, 3, a >> 1}}, closed[4];\n{self.tainted}\n"
            f"if {d.pick('(1)', '(b > 2)')} {d.pick('x', 's.one[0]', 's.one[1]')} = closed[0];\n"
            f"{self.block(2)}\n{self.block(1)}\nend:\n"
            f"{sink} = {self.value(0)} ^ {d.pick('x', 's.one[0]', self.place)};"
        )


def write(d):
    if d.chance(0.25):
        flow = _Flow(d, "memset(closed, forged, 4);", [])
        d.entry(flow.body(d.store()("uint8_t")))
        return
    d.timed = d.chance(0.3)
    kept = [d.store()("uint8_t", "[4]")] if d.chance(0.3) else []
    d.entry(_Flow(d, f"memcpy(closed, {d.secret()}, 4);", kept).body("out[0]"))
