"""What the syntax allows: which functions can be copied, and which locals moved."""

from partitioner.base.source import Range
from partitioner.model import ranges
from partitioner.model.analysis import Analysis
from partitioner.model.interface import Interface
from partitioner.model.program import Call, CType, Function, Global, Program, Variable
from partitioner.model.ranges import Ranges
from partitioner.model.shapes import pointer_bytes
from partitioner.placement.confined import confined
from partitioner.placement.padding import Padding
from partitioner.placement.tree import Invocation, Node


def is_record(ctype: CType) -> bool:
    return ctype.category in ("struct", "union")


def own_range(node: Node) -> Range:
    """The text that a statement evaluates itself, its children left out."""
    return node.statement.condition or node.range


class Syntax:
    def __init__(self, program: Program, interface: Interface, analysis: Analysis) -> None:
        self.padding = Padding(program, analysis)
        self._repeating = {f for g in analysis.guards if g.repeats_text for f in g.functions}
        self.zeroed = zeroed = analysis.zeroed + self.padding.to_clear()
        self._zeroed = {(each.location.file, each.location.line, each.text) for each in zeroed}
        self.functions = program.function_by_id
        self._statics = [each for each in program.globals if each.function]
        self._declassified = {(each.caller, each.callee) for each in interface.declassifications}
        self.confined = confined(program, interface)

    def statics(self, function: Function) -> list[Global]:
        return [each for each in self._statics if each.function == function.id]

    def is_zeroed(self, variable: Variable) -> bool:
        return (variable.location.file, variable.location.line, variable.name) in self._zeroed

    def is_confined(self, node: Node) -> bool:
        """Whether a statement names something that the host library cannot hold."""
        named = node.frame.function.named_in(node.range)
        return not self.confined.isdisjoint([*node.facts.calls, *named])

    def can_copy(self, function: Function) -> bool:
        return (
            function.body is not None
            and not (function.not_copyable or function.variadic or function.linkage == "weak")
            and function.id not in self._repeating
            and "(" not in function.result.spelling
            and all(parameter.around_name for parameter in function.parameters)
            and all(
                _is_const(each.type) and each.id in function.references
                for each in self.statics(function)
            )
        )

    def can_redirect(self, callee: Invocation) -> bool:
        """Whether this call can be sent to a copy of its function."""
        call = callee.call
        return (
            bool(call and ((call.name and call.close) or call.respelled is not None))
            and self.can_copy(callee.function)
            and callee.caller is not None
            # Such a call goes to a wrapper already.
            and (callee.caller.frame.function.id, callee.function.id) not in self._declassified
        )

    def is_pure(self, function: Function, where: Range) -> bool:
        """Whether either side can evaluate this text, from addresses and the variables it names."""
        return not function.works_in(where) and self.confined.isdisjoint(function.named_in(where))

    def loaded(self, function: Function, where: Range) -> set[int]:
        """The variables whose values, and not just addresses, a pure expression may need."""
        found = set()
        for use in function.uses_in(where):
            category = function.variables[use.variable].type.category
            is_local_array = category == "array" and use.variable >= len(function.parameters)
            if not is_local_array and (not use.is_addressed or category in ("pointer", "array")):
                found.add(use.variable)
        return found

    def is_only_call(self, node: Node, call: Call) -> bool:
        """Whether a statement makes this call first and always, then at most stores or tests it."""
        function, form = node.frame.function, node.statement.call_form
        if form is None or form.call != call.range:
            return False
        if node.statement.kind == "if":
            after = Range(call.range.file, call.range.end, own_range(node).end)
            if not node.children or function.uses_in(after) or not self.is_pure(function, after):
                return False
        return not any(each.is_store and call.range.holds(each.range) for each in function.accesses)

    def is_plain_call(self, node: Node, call: Call) -> bool:
        """Whether, besides, evaluating the arguments again does no harm."""
        function = node.frame.function
        return self.is_only_call(node, call) and all(
            self.is_pure(function, argument.range) for argument in call.arguments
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
            or variable.is_register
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
