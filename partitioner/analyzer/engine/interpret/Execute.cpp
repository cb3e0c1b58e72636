// The operations within a block.
#include "domain/Transfer.h"
#include "interpret/Interpreter.h"

namespace engine {

bool Interpreter::execute(const Block &block) {
  budget.spend(block.ops.size() + 1);
  for (const Op &op : block.ops) {
    Value &out = registers[op.out];
    const Value &a = registers[op.a], &b = registers[op.b];
    switch (op.code) {
    case Code::UDiv:
    case Code::SDiv:
    case Code::URem:
    case Code::SRem:
      rules.checkDivision(a.label & Secret ? a.taint() : b.taint(), op.site);
      [[fallthrough]];
    default:
      out = calculate(domain, op, a, b);
      if (forgedSecret(out.label))
        rules.checkForged(out, op.site, a.taint(), b.taint());
      break;
    case Code::Select:
    case Code::Blend:
      out = choose(op, a, b, registers[op.c]);
      break;
    case Code::Mix:
    case Code::MixDividing:
      out = mix(op);
      break;
    case Code::Pick:
      out = pick(op);
      break;
    case Code::Undefined:
      out = undefined(op);
      break;
    case Code::Offset:
      out = advance(domain, op, a, Value::of(uint64_t(op.constant)), 1);
      break;
    case Code::Index:
      out = advance(domain, op, b.known() ? a : accessor.confine(a), b, op.constant);
      break;
    case Code::Narrow:
      out = accessor.selectMember(op, a);
      break;
    case Code::View: {
      Taint view{SecretView, traces.origin(op.site, "this field is SPLIT_SECRET")};
      view.add(a.taint());
      out = a.region ? domain.pointerTo(a.pointer(), view) : a;
      break;
    }
    case Code::Load:
    case Code::LoadPointer:
    case Code::LoadToUpdate:
      if (!load(op))
        return false;
      break;
    case Code::Store:
      if (!store(op))
        return false;
      break;
    case Code::Forget:
    case Code::Allocate:
      redeclare(op);
      break;
    case Code::Classify:
      for (const Target &target : domain.regions.resolve(a.pointer()).targets)
        accessor.classify(memory[target.object], target.offset,
                          path.frame->function.secrets[op.constant]);
      break;
    case Code::Call:
      if (!call(op))
        return false;
      break;
    case Code::Statement:
      if (path.frame->facts >= 0)
        enterStatement(int(op.constant));
      break;
    case Code::Unsupported:
      return rules.refuse(op.site,
                          path.frame->function.messages[op.constant] + " cannot be analysed",
                          "write it in plain C, or move it into a function that the spec declares "
                          "`external`, with a contract or a C twin");
    }
  }
  return true;
}

bool Interpreter::load(const Op &op) {
  const Value &pointer = registers[op.a];
  const unsigned size = bytesIn(op.width);
  std::array<Cell, 8> cells;
  // Setting one bit-field keeps the others, so the local must start as zeros.
  if (op.code == Code::LoadToUpdate && !accessor.zeroUnwritten(pointer, op.constant, size, op.site))
    return false;
  if (!accessor.load(pointer, op.constant, size, cells.data(), op.site,
                     op.code == Code::LoadPointer))
    return false;
  Value &out = registers[op.out] = Value::from(cells.data(), size);
  if (!out.region)
    out.bits &= maskOf(op.width);
  if (forgedSecret(out.label))
    rules.checkForged(out, op.site);
  Site &site = world.program.sites[op.site];
  site.seen |= out.label;
  site.ran = true;
  return true;
}

bool Interpreter::store(const Op &op) {
  Value &value = registers[op.b];
  const unsigned size = bytesIn(op.width);
  std::array<Cell, 8> cells;
  for (unsigned i = 0; i < size; i++) {
    // The register keeps the identity, so that storing it twice makes two copies of one byte.
    if (needsIdentity(value.labels[i], value.payload(i)))
      value.payloads[i] = Payload::ofIdentity(domain.identities.fresh()).packed();
    cells[i] = value.cell(i);
  }
  Site &site = world.program.sites[op.site];
  site.seen |= value.label;
  site.ran = true;
  return accessor.store(registers[op.a], op.constant, size, cells.data(), op.site);
}

Value Interpreter::choose(const Op &op, const Value &test, const Value &yes, const Value &no) {
  if (test.known())
    return test.bits ? yes : no;
  const Taint choice = op.code == Code::Select ? rules.checkBranch(test.taint(), op.site)
                                               : Taint{influence(test.label), test.trace};
  Value chosen = domain.join(yes, no, op.width, choice);
  rules.checkForged(chosen, op.site, choice, yes.label & Secret ? yes.taint() : no.taint());
  return chosen;
}

Value Interpreter::mix(const Op &op) {
  Taint all, secret;
  for (const Register source : path.frame->function.lists[op.constant]) {
    all.add(operandTaint(registers[source]));
    if (registers[source].label & Secret)
      secret = registers[source].taint();
  }
  if (op.code == Code::MixDividing)
    rules.checkDivision(secret, op.site);
  return Value::unknown(op.width, rules.checkForged(all, op.site, secret));
}

Value Interpreter::pick(const Op &op) {
  const std::vector<Register> &table = path.frame->function.lists[op.constant];
  const Value &index = registers[op.a];
  if (index.known())
    return registers[index.bits < table.size() ? table[index.bits] : op.b];
  Value any = registers[op.b];
  for (const Register element : table)
    any = domain.join(any, registers[element], op.width, {influence(index.label), index.trace});
  rules.checkForged(any, op.site, index.taint());
  return any;
}

Value Interpreter::undefined(const Op &op) {
  if (!world.request.semantics.unwrittenIsSecret)
    return Value::unknown(op.width, {});
  return Value::unknown(
      op.width, {Secret | Plain | PerCall,
                 traces.origin(op.site, "this value is never set, so it counts as secret")});
}

void Interpreter::redeclare(const Op &op) {
  Object &object = memory[ObjectId(path.frame->firstObject + op.constant) | Memory::StackBit];
  if (op.code == Code::Allocate) {
    const Extent size = accessor.extentOf(registers[op.a], registers[op.b].bits, op.site);
    Memory::resize(object, size.most, size.exact);
  }
  budget.spend(object.size() / 8);
  for (int64_t i = 0; i < object.size(); i++)
    if (object.cells[i].history() != Cell::Unwritten)
      memory.write(object, i, {.state = uint8_t(Cell::Unwritten | object.cells[i].stickiness())});
}

void Interpreter::enterStatement(int index) {
  if (path.frame->statement == index)
    return;
  leaveStatement();
  path.frame->statement = index;
  path.frame->scope = memory.openScope();
  path.frame->outer = std::exchange(path.activity, {});
  path.frame->stepsAtStatement = budget.steps;
  frames[path.frame->facts].statements[index].control |= path.control.label;
}

void Interpreter::leaveStatement() {
  if (!path.frame->statement)
    return;
  StatementFacts &facts = frames[path.frame->facts].statements[*path.frame->statement];
  facts.steps += budget.steps - path.frame->stepsAtStatement;
  facts.activity.add(path.activity);
  facts.add(memory, memory.closeScope(path.frame->scope));
  path.activity.add(path.frame->outer);
  path.frame->statement.reset();
}

} // namespace engine
