// Calls: through pointers, into the host, and into a function's body.
#include "interpret/Interpreter.h"

namespace engine {

namespace {

// These bound the size of the answer. A call that is not recorded is analysed all the same, but
// placement cannot cut inside it.
constexpr unsigned DeepestRecordedFrame = 8;
constexpr size_t MostRecordedFrames = 4096;
// This bounds the engine's own stack. Passing it is a refusal.
constexpr unsigned DeepestCall = 256;

} // namespace

bool Interpreter::runEntry(const EntrySpec &spec, Function &function, Invocation &call) {
  if (entry && (entry->pins != spec.pins || entry->local != spec.local))
    world.memoiser.forget();
  entry = &spec;
  path = {};
  inHost = spec.local;
  frames.clear();
  budget.beginEntry(spec);
  for (Function &each : world.program.functions)
    each.running = false;
  return invoke(function, call);
}

bool Interpreter::call(const Op &op) {
  const Call &shape = path.frame->function.calls[op.constant];
  Invocation call{op.site, {}, &shape, std::vector<Value>(shape.result.size())};
  for (const Slots &argument : shape.arguments)
    for (const Slot &slot : argument)
      call.arguments.push_back(registers[slot.reg]);

  const Value &pointer = registers[shape.callee];
  if (!pointer.region)
    return accessor.checkAccess({pointer, 0, Extent::of(1)}, op.site);
  std::vector<Function *> callees;
  for (const Target &target : domain.regions[pointer.region].targets)
    callees.push_back(memory[target.object].function);
  if (std::ranges::count(callees, nullptr) || pointer.bits)
    return rules.refuse(op.site, "call through a pointer that may not be a function",
                        "keep function pointers in variables or tables of their own");
  if (!(callees.size() == 1 ? invoke(*callees[0], call) : callAnyOf(callees, pointer, call)))
    return false;
  for (size_t i = 0; i < shape.result.size(); i++)
    registers[shape.result[i].reg] = call.result[i];
  return true;
}

// A pointer to one of several functions is a branch with a side for each.
bool Interpreter::callAnyOf(const std::vector<Function *> &callees, const Value &pointer,
                            Invocation &call) {
  const Taint choice = rules.checkBranch(pointer.taint(), call.site, "call that a secret selects");
  const Taint outer = path.control;
  path.control.add(choice);
  path.undecided++;
  Call shape = *call.shape;
  shape.inLoop = true; // no side is sure to run, so none is a place to cut or cache
  const Memory::Epoch epoch = memory.beginEpoch();
  std::optional<Delta> joined;
  for (Function *callee : callees) {
    memory.rollBack(epoch);
    memory.tick();
    Invocation side{call.site, call.arguments, &shape, call.result};
    if (!invoke(*callee, side))
      continue;
    for (size_t i = 0; i < side.result.size(); i++)
      call.result[i] =
          joined ? domain.join(call.result[i], side.result[i], shape.result[i].width, choice)
                 : side.result[i];
    const Delta delta = memory.changes(epoch);
    joined = !joined ? delta : memory.merge(*joined, delta, [&](const Cell &a, const Cell &b) {
      return domain.join(a, b, choice);
    });
  }
  memory.endEpoch(epoch);
  path.undecided--;
  path.control = outer;
  if (joined)
    memory.reapply(*joined);
  return joined.has_value();
}

bool Interpreter::invoke(Function &function, Invocation &call) {
  if (path.frame) {
    path.frame->function.callees.insert(&function);
    if (path.frame->statement &&
        (function.defined || world.request.contracts.contains(function.name)))
      frames[path.frame->facts].statements[*path.frame->statement].calls.insert(function.name);
  }
  const auto pin = entry->pins.find(function.name);
  const bool pinned = pin != entry->pins.end();
  if (pinned && pin->second == Side::Ta)
    path.activity.effects |= Effect::Ta;
  const bool returned = pinned && pin->second == Side::Host && !inHost
                            ? invokeInHost(function, call)
                            : dispatch(function, call);
  return returned && (!path.frame || world.library.declassifyAfter(function, call));
}

// The host sees all that the function reads and, if it is active, decides all that it writes.
bool Interpreter::invokeInHost(Function &function, Invocation &call) {
  const Memory::Scope scope = memory.openScope();
  const Activity outer = std::exchange(path.activity, {});
  for (const Value &argument : call.arguments)
    path.activity.seen.add(argument.taint());
  inHost = true;
  const bool returned = dispatch(function, call);
  inHost = false;
  const Footprint footprint = memory.closeScope(scope);
  const std::string name = "`" + function.name + "`";

  Taint shown{without(path.activity.seen.label, Forged), path.activity.seen.trace};
  for (const Read &read : footprint.reads)
    if (read.loaded && (read.cell.label & Secret))
      shown.trace = read.cell.trace;
  shown.add(without(path.control.label, Forged), path.control.trace);
  rules.checkHostCall(shown, name, call.site);
  if (path.activity.effects & (Effect::Ta | Effect::Stateful))
    rules.refuse(call.site, name + " runs in the host but calls what must run in the TA",
                 "remove one of the two pins, or move that call out of " + name);
  path.activity.add(outer);
  path.activity.effects |= Effect::Host;
  if (!returned || world.request.passive || !path.frame)
    return returned;

  const Taint forged{
      Forged | PerCall,
      traces.origin(call.site, name + " runs in the host, which can return anything")};
  auto forge = [&](Cell cell) {
    if (cell.label & AnySecret)
      return cell;
    const uint8_t history = cell.history();
    const Pointer pointer = cell.pointer();
    cell = Cell::unknown({Label(cell.label | forged.label), forged.trace});
    cell.state = history | Cell::Written;
    cell.payload = Payload::ofPointer(pointer);
    return cell;
  };
  for (const Place &place : footprint.writes) {
    Object &object = memory[place.object];
    const Cell &cell = object.cells[place.offset];
    // A secret object is already secret, but the host has still chosen what it holds.
    if (cell.stickiness() && !(shown.label & Secret))
      accessor.storeByte(object, place.offset, Cell::unknown(forged), call.site);
    else
      accessor.storeByte(object, place.offset, forge(cell), call.site);
  }
  for (size_t i = 0; i < call.result.size(); i++) {
    std::array<Cell, 8> cells;
    const unsigned size = bytesIn(call.shape->result[i].width);
    for (unsigned byte = 0; byte < size; byte++)
      cells[byte] = forge(call.result[i].cell(byte));
    call.result[i] = Value::from(cells.data(), size);
  }
  return true;
}

bool Interpreter::dispatch(Function &function, Invocation &call) {
  const Request &request = world.request;
  if (std::ranges::count(request.random, function.name))
    return world.library.drawRandom(function, call);
  if (const auto contract = request.contracts.find(function.name);
      contract != request.contracts.end()) {
    if (contract->second.twin.empty())
      return world.library.applyContract(function, contract->second, call);
    Function *twin = world.program.find(contract->second.twin);
    if (!twin || !twin->defined)
      throw GiveUp{"the twin of `" + function.name + "` has no body", call.site};
    // The twin is not what runs, so nothing inside it may be cut or cached.
    return runOrReplay(*twin, call);
  }
  if (function.defined) {
    const int facts = frameFor(function, call);
    return facts >= 0 ? run(function, call, facts) : runOrReplay(function, call);
  }
  return world.library.callBuiltin(function, call);
}

bool Interpreter::runOrReplay(Function &function, Invocation &call) {
  return world.memoiser.runOrReplay(
      function, call, [this](Function &callee, Invocation &each) { return run(callee, each); });
}

// Where the call's statements are to be recorded, if it runs once and has any worth recording.
int Interpreter::frameFor(Function &function, const Invocation &call) {
  world.program.lower(function);
  if (!path.frame) {
    frames.push_back({&function});
    return 0;
  }
  if (!path.frame->statement || call.shape->inLoop || !call.shape->hasBody ||
      !function.hasStatements || path.frame->depth >= DeepestRecordedFrame ||
      frames.size() >= MostRecordedFrames || (path.frame->depth > 1 && !function.wrapper))
    return -1;
  for (size_t i = frames.size(); i-- > size_t(path.frame->facts);)
    if (FrameFacts &earlier = frames[i]; earlier.parent == path.frame->facts &&
                                         earlier.call == call.site &&
                                         earlier.function == &function) {
      earlier.repeats = true;
      return -1;
    }
  frames.push_back({&function, path.frame->facts, *path.frame->statement, call.site});
  return int(frames.size() - 1);
}

bool Interpreter::run(Function &function, Invocation &call, int facts) {
  if (function.running)
    return rules.refuse(call.site,
                        "`" + function.name + "` is recursive, so its stack has no bound",
                        "rewrite the recursion as a loop");
  if (path.frame && path.frame->depth >= DeepestCall)
    throw GiveUp{"calls are nested more than 256 deep", call.site};
  world.program.lower(function);
  size_t next = 0;
  for (const Parameter &parameter : function.parameters)
    for (const Slot &slot : parameter.slots) {
      if (next < call.arguments.size())
        function.registers[slot.reg] = call.arguments[next];
      next++;
    }
  if (next > call.arguments.size() || call.result.size() > function.result.size())
    return rules.refuse(call.site,
                        "this call does not match the definition of `" + function.name + "`",
                        "make the declaration and the definition agree");

  Frame own{function,
            path.frame,
            traces.enter(path.context(), call.site, &function),
            call.site,
            memory.depth(),
            budget.work,
            path.frame ? path.frame->depth + 1 : 1,
            facts};
  for (Local &local : function.locals) {
    const ObjectId id = memory.push(local.variable, facts).id;
    if (std::exchange(local.lastObject, id) != id)
      function.registers[local.address] = domain.pointerTo(
          domain.regions.to(id, local.fixedSize ? local.variable.size : Target::Unbounded));
    budget.work += 1 + local.variable.size / 16;
  }
  const uint64_t stepsAtStart = budget.steps;
  Value *const callerRegisters = std::exchange(registers, function.registers.data());
  path.frame = &own;
  function.running = true;
  if (facts >= 0)
    enterStatement(-1);
  const bool returned = follow(0, 0, nullptr);
  leaveStatement();

  for (size_t i = 0; returned && i < call.result.size(); i++) {
    Value &result = call.result[i] = registers[function.result[i].reg];
    const auto exit = std::ranges::find(function.blocks, Block::End::Return, &Block::end);
    // After several `return`s, the step that matters is the one that chose the value.
    if (Taint::urgency(result.label) && !exit->epilogue &&
        traces.kind(result.trace) != Traces::Kind::Control)
      result.trace = traces.extend(result.trace, Traces::Kind::Return, own.context, exit->site);
  }
  function.running = false;
  function.cost = budget.steps - stepsAtStart;
  path.frame = own.caller;
  registers = callerRegisters;
  memory.popTo(own.firstObject);
  return returned;
}

} // namespace engine
