#include "memory/Obligation.h"

namespace engine {

namespace {

using Cause = Obligation::Cause;

/// A known address below this is a member of a null pointer. Any other is refused.
constexpr uint64_t FirstPage = 4096;

/// Whether some place of the target has room for the access.
bool mayFit(const Target &Tgt, const Object &Obj, const Access &Acc) {
  const int64_t Size = Acc.Length.Most;
  if (!Tgt.Step)
    return Tgt.Offset >= 0 && Tgt.Offset + Size <= Obj.size();
  const int64_t First = Tgt.first(), High = std::min(Tgt.High, Obj.size());
  return Acc.Clipped ? First <= High : First < High && First + Size <= Obj.size();
}

/// Of an access that fits its object at a known place.
Cause doubtAbout(const Region &Rgn, const Target &Tgt, const Object &Obj, int64_t Size) {
  if (Tgt.Offset < Tgt.Low || Tgt.Offset + Size > Tgt.High)
    return Cause::PastMember;
  if (Obj.Unsized || Obj.MayBeSmaller)
    return Cause::UnknownSize;
  return Rgn.Nullable ? Cause::MayBeNull : Cause::InBounds;
}

} // namespace

Obligation judge(Memory &Mem, const RegionTable &Regions, const Access &Acc) {
  const Value &Ptr = Acc.Ptr;
  const bool Exact = Acc.Length.Exact; // otherwise its length may be zero
  if (!Ptr.Rgn) {
    if (!Ptr.known() || Ptr.Bits >= FirstPage)
      return {Cause::NoPointer};
    return {!Exact && !Ptr.Bits ? Cause::MayBeNull : Cause::Null};
  }
  const Region &Rgn = Regions[Ptr.Rgn];
  if (Rgn.Targets.empty())
    return {Exact ? Cause::Null : Cause::MayBeNull};

  bool Fits = false;
  for (Target Tgt : Rgn.Targets) {
    const Object &Obj = Mem[Tgt.Obj];
    if (Obj.Fn || Obj.External)
      return {Cause::NoData, &Obj};
    Tgt.Offset += int64_t(Ptr.Bits) + Acc.Offset;
    Fits |= mayFit(Tgt, Obj, Acc);
    if (Fits && Rgn.exact())
      return {doubtAbout(Rgn, Tgt, Obj, Acc.Length.Most), &Obj};
  }
  const Object *First = &Mem[Rgn.Targets[0].Obj];
  if (!Fits && Exact)
    return {Cause::PastObject, First};
  return {Rgn.exact() ? Cause::UnknownLength : Cause::UnknownOffset, First};
}

} // namespace engine
