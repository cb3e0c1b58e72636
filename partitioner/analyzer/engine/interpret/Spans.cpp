// Reading, filling and copying ranges of memory whose start or length may be unknown.
#include "interpret/Accessor.h"

#include <numeric>

namespace engine {

namespace {

/// Up to this size, a copy at an unknown offset keeps the order of its bytes. A larger one gives
/// each byte the labels of all, which costs only precision.
constexpr int64_t LargestOrderedCopy = 64;

/// Whether the places that a pointer may have are few enough to try one by one.
bool orderly(const Reaches &Places, const Extent &Length) {
  return Length.exact() && !Places.smeared() &&
         std::ranges::all_of(Places.All, [&](const Reach &Each) {
           return !Each.Indexed || Each.Step >= Length.Most || Length.Most <= LargestOrderedCopy;
         });
}

/// The largest elements of which a copy moves whole ones, wherever it starts and ends.
int64_t strideOf(const Reaches &Sources, const Reaches &Targets, const Extent &Length) {
  if (Length.Count.Lost || magnitude(Length.Count.Constant) > Target::Unbounded)
    return 1;
  int64_t Stride = std::gcd(Length.Count.divisor(), int64_t(Length.Count.Constant));
  for (const Reaches *Side : {&Sources, &Targets})
    for (const Reach &Each : Side->All)
      Stride = std::gcd(Stride, Each.Smeared ? 1 : Each.Indexed ? Each.Step : 0);
  const auto Fits = [&](const Reach &Each) { return Each.End - Each.First >= Stride; };
  return std::ranges::all_of(Sources.All, Fits) && std::ranges::all_of(Targets.All, Fits) ? Stride
                                                                                          : 1;
}

/// The places of all elements of this size that an access may cover.
Reaches elementsOf(Reaches Places, int64_t Size) {
  Places.Offset = Linear::lost();
  for (Reach &Each : Places.All) {
    Each.Last = Each.End - Size;
    Each.Step = Size;
    Each.Indexed = true;
  }
  return Places;
}

/// A range counts only for a whole scalar, so a copy drops those of which it takes a part.
void dropSplitRanges(std::span<Cell> Cells) {
  for (size_t I = 0; I < Cells.size(); I++)
    if (Cell &C = Cells[I];
        isRange(C.number()) && !C.region() &&
        (C.position() > I || I - C.position() + sizeOfRange(C.number()) > Cells.size()))
      C.Part = 0;
}

} // namespace

bool MemoryAccessor::holdsWholePointers(const Linear &Bytes) const {
  const int64_t Unit = bytesIn(Dom.PointerWidth);
  return !Dom.Symbolic || (Bytes.divisor() % Unit == 0 && Bytes.Constant % Unit == 0);
}

Cell MemoryAccessor::loadWithin(Object &Obj, int64_t Offset, const Extent &Length, int64_t Index) {
  if (!isGuard(Obj.Cells[Offset].number()))
    return loadByte(Obj, Offset);
  const Solver::Aside Back(Dom.Numbers);
  return Dom.Numbers.assume(Length.Count, {Index + 1, Infinite}) ? loadByte(Obj, Offset)
                                                                 : Cell::of(0);
}

/// `Index` is the byte's own in the access, or negative if that is not known. `Cause` is that of
/// `causeOf`, if the access sets all of its bytes or none.
void MemoryAccessor::storeWithin(Object &Obj, int64_t Offset, Cell C, const Extent &Length,
                                 int64_t Index, Taint Choice, SiteId Site,
                                 const std::vector<Int> &Cause) {
  if (Index >= 0 && Index < Length.Least)
    return storeByte(Obj, Offset, C, Site);
  if (shielded(Obj, Offset))
    return;
  Cell Old = Mem.read(Obj, Offset, false);
  if (Old.region() && !holdsWholePointers(Length.Count))
    Old = Old.torn();
  dropSplitRanges({&C, 1});
  Cell Joined =
      Dom.Guarding && Index >= 0 && !Length.Count.Lost
          ? Dom.choose(Dom.Numbers.notNegative(Length.Count - (Index + 1)), C, Old, Choice)
          : Dom.join(C, Old, Choice);
  if (Joined.Label & Raw)
    regroup(Joined, C, Old, Cause);
  storeByte(Obj, Offset, Joined, Site);
}

std::optional<Cell> MemoryAccessor::summarise(const Value &Ptr, const Extent &Length, SiteId Site) {
  const std::optional<Reaches> Places = locate(Ptr, 0, Length, Site);
  return Places ? std::optional(summarise(Ptr, *Places, Length, Site)) : std::nullopt;
}

/// A byte whose place in its scalar is no longer known.
Cell MemoryAccessor::smeared(Cell C) {
  C.Part = C.region() ? C.Part : 0;
  C.Byte = C.region() ? Cell::AnyPosition : C.Byte;
  C.State &= uint8_t(~Cell::Hints);
  return C;
}

Cell MemoryAccessor::summarise(const Value &Ptr, const Reaches &Places, const Extent &Length,
                               SiteId Site) {
  Taint Choice = Length.Influence;
  if (!Places.All.empty() && !Places.exact())
    Choice.add(Checker.checkAddress(Ptr, Site));
  Cell Any;
  for (const Reach &Each : Places.All) {
    Budget.spend((Each.End - Each.First) / 2);
    for (int64_t I = Each.First; I < Each.End; I++) {
      // No guard tells of a byte whose index in the access is not known.
      const int64_t Index = Each.Smeared ? 0 : I - Each.Last;
      Any = Dom.join(Any, smeared(viewed(loadWithin(*Each.Obj, I, Length, Index), Ptr)));
    }
  }
  if (!Any.history())
    return Cell::of(0);
  // One secret byte labels all of a flat array, so no byte of it is sure to hide another secret.
  const auto IsFlat = [](const Reach &Each) { return Each.Obj->flat(); };
  if ((Any.Label & Secret) && !Any.region() && std::ranges::any_of(Places.All, IsFlat))
    Any.Held = Payload::ofIdentity(
        Dom.Identities.sparse(Any.Held.empty() ? Dom.Identities.fresh() : Any.Held.identity()));
  Sites[Site].Seen |= Any.Label;
  Sites[Site].Ran = true;
  return Dom.join(Any, Any, Choice);
}

/// With a secret byte that has no identity, each byte of the range becomes a secret of its own.
bool MemoryAccessor::fill(const Value &Ptr, const Extent &Length, const Cell &C, SiteId Site,
                          const PointerLayout *Layout) {
  const std::optional<Reaches> Places = locate(Ptr, 0, Length, Site);
  return Places && fill(Ptr, *Places, Length, C, Site, Layout);
}

bool MemoryAccessor::fill(const Value &Ptr, const Reaches &Places, const Extent &Length,
                          const Cell &C, SiteId Site, const PointerLayout *Layout) {
  Sites[Site].Seen |= C.Label;
  Sites[Site].Ran = true;
  if (C.known() && !Places.exact() && orderly(Places, Length))
    return storeAt(Ptr, Places, std::vector(Places.All.empty() ? 0 : Length.Most, C), Site,
                   TraceTable::Kind::Store);
  for (const Reach &Place : Places.All) {
    Object &Obj = *Place.Obj;
    if (Obj.Constant)
      return Checker.refuse(Site, "write to a constant", "remove `const` from the object");
    Budget.spend((Place.End - Place.First) / 2);
    const bool Exact = Places.exact() && !Obj.Summary;
    Taint Choice = Length.Influence;
    if (!Exact)
      Choice.add(Checker.checkAddress(Ptr, Site));
    Choice = stored(Cell::unknown(Choice), {}, Obj, Site, TraceTable::Kind::Store).taint();
    Cell Each = stored(C, Ptr, Obj, Site, TraceTable::Kind::Store);
    Each.Part = Each.region() ? Each.Part : 0;
    const bool Distinct = needsIdentity(Each.Label, Each.Held);
    const Identity Source = Each.Held.identity();
    const bool Replaces = Places.All.size() == 1 && Obj.flat() && !Obj.Summary && Dom.Symbolic &&
                          Dom.Regions[Ptr.Rgn].Targets.size() == 1 && Place.Sized &&
                          Dom.Numbers.proves(Length.Count - Place.Room, Effort::Usual);
    const bool Whole = !Exact && Length.exact() && !Place.Smeared && !Obj.flat() &&
                       (!Place.Indexed || Place.Step >= Length.Most);
    std::vector<Int> Cause;
    for (int64_t I = Place.First; I < Place.End; I++) {
      const int64_t Index =
          Whole && Place.Indexed ? (I - Place.First) % Place.Step : I - Place.First;
      if (Whole && Index >= Length.Most)
        continue;
      if (Whole && !Index)
        Cause = causeOf(Ptr, Places, Place, I, Length.Most);
      if (Distinct)
        Each.Held = Payload::ofIdentity(Dom.Identities.fresh());
      else if ((Each.Label & Followed) && IdentityTable::isUnion(Source))
        Each.Held = Payload::ofIdentity(Dom.Identities.apart(Source));
      if (Layout) {
        const bool IsPointer = Obj.Var->holdsPointerAt(I) ||
                               (Place.keepsStride(Layout->Stride) ? Layout->covers(I - Place.First)
                                                                  : !Layout->Pointers.empty());
        Each.State |= Layout->Untyped ? Cell::Foreign : 0;
        Each.Label = without(Each.Label, Opaque) | (IsPointer ? Opaque : 0);
      }
      if (Replaces)
        storeByte(Obj, I, Dom.join(Each, Each, Choice), Site);
      else
        storeWithin(Obj, I, Each, Length, Exact ? Index : -1, Choice, Site, Cause);
    }
  }
  return true;
}

Linear MemoryAccessor::lengthOfString(const Reaches &Places, Interval Range) {
  if (Places.All.size() != 1 || Places.All[0].Obj->Summary || Places.Offset.Lost)
    return Dom.Numbers.fresh(Range);
  // No load has a shape of nine bytes.
  const Object &Obj = *Places.All[0].Obj;
  NumberId &Id = Loaded[{Obj.Id, Obj.Version, Dom.Numbers.formOf(Places.Offset),
                         Places.Offset.Constant, std::vector<uint64_t>(9, uint64_t(Range.High))}];
  Id = Id ? Id : Dom.Numbers.keep(Dom.Numbers.fresh(Range));
  return Dom.Numbers[Id];
}

std::optional<Interval> MemoryAccessor::zeroAhead(const Reaches &Places) {
  const Object &Obj = *Places.All[0].Obj;
  const auto Found = Zeros.find(Obj.Id);
  if (Places.All.size() > 1 || Found == Zeros.end() || Found->second.Version != Obj.Version ||
      Found->second.Places.High >= Places.All[0].End ||
      !Dom.Numbers.proves(Found->second.Offset - Places.Offset, Effort::Usual))
    return std::nullopt;
  Path.Actions.Effects |= Effect::NotMemoisable;
  return Found->second.Places;
}

/// Any element of the source may land on any of the target, but its members stay apart.
bool MemoryAccessor::copyElements(const Value &To, const Reaches &Targets, const Value &From,
                                  const Reaches &Sources, const Extent &Length, int64_t Size,
                                  SiteId Site) {
  std::vector<Cell> Cells(Size);
  loadAny(From, elementsOf(Sources, Size), Cells, Site, false);
  dropSplitRanges(Cells);
  for (Cell &C : Cells) {
    C = viewed(C, From);
    Sites[Site].Seen |= C.Label;
  }
  Sites[Site].Ran = true;
  // The length decides with the address which elements change.
  Taint Choice = To.taint();
  Choice.add(Length.Influence);
  Value Place = To;
  Place.Label = Choice.Label;
  Place.Trace = Choice.Trace;
  return storeAt(Place, elementsOf(Targets, Size), Cells, Site, TraceTable::Kind::Store);
}

bool MemoryAccessor::copy(const Value &To, const Value &From, const Extent &Length, SiteId Site,
                          bool Moves) {
  const std::optional<Reaches> Sources = locate(From, 0, Length, Site),
                               Targets = locate(To, 0, Length, Site);
  if (!Sources || !Targets)
    return false;
  if (Sources->All.empty() || Targets->All.empty())
    return true;
  const Reach &In = Sources->All[0], &Out = Targets->All[0];
  const int64_t Available = In.End - In.First, Room = Out.End - Out.First;
  const int64_t Size = Length.exact() ? Length.Most : std::min(Available, Room);
  const auto IsAligned = [&](const Value &Ptr) {
    return holdsWholePointers(Dom.offsetOf(Ptr) + int64_t(Ptr.Bits));
  };
  const bool WholePointers = holdsWholePointers(Length.Count);
  const Overlap Shared = Moves ? Overlap::None : overlapOf(*Sources, *Targets, Length);
  if (Shared == Overlap::Certain)
    return refuseOverlap(Site);
  if (Shared == Overlap::Possible ||
      (Length.exact() ? !orderly(*Sources, Length) || !orderly(*Targets, Length)
                      : !Sources->exact() || !Targets->exact())) {
    if (const int64_t Stride = strideOf(*Sources, *Targets, Length); Dom.Symbolic && Stride > 1)
      return copyElements(To, *Targets, From, *Sources, Length, Stride, Site);
    const std::optional<Cell> Any = summarise(From, Length, Site);
    const bool Aligned = WholePointers && IsAligned(From) && IsAligned(To);
    return Any && fill(To, Length, Aligned ? *Any : Any->torn(), Site);
  }

  Budget.spend(Size);
  if (Sources->exact() && Targets->exact() &&
      Out.Obj->Var->takeTypes(*In.Obj->Var, {In.First, In.First + Size - 1}, Out.First - In.First))
    Path.Actions.Effects |= Effect::NotMemoisable;
  std::vector<Cell> Cells(Size);
  if (Length.exact() && !load(From, 0, Size, Cells.data(), Site))
    return false;
  if (!Length.exact())
    group(From, *In.Obj, In.First, In.First + Size);
  for (int64_t I = 0; I < Size && !Length.exact(); I++) {
    Cells[I] = viewed(loadWithin(*In.Obj, In.First + I, Length, I), From);
    if (!WholePointers && I + bytesIn(Dom.PointerWidth) > Length.Least + Cells[I].Byte)
      Cells[I] = Cells[I].torn();
    if (In.Obj->Summary)
      Cells[I] = Dom.join(Cells[I], Cells[I], Checker.checkAddress(From, Site));
  }
  dropSplitRanges(std::span(Cells).first(std::min(Size, Length.Least)));
  int64_t Secrets = 0;
  for (const Cell &C : Cells) {
    Secrets += (C.Label & Secret) != 0;
    Sites[Site].Seen |= C.Label;
  }
  Sites[Site].Ran = true;
  const Target &Source = Dom.Regions[From.Rgn].Targets[0];
  const bool WholeArray = Sources->exact() && In.First == Source.Low && In.End == Source.High;
  // Which step a finding points at depends on this, and no verdict does.
  const auto K = WholeArray && Secrets && 2 * Secrets < Size ? TraceTable::Kind::CopyOfMixedArray
                                                             : TraceTable::Kind::Store;
  if (Length.exact())
    return storeAt(To, *Targets, Cells, Site, K);
  if (Out.Obj->Constant)
    return Checker.refuse(Site, "write to a constant", "remove `const` from the object");
  Taint Choice = Length.Influence;
  if (Out.Obj->Summary)
    Choice.add(Checker.checkAddress(To, Site));
  Choice = stored(Cell::unknown(Choice), {}, *Out.Obj, Site, TraceTable::Kind::Store).taint();
  for (int64_t I = 0; I < Size; I++)
    storeWithin(*Out.Obj, Out.First + I, stored(Cells[I], To, *Out.Obj, Site, K), Length,
                Out.Obj->Summary ? -1 : I, Choice, Site);
  return true;
}

} // namespace engine
