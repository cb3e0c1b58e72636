#include "service/Service.h"

namespace engine {

namespace {

bool takesHandle(const ParameterSpec &parameter) {
  return parameter.flow == Flow::Handle || parameter.flow == Flow::Restore;
}

// Entries that make handles go first, so that those that use them are rarely run twice.
int phaseOf(const EntrySpec &entry) {
  const bool makes =
      std::ranges::any_of(entry.parameters, [](auto &p) { return p.flow == Flow::New; });
  if (std::ranges::any_of(entry.parameters, [](auto &p) { return p.flow == Flow::Restore; }))
    return 1;
  return !std::ranges::any_of(entry.parameters, takesHandle) ? 0 : makes ? 2 : 3;
}

const ParameterSpec *missingHandle(World &world, const EntrySpec &entry) {
  for (const ParameterSpec &parameter : entry.parameters)
    if (takesHandle(parameter) && !world.states.kinds[parameter.kind].exists)
      return &parameter;
  return nullptr;
}

void initialiseGlobals(World &world) {
  for (const GlobalSecrets &secrets : world.program.globalSecrets)
    world.accessor.classify(world.memory[secrets.object], 0, secrets.ranges);
  for (ObjectId id = 1; id < world.memory.globalCount(); id++) {
    Object &object = world.memory[id];
    if (object.constant || object.external)
      continue;
    for (Cell &cell : object.cells)
      cell.stamp = 0;
    world.states.globals[id] = {
        object.cells, true,
        std::ranges::count(world.request.persistent, object.variable->name) > 0};
  }
}

// Nothing makes this kind, so its users are checked against what its declaration allows.
void assumeKind(World &world, const std::string &name) {
  const KindSpec &kind = *std::ranges::find(world.request.kinds, name, &KindSpec::name);
  Cell cell = Cell::unknown({Chosen});
  if (!kind.isPublic && kind.secret.empty())
    cell = Cell::unknown({Secret, world.traces.origin(world.program.siteAt(kind.at),
                                                      "no entry makes a `" + name +
                                                          "`, so all of it counts as secret")});
  State &state = world.states.kinds[name];
  state.cells.assign(kind.size, cell);
  state.exists = true;
  state.version++;
}

bool outdated(const EntryFacts &facts) {
  return !facts.ran || std::ranges::any_of(facts.consulted, [](const auto &consulted) {
    return consulted.first->version != consulted.second;
  });
}

// False once the budget is spent.
bool attempt(World &world, Interpreter &interpreter, const EntrySpec &entry, EntryFacts &facts) {
  try {
    analyseEntry(world, interpreter, entry, facts);
    return true;
  } catch (const GiveUp &failure) {
    facts.reached = false;
    facts.frames.clear();
    world.findings.muted = false;
    world.findings.add({Rule::Unsupported,
                        failure.site ? failure.site : world.program.siteAt(entry.at, entry.name),
                        "`" + entry.name + "` cannot be analysed: " + failure.reason,
                        failure.overBudget
                            ? "give that function a contract in the spec, or raise the budget with "
                              "PARTITIONER_STEPS, PARTITIONER_SECONDS or PARTITIONER_MEBIBYTES"
                            : "change the code so that this does not hold"});
    return !failure.overBudget;
  }
}

} // namespace

std::vector<EntryFacts> analyseService(World &world) {
  Interpreter interpreter(world);
  const std::vector<EntrySpec> &entries = world.request.entries;
  std::vector<EntryFacts> facts(entries.size());
  std::vector<size_t> order(entries.size());
  for (size_t i = 0; i < order.size(); i++)
    order[i] = i;
  std::ranges::sort(order, {}, [&](size_t i) { return std::pair{phaseOf(entries[i]), i}; });
  initialiseGlobals(world);

  for (;;) {
    const ParameterSpec *missing = nullptr;
    bool progressed = false;
    for (const size_t i : order) {
      if (const ParameterSpec *parameter = missingHandle(world, entries[i])) {
        missing = missing ? missing : parameter;
      } else if (outdated(facts[i])) {
        if (!attempt(world, interpreter, entries[i], facts[i]))
          return facts;
        progressed = true;
      }
    }
    if (!progressed && !missing)
      return facts;
    if (!progressed)
      assumeKind(world, missing->kind);
  }
}

} // namespace engine
