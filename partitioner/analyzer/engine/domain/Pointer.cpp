#include "domain/Pointer.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace engine {

namespace {

/// Beyond this many elements, the members of an array of structs are no longer told apart. That
/// bounds the size of a region, and costs only precision.
constexpr int64_t MostTargets = 1024;

/// A pointer that has left its member may be anywhere in the object.
void loosenIfOutside(Target &Tgt) {
  if (Tgt.Step == 0 && (Tgt.Offset < Tgt.Low || Tgt.Offset > Tgt.High)) {
    Tgt.Low = 0;
    Tgt.High = Target::Unbounded;
  }
}

bool sameArray(const Target &A, const Target &B) {
  return A.Obj == B.Obj && A.Low == B.Low && A.High == B.High;
}

} // namespace

Pointer RegionTable::intern(Region Rgn) {
  for (Target &Tgt : Rgn.Targets)
    if (Tgt.Step)
      Tgt.Offset = Tgt.first();
  std::ranges::sort(Rgn.Targets);
  Rgn.Targets.erase(std::unique(Rgn.Targets.begin(), Rgn.Targets.end()), Rgn.Targets.end());
  int64_t Displacement = 0;
  if (Rgn.exact())
    std::swap(Displacement, Rgn.Targets[0].Offset);
  auto [Entry, Added] = Ids.try_emplace(Rgn, RegionId(Regions.size()));
  if (Added)
    Regions.push_back(std::move(Rgn));
  return {Entry->second, Displacement};
}

Pointer RegionTable::to(ObjectId Obj, int64_t Size) {
  Pointer &Start = Starts[uint64_t(Obj) << 32U | uint32_t(Size)];
  if (!Start.Rgn)
    Start = intern({{Target{.Obj = Obj, .High = Size}}});
  return Start;
}

Region RegionTable::resolve(Pointer Ptr) const {
  Region Rgn = Regions[Ptr.Rgn];
  for (Target &Tgt : Rgn.Targets)
    Tgt.Offset += Ptr.Displacement;
  return Rgn;
}

Pointer RegionTable::addMultiple(Pointer Ptr, int64_t Step) {
  Region Rgn = resolve(Ptr);
  for (Target &Tgt : Rgn.Targets) {
    loosenIfOutside(Tgt);
    Tgt.Step = std::gcd(Tgt.Step, Step);
  }
  return intern(std::move(Rgn));
}

Pointer RegionTable::addRange(Pointer Ptr, int64_t Step, int64_t Least, int64_t Count) {
  Region Rgn = resolve(Ptr);
  if (!Rgn.exact() || Count == 0)
    return addMultiple(Ptr, Step);
  Target Start = Rgn.Targets[0];
  loosenIfOutside(Start);
  Rgn.Targets.clear();
  bool Partial = false; // it cannot reach every element
  for (int64_t Index = Least - 1; Index <= Least + Count; Index++) {
    const int64_t At = Start.Offset + Index * Step;
    const bool Possible = Least <= Index && Index < Least + Count;
    Partial |= !Possible && Start.Low <= At && At < Start.High;
    if (Possible && Start.Low <= At && At < Start.High)
      Rgn.Targets.emplace_back(Start).Offset = At;
  }
  // With one place left it would pass for known, although it may also be just past the end.
  return Partial && Rgn.Targets.size() > 1 ? intern(std::move(Rgn)) : addMultiple(Ptr, Step);
}

Pointer RegionTable::narrow(Pointer Ptr, int64_t Size) {
  Region Rgn = resolve(Ptr);
  Region Members{{}, Rgn.Nullable, Rgn.Which, Rgn.NullMoved};
  Members.Element = Rgn.Element;
  const int64_t Each = MostTargets / std::max<int64_t>(int64_t(Rgn.Targets.size()), 1);
  for (const Target &Tgt : Rgn.Targets) {
    auto Add = [&](int64_t At) {
      Target &Member = Members.Targets.emplace_back(Tgt);
      Member.Low = std::max(At, Strict ? Tgt.Low : 0);
      Member.High = Strict ? std::min(At + Size, Tgt.High) : At + Size;
      Member.Offset = At;
      Member.Step = 0;
    };
    if (Tgt.Step == 0) {
      Add(Tgt.Offset);
    } else if (!Strict && Tgt.Step >= Size && Tgt.first() + Size <= Tgt.High &&
               (Tgt.High - Tgt.Low) / Tgt.Step <= Each) {
      for (int64_t At = Tgt.first(); At + Size <= Tgt.High; At += Tgt.Step)
        Add(At);
    } else {
      Members.Targets.push_back(Tgt);
    }
  }
  return intern(std::move(Members));
}

Region RegionTable::unite(const Region &A, const Region &B, bool Apart) {
  Region All{A.Targets, A.Nullable || B.Nullable, 0, A.NullMoved || B.NullMoved};
  All.Targets.insert(All.Targets.end(), B.Targets.begin(), B.Targets.end());
  if (!A.Nullable || !B.Nullable || A.NullIfEmpty == B.NullIfEmpty)
    All.NullIfEmpty = A.Nullable ? A.NullIfEmpty : B.Nullable ? B.NullIfEmpty : 0;
  if (A.Targets.empty() || B.Targets.empty() || A.Element == B.Element)
    All.Element = std::max(A.Element, B.Element);
  if (Apart)
    return All;
  All.forgetWhich();
  for (Target &Tgt : All.Targets) {
    const auto Has = [&](const Region &Side) {
      return std::ranges::count(Side.Targets, Tgt.Length, &Target::Length) > 0;
    };
    Tgt.Length = Tgt.Length && Has(A) && Has(B) ? Tgt.Length : 0;
    const auto Shares = [&](const Region &Side) {
      return Side.Targets.empty() ||
             std::ranges::count(Side.Targets, Tgt.Instance, &Target::Instance);
    };
    Tgt.Instance = Shares(A) && Shares(B) ? Tgt.Instance : 0;
  }
  return All;
}

Pointer RegionTable::join(Pointer A, Pointer B) {
  if (A == B)
    return A;
  if (A == LastLeft && B == LastRight)
    return LastJoin;
  const Region Left = resolve(A), Right = resolve(B);
  Region Joined = unite(Left, Right, false);
  const std::vector<Target> Each = std::exchange(Joined.Targets, {});
  for (Target Tgt : Each) {
    if (!Strict)
      loosenIfOutside(Tgt);
    auto Same = std::ranges::find_if(Joined.Targets,
                                     [&](const Target &Old) { return sameArray(Old, Tgt); });
    if (Same == Joined.Targets.end()) {
      Joined.Targets.push_back(Tgt);
      continue;
    }
    Same->Step = std::gcd(std::gcd(Same->Step, Tgt.Step), Same->Offset - Tgt.Offset);
    Same->Instance = Same->Instance == Tgt.Instance ? Tgt.Instance : 0;
    Same->Least = std::min(Same->Least, Tgt.Least);
    Same->Length = Same->Length == Tgt.Length ? Tgt.Length : 0;
  }
  LastLeft = A;
  LastRight = B;
  return LastJoin = intern(std::move(Joined));
}

} // namespace engine
