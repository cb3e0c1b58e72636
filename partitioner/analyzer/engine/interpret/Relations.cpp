#include "interpret/Relations.h"

namespace engine {

namespace {

constexpr unsigned MostLoosenings = 4;
constexpr uint32_t LiveTag = 1, EndedTag = 3;

bool isLive(const Target &Tgt) { return !Tgt.ended(); }

Linear integerIn(Domain &Dom, std::span<Cell> Cells) {
  if (std::ranges::any_of(Cells, [](const Cell &C) { return C.region() || isGuard(C.number()); }))
    return Linear::lost();
  return Dom.Numbers.interpret(Dom.name(Cells, 0), 8 * Cells.size(), false);
}

Linear sizeOf(Domain &Dom, const Target &Tgt) {
  return Tgt.Length ? Dom.Numbers[Tgt.Length] : Tgt.Least < Target::Unbounded ? Tgt.Least : 0;
}

} // namespace

RelationSet::RelationSet(std::vector<Quantity> Chosen) : Quantities(std::move(Chosen)) {
  for (size_t A = 0; A < Quantities.size(); A++)
    for (size_t B = 0; B < Quantities.size(); B++) {
      if (A == B || Quantities[A].IsPointer)
        continue;
      Relations.push_back({Quantities[B].IsPointer ? Shape::Implies : Shape::Difference, A, B});
      if (A < B && !Quantities[B].IsPointer)
        Relations.push_back({Shape::Sum, A, B});
    }
}

/// The first allocation suggests in which units the integers count it. Until then any holds.
void RelationSet::addScales(Domain &Dom, size_t Pointer, const Value &Ptr,
                            const std::vector<Linear> &Values) {
  const std::vector<Target> &Targets = Dom.Regions[Ptr.Rgn].Targets;
  const auto Live = std::ranges::find_if(Targets, isLive);
  if (Live == Targets.end() || !SeenLive.insert(Pointer).second)
    return;
  const Linear Size = sizeOf(Dom, *Live);
  for (size_t A = 0; A < Quantities.size(); A++) {
    std::set<Int> Scales{1, std::max<Int>(Size.divisor(), 1)};
    if (const Int Most = Dom.Numbers.plain(Values[A]).High; Size.constant() && Most > 0)
      Scales.insert(std::max<Int>(Size.Constant / Most, 1));
    for (const Int Scale : Scales)
      if (!Quantities[A].IsPointer)
        Relations.push_back({Shape::Fits, A, Pointer, Scale});
  }
}

/// False if it still holds. One that is given up has no finite bound.
bool RelationSet::loosen(Solver &Numbers, Relation &Each, const Linear &Form) {
  const auto Holds = [&](Int Most) { return Numbers.proves(Linear(Most) - Form, Effort::Utmost); };
  if (Each.Most > 0 && !finite(Each.Most))
    return false;
  if (finite(Each.Most) && Holds(Each.Most))
    return false;
  if (Each.Kind == Shape::Sum) {
    const Int Seen = Numbers.highest(Form, std::max<Int>(Each.Most, 0));
    Each.Most = Each.Loosened++ < MostLoosenings && Seen < INT32_MAX ? Seen : Infinite;
  } else {
    Each.Most = Each.Most < -1 && Holds(-1) ? -1 : Each.Most < 0 && Holds(0) ? 0 : Infinite;
  }
  return true;
}

bool RelationSet::keep(Domain &Dom, const Locator &Find) {
  Solver &Numbers = Dom.Numbers;
  std::vector<Linear> Values;
  std::vector<Value> Pointers;
  for (const Quantity &Each : Quantities) {
    // Naming must not reach the state that is kept.
    std::vector<Cell> Cells(Find(Each).begin(), Find(Each).end());
    Values.push_back(Each.IsPointer ? Linear::lost() : integerIn(Dom, Cells));
    Pointers.push_back(valueOf(Cells));
  }
  for (size_t I = 0; I < Quantities.size(); I++)
    if (Quantities[I].IsPointer)
      addScales(Dom, I, Pointers[I], Values);

  bool Changed = false;
  for (Relation &Each : Relations) {
    const Linear &A = Values[Each.A];
    if (Each.Kind <= Shape::Sum) {
      Changed |= loosen(Numbers, Each, A.plus(Values[Each.B], Each.Kind == Shape::Sum ? 1 : -1));
      continue;
    }
    const Region &Rgn = Dom.Regions[Pointers[Each.B].Rgn];
    const auto Check = [&](uint32_t Tag, const Linear &Form) {
      if (const Solver::Aside Back(Numbers); Dom.supposeTag(Rgn, Tag))
        Changed |= loosen(Numbers, Each, Form);
    };
    if (Each.Kind == Shape::Implies && Rgn.Nullable)
      Check(0, A);
    for (const Target &Tgt : Rgn.Targets)
      if (isLive(Tgt) == (Each.Kind == Shape::Fits))
        Check(Tgt.Tag, isLive(Tgt) ? A * Each.Scale - sizeOf(Dom, Tgt) : A);
  }
  std::erase_if(Relations,
                [](const Relation &Each) { return Each.Most > 0 && !finite(Each.Most); });
  Kept = true;
  return Changed;
}

bool RelationSet::forgetAllocations() {
  for (size_t I = 0; I < Quantities.size(); I++)
    SeenLive.insert(I);
  return std::erase_if(Relations, [](const Relation &Each) { return Each.Kind > Shape::Sum; });
}

void RelationSet::recall(Domain &Dom, Memory &Mem, const Locator &Find) const {
  Solver &Numbers = Dom.Numbers;
  std::vector<Linear> Values, Live; // of a pointer, the first is the size of its allocation
  for (const Quantity &Each : Kept ? Quantities : std::vector<Quantity>()) {
    const std::span<Cell> Cells = Find(Each);
    Value Ptr = valueOf(Cells);
    Region Rgn = Dom.Regions.resolve(Ptr.pointer());
    Interval Sizes{1, 0};
    bool Ended = false, Allocated = Ptr.Rgn || Ptr.known();
    for (Target &Tgt : Rgn.Targets) {
      const Object &Obj = Mem[Tgt.Obj];
      Tgt.Tag = isLive(Tgt) ? LiveTag : EndedTag;
      Ended |= !isLive(Tgt);
      Allocated &= !isLive(Tgt) || Obj.Summary;
      if (isLive(Tgt))
        Sizes = Sizes.hull({Tgt.Least, Obj.Unsized ? Target::Unbounded : Obj.size()});
    }
    if (Sizes.empty() || !Allocated) {
      Values.push_back(Each.IsPointer ? Linear::lost() : integerIn(Dom, Cells));
      Live.push_back(Allocated ? 0 : Linear::lost());
      continue;
    }
    Values.push_back(
        Numbers.fresh({Sizes.Low, Sizes.High < Target::Unbounded ? Sizes.High : power(64)}));
    Live.push_back(Ended || Rgn.Nullable ? Numbers.fresh({0, 1}) : 1);
    const Linear Otherwise = !Ended         ? 0
                             : Rgn.Nullable ? Numbers.fresh({0, 1}) * EndedTag
                                            : EndedTag;
    Rgn.Which =
        Live.back().constant() ? 0 : Numbers.keep(Numbers.select(Live.back(), LiveTag, Otherwise));
    const NumberId Size = Numbers.keep(Values.back());
    for (Target &Tgt : Rgn.Targets)
      Tgt.Length = isLive(Tgt) ? Size : 0;
    Dom.setRegion(Ptr, std::move(Rgn));
    for (Cell &C : Cells)
      C.Held = Payload::ofPointer(Ptr.pointer());
  }

  for (const Relation &Each : Relations) {
    if (!Kept || !finite(Each.Most) || (Each.Kind > Shape::Sum && Live[Each.B].Lost))
      continue;
    const Linear &A = Values[Each.A], &B = Values[Each.B];
    const Linear Slack =
        Linear(Each.Most) - (Each.Kind == Shape::Implies
                                 ? A
                                 : (A * Each.Scale).plus(B, Each.Kind == Shape::Sum ? 1 : -1));
    const Linear Holds = Each.Kind == Shape::Fits      ? Numbers.select(Live[Each.B], Slack, 0)
                         : Each.Kind == Shape::Implies ? Numbers.select(Live[Each.B], 0, Slack)
                                                       : Slack;
    if (const PathFacts Before = Numbers.Now; !Numbers.assume(Holds, {0, Infinite}))
      Numbers.Now = Before;
  }
}

} // namespace engine
