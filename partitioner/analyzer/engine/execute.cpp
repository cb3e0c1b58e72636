// The operations within a block, and the budget that they spend.
#include "arithmetic.h"
#include "interpreter.h"

#include <iostream>
#include <sys/resource.h>

namespace {

constexpr uint64_t StepsBetweenChecks = 1U << 20;
constexpr auto TimeBetweenProgress = std::chrono::seconds(10);
// The bytes by which an array of unknown length is modelled. Going past them is refused.
constexpr int64_t UnknownArraySize = 4096;

} // namespace

Interpreter::Interpreter(World &world)
    : world(world), memory(world.memory), domain(world.domain), traces(world.traces),
      findings(world.findings), sites(world.program.sites),
      started(std::chrono::steady_clock::now()), lastProgress(started) {}

bool Interpreter::execute(const Block &block) {
  spend(block.ops.size() + 1);
  for (const Op &op : block.ops) {
    Value &out = registers[op.out];
    const Value &a = registers[op.a], &b = registers[op.b];
    switch (op.code) {
    case Code::UDiv:
    case Code::SDiv:
    case Code::URem:
    case Code::SRem:
      dividing(a.label & Secret ? a.taint() : b.taint(), op.site);
      [[fallthrough]];
    default:
      out = calculate(domain.regions, op, a, b);
      if (forgedSecret(out.label))
        meet(out, op.site, a.taint(), b.taint());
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
    case Code::Garbage:
      // The optimiser leaves lanes undefined only where nothing uses them.
      out = world.request.optimised
                ? Value::unknown(op.width, {})
                : Value::unknown(
                      op.width,
                      {Secret | Plain | PerCall,
                       traces.origin(op.site, "this value is never set, so it counts as secret")});
      break;
    case Code::Offset:
      out = advance(domain.regions, op, a, Value::of(uint64_t(op.constant)), 1);
      break;
    case Code::Index:
      out = advance(domain.regions, op, b.known() ? a : confine(a), b, op.constant);
      break;
    case Code::Narrow:
      out = narrow(op);
      break;
    case Code::View: {
      Taint view{SecretView, traces.origin(op.site, "this field is SPLIT_SECRET")};
      view.add(a.taint());
      out = a.region ? Value::at(a.pointer(), view) : a;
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
        classify(memory[target.object], target.offset, frame->function.secrets[op.constant]);
      break;
    case Code::Call:
      if (!call(op))
        return false;
      break;
    case Code::Statement:
      if (frame->facts >= 0)
        enterStatement(int(op.constant));
      break;
    case Code::Unsupported:
      return refuse(op.site, frame->function.messages[op.constant] + " cannot be analysed",
                    "write it in plain C, or move it into a function that the spec declares "
                    "`external`, with a contract or a C twin");
    }
  }
  return true;
}

Value Interpreter::choose(const Op &op, const Value &test, const Value &yes, const Value &no) {
  if (test.known())
    return test.bits ? yes : no;
  const Taint choice = op.code == Code::Select ? condition(test.taint(), op.site)
                                               : Taint{influence(test.label), test.trace};
  Value chosen = domain.join(yes, no, op.width, choice);
  meet(chosen, op.site, choice, yes.label & Secret ? yes.taint() : no.taint());
  return chosen;
}

Value Interpreter::mix(const Op &op) {
  Taint all, secret;
  for (const Register source : frame->function.lists[op.constant]) {
    all.add(operandTaint(registers[source]));
    if (registers[source].label & Secret)
      secret = registers[source].taint();
  }
  if (op.code == Code::MixDividing)
    dividing(secret, op.site);
  return Value::unknown(op.width, meet(all, op.site, secret));
}

Value Interpreter::pick(const Op &op) {
  const std::vector<Register> &table = frame->function.lists[op.constant];
  const Value &index = registers[op.a];
  if (index.known())
    return registers[index.bits < table.size() ? table[index.bits] : op.b];
  Value any = registers[op.b];
  for (const Register element : table)
    any = domain.join(any, registers[element], op.width, {influence(index.label), index.trace});
  meet(any, op.site, index.taint());
  return any;
}

Value Interpreter::narrow(const Op &op) {
  Value pointer = registers[op.a];
  if (!pointer.region)
    return pointer;
  const std::array<int64_t, 2> question{pointer.region, int64_t(pointer.bits)};
  if (op.asked != question) {
    const Pointer member = domain.regions.narrow(pointer.pointer(), op.constant);
    op.asked = question;
    op.answer = {member.region, member.displacement};
  }
  pointer.region = RegionId(op.answer[0]);
  pointer.bits = uint64_t(op.answer[1]);
  return pointer;
}

// Optimised IR has lost the bounds of members. An access of unknown extent that starts in a local's
// array is taken to stay between the scalar members around it.
Target Interpreter::amongArrays(Target target) {
  const Object &object = memory[target.object];
  if (target.step || !object.variable || object.variable->scalars.empty())
    return target;
  Target confined = target;
  for (const Range scalar : object.variable->scalars)
    if (scalar.end <= target.offset)
      confined.low = std::max<int64_t>(confined.low, scalar.end);
    else if (scalar.begin > target.offset)
      confined.high = std::min<int64_t>(confined.high, scalar.begin);
    else
      return target;
  return confined.low <= target.offset && target.offset < object.size() ? confined : target;
}

Value Interpreter::confine(Value pointer) {
  if (!world.request.optimised || !pointer.region)
    return pointer;
  Region region = domain.regions.resolve(pointer.pointer());
  for (Target &target : region.targets)
    target = amongArrays(target);
  const Pointer confined = domain.regions.intern(std::move(region));
  pointer.region = confined.region;
  pointer.bits = uint64_t(confined.displacement);
  return pointer;
}

void Interpreter::redeclare(const Op &op) {
  Object &object = memory[ObjectId(frame->firstObject + op.constant) | Memory::StackBit];
  if (op.code == Code::Allocate) {
    const Extent size = extent(registers[op.a], registers[op.b].bits, op.site);
    object.unsized |= size.most == Target::Unbounded;
    Memory::grow(object, size.most == Target::Unbounded ? UnknownArraySize : size.most);
  }
  spend(object.size() / 8);
  for (int64_t i = 0; i < object.size(); i++)
    if (object.cells[i].history() != Cell::Unwritten)
      memory.write(object, i, {.state = uint8_t(Cell::Unwritten | object.cells[i].stickiness())});
}

void Interpreter::enterStatement(int index) {
  if (frame->statement == index)
    return;
  leaveStatement();
  frame->statement = index;
  frame->scope = memory.openScope();
  frame->outer = std::exchange(activity, {});
  frame->stepsAtStatement = steps;
  frames[frame->facts].statements[index].control |= control.label;
}

void Interpreter::leaveStatement() {
  if (!frame->statement)
    return;
  StatementFacts &facts = frames[frame->facts].statements[*frame->statement];
  facts.steps += steps - frame->stepsAtStatement;
  facts.activity.add(activity);
  facts.add(memory, memory.closeScope(frame->scope));
  activity.add(frame->outer);
  frame->statement.reset();
}

void Interpreter::checkBudget() {
  nextCheck = work + StepsBetweenChecks;
  // The innermost call that has had half of the entry's work is the one to look at.
  const Frame *busy = frame;
  while (busy && busy->caller && 2 * (work - busy->workAtStart) < work - workAtEntry)
    busy = busy->caller;
  if (!busy)
    return;
  const auto now = std::chrono::steady_clock::now();
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(now - started).count();
  if (now - lastProgress > TimeBetweenProgress) {
    lastProgress = now;
    std::cerr << "analysing `" << entry->name << "`, in `" << busy->function.name
              << "`: " << work / 1000000 << " million steps, " << seconds << " s\n";
  }

  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const Request &limits = world.request;
  std::string limit;
  if (work > limits.stepLimit || domain.identities.exhausted() || memory.now() > INT32_MAX)
    limit = std::to_string(limits.stepLimit) + " steps";
  else if (uint64_t(usage.ru_utime.tv_sec) >= limits.secondLimit)
    limit = std::to_string(limits.secondLimit) + " s of processor time";
  else if (uint64_t(usage.ru_maxrss) / 1024 > limits.mebibyteLimit)
    limit = std::to_string(limits.mebibyteLimit) + " MiB";
  if (!limit.empty())
    throw GiveUp{"`" + busy->function.name + "` used up the budget of " + limit,
                 busy->function.site, true};
}
