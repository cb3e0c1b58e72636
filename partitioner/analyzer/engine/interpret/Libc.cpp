// The functions of the C library that the analysis knows.
#include "interpret/Library.h"

namespace engine {

Library::Model Library::modelOf(const std::string &Name) {
  static const std::unordered_map<std::string, Model> Models{
      {"memcpy", &Library::copyBytes},
      {"memmove", &Library::copyBytes},
      {"memset", &Library::setBytes},
      {"bzero", &Library::zeroBytes},
      {"explicit_bzero", &Library::zeroBytes},
      {"memcmp", &Library::compareBytes},
      {"bcmp", &Library::compareBytes},
      {"strcmp", &Library::compareStrings},
      {"strncmp", &Library::compareStrings},
      {"strlen", &Library::measureString},
      {"strnlen", &Library::measureString},
      {"strcpy", &Library::copyString},
      {"memchr", &Library::findByte},
      {"malloc", &Library::allocateBytes},
      {"calloc", &Library::allocateZeros},
      {"realloc", &Library::reallocate},
      {"free", &Library::release},
      {"prefetch", &Library::prefetch},
      {"abort", &Library::stop},
      {"exit", &Library::stop},
      {"trap", &Library::stop},
      {"__assert_fail", &Library::stop},
      {"__split_declassify", &Library::declassifyBytes},
      {"__split_forge", &Library::forgeBytes},
      {"__split_endorse", &Library::endorseBytes},
      {"__split_expect_public", &Library::expectPublic},
      {"__split_expect_trusted", &Library::expectTrusted},
  };
  const bool IsIntrinsic = Name.starts_with("llvm.");
  const auto Found = Models.find(IsIntrinsic ? Name.substr(5, Name.find('.', 5) - 5) : Name);
  const bool IntrinsicOnly = Name == "trap" || Name == "prefetch";
  return Found == Models.end() || IntrinsicOnly ? nullptr : Found->second;
}

bool Library::callBuiltin(const Function &Fn, Invocation &Call) {
  if (const Model Modelled = modelOf(Fn.Name))
    return (this->*Modelled)(Call);
  Checker.refuse(
      Call.Site, "`" + Fn.Name + "` has no body and no contract",
      "add the file that defines it to the sources, or declare it `external` in the spec, with "
      "what it reads and writes");
  Call.answer({PerCall});
  return true;
}

bool Library::copyBytes(Invocation &Call) {
  std::ranges::fill(Call.Result, Call[0]);
  return Accessor.copy(Call[0], Call[1], Accessor.extentOf(Call[2], 1, Call.Site), Call.Site);
}

bool Library::setBytes(Invocation &Call) {
  std::ranges::fill(Call.Result, Call[0]);
  Cell Byte = Call[1].cell(0);
  if (needsIdentity(Byte.Label, Byte.Held))
    Byte.Held = Payload::ofIdentity(Dom.Identities.fresh());
  return Accessor.fill(Call[0], Accessor.extentOf(Call[2], 1, Call.Site), Byte, Call.Site);
}

bool Library::zeroBytes(Invocation &Call) {
  return Accessor.fill(Call[0], Accessor.extentOf(Call[1], 1, Call.Site), Cell::of(0), Call.Site);
}

/// Adds the labels of a range, up to a known zero if `ToZero`, and gives its bytes if all are
/// known.
bool Library::scan(const Value &Ptr, const Extent &Length, bool ToZero, SiteId Site, Taint &T,
                   std::optional<std::string> &Bytes) {
  const auto Spans = Accessor.spansOf(Ptr, {Length.Most, Length.Exact && !ToZero}, Site);
  if (!Spans)
    return false;
  const bool Exact = Dom.Regions[Ptr.Rgn].exact();
  if (Ptr.Rgn && !Exact)
    T.add(Checker.checkAddress(Ptr, Site));
  std::string Known;
  bool AllKnown = Exact || Spans->empty(), Ended = Length.Exact;
  for (const ByteSpan &Span : *Spans)
    for (int64_t I = Span.Begin; I < Span.End; I++) {
      const Cell C = Accessor.viewed(Accessor.loadByte(*Span.Obj, I), Ptr);
      T.add(computed(C.Label), C.Trace);
      AllKnown &= C.known();
      if (ToZero && Span.ExactStart && C.known() && C.Byte == 0) {
        Ended |= Length.Most == Target::Unbounded && !Length.Influence.Label;
        break;
      }
      Known.push_back(char(C.Byte));
    }
  Bytes = AllKnown && Ended ? std::optional(Known) : std::nullopt;
  return true;
}

bool Library::compare(Invocation &Call, const Extent &Length, bool ToZero) {
  Taint Left = Length.Influence, Right;
  std::optional<std::string> A, B;
  if (!scan(Call[0], Length, ToZero, Call.Site, Left, A) ||
      !scan(Call[1], Length, ToZero, Call.Site, Right, B))
    return false;
  Taint Both = Left;
  Both.add(Right);
  Both = Checker.checkForged(Both, Call.Site, Left, Right);
  if (A && B)
    std::ranges::fill(Call.Result, Value::of(uint32_t(std::clamp(A->compare(*B), -1, 1))));
  else
    Call.answer(Checker.checkBranch(Both, Call.Site,
                                    "comparison of a secret that stops at the first difference"));
  return true;
}

bool Library::compareBytes(Invocation &Call) {
  return compare(Call, Accessor.extentOf(Call[2], 1, Call.Site), false);
}

bool Library::compareStrings(Invocation &Call) {
  return compare(
      Call, Call.count() > 2 ? Accessor.extentOf(Call[2], 1, Call.Site) : Extent::of(~0ULL), true);
}

bool Library::measureString(Invocation &Call) {
  const Extent Most =
      Call.count() > 1 ? Accessor.extentOf(Call[1], 1, Call.Site) : Extent::of(~0ULL);
  Taint T = Most.Influence;
  std::optional<std::string> Text;
  if (!scan(Call[0], Most, true, Call.Site, T, Text))
    return false;
  if (Text)
    std::ranges::fill(Call.Result, Value::of(Text->size()));
  else
    Call.answer(
        Checker.checkBranch(T, Call.Site, "search of a secret that stops at the first zero"));
  return true;
}

bool Library::copyString(Invocation &Call) {
  Taint T;
  std::optional<std::string> Text;
  if (!scan(Call[1], Extent::of(~0ULL), true, Call.Site, T, Text))
    return false;
  Extent Size;
  if (Text)
    Size = Extent::of(Text->size() + 1);
  else
    Size.Influence =
        Checker.checkBranch(T, Call.Site, "copy of a secret that stops at the first zero");
  std::ranges::fill(Call.Result, Call[0]);
  return Accessor.copy(Call[0], Call[1], Size, Call.Site);
}

bool Library::findByte(Invocation &Call) {
  const Extent Most = Accessor.extentOf(Call[2], 1, Call.Site);
  Taint T = Most.Influence;
  T.add(computed(Call[1].Label), Call[1].Trace);
  std::optional<std::string> Bytes;
  if (!scan(Call[0], Most, false, Call.Site, T, Bytes))
    return false;
  T = Checker.checkBranch(Checker.checkForged(T, Call.Site), Call.Site,
                          "search of a secret that stops at the first match");
  const Pointer Found = Dom.Regions.join(Dom.Regions.addMultiple(Call[0].pointer(), 1), {});
  std::ranges::fill(Call.Result, Dom.pointerTo(Found, T));
  return true;
}

bool Library::allocateBytes(Invocation &Call) {
  return allocate(Call, Accessor.extentOf(Call[0], 1, Call.Site), false);
}

bool Library::allocateZeros(Invocation &Call) {
  const Value &Count = Call[0].known() ? Call[1] : Call[0],
              &Each = Call[0].known() ? Call[0] : Call[1];
  Extent Size =
      Accessor.extentOf(Count, Each.known() ? uint64_t(Extent::of(Each.Bits).Most) : 1, Call.Site);
  if (!Each.known()) {
    Size.Influence.add(Accessor.extentOf(Each, 1, Call.Site).Influence);
    Size.Most = Target::Unbounded;
  }
  return allocate(Call, Size, true);
}

bool Library::reallocate(Invocation &Call) {
  const Extent Size = Accessor.extentOf(Call[1], 1, Call.Site);
  // The old block is not known to be freed, since this may fail.
  return allocate(Call, Size, false) && !Call.Result.empty() &&
         Accessor.copy(Call.Result[0], Call[0], {Size.Most, false, Size.Influence}, Call.Site);
}

bool Library::allocate(Invocation &Call, const Extent &Size, bool Zeroed) {
  Path.Actions.Effects |= Effect::Heap;
  const ObjectId Id = Heap.allocate(Path.context(), Call.Site, Size, Zeroed);
  Taint T = Size.Influence;
  T.Label |= PerCall;
  Path.Actions.Seen.add(T);
  std::ranges::fill(Call.Result, Dom.pointerTo(Dom.Regions.join(Dom.Regions.to(Id), {}), T));
  return true;
}

bool Library::release(Invocation &Call) {
  Path.Actions.Effects |= Effect::Heap;
  const Region &Rgn = Dom.Regions[Call[0].Rgn];
  if (!Rgn.exact())
    Checker.checkAddress(Call[0], Call.Site);
  else
    Heap.release(Rgn.Targets[0].Obj);
  return true;
}

bool Library::prefetch(Invocation &Call) {
  Checker.checkAddress(Call[0], Call.Site);
  return true;
}

bool Library::stop(Invocation &Call) {
  Path.Actions.Effects |= Effect::Abort;
  Checker.checkStop(Call.Site);
  return false;
}

} // namespace engine
