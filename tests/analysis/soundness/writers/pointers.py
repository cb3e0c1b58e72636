"""Free-form code that allocates, copies, frees and uses pointers, in locals and in state."""


class _Pointers:
    def __init__(self, draft, state):
        self.d = draft
        self.places = ["p", "q", *state, *state]
        self.drop = None

    def test(self):
        d = self.d
        one, two = d.random.sample(self.places, 2)
        return d.pick("b > 2", "b <= 2", "a & 1", "flag", "!flag", one, f"{one} != {two}")

    def use(self):
        d = self.d
        one = d.pick(*self.places)
        return f"if ({d.pick(one, one, one, f'{one} && {self.test()}')}) {one}[{d.pick(0, 1)}]++;"

    def simple(self):
        d = self.d
        one, two = d.pick(*self.places), d.pick(*self.places)
        size = d.pick(2, 2, 4, "(a & 3) + 2")

        def dropped():
            self.drop = self.drop or d.helper("void", "uint8_t **at", "free(*at); *at = NULL;")
            return f"{self.drop}(&{one});"

        return d.pick(
            *[f"{one} = calloc(1, {size});"] * 3,
            *[f"free({one}); {one} = NULL;"] * 2,
            dropped,
            lambda: f"if ({self.test()}) {{ free({one}); {d.pick(one, two)} = NULL; }}",
            f"{one} = {two};",
            f"{one} = {two};",
            f"{{ uint8_t *moved = {two}; {two} = {d.pick('NULL', one)}; {one} = moved; }}",
            lambda: f"{one} = {self.test()} ? {two} : {d.pick('NULL', *self.places)};",
            f"{{ uint8_t *moved = realloc({one}, {size}); if (moved) {one} = moved; }}",
            f"memcpy(&{one}, &{two}, sizeof {one});",
            lambda: f"if ({self.test()}) {{ free({one}); flag = 1; }} if (flag) {one} = NULL;",
            lambda: f"flag = !!({self.test()});",
            self.use,
        )

    def statement(self, depth):
        d = self.d
        if depth == 0 or d.chance(0.6):
            return self.simple()

        def block():
            return (
                "{ " + "\n".join(self.statement(depth - 1) for _ in range(d.between(1, 2))) + " }"
            )

        i = f"i{depth}"
        return d.pick(
            lambda: f"if ({self.test()}) {block()}",
            lambda: f"if ({self.test()}) {block()} else {block()}",
            lambda: f"for (int {i} = 0; {i} < {d.pick(2, 11, '(b & 3)')}; {i}++) {block()}",
            lambda: (
                f"{{ uint8_t own[2] = {{0}}, *before = p; if ({self.test()}) p = own; {self.use()} "
                f"if ({d.pick('p == own', 1, self.test)}) p = before; }}"
            ),
        )

    def body(self, most):
        d = self.d
        statements = [self.statement(2) for _ in range(d.between(2, most))]
        head = f"uint8_t *p = calloc(1, 2), *q = {d.pick('NULL', 'p', 'p', *self.places[2:])};"
        return "\n".join([head, "int flag = 0;", *statements, self.use(), self.use()])


def write(d):
    state = [d.store()("uint8_t *") for _ in range(d.pick(0, 1, 1, 2))]
    if state and state[0].startswith("k->") and d.chance(0.3):
        state.append(state[0].replace("k->", "other->"))
    for _ in range(d.between(1, 2) if state else 1):
        d.entry(_Pointers(d, state).body(3 if state else 5))
