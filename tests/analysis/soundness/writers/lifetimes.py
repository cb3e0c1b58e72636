"""Idioms with pointers that may be null, freed or out of scope."""


def temporary(d):
    use = d.slip("out[2] = p[0]; free(p);", "free(p); out[2] = p[0];", "free(p + (a == 3));")
    check = d.slip("if (!p) return 3;", "", "if (!p && n) return 3;")
    d.add(f"uint8_t *p = malloc(n + {d.slip(1, 0)}); {check} memcpy(p, in, n); p[n] = 1; {use}")


def optional(d):
    d.add(
        d.pick(
            lambda: f"uint8_t *p = b > 2 ? t : NULL; if (b > {d.slip(2, 1)}) out[3] = *p;",
            lambda: (
                "uint8_t *p = calloc(1, 4); if (!p) return 3; if (a == 2) free(p); "
                f"if (a != {d.slip(2, 1)}) {{ out[6] = p[3]; free(p); }}"
            ),
            lambda: (
                "uint8_t *p = a > 8 ? calloc(1, 8) : t; if (!p) return 3; p[7] = 1; "
                f"if ({d.slip(d.pick('p != t', 'a > 8'), 'a >= 8', 'p')}) free(p);"
            ),
        )
    )


def scope(d):
    def returned():
        storage = d.slip("static const ", "")
        body = f"{storage}uint8_t own[2] = {{1, 2}}; return which == 3 ? own : from;"
        choose = d.helper("const uint8_t *", "const uint8_t *from, int which", body)
        return f"out[5] = *{choose}(t, b);"

    def stored():
        body = f"uint8_t own = 1, *before = *at; *at = &own; **at = 2; {d.slip('', 'if (which)')} "
        borrow = d.helper("void", "uint8_t **at, int which", body + "*at = before;")
        return f"uint8_t *p = t; {borrow}(&p, b); out[5] = *p;"

    d.add(
        d.pick(
            lambda: (
                "uint8_t *p = t; { uint8_t own[2] = {1, 2}; if (a == 3) p = own; out[4] = p[1]; "
                f"{d.slip('p = t;', '')} }} out[5] = p[0];"
            ),
            lambda: (
                "uint8_t *p = t; for (size_t i = 0; i < n; i++) { uint8_t own = i; p = &own; "
                f"{d.slip('', 'if (in[i] == 2) break;')} t[1] ^= *p; p = t; }} out[5] = *p;"
            ),
            returned,
            stored,
        )
    )


def cleanup(d):
    done = d.name("done")
    early = f"if (b == 2) {{ free(p); {d.slip('p = NULL;', '')} goto {done}; }}"
    d.add(
        f"uint8_t *p = malloc(4), *q = NULL; if (!p) goto {done}; {early}\n"
        f"q = malloc(4); if ({d.slip('!q', '!p')}) goto {done}; *p = *q = 1; "
        f"{done}: free(p); free({d.slip('q', 'q ? q : p')});"
    )


def grow(d):
    failure = d.slip("free(p); return 3;", "free(p); free(p); return 3;", "")
    d.add(
        "uint8_t *p = calloc(2, 2); if (!p) return 3;\n"
        f"uint8_t *q = realloc(p, n + {d.slip(4, 3)}); if (!q) {{ {failure} }} "
        f"q[3] = {d.slip('q', 'p')}[0]; free(q);"
    )


def many(d):
    count = d.pick(2, 3)
    d.add(
        f"uint8_t *all[{count}]; for (int i = 0; i < {count}; i++) all[i] = calloc(1, 2); "
        f"free(all[0]); {d.slip('all[0] = NULL;', '', 'all[1] = NULL;')} "
        f"if (a < {count}) {{ uint8_t *p = all[a]; if (p) p[1] = 1; }} "
        f"for (int i = 0; i < {count}; i++) free(all[i]);"
    )


def each_turn(d):
    d.add(
        "uint8_t *last = NULL; for (size_t i = 0; i < n; i++) { uint8_t *p = calloc(1, i + 1); "
        f"if (!p) break; if (last) last[i{d.slip(' - 1', '')}] = 1; "
        f" free(last); *p = {d.slip('in[i]', 'last ? *last : 0')}; "
        f"last = p; {d.slip('', 'if (in[i] == 4) free(p);')} }} free(last);"
    )


def kept(d):
    slot = d.store()("uint8_t *")
    d.entry(f"if (!{slot}) {slot} = calloc(1, 4); if (!{slot}) return 3;")
    clear = d.slip(f"{slot} = NULL;", "", f"if (b == 1) return 1; {slot} = NULL;")
    d.entry(f"free({slot}); {clear}")
    d.add(f"if ({d.slip(slot, 'b')}) {slot}[{d.slip(3, 4)}] = 1;")


def shared(d):
    """An allocation moves to another owner, and the first must let go of it."""
    own, last = d.member("uint8_t *"), d.store()("uint8_t *")
    d.setup(f"{own} = calloc(1, 4);")
    target = d.pick(last, own.replace("k->", "other->"))
    d.entry(f"{target} = {own}; {d.slip(f'{own} = NULL;', '')}")
    d.entry(f"free({own}); {own} = NULL;")
    d.entry(f"if ({target}) out[0] = *{target};")


def siblings(d):
    """Allocations that one line made in two calls are two objects."""
    store = d.store()
    new, old = store("uint8_t *"), store("uint8_t *")
    d.entry(f"{old} = {new}; {new} = calloc(1, 4);")
    d.entry(f"if ({new} && {old} && {new} {d.pick('-', '>', '!=')} {old}) t[{d.slip(7, 8)}] = 1;")


def wiped(d):
    """A pointer of which only some bytes are overwritten points nowhere."""
    size = d.slip("(a & 1) * sizeof p", "a & 7")
    d.add(f"uint8_t *p = t; memset(&p, 0, {size}); if (p) out[0] = *p;")


PIECES = [temporary, optional, scope, scope, cleanup, grow, many, each_turn, kept, shared]
PIECES += [siblings, wiped]
