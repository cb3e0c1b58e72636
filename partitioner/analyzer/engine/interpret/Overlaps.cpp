// Copies whose source and target may overlap. C leaves those to `memmove`, and the TA's `memcpy`
// goes forwards, so it can repeat a secret where the source had none.
#include "interpret/Accessor.h"

#include <numeric>

namespace engine {

namespace {

/// Whether the two start at the same byte or keep clear of each other, wherever each starts.
bool sameOrApart(const Reach &One, const Reach &Other, int64_t Size) {
  if (One.Obj != Other.Obj)
    return true;
  const int64_t Step =
      std::gcd(std::gcd(One.Indexed ? One.Step : 0, Other.Indexed ? Other.Step : 0),
               One.First - Other.First);
  return !One.Smeared && !Other.Smeared &&
         (One.End <= Other.First || Other.End <= One.First || !Step || Step >= Size);
}

} // namespace

MemoryAccessor::Overlap MemoryAccessor::overlapOf(const Reaches &Sources, const Reaches &Targets,
                                                  const Extent &Length) {
  const auto IsClear = [&](const Reach &Source) {
    return std::ranges::all_of(
        Targets.All, [&](const Reach &Each) { return sameOrApart(Source, Each, Length.Most); });
  };
  if (!Dom.Symbolic || Length.Most <= 1 || std::ranges::all_of(Sources.All, IsClear))
    return Overlap::None;
  const Linear Distance = Targets.Offset - Sources.Offset;
  if (Sources.All.size() > 1 || Targets.All.size() > 1 || Distance.Lost || Length.Count.Lost)
    return Overlap::Possible;
  const auto Holds = [&](const Linear &Each) { return Dom.Numbers.proves(Each, Effort::Usual); };
  if (Holds(Distance - Length.Count) || Holds(Distance * -1 - Length.Count) ||
      (Holds(Distance) && Holds(Distance * -1)))
    return Overlap::None;
  const auto Within = [&](const Linear &By) {
    return Holds(By - 1) && Holds(Length.Count - By - 1);
  };
  return !Targets.All[0].Obj->Summary && (Within(Distance) || Within(Distance * -1))
             ? Overlap::Certain
             : Overlap::Possible;
}

bool MemoryAccessor::refuseOverlap(SiteId Site) {
  return Checker.refuse(Site, "the source and the target of this copy may overlap", "use memmove");
}

bool MemoryAccessor::checkApart(const Value &To, const Value &From, const Extent &Length,
                                SiteId Site) {
  if (std::ranges::none_of(Dom.Regions[To.Rgn].Targets, [&](const Target &Tgt) {
        return std::ranges::count(Dom.Regions[From.Rgn].Targets, Tgt.Obj, &Target::Obj);
      }))
    return true;
  const std::optional<Reaches> Sources = locate(From, 0, {}, Site),
                               Targets = locate(To, 0, {}, Site);
  return Sources && Targets &&
         (overlapOf(*Sources, *Targets, Length) == Overlap::None || refuseOverlap(Site));
}

} // namespace engine
