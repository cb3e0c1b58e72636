"""A random service, and the draft that the writers fill in."""

import random
import re
from dataclasses import dataclass

# An entry takes those that its body names. native/harness.h passes them.
PARAMETERS = {
    "out": "SPLIT_OUT uint8_t out[8]",
    "tag": 'SPLIT_RELEASE("mixed") uint8_t tag[4]',
    "echo": "SPLIT_OUT SPLIT_LEN(n, 12) uint8_t *echo",
    "k": "SPLIT_HANDLE @key *k",
    "other": "SPLIT_HANDLE @key *other",
    "in": 'SPLIT_CHOSEN("any") SPLIT_LEN(n, 12) const uint8_t *in',
    "n": 'SPLIT_CHOSEN("any") size_t n',
    "a": 'SPLIT_CHOSEN("any") size_t a',
    "b": 'SPLIT_CHOSEN("any") int b',
    "forged": "SPLIT_IN uint8_t forged",
}


@dataclass(frozen=True)
class Variable:
    """A member of the handle, or a global."""

    name: str
    declaration: str

    @property
    def is_pointer(self):
        return "*" in self.declaration


@dataclass(frozen=True)
class Program:
    """Each name at file scope begins with `prefix`, so that many programs fit in one unit."""

    seed: int
    prefix: str
    text: str
    entries: dict[str, list[str]]  # with their parameters; the first makes the handle, if any
    members: list[Variable]
    globals: list[Variable]
    timed: bool  # the timing rules are not waived

    @property
    def has_secrets(self):
        return bool(re.search(r"entropy|UNWRITTEN", self.text))


class Draft:
    """In a writer's C, `@` stands for the prefix, and `t` is eight zeroed bytes of the entry."""

    def __init__(self, seed, slipping=None):
        self.seed = seed
        self.random = random.Random(seed)
        self.slipping = slipping
        self.slips = 0
        self.timed = True
        self._names = 0
        self._members, self._globals, self._helpers = [], [], []
        self._setup, self._bodies = [], []

    def pick(self, *choices):
        """One of the choices, called if it is a function."""
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def between(self, low, high):
        return self.random.randint(low, high)

    def chance(self, share):
        return self.random.random() < share

    def slip(self, right, *wrong):
        """The right text, unless this is the program's one mistake."""
        mistake = self.random.choice(wrong)
        self.slips += 1
        return mistake if self.slips - 1 == self.slipping else right

    def name(self, stem):
        self._names += 1
        return f"{stem}{self._names}"

    def member(self, type, suffix="", initial=None):
        name = self.name("m")
        self._members.append(Variable(name, f"{type} {name}{suffix}"))
        if initial:
            self.setup(f"k->{name} = {initial};")
        return f"k->{name}"

    def variable(self, type, suffix="", initial=None):
        name = self.name("@g")
        value = f" = {initial}" if initial else ""
        self._globals.append(Variable(name, f"{type} {name}{suffix}{value}"))
        return name

    def store(self):
        """`member` or `variable`, for state that belongs together."""
        return self.random.choice([self.member, self.member, self.variable])

    def secret(self):
        """Four bytes of entropy in the handle."""
        if not any(each.name == "secret" for each in self._members):
            self._members.append(Variable("secret", "uint8_t secret[4]"))
            self._setup.insert(0, "entropy(k->secret, 4);")
        return "k->secret"

    def helper(self, result, parameters, body):
        name = self.name("@h")
        self._helpers.append(f"static {self._waiver()}{result} {name}({parameters}) {{\n{body}\n}}")
        return name

    def setup(self, code):
        """Adds to the entry that makes the handle."""
        self._setup.append(code)

    def entry(self, code):
        self._bodies.append([code])

    def add(self, code):
        """Adds a block to some entry."""
        if not self._bodies or self.chance(0.25):
            self.entry(f"{{ {code} }}")
        else:
            self.random.choice(self._bodies).append(f"{{ {code} }}")

    def finish(self):
        lines, entries = [], {}
        bodies = {f"@entry{i}": body for i, body in enumerate(self._bodies)}
        if self._members:
            fields = " ".join(f"MEMBER({each.declaration});" for each in self._members)
            lines.append(f"typedef struct {{ {fields} }} @key;")
            bodies = {"@make": self._setup} | bodies
        lines += [f"static {each.declaration};" for each in self._globals] + self._helpers
        for name, body in bodies.items():
            entries[name], text = self._entry(name, "\n".join(body))
            lines.append(text)

        prefix = f"p{self.seed}_"
        return Program(
            self.seed,
            prefix,
            "\n".join([*lines, ""]).replace("@", prefix),
            {name.replace("@", prefix): used for name, used in entries.items()},
            self._members,
            [Variable(each.name.replace("@", prefix), each.declaration) for each in self._globals],
            self.timed,
        )

    def _waiver(self):
        return "" if self.timed else 'SPLIT_TIMING_OK("only flows are tested") '

    def _entry(self, name, body):
        words = set(re.findall(r"\w+", body))
        words |= {"n"} if words & {"in", "echo"} else set()
        words |= {"in"} if "n" in words else set()
        words |= {"k"} if name == "@make" else set()
        used = [each for each in PARAMETERS if each in words]
        parameters = ", ".join(PARAMETERS[each] for each in used) or "void"
        if name == "@make":
            parameters = parameters.replace("SPLIT_HANDLE", "SPLIT_NEW")
        scratch = "uint8_t t[8] = {0};\n" if "t" in words else ""
        head = f"SPLIT_ENTRY {self._waiver()}int {name}({parameters})"
        return used, f"{head} {{\n{scratch}{body}\nreturn 0;\n}}"
