#include "service/Output.h"

#include "llvm/Support/JSON.h"

namespace engine {

namespace {

using llvm::json::Array;
using Json = llvm::json::Value;
using Record = llvm::json::Object;

Json text(const std::string &bytes) {
  return llvm::json::isUTF8(bytes) ? bytes : llvm::json::fixUTF8(bytes);
}

template <typename Items, typename Convert> Array listOf(const Items &items, Convert convert) {
  Array array;
  for (const auto &item : items)
    array.push_back(convert(item));
  return array;
}

void addCallees(const Function *function, std::set<std::string> &names) {
  if (names.insert(function->name).second)
    for (const Function *callee : function->callees)
      if (!callee->name.starts_with("llvm.") && !callee->name.starts_with("__split_"))
        addCallees(callee, names);
}

const char *nameOf(Obligation::Status status) {
  static constexpr const char *Statuses[] = {"proved", "open", "broken"};
  return Statuses[size_t(status)];
}

const char *nameOf(Obligation::Cause cause) {
  static constexpr const char *Causes[] = {"in-bounds",      "may-be-null",    "unknown-size",
                                           "past-member",    "smaller-member", "unknown-length",
                                           "unknown-offset", "null",           "no-pointer",
                                           "no-data",        "past-object"};
  static_assert(std::size(Causes) == size_t(Obligation::Cause::PastObject) + 1);
  return Causes[size_t(cause)];
}

class Writer {
public:
  explicit Writer(World &world) : world(world), sites(world.program.sites) {}

  Json analysis(const std::vector<EntryFacts> &facts) {
    Array entries;
    for (size_t i = 0; i < facts.size(); i++)
      entries.push_back(entry(world.request.entries[i], facts[i]));
    handles = {};
    Record kinds, globals;
    for (const auto &[name, state] : world.states.kinds)
      if (state.exists)
        kinds[name] = spans(state);
    for (const auto &[id, state] : world.states.globals)
      if (const Variable &variable = *world.memory[id].variable;
          state.changes && variable.storage == Variable::Storage::Global)
        globals[variable.name] = spans(state);

    Notes zeroed, hostIndices;
    for (const Function &function : world.program.functions)
      for (const Local &local : function.locals)
        if (local.variable.partlyWritten && local.variable.storage == Variable::Storage::Local)
          zeroed.emplace(local.variable.site, local.variable.name);
    std::map<std::pair<std::string, unsigned>, Label> lines;
    for (SiteId id = 1; id < sites.size(); id++) {
      if (sites[id].hostIndex)
        hostIndices.emplace(id, "must stay within its array");
      if (sites[id].ran)
        lines[{sites[id].file, sites[id].line}] |= sites[id].seen;
    }
    return Record{
        {"findings", listOf(world.findings.all, [&](auto &each) { return finding(each); })},
        {"entries", std::move(entries)},
        {"kinds", std::move(kinds)},
        {"globals", std::move(globals)},
        {"zeroed", notes(zeroed)},
        {"declassified", notes(world.findings.declassified)},
        {"waived", notes(world.findings.waived)},
        {"host_indices", notes(hostIndices)},
        {"lines", listOf(lines,
                         [&](auto &line) {
                           return Record{{"file", text(line.first.first)},
                                         {"line", line.first.second},
                                         {"label", label(line.second)}};
                         })},
        {"steps", world.budget.work}};
  }

  Json obligations() const {
    Array array;
    for (SiteId id = 0; id < sites.size(); id++)
      if (const std::optional<Obligation::Cause> cause = world.obligations.at(id)) {
        Record record = place(id);
        record["status"] = nameOf(Obligation{*cause}.status());
        record["cause"] = nameOf(*cause);
        array.push_back(std::move(record));
      }
    return array;
  }

private:
  Record location(SiteId id) const {
    return Record{
        {"file", text(sites[id].file)}, {"line", sites[id].line}, {"column", sites[id].column}};
  }

  Record place(SiteId id) const {
    Record record = location(id);
    record["function"] = text(sites[id].function);
    return record;
  }

  Json label(Label bits) const {
    Record record;
    if (bits & AnySecret)
      record["secret"] = true;
    if (bits & (Forged | Chosen))
      record["integrity"] = bits & Forged ? "forged" : "chosen";
    if (bits & (PerCall | AnyHandle))
      record["stage"] = bits & PerCall ? "call" : "key";
    if (bits & Address)
      record["pointer"] = true;
    Array names;
    for (unsigned i = 0; i < std::min<size_t>(handles.size(), HandleCount); i++)
      if (bits & handleLabel(i))
        names.push_back(handles[i]);
    if (!names.empty())
      record["handles"] = std::move(names);
    return record;
  }

  Array spans(const std::vector<Label> &labels) const {
    Array array;
    for (size_t start = 0, end = 1; start < labels.size(); end++)
      if (end == labels.size() || computed(labels[end]) != computed(labels[start])) {
        array.push_back(Record{{"start", start}, {"end", end}, {"label", label(labels[start])}});
        start = end;
      }
    return array;
  }

  Array spans(const State &state) const {
    std::vector<Label> labels;
    labels.reserve(state.cells.size());
    for (const Cell &cell : state.cells)
      labels.push_back(cell.label | (cell.region() ? Address : 0));
    return spans(labels);
  }

  Array notes(const Notes &all) const {
    return listOf(all, [&](auto &note) {
      return Record{{"location", location(note.first)},
                    {"function", text(sites[note.first].function)},
                    {"text", text(note.second)}};
    });
  }

  Json finding(const Finding &finding) const {
    Record record = place(finding.site);
    record["rule"] = describe(finding.rule).name;
    record["entry"] = text(finding.entry);
    record["message"] = text(finding.message);
    record["fix"] = text(finding.fix);
    record["trace"] = listOf(finding.trace, [&](const TraceStep &step) {
      Record each = place(step.site);
      each["note"] = text(step.note);
      return each;
    });
    return record;
  }

  Json touch(const Touch &touch) const {
    static constexpr const char *Storages[] = {"local", "parameter", "global", "heap", "temporary"};
    std::vector<Range> sorted = touch.ranges, ranges;
    std::ranges::sort(sorted, {}, &Range::begin);
    for (const Range &range : sorted)
      if (!ranges.empty() && range.begin <= ranges.back().end)
        ranges.back().end = std::max(ranges.back().end, range.end);
      else
        ranges.push_back(range);
    return Record{
        {"storage", Storages[size_t(touch.variable->storage)]},
        {"name", text(touch.variable->name)},
        {"frame", std::max(touch.frame, 0)},
        {"declared", location(touch.variable->site)},
        {"size", touch.size},
        {"ranges", listOf(ranges, [](Range range) { return Array{range.begin, range.end}; })},
        {"label", label(touch.label)}};
  }

  Array touches(const std::map<ObjectId, Touch> &all) const {
    Array array;
    for (const auto &[id, each] : all)
      if (!each.variable->carried)
        array.push_back(touch(each));
    return array;
  }

  Json frame(const FrameFacts &frame) const {
    static constexpr const char *Effects[] = {"random", "declassify", "stateful", "heap",
                                              "abort",  "host",       "ta"};
    Array statements;
    for (const auto &[index, facts] : frame.statements) {
      Array effects;
      for (size_t bit = 0; bit < std::size(Effects); bit++)
        if (facts.activity.effects >> bit & 1U)
          effects.push_back(Effects[bit]);
      statements.push_back(
          Record{{"index", index},
                 {"steps", facts.steps},
                 {"repeats", frame.repeats || frame.function->repeatingStatements.contains(index)},
                 {"seen", label(facts.activity.seen.label)},
                 {"control", label(facts.control)},
                 {"reads", touches(facts.reads)},
                 {"writes", touches(facts.writes)},
                 {"effects", std::move(effects)},
                 {"calls", listOf(facts.calls, text)}});
    }
    return Record{{"function", text(frame.function->name)},
                  {"parent", frame.parent < 0 ? Json(nullptr) : Json(frame.parent)},
                  {"statement", frame.statement},
                  {"call", frame.parent < 0 ? Json(nullptr) : Json(location(frame.call))},
                  {"statements", std::move(statements)}};
  }

  Json entry(const EntrySpec &spec, const EntryFacts &facts) {
    handles = facts.handles;
    Record parameters;
    for (const auto &[name, labels] : facts.parameters)
      parameters[name] = spans(labels);
    std::set<std::string> functions;
    if (const Function *function = world.program.find(spec.function))
      addCallees(function, functions);
    return Record{{"name", spec.name},
                  {"reached", facts.reached},
                  {"needs_ta", facts.needsTa || !facts.reached},
                  {"steps", facts.steps},
                  {"parameters", std::move(parameters)},
                  {"written_handles", listOf(facts.writtenHandles, text)},
                  {"read_globals", listOf(facts.readGlobals, text)},
                  {"written_globals", listOf(facts.writtenGlobals, text)},
                  {"heap", facts.heap},
                  {"functions", listOf(functions, text)},
                  {"frames", listOf(facts.frames, [&](auto &each) { return frame(each); })}};
  }

  World &world;
  const std::deque<Site> &sites;
  std::vector<std::string> handles; // of the entry that is being written
};

} // namespace

void writeAnalysis(World &world, const std::vector<EntryFacts> &facts) {
  llvm::outs() << Writer(world).analysis(facts) << '\n';
}

void writeObligations(World &world) { llvm::outs() << Writer(world).obligations() << '\n'; }

} // namespace engine
