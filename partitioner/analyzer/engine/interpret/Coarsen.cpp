// Calls that differ only in their symbols could never be remembered. So a costly one is run with
// less knowledge, and one run then serves many. Integers keep only their ranges. Owners of arrays
// lose their lengths and their places, and share their labels.
#include "interpret/Memoiser.h"

#include <utility>

namespace engine {

namespace {

// Soundness depends on none of these.

/// After this much work, a function is tried with ranges in place of expressions.
constexpr uint64_t WorkBeforeRanges = 100'000;
/// Its caller then learns no relations from it, so a light one is not worth that.
constexpr uint64_t StepsWorthRanges = 8'000, StepsWorthRangesAlways = 200'000;

/// A function on owners is coarsened once a call has taken this much, most of it in proofs.
constexpr uint64_t WorkWorthCoarsening = 60'000;

} // namespace

bool Memoiser::isHot(const Function &Fn) const {
  return Enabled && !Dom.Thorough && !Fn.NeedsSymbols && Fn.SymbolicWork > WorkBeforeRanges &&
         Fn.Cost.value_or(0) >= (Dom.Exacting ? StepsWorthRangesAlways : StepsWorthRanges);
}

/// Replaces the expressions of integers by their ranges.
void Memoiser::toRanges(std::span<Cell *const> Cells) {
  for (size_t At = 0, Size = 0; At < Cells.size(); At += Size) {
    const Cell First = *Cells[At];
    std::array<Cell, 8> Run{First};
    for (Size = 1; At + Size < Cells.size() && First.position() + Size < 8 &&
                   Cells[At + Size]->Part == First.Part + Size && First.Part;
         Size++)
      Run[Size] = *Cells[At + Size];
    if (!isExpression(First.number()) || First.region())
      continue;
    const Value V = valueOf({Run.data(), Size});
    const NumberId Id = V.Num ? Dom.Ranges.intern(Dom.rangeOf(V, 8 * Size), Size) : 0;
    for (unsigned I = 0; I < Size; I++)
      Cells[At + I]->setNumber(Id, I);
  }
}

void Memoiser::toRanges(const Function &Fn, std::span<Value> Result) {
  for (size_t I = 0; I < Result.size(); I++)
    if (Value &V = Result[I]; isExpression(V.Num) && !V.Rgn)
      V.Num = Dom.Ranges.intern(Dom.rangeOf(V, 8 * bytesIn(Fn.Result[I].Width)),
                                bytesIn(Fn.Result[I].Width));
}

/// Tries a call that knows only the ranges of its integers, so that it can be remembered. Nothing
/// if that is not precise enough, and then the try has left no mark.
std::optional<bool> Memoiser::byRanges(Function &Fn, Invocation &Call, const Runner &Run) {
  const std::optional<Signature> Sig = signatureOf(Fn, Call);
  if (!Sig || !Call.Shape)
    return std::nullopt;
  Invocation Trial = Call;
  auto Argument = Trial.Arguments.begin();
  for (const SlotList &Slots : Call.Shape->Arguments)
    for (const Slot &S : Slots)
      if (Value &V = *Argument++; isExpression(V.Num))
        V.Num = Dom.Ranges.intern(Dom.rangeOf(V, 8 * bytesIn(S.Width)), bytesIn(S.Width));
  // Forgetting what a cell holds does not change it, so these are no writes.
  std::vector<std::pair<BytePlace, Cell>> Saved;
  std::vector<Cell *> Named;
  for (size_t I = 0; I < Sig->Places.size(); I++) {
    const auto [Id, Base] = Sig->Places[I];
    const ArgumentBounds &Bounds = Sig->Bounds[I];
    Named.clear();
    for (int64_t At = Base + std::max<int64_t>(Bounds.MemberBegin, Bounds.ObjectBegin);
         At < Base + std::min(Bounds.MemberEnd, Bounds.ObjectEnd); At++)
      if (Cell &C = Mem[Id].Cells[At]; isExpression(C.number())) {
        Saved.push_back({{Id, uint32_t(At)}, C});
        Named.push_back(&C);
      }
    toRanges(Named);
  }

  // Ranges need no facts, and without those every proof is quicker.
  const PathFacts Facts = std::exchange(Dom.Numbers.Now, std::make_shared<std::vector<Fact>>());
  const uint64_t Attempts = Findings.Attempts, Refusals = Findings.Refusals;
  const size_t Found = Findings.All.size(), Waived = Findings.Unproved.size();
  bool Returned = false;
  Findings.Tries++;
  const Delta Diff = Mem.tentatively([&] { Returned = remembering(Fn, Trial, Run); });
  Findings.Tries--;
  for (auto Each = Saved.rbegin(); Each != Saved.rend(); ++Each)
    Mem[Each->first.Obj].Cells[Each->first.Offset].Part = Each->second.Part;
  if (Findings.Attempts != Attempts || Findings.Unproved.size() != Waived) {
    Findings.retract(Found, RuleId::SecretLeak);
    Findings.Attempts = Attempts;
    Findings.Refusals = Refusals;
    Dom.Numbers.Now = Facts;
    Fn.NeedsSymbols = true;
    return std::nullopt;
  }
  Dom.Numbers.restore(Facts);
  Mem.reapply(Diff);
  Call.Result = Trial.Result;
  return Returned;
}

/// The size of the owner that an argument points to, unless another argument could reach it too.
int64_t Memoiser::windowOf(const Function &Fn, const Invocation &Call,
                           const Value &Argument) const {
  const Link *Record = Owners.used() && Fn.UsesOwnersAlone ? Owners.recordAt(Argument) : nullptr;
  if (!Record)
    return 0;
  const ObjectId Id = Dom.Regions[Argument.Rgn].Targets[0].Obj;
  for (const Value &Other : Call.Arguments) {
    const Region &Rgn = Dom.Regions[Other.Rgn];
    if (!std::ranges::count(Rgn.Targets, Id, &Target::Obj))
      continue;
    const auto Offset = int64_t(Other.Bits);
    if (Owners.recordAt(Other) != Record || (Offset - int64_t(Argument.Bits)) % Record->Stride ||
        Offset < Rgn.Targets[0].Low || Offset + Record->Stride > Rgn.Targets[0].High)
      return 0;
  }
  return Record->Stride;
}

/// Its caller then learns no relations from it, so it must have no other memory to write to.
bool Memoiser::isCoarse(const Function &Fn, const Invocation &Call) const {
  if (!Enabled || !Owners.used() || Fn.NeedsSymbols || Fn.MostWork < WorkWorthCoarsening)
    return false;
  bool HasOwners = false;
  for (const Value &Argument : Call.Arguments)
    for (const Target &Tgt : Dom.Regions[Argument.Rgn].Targets) {
      const Object &Obj = Mem[Tgt.Obj];
      if (!Obj.HoldsOwners && !Obj.Constant && !Obj.Fn)
        return false;
      HasOwners |= Obj.HoldsOwners;
    }
  return HasOwners;
}

/// Forgets the values in the owners that the arguments reach, and gives each byte the labels of
/// its like in all of them. That only adds to what a cell covers, so it is no write.
std::vector<std::pair<BytePlace, Cell>> Memoiser::coarsen(const Signature &Sig) {
  std::map<BytePlace, const Link *> Records;
  for (size_t I = 0; I < Sig.Places.size(); I++) {
    const auto [Id, Base] = Sig.Places[I];
    const ArgumentBounds &Bounds = Sig.Bounds[I];
    // An empty one in the middle of a struct is more likely a setting than a place for a result.
    const bool IsOperand = Owners.recordAt(Mem[Id], Base);
    for (int64_t At = Base; At < Base + std::min(Bounds.MemberEnd, Bounds.ObjectEnd); At++)
      if (const Link *Record = Owners.recordAt(Mem[Id], At))
        if (IsOperand || !Mem[Id].Cells[At + Record->Length.value_or(ByteRange{}).Begin].known())
          Records[{Id, uint32_t(At)}] = Record;
  }
  std::map<std::pair<const Link *, int64_t>, Taint> Labels;
  std::vector<std::pair<BytePlace, Cell>> Saved;
  for (const bool Applies : {false, true})
    for (const auto &[Start, Record] : Records)
      for (uint32_t I = 0; I < Record->Stride; I++) {
        Cell &C = Mem[Start.Obj].Cells[Start.Offset + I];
        Taint &Shared = Labels[{Record, I}];
        if (C.history() != Cell::Written || (C.region() && !Owners.isMarker(C.region())))
          continue;
        if (!Applies) {
          Shared.add(without(C.Label, Copied | SecretView | Opaque) | PerCall, C.Trace);
          continue;
        }
        Saved.push_back({{Start.Obj, Start.Offset + I}, C});
        Taint Own = C.taint();
        Own.add(Shared);
        C.Label = without(Own.Label, Hiding);
        C.Trace = Own.Trace;
        if (C.region())
          continue;
        C.State &= uint8_t(~Cell::Known);
        C.Byte = C.Part = 0;
        if (!(C.Label & Copied))
          C.Held = {};
      }
  return Saved;
}

/// Nothing if the coarser call does not stay within bounds, and then it has left no mark.
std::optional<bool> Memoiser::byOwners(Function &Fn, Invocation &Call, const Runner &Run) {
  // A raw secret keeps a call from being remembered, but not from being coarsened.
  Invocation Trial = Call;
  for (Value &Argument : Trial.Arguments)
    Argument.Label = without(Argument.Label, Followed);
  const std::optional<Signature> Sig = signatureOf(Fn, Trial);
  Trial = Call;
  const PathFacts Facts = Dom.Numbers.Now;
  std::vector<std::pair<BytePlace, Cell>> Saved;
  if (Sig && !Sig->Symbolic) {
    Saved = coarsen(*Sig);
    Dom.Numbers.Now = std::make_shared<std::vector<Fact>>();
  }
  const uint64_t Refusals = Findings.Refusals;
  const size_t Found = Findings.All.size();
  bool Returned = false;
  Delta Diff = Mem.tentatively([&] { Returned = remembering(Fn, Trial, Run); });
  std::vector<Cell *> Left;
  for (ByteChange &Change : Diff)
    Left.push_back(&Change.After);
  toRanges(Left);
  toRanges(Fn, Trial.Result);
  for (const auto &[Place, Before] : Saved) {
    Cell &C = Mem[Place.Obj].Cells[Place.Offset];
    const Time ExposedIn = C.ExposedIn;
    C = Before;
    C.ExposedIn = ExposedIn;
  }
  // A replay would teach the caller nothing either, and more facts would crowd out its own.
  Dom.Numbers.Now = Facts;
  if (!Saved.empty() && Findings.worthRetrying(Found)) {
    Findings.retract(Found);
    Findings.Refusals = Refusals;
    Fn.NeedsSymbols = true;
    return std::nullopt;
  }
  Mem.reapply(Diff);
  Call.Result = Trial.Result;
  return Returned;
}

} // namespace engine
