"""Free-form integer code, with probes where a claim about a range may be put. See claims.py.

It has no undefined behaviour under -fwrapv, and always ends.
"""

_TYPES = ("uint8_t", "int8_t", "uint16_t", "int16_t", "uint32_t", "int", "int", "size_t", "long")
_EDGES = (127, 128, 255, 256, -128, 65535, "INT32_MAX", "INT32_MIN", "UINT32_MAX", "SIZE_MAX")
MOST_PROBES = 32


class _Function:
    def __init__(self, draft, inputs, counts, state, probes):
        self.d = draft
        self.inputs, self.counts = inputs, counts  # a count is at most 31, and does not change
        self.variables = ["x", "y", "z"][: draft.between(2, 3)]
        self.places = self.variables + state
        self.counters = []
        self.probes = probes
        self.callees = []
        self.recurring = []
        self.aggregates = draft.chance(0.3)

    def constant(self):
        d = self.d
        return (
            f"({d.pick(*_EDGES) if d.chance(0.1) else d.pick(-3, -1, 0, 1, 1, 2, 3, 4, 5, 8, 12)})"
        )

    def place(self):
        d = self.d
        if self.aggregates and d.chance(0.4):
            element = f"v[{d.pick(0, 1, 2, lambda: f'{d.pick(*self.counts)} % 3')}]"
            parts = ["u.word", "u.half[1]", "u.bytes[0]", "u.bytes[1]", "u.low", "u.high"]
            return d.pick(element, element, element, "(*p)", *parts)
        return d.pick(*self.places)

    def atom(self):
        usual = [*[self.place] * 4, self.input, self.constant]
        return self.d.pick(*usual, *self.counters[-2:], *self.recurring)

    def recur(self):
        """Makes one value recur, after it was first computed under tighter bounds."""
        d = self.d
        values = ", ".join(str(d.between(0, 5) * i) for i in range(32))
        value = d.pick(
            f"(left {d.pick('&', '&', '|', '^', '*', '<<', '>>')} right)",
            f"(left {d.pick('/', '%')} (right + 1))",
            f"(left {d.pick('/', '%')} {d.between(2, 5)})",
            f"(({d.pick(*_TYPES)})(left - right))",
            lambda: f"{d.variable('uint8_t', '[32]', f'{{{values}}}')}[left]",
        )
        self.recurring = [value, value, "left"]
        return [
            f"const size_t left = {d.pick(*self.counts)}, right = {d.pick(*self.counts)};",
            f"if (left < {d.pick(2, 4, 8)} && {value} == 1) return 1;",
            f"if ({value} == {d.pick(0, 1, 2)}) {{ {self.probe()} }}",
        ]

    def input(self):
        return self.d.pick(*self.counts, *self.counts, *self.inputs)

    def value(self, depth=2):
        d = self.d
        if depth == 0 or d.chance(0.3):
            return self.atom()

        def one():
            return self.value(depth - 1)

        return d.pick(
            *[lambda: f"({one()} {d.pick('+', '-')} {one()})"] * 3,
            *[lambda: f"({one()} {d.pick('+', '-', '*')} {self.constant()})"] * 2,
            lambda: f"({one()} {d.pick('*', '&', '|', '^')} {one()})",
            lambda: f"({one()} {d.pick('&', '&', '|', '^')} {d.pick(1, 3, 6, 7, 15, 255, -4, -1)})",
            lambda: f"({one()} {d.pick('/', '%')} {d.pick(2, 3, 4, 7, -3, '5u')})",
            lambda: f"({one()} {d.pick('/', '%')} ({d.pick(*self.counts)} + 1))",
            lambda: f"({one()} {d.pick('<<', '>>')} {d.pick(1, 2, 7, 8, 28, 31, *self.counts)})",
            *[lambda: f"(({d.pick(*_TYPES)}){one()})"] * 2,
            lambda: f"({d.pick('-', '~', '!')}{one()})",
            lambda: f"({self.test(0)} ? {one()} : {one()})",
            lambda: f"({one()} & -{self.test(0)})",
            lambda: self.test(0),
            lambda: f"__builtin_{d.pick('popcount', 'bswap16', 'bswap32')}({one()})",
        )

    def test(self, depth=1):
        d = self.d
        if depth and d.chance(0.2):
            return f"({self.test(0)} {d.pick('&&', '||')} {self.test(0)})"
        left = d.pick(self.place, self.place, self.input, lambda: self.value(depth))
        right = d.pick(self.constant, self.constant, self.atom)
        return f"({left} {d.pick('<', '<=', '>', '>=', '==', '!=')} {right})"

    def probe(self):
        d = self.d
        if len(self.probes) == MOST_PROBES:
            return ""
        other = d.pick(*self.places, *self.counters, *self.counts)
        value = d.pick(
            *[self.place] * 3,
            *self.counters[-1:],
            *self.recurring * 2,
            lambda: f"(long){self.place()} {d.pick('-', '-', '+')} (long){other}",
        )
        self.probes.append(value)
        guard = f"if {self.test()} " if d.chance(0.35) else ""
        return f"{guard}PROBE({len(self.probes) - 1}, {value});\n"

    def simple(self, in_loop):
        d, place = self.d, self.place()
        limit = self.constant()
        choices = [
            *[lambda: f"{place} = {self.value()};"] * 4,
            *[lambda: f"{place} {d.pick('+=', '-=')} {d.pick(1, 1, 2, 3, self.atom)};"] * 3,
            lambda: f"if ({place} {d.pick('<', '>', '==')} {limit}) {place} = {d.pick(limit, 0)};",
            lambda: f"if ({place} < {d.between(3, 20)}) {place} += {d.pick(1, 2, self.input)};",
            lambda: f"if {self.test()} return {d.pick(1, 0, -1)};",
            lambda: (
                f"if (__builtin_{d.pick('add', 'sub', 'mul')}_overflow("
                f"{self.input()}, {self.constant()}, &{d.pick(*self.variables)})) return 1;"
            ),
        ]
        if self.aggregates:
            choices += [
                lambda: f"p = &{d.pick('v[0]', 'v[2]', f'v[{d.pick(*self.counts)} & 1]')};",
                lambda: (
                    f"memcpy(&u, {d.pick('v', '&x', '&y')}, {d.pick(1, f'{self.input()} & 1')});"
                ),
                lambda: f"memmove(v, v + 1, ({d.pick(*self.counts)} + 0u) % (2 * sizeof *v + 1));",
                lambda: f"memset(&u, {self.atom()}, {d.pick(*self.counts)} & 3);",
            ]
        if self.callees:
            choices += [self.call] * 4
        if in_loop:
            choices += [lambda: f"if {self.test()} {d.pick('break', 'continue')};"] * 2
        return d.pick(*choices)

    def call(self):
        d, place = self.d, self.place()
        call = f"{d.pick(*self.callees)}({self.atom()}, {self.atom()}, &result)"
        use = d.pick(f"if ({call}) return 1;", f"if (!{call})", f"{self.place()} = {call};")
        # A call in a loop may be remembered.
        repeat = d.pick("", "for (int turn = 0; turn < 2; turn++) ")
        return f"{repeat}{{ long result = {place}; {use} {place} = result; }}"

    def loop(self, depth):
        d, count = self.d, self.d.pick(*self.counts)
        start, step = d.pick(0, 0, 1, *self.counts), d.pick(1, 1, 2, 3)
        self.counters.append(i := d.name("i"))
        body = self.block(depth - 1, True)
        return d.pick(
            *[f"for ({i} = {start}; {i} {d.pick('<', '<=')} {count}; {i} += {step}) {body}"] * 3,
            f"for ({i} = {count}; {i} >= {step}; {i} -= {step}) {body}",
            f"for ({i} = {count}; {i}-- > 0;) {body}",
            f"for ({i} = {start} & 7; {i} != ({count} & 7); {i} = ({i} + 1) & 7) {body}",
            f"for ({i} = 1; {i} < {count}; {i} *= 2) {body}",
            f"for ({i} = 0; {i} < {d.between(2, 5)}; {i}++) {body}",
            f"{i} = 0; do {body} while (++{i} < {count});",
            lambda: (
                f"{i} = 0; if {self.test()} goto into_{i}; "
                f"for (; {i} < {count}; {i}++) {{ {self.simple(False)} into_{i}: {body} }}"
            ),
        )

    def statement(self, depth, in_loop):
        d = self.d
        if depth == 0 or d.chance(0.45):
            return self.simple(in_loop)

        def block():
            return self.block(depth - 1, in_loop)

        return d.pick(
            lambda: f"if {self.test()} {block()}",
            lambda: f"if {self.test()} {block()} else {block()}",
            lambda: (
                f"switch ({self.atom()}) {{ case 0: {block()} case {d.pick(1, 3, -1)}: {block()} "
                f"break; default: {self.simple(False)} }}"
            ),
            *[lambda: self.loop(depth)] * 3,
        )

    def block(self, depth, in_loop):
        body = "\n".join(self.statement(depth, in_loop) for _ in range(self.d.between(1, 2)))
        return f"{{ {body}\n{self.probe() if self.d.chance(0.3) else ''}}}"

    def body(self, depth, most):
        d = self.d
        head = [
            f"{d.pick(*_TYPES)} {name} = {d.pick(self.input, self.input, self.constant)};"
            for name in self.variables
        ]
        if self.aggregates:
            head += [
                f"{d.pick(*_TYPES)} v[3] = {{{self.constant()}, {self.input()}}}, *p = v;",
                "union { uint32_t word; int16_t half[2]; uint8_t bytes[4]; "
                "struct { unsigned low : 3; int high : 7; }; } u = {1};",
            ]
        head += self.recur() if d.chance(0.3) else []
        first = self.probe() if len(self.places) > len(self.variables) else ""
        statements = [self.statement(depth, False) for _ in range(d.between(1, most))]
        head += [f"{d.pick(*_TYPES)} {name} = 0;" for name in self.counters]
        return "\n".join([*head, first, *statements, self.probe() + self.probe()])


def _callee(d, probes):
    function = _Function(d, ["one", "two"], ["(one & 7)", "(two & 3)"], ["*result"], probes)
    busy = d.pick("", "unsigned busy = 0; for (int i = 0; i < 40; i++) busy += i;\n")
    body = f"{busy}{function.body(1, 2)}return {function.test()};"
    parameters = f"const {d.pick(*_TYPES)} one, const {d.pick(*_TYPES)} two, long *result"
    return d.helper("int", parameters, body)


def write(d):
    probes = []
    callees = [_callee(d, probes)] if d.chance(0.25) else []
    store = d.store()
    state = [
        store(d.pick(*_TYPES), initial=d.pick(0, 0, 1, 5)) for _ in range(d.pick(0, 0, 1, 2, 2))
    ]
    inputs = ["a", "b", "((int8_t)b)", "((uint8_t)a)", "(b % 4)"]
    if state and state[0].startswith("k->"):
        inputs += [each.replace("k->", "other->") for each in state] * d.pick(0, 2)
        if d.chance(0.4):
            d.setup(
                f"{state[0]} = a & 7; {state[-1]} += {state[0]} + (b & 3); if (a > 5) return 1;"
            )
    counts = ["(a & 7)", "(b & 3)", "(a % 13)", "(b & 31)", *["n"] * d.pick(0, 0, 3)]
    for _ in range(d.between(1, 2) if state else 1):
        function = _Function(d, inputs, d.random.sample(counts, 2), state * 2, probes)
        function.callees = callees
        d.entry(function.body(d.pick(1, 1, 2), 3 if state else 4))
