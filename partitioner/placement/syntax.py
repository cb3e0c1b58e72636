"""What the source text allows: which functions can be copied, and which locals moved."""

import re
from pathlib import Path

from partitioner.model import ranges
from partitioner.model.analysis import Note
from partitioner.model.interface import Interface
from partitioner.model.program import Call, CType, Function, Global, Program, Range, Variable
from partitioner.model.ranges import Ranges
from partitioner.placement.confined import confined
from partitioner.placement.tree import Invocation, Node

_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
# A copy of a function that holds one of these would not mean what the original does.
_UNCOPYABLE = re.compile(
    r"^\s*#\s*(define|undef|include)|\b(__func__|__FUNCTION__|(__)?cleanup(__)?\s*\()", re.MULTILINE
)
_BEFORE_LEADING_CALL = re.compile(r"(return|\(\s*void\s*\)|if\s*\(\s*!?|[\w\s*]+=)?\s*")
_STORE = re.compile(r"=|\+\+|--")
_ADDRESS_OF = re.compile(r"(^|[(,=]|\*\s*\))\s*&\s*$")


def pointer_bytes(ctype: CType, offset: int = 0) -> Ranges:
    """The bytes that may hold an address. An array counts whole."""
    in_elements = ctype.category == "array" and ctype.element and pointer_bytes(ctype.element)
    if ctype.category == "pointer" or in_elements:
        return ((offset, offset + ctype.size),)
    return ranges.union(*(pointer_bytes(each.type, offset + each.offset) for each in ctype.fields))


def is_record(ctype: CType) -> bool:
    return ctype.category in ("struct", "union")


def own_range(node: Node) -> Range:
    """The text that a statement evaluates itself, its children left out."""
    return node.statement.condition or node.range


class Syntax:
    def __init__(self, program: Program, interface: Interface, zeroed: list[Note]) -> None:
        self._zeroed = {(each.location.file, each.location.line, each.text) for each in zeroed}
        self.functions = program.function_by_id
        self._statics = [each for each in program.globals if each.function]
        self._declassified = {(each.caller, each.callee) for each in interface.declassifications}
        self.confined = confined(program, interface)
        self._confined_globals = {each.name for each in program.globals if each.id in self.confined}
        self._files: dict[str, str] = {}

    def file(self, path: str) -> str:
        """A file's text with one character for each byte, so that ranges index it."""
        if path not in self._files:
            self._files[path] = Path(path).read_bytes().decode("latin-1")
        return self._files[path]

    def code(self, where: Range) -> str:
        """The text of a range without its comments."""
        return _COMMENT.sub(" ", self.file(where.file)[where.start : where.end]).strip()

    def statics(self, function: Function) -> list[Global]:
        return [each for each in self._statics if each.function == function.id]

    def names(self, where: Range, variable: Global) -> bool:
        return re.search(rf"\b{variable.name}\b", self.code(where)) is not None

    def is_initialised(self, variable: Global) -> bool:
        where = variable.range
        return bool(where and re.match(r"[^;,]*=", self.file(where.file)[where.end :]))

    def is_zeroed(self, variable: Variable) -> bool:
        return (variable.location.file, variable.location.line, variable.name) in self._zeroed

    def is_confined(self, node: Node) -> bool:
        """Whether a statement names something that the host library cannot hold."""
        calls = [call for call in node.frame.function.calls if node.range.holds(call.range)]
        callees = [*node.facts.calls, *(call.callee for call in calls)]
        return not self.confined.isdisjoint(callees) or self._names_confined(node.range)

    def _names_confined(self, where: Range) -> bool:
        return not self._confined_globals.isdisjoint(re.findall(r"\w+", self.code(where)))

    def can_copy(self, function: Function) -> bool:
        if not function.body or function.variadic or function.linkage == "weak":
            return False
        body = self.code(function.body)
        return (
            not _UNCOPYABLE.search(body)
            and "(" not in function.result.spelling
            and all(parameter.around_name for parameter in function.parameters)
            and all(
                _is_const(each.type) and len(re.findall(rf"\b{each.name}\b", body)) > 1
                for each in self.statics(function)
            )
        )

    def can_redirect(self, callee: Invocation) -> bool:
        """Whether this call can be sent to a copy of its function."""
        call = callee.call
        return (
            bool(call and call.name and call.close)
            and self.can_copy(callee.function)
            and callee.caller is not None
            # Such a call goes to a wrapper already.
            and (callee.caller.frame.function.id, callee.function.id) not in self._declassified
        )

    def is_pure(self, function: Function, where: Range) -> bool:
        """Whether either side can evaluate this text, from addresses and the variables it names."""
        busy = [*function.accesses, *(call.range for call in function.calls)]
        return not any(where.holds(each) for each in busy) and not self._names_confined(where)

    def loaded(self, function: Function, where: Range) -> set[int]:
        """The variables whose values, and not just addresses, a pure expression may need."""
        return {
            use.variable
            for use in function.uses_in(where)
            if (
                use.variable < len(function.parameters)
                or function.variables[use.variable].type.category != "array"
            )
            and (
                use.in_macro
                or not _ADDRESS_OF.search(
                    self.code(Range(where.file, where.start, use.range.start))
                )
                or function.variables[use.variable].type.category in ("pointer", "array")
            )
        }

    def is_only_call(self, node: Node, call: Call) -> bool:
        """Whether a statement makes this call first and always, then at most stores or tests it."""
        function, own, kind = node.frame.function, own_range(node), node.statement.kind
        before = self.code(Range(own.file, node.range.start, call.range.start))
        after = Range(own.file, call.range.end, own.end)
        if kind == "if":
            tests_only = not function.uses_in(after) and self.is_pure(function, after)
            if not (node.children and tests_only):
                return False
        elif kind not in ("expression", "declaration", "return") or self.code(after) != ";":
            return False
        stores = [each for each in function.accesses if call.range.holds(each)]
        return (
            _BEFORE_LEADING_CALL.fullmatch(before) is not None
            and not (kind == "expression" and "*" in before)
            and not any(_STORE.search(self.code(each)) for each in stores)
        )

    def is_plain_call(self, node: Node, call: Call) -> bool:
        """Whether, besides, evaluating the arguments again does no harm."""
        function = node.frame.function
        return self.is_only_call(node, call) and all(
            self.is_pure(function, argument) for argument in call.arguments
        )

    def can_redeclare(self, node: Node) -> bool:
        """Whether a declaration can be written again, one variable at a time."""
        variables = [node.frame.function.variables[index] for index in node.statement.declares]
        return not node.statement.declares_other and all(
            variable.around_name
            and variable.declaration
            and variable.declaration.declarator
            and variable.declaration.statement == node.range
            and not variable.declaration.variable_length
            and not (variable.declaration.initialiser and self.is_zeroed(variable))
            for variable in variables
        )

    def can_save(self, frame: Invocation, index: int, saved: Ranges) -> bool:
        """Whether these bytes of a variable mean the same in another call, and can be copied."""
        function = frame.function
        variable = function.variables[index]
        declaration = variable.declaration
        return not (
            ranges.common(pointer_bytes(variable.type), saved)
            or frame.places.count(frame.places[index]) > 1
            or variable.type.volatile
            or (index < len(function.parameters) and variable.type.category == "array")
            or (declaration and declaration.variable_length)
            or (declaration and re.search(r"\bregister\b", self.code(declaration.statement)))
            # The compiler may build a result of this type straight in the caller's memory.
            or (is_record(function.result) and variable.type.canonical == function.result.canonical)
        )

    def can_move(self, frame: Invocation, index: int) -> bool:
        """Whether a local can live in other memory, behind a pointer of the same name."""
        node = frame.declaration_of(index)
        return (
            node is not None
            and self.can_save(frame, index, ((0, frame.function.variables[index].type.size),))
            and self.can_redeclare(node)
            and not any(use.in_macro for use in frame.function.uses if use.variable == index)
            and not any(
                "goto" in other.statement.jumps and not other.children
                for other in frame.nodes
                if other.index < node.index
            )
        )


def _is_const(ctype: CType) -> bool:
    if ctype.category == "array" and ctype.element:
        return ctype.const or _is_const(ctype.element)
    return ctype.const
