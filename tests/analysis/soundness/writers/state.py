"""Idioms whose safety rests on what a handle or a global holds between calls."""

_COUNTS = ("size_t", "size_t", "uint8_t", "uint32_t", "int")


def stack(d):
    store, size = d.store(), d.between(3, 8)
    items, top = store("uint8_t", f"[{size}]"), store(d.pick(*_COUNTS))
    d.entry(f"if ({top} {d.slip(d.pick('>=', '=='), '>')} {size}) return 1; {items}[{top}++] = b;")
    d.entry(f"if ({d.slip(f'!{top}', f'{top} < 0')}) return 1; out[0] = {items}[--{top}];")


def ring(d):
    store, size, step = d.store(), d.pick(4, 6, 8), d.pick(1, 1, 2)
    items, at = store("uint8_t", f"[{size}]"), store(d.pick(*_COUNTS))
    advance = d.pick(
        lambda: f"{at} = ({at} + {step}) % {d.slip(size, size + 1)};",
        lambda: f"{at} += {step}; if ({at} {d.slip('>=', '>')} {size}) {at} = 0;",
    )
    d.entry(f"{items}[{at} + {step - 1}] = b; {advance}")
    d.add(f"if (a {d.slip('<', '<=')} {size // step}) {at} = a * {step};")


def append(d):
    store, size = d.store(), d.between(6, 12)
    items, used = store("uint8_t", f"[{size}]"), store("size_t")
    room = d.slip(f"{size} - {used}", f"{size + 1} - {used}", size)
    d.entry(f"if (n > {room}) return 1; memcpy({items} + {used}, in, n); {used} += n;")
    d.add(f"if (a {d.slip('<', '<=')} {used}) out[0] = {items}[a]; if (b == 1) {used} = 0;")


def sponge(d):
    store, size = d.store(), d.pick(4, 8)
    block, used = store("uint8_t", f"[{size}]"), store("size_t")
    d.entry(
        f"while (n) {{ size_t take = {d.slip(size, size + 1)} - {used}; if (take > n) take = n; "
        f"memcpy({block} + {used}, in, take); {used} += take; in += take; n -= take; "
        f"if ({used} == {size}) {used} = 0; }}"
    )
    d.add(f"{block}[{used}{d.slip('', ' + 1')}] = 128;")


def rejected(d):
    """A call that fails must leave the state in range too."""
    store = d.store()
    items, at = store("uint8_t", "[6]"), store(d.pick("size_t", "uint8_t"))
    d.entry(d.slip(f"if (a > 5) return 1; {at} = a;", f"{at} = a; if (a > 5) return 1;"))
    d.add(f"out[1] = {items}[{at}];")


def counter(d):
    """It overruns only after many calls."""
    store = d.store()
    items, count = store("uint8_t", "[8]"), store(d.pick("uint8_t", "int8_t", "uint32_t"))
    limit = d.slip(f"if ({count} < 127) ", "", f"if ({count} < 128) ")
    d.entry(f"{limit}{count}++; {items}[{count} >> 4] = 1;")


def window(d):
    """Two fields that bound each other."""
    store = d.store()
    items, start, size = store("uint8_t", "[8]"), store("size_t"), store("size_t")
    d.entry(f"if (a > 8 || n > {d.slip('8 - a', '8', '9 - a')}) return 1; {start} = a; {size} = n;")
    shrink = d.slip(f"{size}--;", "", f"if (b != 2) {size}--;")
    d.entry(f"if (!{size}) return 1; {start}++; {shrink}")
    check = d.pick("", f"if ({size} > 8 - {start} || {start} > 8) return 1;")
    d.entry(f"{check} memcpy(out, {items} + {start}, {size});")


def cursor(d):
    store = d.store()
    items, read, written = store("uint8_t", "[6]"), store("uint32_t"), store("uint32_t")
    d.entry(f"if ({written} {d.slip('<', '<=')} 6) {items}[{written}++] = b;")
    d.entry(f"if ({read} {d.slip('<', '<=')} {written}) out[0] = {items}[{read}++];")
    d.entry(f"{written} = 0; {d.slip(f'{read} = 0;', '')}")
    if d.chance(0.5):
        d.entry(f"memcpy(out, {items} + {read}, {written} - {read});")


def sized(d):
    """A field holds the size of an allocation."""
    store = d.store()
    data, size = store("uint8_t *"), store("size_t")
    grow = d.pick(
        lambda: (
            f"uint8_t *fresh = malloc(n); {d.slip('', f'{size} = n;')} if (!fresh) return 3; "
            f"free({data}); {data} = fresh; {size} = {d.slip('n', 'n + 1', f'n | {size}')};"
        ),
        lambda: (
            f"uint8_t *fresh = realloc({data}, n + 1); if (!fresh) return 3; {data} = fresh; "
            f"{d.slip('', f'if (n > {size})')} {size} = n + 1;"
        ),
    )
    d.entry(grow)
    d.entry(f"if ({data} && a {d.slip('<', '<=')} {size}) {data}[a] = 1;")
    if d.chance(0.5):
        d.entry(f"if ({size} > {d.slip(0, -1)}) {size}{d.slip('--', '++')};")


def vector(d):
    """A count, a capacity and an allocation."""
    store = d.store()
    data, used, room = store("uint8_t *"), store("size_t"), store("size_t")
    wider = d.pick(f"{room} + 2", f"2 * {room} + 1")
    d.entry(
        f"if ({used} {d.slip('==', '>')} {room}) {{ if ({room} > 8) return 1; "
        f"size_t size = {wider}; "
        f"{d.slip('', f'{room} = size;')} uint8_t *fresh = realloc({data}, size); "
        f"if (!fresh) return 3; {data} = fresh; {room} = size; }} "
        f"if ({data}) {data}[{used}++] = b;"
    )
    d.entry(f"if ({data} && a {d.slip('<', '<=')} {used}) out[0] = {data}[a];")
    cleared = d.slip(f"{used} = {room} = 0;", f"{used} = 0;", f"{room} = 0;")
    shrink = f"{data} = calloc(1, 1); {used} = 0; {room} = {data} != NULL;"
    d.entry(f"free({data}); {d.pick(f'{data} = NULL; {cleared}', shrink)}")


def half_made(d):
    """What a maker leaves in a global stays there when it fails."""
    own, last = d.member("uint8_t *"), d.variable("uint8_t *")
    d.setup(
        f"{own} = calloc(1, 1); if (!{own}) return 3; *{own} = b; "
        + d.slip(f"if (*{own} > 7) return 1; {last} = {own};", f"{last} = {own};")
        + f" if (*{own} > 7) return 1;"
    )
    d.entry(f"if ({last}) t[*{last}] = 1;")


def across(d):
    """What holds within each handle need not hold between two."""
    items, size = d.member("uint8_t *"), d.member("size_t")
    d.setup(f"{size} = (a & 7) + 1; {items} = calloc({size}, 1); if (!{items}) return 3;")
    bound = d.slip(size, size.replace("k->", "other->"))
    d.entry(f"if (a < {bound}) {items}[a] = 1;")
    if d.chance(0.5):
        theirs = size.replace("k->", "other->")
        d.entry(f"if ({theirs} {d.slip('<', '>')} {size}) {size} = {theirs};")


def twice(d):
    """One handle may be passed for both parameters."""
    mark = d.member("uint8_t")
    d.add(
        d.pick(
            lambda: f"t[k == other ? {d.slip(7, 8)} : 0] = {mark};",
            lambda: f"t[{d.slip(6, 7)} + (&{mark} == &{mark.replace('k->', 'other->')})] = 1;",
            lambda: f"t[{d.slip(6, 7)} + (k != other)] = {mark};",
        )
    )


PIECES = [stack, ring, append, sponge, rejected, counter, window, cursor, sized]
PIECES += [vector, half_made, across, twice]
