// Reading, filling and copying ranges of memory whose start or length may be unknown.
#include "interpret/Accessor.h"

namespace engine {

namespace {

/// Up to this size, a copy at an unknown offset keeps the order of its bytes. A larger one gives
/// each byte the labels of all, which costs only precision.
constexpr int64_t LargestOrderedCopy = 64;

/// Whether the places that a pointer may have are few enough to try one by one.
bool orderly(const Region &Rgn, const Extent &Length) {
  return Length.Exact && std::ranges::all_of(Rgn.Targets, [&](const Target &Tgt) {
           return !Tgt.Step || Tgt.Step >= Length.Most || Length.Most <= LargestOrderedCopy;
         });
}

} // namespace

Extent MemoryAccessor::extentOf(const Value &Count, uint64_t Scale, SiteId Site) {
  auto Bytes = [&](uint64_t Elements) {
    return Extent::of(std::min<uint64_t>(Elements, Target::Unbounded) * Scale);
  };
  if (Count.known())
    return Bytes(Count.Bits);
  Sites[Site].HostIndex |= (Count.Label & (Chosen | Forged)) != 0;
  return {Bytes(Dom.upperBound(Count).value_or(Target::Unbounded)).Most, false,
          Checker.checkBranch(Count.taint(), Site, "length that depends on a secret")};
}

/// Each is clipped to its array, so where that shortens it the obligation is open.
std::optional<std::vector<ByteSpan>> MemoryAccessor::spansOf(const Value &Ptr, const Extent &Length,
                                                             SiteId Site) {
  std::vector<ByteSpan> Spans;
  if (Length.Most == 0)
    return Spans;
  if (!checkAccess({Ptr, 0, Length, true}, Site))
    return std::nullopt;
  // A null pointer has passed only if the length may be zero.
  if (!Ptr.Rgn)
    return Spans;
  const Region Rgn = Dom.Regions.resolve(Ptr.pointer());
  Path.Actions.Imprecise |= !Length.Exact;
  for (Target Tgt : Rgn.Targets) {
    Object &Obj = Mem[Tgt.Obj];
    if (!Length.Exact)
      Tgt = amongArrays(Tgt);
    const bool InArray = Tgt.Step || (Tgt.Low <= Tgt.Offset && Tgt.Offset <= Tgt.High);
    const int64_t High = InArray ? std::min(Tgt.High, Obj.size()) : Obj.size();
    ByteSpan Span{&Obj, Tgt.Offset, Tgt.Offset + Length.Most, !Tgt.Step};
    if (Tgt.Step)
      Span = {&Obj, Tgt.first(), High, false};
    else if (!Length.Exact)
      Span.End = std::max(Span.Begin, std::min(Span.End, High));
    if (Span.Begin >= 0 && Span.Begin <= Span.End && Span.End <= Obj.size()) {
      Budget.spend((Span.End - Span.Begin) / 2);
      Spans.push_back(Span);
    }
  }
  return Spans;
}

std::optional<Cell> MemoryAccessor::summarise(const Value &Ptr, const Extent &Length, SiteId Site) {
  const auto Spans = spansOf(Ptr, Length, Site);
  if (!Spans)
    return std::nullopt;
  Taint Choice = Length.Influence;
  if (Ptr.Rgn && !Dom.Regions[Ptr.Rgn].exact())
    Choice.add(Checker.checkAddress(Ptr, Site));
  Cell Any;
  for (const ByteSpan &Span : *Spans)
    for (int64_t I = Span.Begin; I < Span.End; I++)
      Any = Dom.join(Any, viewed(loadByte(*Span.Obj, I), Ptr));
  if (!Any.history())
    return Cell::of(0);
  Sites[Site].Seen |= Any.Label;
  Sites[Site].Ran = true;
  return Dom.join(Any, Any, Choice);
}

/// With a secret byte that has no identity, each byte of the range becomes a secret of its own.
bool MemoryAccessor::fill(const Value &Ptr, const Extent &Length, const Cell &C, SiteId Site) {
  const auto Spans = spansOf(Ptr, Length, Site);
  if (!Spans)
    return false;
  const bool Exact = Dom.Regions[Ptr.Rgn].exact();
  for (const ByteSpan &Span : *Spans) {
    Object &Obj = *Span.Obj;
    if (Obj.Constant)
      return Checker.refuse(Site, "write to a constant", "remove `const` from the object");
    Taint Choice = Length.Influence;
    if (!Exact || Obj.Summary)
      Choice.add(Checker.checkAddress(Ptr, Site));
    Choice = stored(Cell::unknown(Choice), {}, Obj, Site, TraceTable::Kind::Store).taint();
    Cell Each = stored(C, Ptr, Obj, Site, TraceTable::Kind::Store);
    const bool Distinct = needsIdentity(Each.Label, Each.Held);
    for (int64_t I = Span.Begin; I < Span.End; I++) {
      if (Distinct)
        Each.Held = Payload::ofIdentity(Dom.Identities.fresh());
      if (Exact && Length.Exact && !Obj.Summary)
        storeByte(Obj, I, Each, Site);
      else
        updateWeakly(Obj, I, Each, Choice, Site, !Span.ExactStart || !Length.Exact);
    }
  }
  Sites[Site].Seen |= C.Label;
  Sites[Site].Ran = true;
  return true;
}

bool MemoryAccessor::copy(const Value &To, const Value &From, const Extent &Length, SiteId Site) {
  const auto Sources = spansOf(From, Length, Site), Targets = spansOf(To, Length, Site);
  if (!Sources || !Targets)
    return false;
  if (Sources->empty() || Targets->empty())
    return true;
  const Region &Source = Dom.Regions[From.Rgn], &Tgt = Dom.Regions[To.Rgn];
  const ByteSpan &In = Sources->front(), &Out = Targets->front();
  const int64_t Available = In.End - In.Begin, Room = Out.End - Out.Begin;
  const int64_t Size = Length.Exact ? Length.Most : std::min(Available, Room);
  // An array of unknown size may be longer than its model, and so cannot bound the copy.
  const bool Bounded = Length.Most == Size || !((In.Obj->Unsized && Available < Room) ||
                                                (Out.Obj->Unsized && Room < Available));
  if (Length.Exact ? !orderly(Source, Length) || !orderly(Tgt, Length)
                   : !Source.exact() || !Tgt.exact() || !Bounded) {
    const std::optional<Cell> Any = summarise(From, Length, Site);
    return Any && fill(To, Length, *Any, Site);
  }

  std::vector<Cell> Cells(Size);
  if (!load(From, 0, Size, Cells.data(), Site))
    return false;
  int64_t Secrets = 0;
  for (const Cell &C : Cells) {
    Secrets += (C.Label & Secret) != 0;
    Sites[Site].Seen |= C.Label;
  }
  Sites[Site].Ran = true;
  const bool WholeArray =
      Source.exact() && In.Begin == Source.Targets[0].Low && In.End == Source.Targets[0].High;
  // Which step a finding points at depends on this, and no verdict does.
  const auto K = WholeArray && Secrets && 2 * Secrets < Size ? TraceTable::Kind::CopyOfMixedArray
                                                             : TraceTable::Kind::Store;
  if (Length.Exact)
    return store(To, 0, Size, Cells.data(), Site, K);
  if (Out.Obj->Constant)
    return Checker.refuse(Site, "write to a constant", "remove `const` from the object");
  const Taint Choice =
      stored(Cell::unknown(Length.Influence), {}, *Out.Obj, Site, TraceTable::Kind::Store).taint();
  for (int64_t I = 0; I < Size; I++)
    updateWeakly(*Out.Obj, Out.Begin + I, stored(Cells[I], To, *Out.Obj, Site, K), Choice, Site,
                 true);
  return true;
}

} // namespace engine
