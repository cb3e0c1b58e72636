#include "service/Tries.h"
#include "service/Watched.h"

namespace engine {

namespace {

/// A further try may take this many steps, and three times those of the first.
constexpr uint64_t StepsToTryAgain = 10'000'000, MostStepsToRetry = 150'000'000;
constexpr uint64_t TimesForPhases = 20;
/// A false finding about labels is rare, and a true one should not wait a minute for its report.
constexpr uint64_t MostStepsToRetryLabels = 20'000'000;
/// The search for the fewest checks on stored fields stops at either. More checks are as sound.
constexpr uint64_t StepsToDropChecks = 40'000'000;
constexpr unsigned TriesToDropChecks = 40;
constexpr uint64_t TinyService = 20'000, SmallService = 2'000'000; // steps

/// The values that the service itself puts in a stored field, if they may come to bound something.
std::optional<Interval> rangeIn(World &W, const StoredField &Field) {
  const KeptState *State = Field.IsGlobal ? nullptr : &W.States.Kinds[Field.Owner];
  for (const auto &[Id, Each] : W.States.Globals)
    if (Field.IsGlobal && W.Mem[Id].Var->Name == Field.Owner)
      State = &Each;
  Interval Range{0, 0}; // a field that is new in this version loads as zero
  bool Tracked = false;
  for (const uint64_t At : Field.Offsets) {
    if (!State || At + Field.Size > State->Cells.size())
      return std::nullopt;
    const Value V = valueOf(Scalar(State->Cells).subspan(At, Field.Size));
    if (V.Rgn || (V.Label & AnySecret))
      return std::nullopt;
    Tracked |= V.Num || (State->Cells[At].State & Cell::Tracked);
    Range = Range.hull(W.Dom.rangeOf(V, 8 * Field.Size).Bounds);
  }
  const Interval Type = Interval::ofType(8 * Field.Size, Field.Signed);
  const bool Tells = Tracked && Type.covers(Range) && Range != Type && Range.High <= INT64_MAX;
  return Tells ? std::optional(Range) : std::nullopt;
}

bool leavesState(const EntrySpec &Entry, const EntryFacts &Facts) {
  return Facts.WritesShared || !Facts.WrittenHandles.empty() ||
         std::ranges::count(Entry.Parameters, Direction::New, &ParameterSpec::Flow);
}

class Tries {
public:
  explicit Tries(const Request &Req) : Req(Req) {
    std::ranges::partition_copy(Req.StoredFields, std::back_inserter(Given),
                                std::back_inserter(Offered),
                                [](const StoredField &Field) { return Field.Range.has_value(); });
    Best = run(Precision::Usual, Given);
    FirstWork = Best.Analysis->Budget.Work;
    IsFocused = FirstWork >= SmallService;
  }

  Verdict best() && {
    const bool HasLengths = std::ranges::any_of(Req.Entries, [](const EntrySpec &Entry) {
      return std::ranges::any_of(Entry.Parameters, [](auto &P) { return P.Length.has_value(); });
    });
    for (const Precision Each : {Precision::Exacting, Precision::Thorough, Precision::ByLength}) {
      if (!findings(Best) || Best.Analysis->Findings.OverBudget || !Req.Mode.ChecksBounds ||
          FirstWork > (Req.Owners.empty() ? MostStepsToRetry : SmallService) ||
          (Each == Precision::ByLength && !HasLengths))
        break;
      if (!lacksBounds() &&
          (Each == Precision::Exacting || (FirstWork > MostStepsToRetryLabels && !lacksMasks())))
        continue;
      consider(run(Each, Best.Analysis->States.Checked), findings(Best) - 1);
      if (Each >= Precision::Thorough && lacksMasks() && !std::exchange(HasPhases, true))
        HasPhases = consider(run(Each, Best.Analysis->States.Checked), findings(Best) - 1);
      if (lacksBounds() && !Offered.empty())
        checkStoredFields(Each);
    }
    return std::move(Best);
  }

private:
  static size_t findings(const Verdict &Each) {
    const FindingList &Found = Each.Analysis->Findings;
    return Found.OverBudget ? SIZE_MAX : Found.All.size();
  }
  bool lacksBounds() const {
    return std::ranges::any_of(Best.Analysis->Findings.All,
                               [](const Finding &F) { return F.Rule >= RuleId::OutOfBounds; });
  }
  bool lacksMasks() const { return Best.Analysis->Findings.DoubtsMasks; }
  static bool lacksLabels(const Verdict &Each) {
    return std::ranges::any_of(Each.Analysis->Findings.All,
                               [](const Finding &F) { return F.Rule < RuleId::OutOfBounds; });
  }
  bool consider(Verdict Other, size_t MostFindings) {
    if (findings(Other) > MostFindings)
      return false;
    Best = std::move(Other);
    return true;
  }

  Verdict run(Precision Level, std::vector<StoredField> Checked) {
    Verdict New{std::make_unique<World>(Req), {}};
    World &W = *New.Analysis;
    W.States.Checked = std::move(Checked);
    if (Level != Precision::Usual) {
      W.Prog.TracksAll = Level == Precision::Thorough && FirstWork < TinyService && lacksBounds();
      W.Budget.lowerLimit(StepsToTryAgain + (HasPhases ? TimesForPhases : 3) * FirstWork);
      attendTo(Best, Level);
      if (!IsFocused)
        How.Focus.clear();
      if (How.Focus.empty())
        chooseRelations(*Best.Analysis, W);
      if (HasPhases)
        choosePhases(*Best.Analysis, W);
      chooseSuspects(*Best.Analysis, W);
    }
    How.Level = Level;
    New.Facts = findFixedPoint(W, How);
    Work += W.Budget.Work;
    // One finding may have hidden another, which needs other means.
    if (Level != Precision::Usual && !W.Findings.OverBudget && attendTo(New, Level))
      return run(Level, W.States.Checked);
    return New;
  }

  /// Widens the approach to what these findings need. False if it had all that.
  bool attendTo(const Verdict &Each, Precision Level) {
    const auto Before = std::tuple{How.Guarding, How.Unguarded, IsFocused, How.Focus.size()};
    How.Guarding |= Level >= Precision::Thorough && lacksLabels(Each);
    for (const Finding &F : Each.Analysis->Findings.All) {
      const auto Entry = std::ranges::find(Req.Entries, F.Entry, &EntrySpec::Name);
      const EntryFacts *Facts =
          Entry == Req.Entries.end() ? nullptr : &Each.Facts[Entry - Req.Entries.begin()];
      // A cell with a guard has no number, so guards would only hinder a proof of bounds.
      if (F.Rule < RuleId::OutOfBounds || !Facts || leavesState(*Entry, *Facts))
        NeedGuards.insert(F.Entry);
      if (NeedGuards.contains(F.Entry))
        How.Unguarded.erase(F.Entry);
      else if (How.Guarding)
        How.Unguarded.insert(F.Entry);
      // Other entries matter only through the state that they leave.
      IsFocused &= Facts && Facts->Consulted.empty();
      if (IsFocused)
        How.Focus.insert(F.Entry);
    }
    return Before != std::tuple{How.Guarding, How.Unguarded, IsFocused, How.Focus.size()};
  }

  /// Z3 is too slow for every loop of a large service, so there it gets those on a finding's path.
  void chooseSuspects(World &Earlier, World &W) {
    for (const Finding &F : Earlier.Findings.All) {
      Suspects.insert(Earlier.Prog.Sites[F.Site].Fn);
      for (const TraceStep &Step : F.Trace)
        Suspects.insert(Earlier.Prog.Sites[Step.Site].Fn);
    }
    for (Function &Fn : W.Prog.Functions)
      Fn.Suspect = FirstWork < SmallService || Suspects.contains(W.Prog.Sites[Fn.Site].Fn);
  }

  /// Finds the ranges that the service's own stores have, and then which of them it relies on. A
  /// needless check could refuse what an earlier version stored.
  void checkStoredFields(Precision Level) {
    const Verdict Own = run(Level, Offered);
    if (findings(Own) >= findings(Best))
      return;
    std::vector<StoredField> Checked;
    for (StoredField Field : Offered) {
      Field.Range = rangeIn(*Own.Analysis, Field);
      if (Field.Range)
        Checked.push_back(std::move(Field));
    }
    if (!consider(run(Level, Checked), findings(Best) - 1))
      return;

    const uint64_t Until = Work + StepsToDropChecks;
    for (size_t I = 0, Done = 0; I < Checked.size() && Done < TriesToDropChecks && Work < Until;
         Done++) {
      std::vector<StoredField> Fewer = Checked;
      Fewer.erase(Fewer.begin() + ptrdiff_t(I));
      if (consider(run(Level, Fewer), findings(Best)))
        Checked = std::move(Fewer);
      else
        I++;
    }
  }

  const Request &Req;
  std::vector<StoredField> Given, Offered;
  Verdict Best;
  std::set<std::string> Suspects, NeedGuards;
  uint64_t FirstWork = 0, Work = 0;
  Approach How;
  bool IsFocused = false, HasPhases = false;
};

} // namespace

Verdict analyseService(const Request &Req) { return Tries(Req).best(); }

} // namespace engine
