#include "service/Entry.h"

namespace engine {

namespace {

bool isOutput(const ParameterSpec &parameter) {
  return parameter.flow == Flow::Out || parameter.flow == Flow::InOut;
}

class EntryCall {
public:
  EntryCall(World &world, Interpreter &interpreter, const EntrySpec &entry, EntryFacts &facts)
      : world(world), memory(world.memory), interpreter(interpreter), entry(entry), facts(facts),
        site(world.program.siteAt(entry.at, entry.name)) {}

  void run() {
    Function *function = world.program.find(entry.function);
    if (!function || !function->defined)
      throw GiveUp{"it has no body"};
    world.program.lower(*function);
    world.rules.beginEntry(*function);
    world.heap.beginEntry();
    recallGlobals();
    for (const ParameterSpec &parameter : entry.parameters)
      objects.push_back(&make(parameter));
    Object *result = entry.result ? &make(*entry.result) : nullptr;
    Invocation call = arrange(*function, result);

    const uint64_t steps = world.budget.steps, refusals = world.findings.refusals;
    const Memory::Scope scope = memory.openScope();
    const bool returned = interpreter.runEntry(entry, *function, call);
    const Footprint footprint = memory.closeScope(scope);
    facts.steps = world.budget.steps - steps;
    facts.frames = std::move(interpreter.frames);
    pruneFrames(facts.frames);
    facts.reached = returned;
    note(footprint);
    if (!returned && refusals == world.findings.refusals)
      throw GiveUp{"no path through it returns: each stops, loops for ever or uses a null pointer"};
    if (!returned)
      return;

    for (size_t i = 0; result && i < call.result.size(); i++) {
      const Slot &slot = function->result[i];
      for (int64_t byte = 0; byte < bytesIn(slot.width) && slot.offset + byte < result->size();
           byte++)
        world.accessor.storeByte(*result, slot.offset + byte, call.result[i].cell(unsigned(byte)),
                                 site);
    }
    keepState(footprint);
    for (size_t i = 0; i < objects.size(); i++)
      conclude(entry.parameters[i], *objects[i]);
    if (entry.result)
      conclude(*entry.result, *result);
    world.rules.checkDeclassified();
  }

private:
  SiteId siteOf(const ParameterSpec &parameter) {
    return world.program.siteAt(parameter.at, entry.name);
  }

  void recallGlobals() {
    for (auto &[id, state] : world.states.globals)
      for (size_t i = 0; i < state.cells.size(); i++)
        memory[id].cells[i] = States::recall(state.cells[i], state.changes ? PerCall : 0);
  }

  Object &make(const ParameterSpec &parameter) {
    const std::string name = parameter.name.empty() ? "the result" : parameter.name;
    auto variable = std::ranges::find(facts.variables, name, &Variable::name);
    Object &object =
        memory.push(variable != facts.variables.end()
                        ? *variable
                        : facts.variables.emplace_back(Variable::Storage::Parameter, name,
                                                       siteOf(parameter), parameter.size),
                    -1);
    std::ranges::fill(object.cells, Cell::of(0));
    if (parameter.flow == Flow::In || parameter.flow == Flow::InOut) {
      const std::string note = "`" + name + "` is host data that is not SPLIT_CHOSEN";
      Cell cell = Cell::unknown({Chosen | PerCall});
      if (!parameter.chosen)
        cell = Cell::unknown({Forged | PerCall, world.traces.origin(siteOf(parameter), note)});
      if (parameter.maximum)
        cell.payload = Payload::ofNumber(world.domain.numbers.intern({*parameter.maximum}));
      std::ranges::fill(object.cells, cell);
    }
    const auto kind = std::ranges::find(world.request.kinds, parameter.kind, &KindSpec::name);
    if (kind != world.request.kinds.end()) {
      if (!world.request.semantics.hasMemberBounds)
        object.scalars = &kind->scalars;
      if (parameter.flow != Flow::New)
        recall(object, parameter, *kind);
      classify(object, kind->secret, kind->at, "part of `" + kind->name + "`");
    }
    classify(object, parameter.secret, parameter.at, "`" + name + "`");
    return object;
  }

  void classify(Object &object, const std::vector<Range> &ranges, const Position &at,
                const std::string &name) {
    for (const Range &range : ranges)
      world.accessor.classify(
          object, range.begin, range.end, false,
          world.traces.origin(world.program.siteAt(at), name + " is SPLIT_SECRET"));
  }

  // A restore function starts from the stored bytes alone.
  void recall(Object &object, const ParameterSpec &parameter, const KindSpec &kind) {
    const State &state = world.states.kinds[kind.name];
    world.states.consult(state);
    const Label stage = handleLabel(unsigned(facts.handles.size()));
    facts.handles.push_back(parameter.name);
    const auto size = uint32_t(std::min(state.cells.size(), object.cells.size()));
    for (const Range &range :
         parameter.flow == Flow::Restore ? kind.stored : std::vector{Range{0, size}})
      for (uint32_t i = range.begin; i < std::min(range.end, size); i++)
        object.cells[i] = States::recall(state.cells[i], stage);
  }

  // Passes each parameter as the calling convention has it: in registers, or by address.
  Invocation arrange(const Function &function, const Object *result) {
    Invocation call{site};
    auto addressOf = [&](const Object &object) {
      return world.domain.pointerTo(world.domain.regions.to(object.id, object.size()));
    };
    if (function.returnsInMemory && result)
      call.arguments.push_back(addressOf(*result));
    const size_t first = call.arguments.size();
    if (function.parameters.size() != first + objects.size())
      throw GiveUp{"its parameters are passed in a way that is not modelled"};
    for (size_t i = 0; i < objects.size(); i++) {
      const Parameter &passed = function.parameters[first + i];
      Object &object = *objects[i];
      // A value that the IR passes as a pointer is behind it, unless it is that pointer itself.
      const bool indirect =
          passed.pointsToCopy ||
          (passed.isPointer && object.size() != bytesIn(world.domain.pointerWidth));
      if (!entry.parameters[i].byValue || indirect) {
        call.arguments.push_back(addressOf(object));
        continue;
      }
      for (const Slot &slot : passed.slots) {
        const auto size = std::clamp<int64_t>(object.size() - slot.offset, 0, bytesIn(slot.width));
        call.arguments.push_back(
            Value::from(object.cells.data() + (size ? slot.offset : 0), unsigned(size)));
      }
    }
    call.result.resize(function.result.size());
    return call;
  }

  void note(const Footprint &footprint) {
    bool stateful = false;
    auto touch = [&](ObjectId id, std::set<std::string> &names) {
      const auto state = world.states.globals.find(id);
      if (state == world.states.globals.end())
        return;
      world.states.consult(state->second);
      const Variable &variable = *memory[id].variable;
      const bool changes = state->second.changes || &names == &facts.writtenGlobals;
      stateful |= changes;
      if (changes && variable.storage == Variable::Storage::Global)
        names.insert(variable.name);
    };
    for (const Read &read : footprint.reads)
      touch(read.place.object, facts.readGlobals);
    for (const Place &place : footprint.writes)
      touch(place.object, facts.writtenGlobals);
    facts.heap = world.heap.bytes();

    const Activity &activity = world.path.activity;
    stateful |= (activity.effects & (Effect::Ta | Effect::Stateful)) != 0;
    facts.needsTa = stateful || (activity.seen.label & AnySecret) ||
                    std::ranges::any_of(entry.parameters, [](auto &p) { return !p.kind.empty(); });
    if (entry.local && stateful)
      throw GiveUp{"it is `local`, but uses state or functions that are in the TA"};
    for (const Read &read : footprint.reads)
      if (entry.local && world.states.globals.contains(read.place.object))
        world.rules.checkLocalRead(read.cell.taint(), entry, site);
  }

  void keepState(const Footprint &footprint) {
    std::set<ObjectId> written;
    for (const Place &place : footprint.writes)
      written.insert(place.object);
    for (size_t i = 0; i < objects.size(); i++) {
      const ParameterSpec &parameter = entry.parameters[i];
      const bool changed = written.contains(objects[i]->id);
      if (parameter.flow == Flow::Handle && changed)
        facts.writtenHandles.insert(parameter.name);
      if (!parameter.kind.empty() && !parameter.consumed &&
          (changed || parameter.flow != Flow::Handle))
        world.states.keep(world.states.kinds[parameter.kind], objects[i]->cells,
                          "the handle `" + parameter.name + "`", siteOf(parameter));
    }
    // An allocation that is still live is state too, and later calls will make more of them.
    for (const ObjectId id : world.heap.live())
      if (!world.states.globals.contains(id) && !entry.local) {
        world.heap.makeSummary(id);
        world.states.globals[id] = {};
      }
    for (const ObjectId id : written)
      if (const auto found = world.states.globals.find(id); found != world.states.globals.end()) {
        State &state = found->second;
        const Variable &variable = *memory[id].variable;
        state.version += !std::exchange(state.changes, true);
        const bool global = variable.storage == Variable::Storage::Global;
        world.states.keep(state, memory[id].cells,
                          global ? "`" + variable.name + "`" : variable.name,
                          variable.site ? variable.site : site);
      }
  }

  void conclude(const ParameterSpec &parameter, Object &object) {
    std::vector<Label> &labels = facts.parameters[parameter.name];
    for (const Cell &cell : object.cells)
      labels.push_back(cell.label);
    if (!isOutput(parameter))
      return;
    std::vector<Cell> cells;
    cells.reserve(object.cells.size());
    for (int64_t i = 0; i < object.size(); i++)
      cells.push_back(world.accessor.loadByte(object, i));
    world.rules.checkOutput(entry, parameter, cells, siteOf(parameter));
  }

  World &world;
  Memory &memory;
  Interpreter &interpreter;
  const EntrySpec &entry;
  EntryFacts &facts;
  SiteId site;
  std::vector<Object *> objects;
};

} // namespace

void analyseEntry(World &world, Interpreter &interpreter, const EntrySpec &entry,
                  EntryFacts &facts) {
  EntryFacts fresh;
  fresh.variables = std::move(facts.variables);
  facts = std::move(fresh);
  facts.ran = facts.needsTa = true;
  world.memory.unwind();
  world.domain.identities.forgetSecrets();
  world.states.consulted.clear();
  world.findings.entry = entry.name;
  EntryCall(world, interpreter, entry, facts).run();
  facts.consulted = world.states.consulted;
}

} // namespace engine
