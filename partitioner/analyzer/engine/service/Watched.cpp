#include "service/Watched.h"

namespace engine {

namespace {

constexpr size_t MostQuantities = 8;

/// Adds the pointers to allocations, and the public integers that may come to bound something.
void addQuantities(World &W, const KeptState &State, ObjectId Id, std::vector<Quantity> &All) {
  const Scalar Cells = State.Cells;
  for (size_t At = 0, Size = 0; At < Cells.size(); At += Size) {
    Size = scalarSize(Cells.subspan(At), Cells.subspan(At));
    const Value V = valueOf(Cells.subspan(At, Size));
    const auto IsKept = [&](const Target &Tgt) { return W.Heap.isKept(Tgt.Obj); };
    if (V.Rgn
            ? std::ranges::any_of(W.Dom.Regions[V.Rgn].Targets, IsKept)
            : (Cells[At].State & Cell::Tracked) && !V.known() && !(V.Label & (AnySecret | Address)))
      All.push_back({{Id, uint32_t(At)}, unsigned(Size), V.Rgn != 0});
  }
}

RelationSet relating(std::vector<Quantity> All) {
  std::ranges::sort(All, {}, [](const Quantity &Each) {
    return std::tuple{!Each.IsPointer, -int(Each.Size), Each.Place};
  });
  All.resize(std::min(All.size(), MostQuantities));
  return RelationSet(All.size() > 1 ? std::move(All) : std::vector<Quantity>());
}

/// What the phases of a kind or of some globals are about, from a try that had none.
class PhaseWatch {
public:
  void add(World &W, const KeptState &State, ObjectId Id) {
    for (uint32_t At = 0; At < State.Cells.size() && Bytes < MostPhasedBytes; At++) {
      if (const LabelSet Label = State.Cells[At].Label; !(Label & Secret) || surelySecret(Label))
        continue;
      if (Secrets.empty() || Secrets.back().Place != BytePlace{Id, At - Secrets.back().Size})
        Secrets.push_back({{Id, At}});
      Secrets.back().Size++;
      Bytes++;
    }
    std::vector<Quantity> Integers;
    addQuantities(W, State, Id, Integers);
    for (const Quantity &Each : Integers)
      if (!Each.IsPointer) {
        const Value V = valueOf(Scalar(State.Cells).subspan(Each.Place.Offset, Each.Size));
        const auto [Bounds, Step] = W.Dom.rangeOf(V, 8 * Each.Size);
        Flags.push_back({Each, Bounds.High - Bounds.Low < MostSelected * Step});
      }
  }

  PhaseSet phases() && {
    if (Secrets.empty())
      return {};
    std::ranges::sort(Flags, {},
                      [](const auto &Each) { return std::pair{!Each.Selects, Each.At.Place}; });
    Flags.resize(std::min(Flags.size(), MostPhasedFlags));
    return {std::move(Secrets), std::move(Flags)};
  }

private:
  static constexpr size_t MostPhasedBytes = 1U << 16, MostPhasedFlags = 32;
  static constexpr Int MostSelected = 8;

  std::vector<Quantity> Secrets;
  std::vector<PhaseSet::Flag> Flags;
  size_t Bytes = 0;
};

} // namespace

void chooseRelations(World &Earlier, World &W) {
  for (const auto &[Name, State] : Earlier.States.Kinds) {
    std::vector<Quantity> Fields;
    addQuantities(Earlier, State, 0, Fields);
    W.States.Consumed[Name].Relations = W.States.Kinds[Name].Relations =
        relating(std::move(Fields));
  }
  std::vector<Quantity> Globals;
  for (const auto &[Id, State] : Earlier.States.Globals)
    // A persistent global goes back by itself when a save fails.
    if (const Variable &Var = *Earlier.Mem[Id].Var;
        Var.Kind == Variable::Storage::Global && !std::ranges::count(W.Req.Persistent, Var.Name))
      addQuantities(Earlier, State, Id, Globals);
  W.States.BetweenGlobals = relating(std::move(Globals));
}

void choosePhases(World &Earlier, World &W) {
  for (const auto &[Name, State] : Earlier.States.Kinds) {
    PhaseWatch Watch;
    Watch.add(Earlier, State, 0);
    W.States.Kinds[Name].Phases = std::move(Watch).phases();
  }
  std::array<PhaseWatch, 2> Watches;
  for (const auto &[Id, State] : Earlier.States.Globals)
    if (const Variable &Var = *Earlier.Mem[Id].Var;
        Var.Kind == Variable::Storage::Global && State.Changes)
      Watches[std::ranges::count(W.Req.Persistent, Var.Name) > 0].add(Earlier, State, Id);
  for (size_t I = 0; I < Watches.size(); I++)
    W.States.AllGlobals[I].Phases = std::move(Watches[I]).phases();
}

} // namespace engine
