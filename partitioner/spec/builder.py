"""Builds statements from Lark's tree. Each method is a rule of grammar.lark."""

import bisect
import itertools
import re
from typing import Any

from lark import Token as LarkToken
from lark import Transformer

from partitioner.base.errors import InputError
from partitioner.base.source import Location
from partitioner.spec import syntax
from partitioner.spec.syntax import Clause, Expression, Name, Text, Token, Word

Children = list[Any]

MAX_TOKEN_LENGTH = 4096


class Builder(Transformer[LarkToken, list[syntax.Statement]]):
    def __init__(self, file: str, text: str) -> None:
        super().__init__(visit_tokens=False)
        self.file, self.source = file, text
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def at_offset(self, offset: int) -> Location:
        line = bisect.bisect_right(self.line_starts, offset)
        start = self.line_starts[line - 1]
        # Columns count bytes, but are not worth quadratic time on an enormous line.
        near = max(start, offset - MAX_TOKEN_LENGTH)
        return Location(
            self.file,
            line,
            near - start + len(self.source[near:offset].encode(errors="surrogateescape")) + 1,
        )

    def at(self, token: LarkToken) -> Location:
        return self.at_offset(token.start_pos or 0)

    def _bounded(self, text: str, first: LarkToken) -> tuple[str, Location]:
        if len(text) > MAX_TOKEN_LENGTH:
            raise InputError(self.at(first), f"this is over {MAX_TOKEN_LENGTH:,} characters long")
        return text, self.at(first)

    # Words

    def name(self, children: Children) -> Name:
        return Name(*self._bounded(str(children[0]), children[0]))

    def number(self, children: Children) -> Token:
        return Token(*self._bounded(str(children[0]), children[0]))

    def text(self, children: Children) -> Text:
        joined = "".join(re.sub(r'\\(["\\])', r"\1", string[1:-1]) for string in children)
        return Text(*self._bounded(joined, children[0]))

    def reference(self, children: Children) -> Name:
        file, *parts = children
        return Name(*self._bounded(".".join(parts), parts[0]), file and file[1:-1])

    def group(self, children: Children) -> list[LarkToken]:
        return [t for child in children for t in (child if isinstance(child, list) else [child])]

    def expression(self, children: Children) -> Expression:
        tokens = self.group(children)
        text = str(tokens[0]) + "".join(
            (" " if left.end_pos != right.start_pos else "") + right
            for left, right in itertools.pairwise(tokens)
        )
        return Expression(*self._bounded(text, tokens[0]))

    def range(self, children: Children) -> syntax.Range:
        return syntax.Range(*children)

    def why(self, children: Children) -> Any:
        return children[0]

    success = why

    def type_name(self, children: Children) -> Name:
        if len(children) > 1 and children[:-1] not in (["struct"], ["union"]):
            raise InputError(self.at(children[1]), f"expected `;` after `{children[0]}`")
        return Name(*self._bounded(" ".join(children), children[0]))

    def word(self, children: Children) -> Word:
        return Word(children[0], tuple(children[1:]))

    def result_word(self, children: Children) -> Word:
        return Word(self.name(children), tuple(children[1:]))

    def parameter(self, children: Children) -> syntax.Parameter:
        *words, last, members, count = children
        if last.arguments:
            raise InputError(
                last.name.location,
                f"expected the parameter's name after `{last.name.text}(...)`",
                'the name comes last, as in `release("why") tag[16]`',
            )
        path = ".".join(each.text for each in (last.name, *members))
        return syntax.Parameter(tuple(words), Name(path, last.name.location), count)

    def fixed(self, children: Children) -> syntax.Fixed:
        return syntax.Fixed(children[0], self.value(children[1:]))

    def _sequence(self, children: Children) -> tuple[Any, ...]:
        return tuple(children)

    texts = references = parameters = accesses = parts = result = _sequence
    elements = members = _sequence

    # Statements

    def start(self, children: Children) -> Children:
        return children

    def _clause(self, children: Children) -> Clause:
        values = [child for child in children if not isinstance(child, LarkToken)]
        items = [item for v in values for item in (v if isinstance(v, tuple) else [v])]
        return Clause(self.name(children), tuple(items))

    setting = paths = names = rename = entry_option = kind_option = external_option = _clause

    def _modified(self, keyword: str, children: Children) -> Clause:
        *modifiers, items = filter(None, children)
        return Clause(Name(keyword, modifiers[0].location), items, tuple(modifiers))

    def flags(self, children: Children) -> Clause:
        return self._modified("flags", children)

    def random(self, children: Children) -> Clause:
        functions, result = children
        return Clause(Name("random", functions[0].location), functions, (result,) * bool(result))

    def pin(self, children: Children) -> Clause:
        return self._modified("pin", children)

    def timing_ok(self, children: Children) -> Clause:
        return self._modified("timing_ok", children)

    def bounds_ok(self, children: Children) -> Clause:
        why, accesses, function = children
        return self._modified("bounds_ok", [why, *accesses, (function,)])

    def was_public(self, children: Children) -> Clause:
        return self._modified("was_public", children)

    def ignore(self, children: Children) -> Clause:
        return self._modified("ignore", children)

    def body(self, children: Children) -> Clause:
        return self._modified("body", children)

    def service(self, children: Children) -> syntax.Service:
        return syntax.Service(self.name(children), children[1])

    def value(self, children: Children) -> str:
        if isinstance(children[0], Text):
            return '"' + re.sub(r'(["\\])', r"\\\1", children[0].text) + '"'
        return str(children[0].text) if children[0] else ""

    def define(self, children: Children) -> syntax.Define:
        name, parameters, value = children
        return syntax.Define(name, "".join(parameters or []), "1" if value is None else value)

    def backend(self, children: Children) -> syntax.Backend:
        return syntax.Backend(children[0], tuple(children[1:]))

    def caller(self, children: Children) -> syntax.Caller:
        return syntax.Caller(*children)

    def entry(self, children: Children) -> syntax.Entry:
        name, parameters, result, alias, *options = children
        return syntax.Entry(name, parameters or (), result or (), alias, tuple(options))

    def kind(self, children: Children) -> syntax.Kind:
        name, c_type, size, *options = children
        if " " in name.text:
            name, c_type = Name(name.text.split()[1], name.location), c_type or name
        return syntax.Kind(name, c_type, size, tuple(options))

    def release(self, children: Children) -> bool:
        return bool(children[0] == "export")

    def declassify(self, children: Children) -> syntax.Declassify:
        return syntax.Declassify(*children)

    def external(self, children: Children) -> syntax.External:
        return syntax.External(children[0], tuple(children[1:]))

    def example(self, children: Children) -> syntax.Example:
        return syntax.Example(children[0], tuple(children[1:]))

    def call(self, children: Children) -> syntax.Call:
        return syntax.Call(children[0], tuple(children[1:]))

    def argument(self, children: Children) -> syntax.Argument:
        return syntax.Argument(*children)
