#include "service/Service.h"

namespace engine {

namespace {

bool takesHandle(const ParameterSpec &Parameter) {
  return Parameter.Flow == Direction::Handle || Parameter.Flow == Direction::Restore;
}

/// Entries that make handles go first, so that those that use them are rarely run twice.
int phaseOf(const EntrySpec &Entry) {
  const bool Makes =
      std::ranges::any_of(Entry.Parameters, [](auto &P) { return P.Flow == Direction::New; });
  if (std::ranges::any_of(Entry.Parameters, [](auto &P) { return P.Flow == Direction::Restore; }))
    return 1;
  return !std::ranges::any_of(Entry.Parameters, takesHandle) ? 0 : Makes ? 2 : 3;
}

const ParameterSpec *missingHandle(World &W, const EntrySpec &Entry) {
  for (const ParameterSpec &Parameter : Entry.Parameters)
    if (takesHandle(Parameter) && !W.States.Kinds[Parameter.Kind].Exists)
      return &Parameter;
  return nullptr;
}

void initialiseGlobals(World &W) {
  for (const GlobalSecrets &Secrets : W.Prog.GlobalSecrets)
    W.Accessor.classify(W.Mem[Secrets.Obj], 0, Secrets.Ranges);
  W.States.keepPhases(W.Mem);
  for (ObjectId Id = 1; Id < W.Mem.globalCount(); Id++) {
    Object &Obj = W.Mem[Id];
    if (Obj.Constant || Obj.External)
      continue;
    for (Cell &C : Obj.Cells) {
      C.Stamp = 0;
      C.dropMarks();
    }
    const bool Persistent = std::ranges::count(W.Req.Persistent, Obj.Var->Name) > 0;
    KeptState &State = W.States.Globals[Id] = {Obj.Cells, true, Persistent};
    if (Persistent)
      Obj.Cells = State.Cells = W.States.loaded(State.Cells, Obj.Var->Name, true);
  }
  W.States.keepRelations(W.Mem, true);
}

/// Nothing makes this kind, so its users are checked against what its declaration allows.
void assumeKind(World &W, const std::string &Name) {
  const KindSpec &K = *std::ranges::find(W.Req.Kinds, Name, &KindSpec::Name);
  Cell C = Cell::unknown({Chosen});
  if (!K.IsPublic && K.SecretRanges.empty())
    C = Cell::unknown({FreshSecret, W.Traces.origin(W.Prog.siteAt(K.At),
                                                    "no entry makes a `" + Name +
                                                        "`, so all of it counts as secret")});
  KeptState &State = W.States.Kinds[Name];
  State.Cells.assign(K.Size, C);
  State.Relations = {};
  State.Phases = {};
  State.Cohorts.clear();
  State.Exists = true;
  State.Version++;
}

bool outdated(const EntryFacts &Facts) {
  return !Facts.Ran || std::ranges::any_of(Facts.Consulted, [](const auto &Consulted) {
    return Consulted.first->Version != Consulted.second;
  });
}

void setPrecision(World &W, Precision Level, bool Guarding) {
  // What was remembered with less precision would undo the gain.
  if (Level != Precision::Usual && !W.Dom.Exacting)
    W.Memos.forget();
  W.Dom.Numbers.Exacting = W.Dom.Exacting = Level >= Precision::Exacting;
  W.Dom.Thorough = Level >= Precision::Thorough;
  W.Dom.Guarding = W.Dom.Thorough && Guarding;
}

/// False once the budget is spent.
bool attempt(World &W, Interpreter &Interp, const EntrySpec &Entry, EntryFacts &Facts,
             bool ByLength) {
  try {
    analyseEntry(W, Interp, Entry, Facts, ByLength);
    return true;
  } catch (const GiveUp &Failure) {
    Facts.Reached = false;
    Facts.Frames.clear();
    W.Findings.Muted = false;
    W.Findings.add(
        {RuleId::Unsupported, Failure.Site ? Failure.Site : W.Prog.siteAt(Entry.At, Entry.Name),
         "`" + Entry.Name + "` cannot be analysed: " + Failure.Reason,
         Failure.OverBudget ? "give that function a contract in the spec, or raise the budget with "
                              "PARTITIONER_STEPS, PARTITIONER_SECONDS or PARTITIONER_MEBIBYTES"
                            : "change the code so that this does not hold"});
    W.Findings.OverBudget = Failure.OverBudget;
    return !Failure.OverBudget;
  }
}

} // namespace

std::vector<EntryFacts> findFixedPoint(World &W, const Approach &How) {
  Interpreter Interp(W);
  const std::vector<EntrySpec> &Entries = W.Req.Entries;
  std::vector<EntryFacts> Facts(Entries.size());
  std::vector<size_t> Order(Entries.size());
  for (size_t I = 0; I < Order.size(); I++)
    Order[I] = I;
  std::ranges::sort(Order, {}, [&](size_t I) { return std::pair{phaseOf(Entries[I]), I}; });
  initialiseGlobals(W);

  for (;;) {
    const ParameterSpec *Missing = nullptr;
    bool Progressed = false;
    for (const size_t I : Order) {
      if (const ParameterSpec *Parameter = missingHandle(W, Entries[I])) {
        Missing = Missing ? Missing : Parameter;
      } else if (outdated(Facts[I])) {
        const bool InFocus = How.Focus.empty() || How.Focus.contains(Entries[I].Name);
        const Precision Level = InFocus ? How.Level : Precision::Usual;
        setPrecision(W, Level, How.Guarding && !How.Unguarded.contains(Entries[I].Name));
        if (!attempt(W, Interp, Entries[I], Facts[I], Level == Precision::ByLength))
          return Facts;
        Progressed = true;
      }
    }
    if (!Progressed && !Missing)
      return Facts;
    if (!Progressed)
      assumeKind(W, Missing->Kind);
  }
}

} // namespace engine
