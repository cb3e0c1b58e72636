// Where an access lies, and the proof that it stays there.
#include "interpret/Accessor.h"

namespace engine {

namespace {

/// A known address below this is a member of a null pointer. Any other is refused.
constexpr uint64_t FirstPage = 4096;

int64_t clamped(Int X) {
  return int64_t(std::clamp<Int>(X, -Target::Unbounded, Target::Unbounded));
}

const char *howEnded(const Target &Tgt) {
  if (Tgt.Obj == FoldedObject)
    return "an external gets a struct that owns an array";
  return Tgt.Obj == Memory::Freed ? "this memory may have been freed"
                                  : "this points to a local whose scope may have ended";
}

} // namespace

Extent MemoryAccessor::extentOf(const Value &Count, unsigned Width, uint64_t Scale, SiteId Site) {
  if (Count.known())
    return Extent::of(std::min<uint64_t>(Count.Bits, Target::Unbounded) * Scale);
  Extent Length;
  Length.Influence = Checker.checkBranch(Count.taint(), Site, "length that depends on a secret");
  if (!Dom.Symbolic)
    return Length;
  Length.Count = Dom.Numbers.interpret(Dom.numberOf(Count, Width), Width, false) * Scale;
  if (Length.Count.Lost)
    Length.Count = Dom.Numbers.fresh({0, LargestValue});
  return measured(Length);
}

Extent MemoryAccessor::measured(Extent Length) {
  const Interval Bytes = Dom.Numbers.bounds(Length.Count, {0, Memory::LargestObject});
  Length.Least = std::max<int64_t>(clamped(Bytes.Low), 0);
  Length.Most = std::max(clamped(Bytes.High), Length.Least);
  return Length;
}

bool MemoryAccessor::require(const Linear &NotNegative, SiteId Site) {
  if (Dom.Numbers.proves(NotNegative, Checker.hasFailed(Site) ? Effort::Usual : Effort::Utmost))
    return true;
  Dom.Numbers.suggest(NotNegative);
  return false;
}

/// Gives the offsets at which it may begin. After a finding, those are the ones that are in bounds.
Interval MemoryAccessor::prove(Target &Tgt, const Object &Obj, Linear &Offset, const Extent &Length,
                               NumberId Which, SiteId Site) {
  Solver &Numbers = Dom.Numbers;
  // What runs to the end of its array must at least begin within it.
  const Linear Count = Length.Count.Lost ? Linear(1) : Length.Count;
  const NumberId Own = Tgt.Length ? Tgt.Length : Obj.Length;
  const int64_t Sure = std::min(Tgt.Least, Obj.Length || !Obj.Unsized ? Obj.size() : Tgt.Least);
  const int64_t High = Obj.Unsized ? Tgt.High : std::min(Tgt.High, Obj.size());
  const Interval Wanted{Tgt.Low, High - Length.Least};
  Interval Starts = Numbers.bounds(Offset, Wanted);
  // An address wraps at the width of a pointer.
  if (!Wanted.covers(Starts) && !Offset.Lost && Starts.Low >= power(Dom.PointerWidth - 1))
    Starts = Numbers.bounds(Offset = Numbers.interpret(Offset, Dom.PointerWidth, true), Wanted);

  const Linear End = Offset + Count;
  const auto Holds = [&](const Linear &NotNegative) { return require(NotNegative, Site); };
  const bool InMember = Holds(Offset - Tgt.Low) && Holds(Linear(High) - End);
  if (InMember && (Own ? Holds(Numbers[Own] - End) : Sure >= High || Holds(Linear(Sure) - End)))
    return Starts.meet(Wanted);

  const Interval Ends = Numbers.bounds(End);
  const bool IsMember = !InMember && (Tgt.Low > 0 || High < Obj.size());
  Checker.outOfBounds({Obj,
                       {Starts.Low - Tgt.Low, Ends.High - 1 - Tgt.Low},
                       High - Tgt.Low,
                       InMember || High == Target::Unbounded,
                       IsMember},
                      Numbers.originsOf(End), Site);
  weigh({Offset - Tgt.Low, Linear(High) - End, (Own ? Numbers[Own] : Linear(Sure)) - End}, Which,
        Site);
  // A waiver does not hide the labels of the members that the access is seen to run into.
  if (Sites[Site].BoundsWaived && IsMember && Starts.Low >= 0 && Ends.High <= Obj.size()) {
    Tgt.Low = 0;
    Tgt.High = Obj.size();
    return Starts;
  }
  return Starts.single() && !Sites[Site].BoundsWaived ? Starts : Starts.meet(Wanted);
}

/// Optimised IR is only checked for timing, so there an unknown offset is within its array.
std::optional<Reach> MemoryAccessor::reachOf(Target Tgt, Linear &Offset, const Extent &Length,
                                             NumberId Which, SiteId Site) {
  Object &Obj = Mem[Tgt.Obj];
  if (!Length.exact())
    Tgt = amongArrays(Tgt);
  Interval Starts{Tgt.Offset, Tgt.Offset};
  if (Dom.Symbolic)
    Starts = prove(Tgt, Obj, Offset, Length, Which, Site);
  int64_t Step = Dom.Symbolic ? std::max<int64_t>(Offset.divisor(), 1) : 1;
  Int Anchor = Offset.Constant;
  if (Tgt.Step) {
    Starts = {Tgt.Low, Tgt.High - 1};
    Step = Tgt.Step;
    Anchor = Tgt.Offset;
  }
  const NumberId Own = Tgt.Length ? Tgt.Length : Obj.Length;
  const Linear Room = Own           ? Dom.Numbers[Own]
                      : Obj.Unsized ? Tgt.Least
                                    : std::min(Tgt.Least, Obj.size());
  if (Obj.Unsized && !Starts.empty() &&
      std::min<Int>(Starts.High + Length.Most, Tgt.High) > Memory::modelled(Obj)) {
    const auto Modelled = [&](Int X) {
      return int64_t(std::clamp<Int>(X, 0, Memory::modelled(Obj)));
    };
    return Reach{&Obj,
                 Modelled(Starts.Low),
                 Modelled(Starts.High),
                 1,
                 Obj.size(),
                 Tgt.Tag,
                 true,
                 true,
                 Room,
                 Own != 0};
  }
  const bool Inside =
      !Starts.single() || (Tgt.Low <= Starts.Low && Starts.Low + Length.Least <= Tgt.High);
  int64_t End = Inside ? std::min(Tgt.High, Obj.size()) : Obj.size();
  const int64_t First =
      clamped(Anchor + ceilDiv(std::max<Int>(Starts.Low, 0) - Anchor, Step) * Step);
  // A wide access may begin in the array and end past it, if that is the only way it fits.
  if (Tgt.Step && First + Length.Least > End)
    End = Obj.size();
  const int64_t Last = std::min(clamped(Starts.High), End - std::max<int64_t>(Length.Least, 1));
  if (First <= Last)
    return Reach{&Obj,
                 First,
                 Last,
                 Step,
                 std::min(End, Last + Length.Most),
                 Tgt.Tag,
                 Tgt.Step || First + Step <= Starts.High,
                 false,
                 Room};
  return std::nullopt;
}

std::optional<Reaches> MemoryAccessor::locate(const Value &Ptr, int64_t Displacement,
                                              const Extent &Length, SiteId Site) {
  Reaches Found;
  if (Length.Most == 0)
    return Found;
  Sites[Site].Accessed = true;
  Path.Actions.Imprecise += !Length.exact() || Ptr.Num;
  Path.Actions.UsesBounds |= Length.Count.Lost;
  // An access of no bytes needs no place.
  const Solver::Aside Back(Dom.Numbers);
  const bool MayBeEmpty = !Length.Least;
  if (MayBeEmpty && !Dom.Numbers.assume(Length.Count, {1, Infinite}))
    return Found;
  if (!Ptr.Rgn && (!Ptr.known() || Ptr.Bits >= FirstPage)) {
    if (!Dom.Numbers.impossible())
      Checker.refuse(Site,
                     "this pointer comes from an integer, from the host or from unwritten memory",
                     std::string("derive pointers from objects alone, by adding offsets to them") +
                         (Owners.used() ? "; and copy no struct that `owner` names" : ""));
    return std::nullopt;
  }

  const Region &Rgn = Dom.Regions[unlessEmpty(Ptr.Rgn)];
  const auto Possible = [&](uint32_t Tag) {
    const Solver::Aside Again(Dom.Numbers);
    return Dom.supposeTag(Rgn, Tag) && (Checker.hasFailed(Site) || !Dom.Numbers.impossible());
  };
  if (Rgn.Nullable && Possible(0))
    Checker.dangling("this pointer may be null", Site);
  const Linear Further = Dom.offsetOf(Ptr);
  for (Target Tgt : Rgn.Targets) {
    if (Tgt.ended()) {
      if (Possible(Tgt.Tag))
        Checker.ended(howEnded(Tgt), Site);
      continue;
    }
    const Solver::Aside Again(Dom.Numbers);
    if (!Dom.supposeTag(Rgn, Tgt.Tag) || !measureView(Tgt, Site))
      continue;
    if (const Object &Obj = Mem[Tgt.Obj]; Obj.Fn || Obj.External) {
      Checker.refuseAsData(Obj, Site);
      return std::nullopt;
    }
    Tgt.Offset += int64_t(Ptr.Bits) + Displacement;
    Linear Offset = Tgt.Step ? Linear::lost() : Further + Tgt.Offset;
    if (const std::optional<Reach> Each = reachOf(Tgt, Offset, Length, Rgn.Which, Site)) {
      Found.All.push_back(*Each);
      Found.Offset = Offset;
    }
  }
  Path.Actions.Imprecise += !Found.exact();
  // The path goes on past a waived access that has no place, so that what follows is checked too.
  const bool Ends = Found.All.empty() && !MayBeEmpty && !Sites[Site].BoundsWaived;
  return Ends ? std::nullopt : std::optional(std::move(Found));
}

void MemoryAccessor::checkHandedOver(const Value &Ptr, SiteId Site) {
  const Region &Rgn = Dom.Regions[Ptr.Rgn];
  Path.Actions.UsesBounds = true;
  if (Ptr.Num || !Rgn.exact())
    Checker.checkAddress(Ptr, Site);
  for (Target Tgt : Rgn.Targets) {
    const Solver::Aside Back(Dom.Numbers);
    const Object &Obj = Mem[Tgt.Obj];
    if (!Dom.Symbolic || Obj.Fn || Obj.External || !Dom.supposeTag(Rgn, Tgt.Tag) ||
        !measureView(Tgt, Site))
      continue;
    Linear Offset = Tgt.Step ? Linear::lost() : Dom.offsetOf(Ptr) + Tgt.Offset + int64_t(Ptr.Bits);
    if (!Tgt.ended())
      prove(Tgt, Obj, Offset, Extent::of(0), Rgn.Which, Site);
    else if (!Dom.Numbers.impossible())
      Checker.ended(howEnded(Tgt), Site);
  }
}

} // namespace engine
