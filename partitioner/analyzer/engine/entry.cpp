#include "entry.h"

namespace {

constexpr const char *PlainCopyFix =
    "if these bytes are public wherever they are kept, declassify them where they are computed; "
    "to hand out a secret, export it in the spec";

bool isOutput(const ParameterSpec &parameter) {
  return parameter.flow == "out" || parameter.flow == "inout";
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
    world.running = function;
    recallLasting();
    for (const ParameterSpec &parameter : entry.parameters)
      objects.push_back(&make(parameter));
    Object *result = entry.result ? &make(*entry.result) : nullptr;
    Invocation call = arrange(*function, result);

    const uint64_t steps = interpreter.steps, refusals = world.findings.refusals;
    const Memory::Scope scope = memory.openScope();
    const bool returned = interpreter.runEntry(entry, *function, call);
    const Footprint footprint = memory.closeScope(scope);
    facts.steps = interpreter.steps - steps;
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
        interpreter.put(*result, slot.offset + byte, call.result[i].cell(unsigned(byte)), site);
    }
    keepState(footprint);
    for (size_t i = 0; i < objects.size(); i++)
      conclude(entry.parameters[i], *objects[i]);
    if (entry.result)
      conclude(*entry.result, *result);
    for (const Declassified &byte : interpreter.declassified)
      if (staysSecret(byte.identity))
        world.blame("secret-leak", byte.trace, byte.site,
                    "plain copy of a secret that stays in the TA is declassified",
                    "if the bytes are public, declassify them before they are copied",
                    "is declassified");
  }

private:
  SiteId siteOf(const ParameterSpec &parameter) {
    return world.program.siteAt(parameter.at, entry.name);
  }

  bool staysSecret(Identity identity) {
    return world.domain.identities.mayBeIn(identity, world.kept, notKept);
  }

  void recallLasting() {
    for (auto [id, live] : interpreter.liveness)
      memory[live].cells = {Cell::of(0)};
    for (auto &[id, state] : world.lasting)
      for (size_t i = 0; i < state.cells.size(); i++)
        memory[id].cells[i] = World::recall(state.cells[i], state.changes ? PerCall : 0);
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
    if (parameter.flow == "in" || parameter.flow == "inout") {
      const std::string note = "`" + name + "` is host data that is not SPLIT_CHOSEN";
      Cell cell = Cell::unknown({Chosen | PerCall});
      if (!parameter.chosen)
        cell = Cell::unknown({Forged | PerCall, world.traces.origin(siteOf(parameter), note)});
      if (parameter.maximum)
        cell.identity = world.domain.identities.length(*parameter.maximum);
      std::ranges::fill(object.cells, cell);
    }
    const auto kind = std::ranges::find(world.request.kinds, parameter.kind, &KindSpec::name);
    if (kind != world.request.kinds.end()) {
      if (world.request.optimised)
        object.scalars = &kind->scalars;
      if (parameter.flow != "new")
        recall(object, parameter, *kind);
      classify(object, kind->secret, kind->at, "part of `" + kind->name + "`");
    }
    classify(object, parameter.secret, parameter.at, "`" + name + "`");
    return object;
  }

  void classify(Object &object, const std::vector<Range> &ranges, const Position &at,
                const std::string &name) {
    for (const Range &range : ranges)
      interpreter.classify(
          object, range.begin, range.end, false,
          world.traces.origin(world.program.siteAt(at), name + " is SPLIT_SECRET"));
  }

  // A restore function starts from the stored bytes alone.
  void recall(Object &object, const ParameterSpec &parameter, const KindSpec &kind) {
    const State &state = world.kinds[kind.name];
    world.consulted.emplace(&state, state.version);
    const Label stage = handleLabel(unsigned(facts.handles.size()));
    facts.handles.push_back(parameter.name);
    const auto size = uint32_t(std::min(state.cells.size(), object.cells.size()));
    for (const Range &range :
         parameter.flow == "restore" ? kind.stored : std::vector{Range{0, size}})
      for (uint32_t i = range.begin; i < std::min(range.end, size); i++)
        object.cells[i] = World::recall(state.cells[i], stage);
  }

  // Passes each parameter as the calling convention has it: in registers, or by address.
  Invocation arrange(const Function &function, const Object *result) {
    Invocation call{site};
    auto addressOf = [&](const Object &object) {
      return Value::at(world.domain.regions.to(object.id, object.size()));
    };
    if (function.returnsInMemory && result)
      call.arguments.push_back(addressOf(*result));
    const size_t first = call.arguments.size();
    if (function.parameters.size() != first + objects.size())
      throw GiveUp{"its parameters are passed in a way that is not modelled"};
    for (size_t i = 0; i < objects.size(); i++) {
      const Slots &slots = function.parameters[first + i];
      Object &object = *objects[i];
      const bool indirect = slots.size() == 1 && object.size() > 8;
      if (!entry.parameters[i].byValue || indirect) {
        call.arguments.push_back(addressOf(object));
        continue;
      }
      for (const Slot &slot : slots) {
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
      const auto state = world.lasting.find(id);
      if (state == world.lasting.end())
        return;
      world.consulted.emplace(&state->second, state->second.version);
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
    for (auto [id, size] : interpreter.allocated)
      facts.heap += size;

    const Activity &activity = interpreter.activity;
    stateful |= (activity.effects & (Effect::Ta | Effect::Stateful)) != 0;
    facts.needsTa = stateful || (activity.seen.label & AnySecret) ||
                    std::ranges::any_of(entry.parameters, [](auto &p) { return !p.kind.empty(); });
    if (entry.local && stateful)
      throw GiveUp{"it is `local`, but uses state or functions that are in the TA"};
    if (entry.local)
      refuseSecretGlobals(footprint);
  }

  // A local entry draws its own secrets. Those that are compiled in must stay in the TA.
  void refuseSecretGlobals(const Footprint &footprint) {
    for (const Read &read : footprint.reads)
      if (world.lasting.contains(read.place.object) && (read.cell.label & Secret))
        world.blame("secret-leak", read.cell.trace, site,
                    "secret global is used by `" + entry.name + "`, which runs in the host",
                    "remove `local` from the entry", "is read in the host");
  }

  void keepState(const Footprint &footprint) {
    std::set<ObjectId> written;
    for (const Place &place : footprint.writes)
      written.insert(place.object);
    for (size_t i = 0; i < objects.size(); i++) {
      const ParameterSpec &parameter = entry.parameters[i];
      const bool changed = written.contains(objects[i]->id);
      if (parameter.flow == "handle" && changed)
        facts.writtenHandles.insert(parameter.name);
      if (!parameter.kind.empty() && !parameter.consumed && (changed || parameter.flow != "handle"))
        world.keep(world.kinds[parameter.kind], objects[i]->cells,
                   "the handle `" + parameter.name + "`", siteOf(parameter));
    }
    // An allocation that is still live is state too, and later calls will make more of them.
    for (auto [id, live] : interpreter.liveness)
      if (!world.lasting.contains(id) && !memory[live].cells[0].equivalent(Cell::of(0)) &&
          !entry.local) {
        memory[id].many = true;
        interpreter.forgetMemos();
        world.lasting[id] = {};
      }
    for (const ObjectId id : written)
      if (const auto found = world.lasting.find(id); found != world.lasting.end()) {
        State &state = found->second;
        const Variable &variable = *memory[id].variable;
        state.version += !std::exchange(state.changes, true);
        const bool global = variable.storage == Variable::Storage::Global;
        world.keep(state, memory[id].cells, global ? "`" + variable.name + "`" : variable.name,
                   variable.site ? variable.site : site);
      }
  }

  void conclude(const ParameterSpec &parameter, Object &object) {
    std::vector<Label> &labels = facts.parameters[parameter.name];
    for (const Cell &cell : object.cells)
      labels.push_back(cell.label);
    if (!isOutput(parameter))
      return;
    const std::string name = parameter.name.empty() ? "the result of `" + entry.name + "`"
                                                    : "the output `" + parameter.name + "`";
    std::set<std::pair<TraceId, std::string>> reported;
    auto blame = [&](const char *rule, const Cell &cell, const std::string &message,
                     const char *fix) {
      if (reported.emplace(cell.trace, message).second)
        world.blame(rule, cell.trace, siteOf(parameter), message + name, fix,
                    "reaches the host in " + name);
    };
    for (int64_t i = 0; i < object.size(); i++) {
      const Cell cell = interpreter.fetch(object, i);
      const bool secret = cell.label & Secret;
      if (cell.region || (cell.label & Address))
        blame("secret-leak", cell, "an address in the TA reaches ",
              "hand out an offset or a handle");
      else if ((cell.label & Forged) && (parameter.released || secret))
        blame("forged-input", cell, "untrusted host data influences what is released in ",
              EndorseFix);
      if (secret && !parameter.released)
        blame("secret-leak", cell, "secret reaches ",
              "keep the secret in a handle; or, if this value is public by design, mark it "
              "SPLIT_RELEASE(\"why\")");
      else if (secret && !parameter.exported &&
               ((cell.label & Plain) || staysSecret(cell.identity)))
        blame("secret-leak", cell, "plain copy of a secret is released in ", PlainCopyFix);
    }
  }

  World &world;
  Memory &memory;
  Interpreter &interpreter;
  const EntrySpec &entry;
  EntryFacts &facts;
  SiteId site;
  std::vector<Object *> objects;
  std::vector<bool> notKept;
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
  world.consulted.clear();
  world.kept.clear();
  world.findings.entry = entry.name;
  EntryCall(world, interpreter, entry, facts).run();
  facts.consulted = world.consulted;
}
