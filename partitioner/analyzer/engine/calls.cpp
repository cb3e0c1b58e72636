// Calls: through pointers, into the host, and into a function's body.
#include "interpreter.h"

namespace {

constexpr unsigned DeepestRecordedFrame = 8;
constexpr size_t MostRecordedFrames = 4096;
constexpr unsigned DeepestCall = 256;

} // namespace

const Value &Invocation::operator[](size_t argument) const {
  if (argument >= count() || shape->arguments[argument].empty())
    throw GiveUp{"a call has fewer arguments than its function needs", site};
  size_t slot = 0;
  for (size_t before = 0; before < argument; before++)
    slot += shape->arguments[before].size();
  return arguments[slot];
}

bool Interpreter::runEntry(const EntrySpec &spec, Function &function, Invocation &call) {
  if (entry && (entry->pins != spec.pins || entry->local != spec.local))
    forgetMemos();
  entry = &spec;
  frame = nullptr;
  control = {};
  undecided = 0;
  inHost = spec.local;
  activity = {};
  frames.clear();
  declassified.clear();
  allocated.clear();
  workAtEntry = work;
  for (Function &each : world.program.functions)
    each.running = false;
  return invoke(function, call);
}

bool Interpreter::call(const Op &op) {
  const Call &shape = frame->function.calls[op.constant];
  Invocation call{op.site, {}, &shape, std::vector<Value>(shape.result.size())};
  for (const Slots &argument : shape.arguments)
    for (const Slot &slot : argument)
      call.arguments.push_back(registers[slot.reg]);

  const Value &pointer = registers[shape.callee];
  if (!dereferences(pointer, op.site))
    return false;
  std::vector<Function *> callees;
  for (const Target &target : domain.regions[pointer.region].targets)
    callees.push_back(memory[target.object].function);
  if (std::ranges::count(callees, nullptr) || pointer.bits)
    return refuse(op.site, "call through a pointer that may not be a function",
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
  const Taint choice = condition(pointer.taint(), call.site, "call that a secret selects");
  const Taint outer = control;
  control.add(choice);
  undecided++;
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
  undecided--;
  control = outer;
  if (joined)
    memory.reapply(*joined);
  return joined.has_value();
}

bool Interpreter::invoke(Function &function, Invocation &call) {
  if (frame) {
    frame->function.callees.insert(&function);
    if (frame->statement && (function.defined || world.request.contracts.contains(function.name)))
      frames[frame->facts].statements[*frame->statement].calls.insert(function.name);
  }
  const auto pin = entry->pins.find(function.name);
  const bool pinned = pin != entry->pins.end();
  if (pinned && pin->second == "ta")
    activity.effects |= Effect::Ta;
  const bool returned = pinned && pin->second == "host" && !inHost ? invokeInHost(function, call)
                                                                   : dispatch(function, call);
  return returned && (!frame || declassifyAfter(function, call));
}

// The host sees all that the function reads and, if it is active, decides all that it writes.
bool Interpreter::invokeInHost(Function &function, Invocation &call) {
  const Memory::Scope scope = memory.openScope();
  const Activity outer = std::exchange(activity, {});
  for (const Value &argument : call.arguments)
    activity.seen.add(argument.taint());
  inHost = true;
  const bool returned = dispatch(function, call);
  inHost = false;
  const Footprint footprint = memory.closeScope(scope);
  const std::string name = "`" + function.name + "`";

  Taint shown{without(activity.seen.label, Forged), activity.seen.trace};
  for (const Read &read : footprint.reads)
    if (read.loaded && (read.cell.label & Secret))
      shown.trace = read.cell.trace;
  shown.add(without(control.label, Forged), control.trace);
  if (shown.label & Secret)
    report("secret-leak", shown, call.site, "secret reaches " + name + ", which runs in the host",
           "keep " + name + " in the TA, or give it only public data");
  if (activity.effects & (Effect::Ta | Effect::Stateful))
    refuse(call.site, name + " runs in the host but calls what must run in the TA",
           "remove one of the two pins, or move that call out of " + name);
  activity.add(outer);
  activity.effects |= Effect::Host;
  if (!returned || world.request.passive || !frame)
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
    cell.point(pointer);
    return cell;
  };
  for (const Place &place : footprint.writes) {
    Object &object = memory[place.object];
    const Cell &cell = object.cells[place.offset];
    // A secret object is already secret, but the host has still chosen what it holds.
    if (cell.stickiness() && !(shown.label & Secret))
      put(object, place.offset, Cell::unknown(forged), call.site);
    else
      put(object, place.offset, forge(cell), call.site);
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
    return drawRandom(function, call);
  if (const auto contract = request.contracts.find(function.name);
      contract != request.contracts.end()) {
    if (contract->second.twin.empty())
      return applyContract(function, contract->second, call);
    Function *twin = world.program.find(contract->second.twin);
    if (!twin || !twin->defined)
      throw GiveUp{"the twin of `" + function.name + "` has no body", call.site};
    // The twin is not what runs, so nothing inside it may be cut or cached.
    return runOrRecall(*twin, call);
  }
  if (function.defined) {
    const int facts = frameFor(function, call);
    return facts >= 0 ? run(function, call, facts) : runOrRecall(function, call);
  }
  if (const Builtin builtin = builtinNamed(function.name))
    return (this->*builtin)(call);
  refuse(call.site, "`" + function.name + "` has no body and no contract",
         "add the file that defines it to the sources, or declare it `external` in the spec, with "
         "what it reads and writes");
  answer(call, {PerCall});
  return true;
}

// Where the call's statements are to be recorded, if it runs once and has any worth recording.
int Interpreter::frameFor(Function &function, const Invocation &call) {
  world.program.lower(function);
  if (!frame) {
    frames.push_back({&function});
    return 0;
  }
  if (!frame->statement || call.shape->inLoop || !call.shape->hasBody || !function.hasStatements ||
      frame->depth >= DeepestRecordedFrame || frames.size() >= MostRecordedFrames ||
      (frame->depth > 1 && !function.wrapper))
    return -1;
  for (size_t i = frames.size(); i-- > size_t(frame->facts);)
    if (FrameFacts &earlier = frames[i]; earlier.parent == frame->facts &&
                                         earlier.call == call.site &&
                                         earlier.function == &function) {
      earlier.repeats = true;
      return -1;
    }
  frames.push_back({&function, frame->facts, *frame->statement, call.site});
  return int(frames.size() - 1);
}

bool Interpreter::run(Function &function, Invocation &call, int facts) {
  if (function.running)
    return refuse(call.site, "`" + function.name + "` is recursive, so its stack has no bound",
                  "rewrite the recursion as a loop");
  if (frame && frame->depth >= DeepestCall)
    throw GiveUp{"calls are nested more than 256 deep", call.site};
  world.program.lower(function);
  size_t next = 0;
  for (const Slots &parameter : function.parameters)
    for (const Slot &slot : parameter) {
      if (next < call.arguments.size())
        function.registers[slot.reg] = call.arguments[next];
      next++;
    }
  if (next > call.arguments.size() || call.result.size() > function.result.size())
    return refuse(call.site, "this call does not match the definition of `" + function.name + "`",
                  "make the declaration and the definition agree");

  Frame own{function,
            frame,
            traces.enter(frame ? frame->context : 0, call.site, &function),
            call.site,
            memory.depth(),
            work,
            frame ? frame->depth + 1 : 1,
            facts};
  for (Local &local : function.locals) {
    const ObjectId id = memory.push(local.variable, facts).id;
    if (std::exchange(local.lastObject, id) != id)
      function.registers[local.address] = Value::at(
          domain.regions.to(id, local.fixedSize ? local.variable.size : Target::Unbounded));
    work += 1 + local.variable.size / 16;
  }
  const uint64_t stepsAtStart = steps;
  Value *const callerRegisters = std::exchange(registers, function.registers.data());
  frame = &own;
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
  function.cost = steps - stepsAtStart;
  frame = own.caller;
  registers = callerRegisters;
  memory.popTo(own.firstObject);
  return returned;
}

bool Interpreter::declassifyAfter(const Function &callee, Invocation &call) {
  for (const DeclassificationSpec &spec : world.request.declassifications) {
    if (spec.callee != callee.name || spec.caller != frame->function.name)
      continue;
    activity.effects |= Effect::Declassify;
    findings.declassified.emplace(call.site, spec.why);
    if (spec.parameter) {
      Value pointer = call[*spec.parameter];
      pointer.bits += pointer.region ? spec.bytes.begin : 0;
      if (!declassifyAt(pointer, Extent::of(spec.bytes.end - spec.bytes.begin), call.site,
                        spec.exported))
        return false;
      continue;
    }
    for (size_t i = 0; i < call.result.size(); i++) {
      const Slot &slot = call.shape->result[i];
      std::array<Cell, 8> cells;
      for (unsigned byte = 0; byte < bytesIn(slot.width); byte++) {
        cells[byte] = call.result[i].cell(byte);
        if (spec.bytes.begin <= slot.offset + byte && slot.offset + byte < spec.bytes.end)
          declassify(cells[byte], call.site, spec.exported);
      }
      call.result[i] = Value::from(cells.data(), bytesIn(slot.width));
    }
  }
  return true;
}
