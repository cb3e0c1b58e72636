// The functions of the C library that the analysis knows.
#include "domain/Transfer.h"
#include "interpret/Library.h"

namespace engine {

Library::Model Library::modelOf(const std::string &Name) {
  static const std::unordered_map<std::string, Model> Models{
      {"memcpy", &Library::copyBytes},
      {"memmove", &Library::moveBytes},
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
      {"strncpy", &Library::copyPadded},
      {"strchr", &Library::findCharacter},
      {"strrchr", &Library::findCharacter},
      {"memchr", &Library::findByte},
      {"malloc", &Library::allocateBytes},
      {"calloc", &Library::allocateZeros},
      {"realloc", &Library::reallocate},
      {"free", &Library::release},
      {"prefetch", &Library::prefetch},
      {"ptrmask", &Library::alignArgument},
      {"abort", &Library::stop},
      {"exit", &Library::stop},
      {"trap", &Library::stop},
      {"__assert_fail", &Library::stop},
      {"__split_declassify", &Library::declassifyBytes},
      {"__split_save_padding", &Library::savePadding},
      {"__split_restore_padding", &Library::restorePadding},
      {"__split_observe", &Library::observe},
      {"__split_refuse_format", &Library::refuseFormat},
      {"__split_at_most", &Library::guardAtMost},
      {"__split_not_zero", &Library::guardNotZero},
      {"__split_forge", &Library::forgeBytes},
      {"__split_endorse", &Library::endorseBytes},
      {"__split_detach", &Library::detachBytes},
      {"__split_expect_public", &Library::expectPublic},
      {"__split_expect_trusted", &Library::expectTrusted},
  };
  const bool IsIntrinsic = Name.starts_with("llvm.");
  const auto Found = Models.find(IsIntrinsic ? Name.substr(5, Name.find('.', 5) - 5) : Name);
  const bool IntrinsicOnly = Name == "trap" || Name == "prefetch" || Name == "ptrmask";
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
  return Accessor.copy(Call[0], Call[1], extentOf(Call, 2), Call.Site, false);
}

bool Library::moveBytes(Invocation &Call) {
  std::ranges::fill(Call.Result, Call[0]);
  return Accessor.copy(Call[0], Call[1], extentOf(Call, 2), Call.Site);
}

bool Library::setBytes(Invocation &Call) {
  std::ranges::fill(Call.Result, Call[0]);
  Cell Byte = Call[1].cell(0);
  if (needsIdentity(Byte.Label, Byte.Held))
    Byte.Held = Payload::ofIdentity(Dom.Identities.fresh());
  return Accessor.fill(Call[0], extentOf(Call, 2), Byte, Call.Site);
}

bool Library::zeroBytes(Invocation &Call) {
  return Accessor.fill(Call[0], extentOf(Call, 1), Cell::of(0), Call.Site);
}

/// With `ToZero` it stops at a known zero, which there must be unless the length stops it first.
std::optional<Library::Scanned> Library::scan(const Value &Ptr, const Extent &Length, bool ToZero,
                                              SiteId Site) {
  Scanned Found{Length.Influence};
  const Solver::Aside Back(Dom.Numbers);
  if (!Length.Most || !Dom.Numbers.assume(Length.Count, {1, Infinite}))
    return Scanned{{}, ""};
  const std::optional<Reaches> Places = Accessor.locate(Ptr, 0, ToZero ? Extent{} : Length, Site);
  if (!Places || (Places->All.empty() && Length.Count.Lost && !Prog.Sites[Site].BoundsWaived))
    return std::nullopt;
  if (!Places->All.empty() && !Places->exact())
    Found.Labels.add(Checker.checkAddress(Ptr, Site));
  std::string Known;
  bool AllKnown = Places->exact() && !Length.Influence.Label, Ends = true, Stays = true;
  for (const Reach &Each : Places->All) {
    const int64_t End = Each.Smeared ? Each.End : std::min(Each.End, Each.Last + Length.Most);
    const int64_t Modelled = Each.Smeared ? Memory::modelled(*Each.Obj) : End;
    const std::optional<Interval> Zero = ToZero ? Accessor.zeroAhead(*Places) : std::nullopt;
    int64_t I = Each.First;
    for (; I < End && !(Zero && I >= Zero->High); I++) {
      const Cell C = Accessor.viewed(Accessor.loadWithin(*Each.Obj, I, Length, I - Each.Last), Ptr);
      Found.Labels.add(influence(C.torn().Label), C.Trace);
      Found.Marks |= C.Label & Copied;
      AllKnown &= C.known() && !Zero;
      if (ToZero && I >= Each.Last && I < Modelled && C.known() && C.Byte == 0)
        break;
      Known.push_back(char(C.Byte));
    }
    Found.Length.High =
        std::max<Int>(Found.Length.High, I < End || !Each.Smeared ? I - Each.First : Length.Most);
    // The zero must be within the bytes that there are in this call.
    const auto Has = [&](int64_t Bytes) {
      return Dom.Numbers.proves(Each.Room - Bytes, Effort::Utmost);
    };
    const bool MeetsZero = I < End && (!Dom.Symbolic || !ToZero || Zero || Has(I + 1));
    Ends &= MeetsZero;
    // Of several strings, a short one may end at its zero and a long one at the length.
    Stays &= MeetsZero || (ToZero && Dom.Symbolic && !Each.Smeared &&
                           ((Zero && Zero->High < Each.End) ||
                            (!Length.Count.Lost && Each.Last + Length.Most <= Each.End &&
                             Has(Each.Last + Length.Most))));
  }
  if (ToZero && Dom.Symbolic && !Stays &&
      !Accessor.locate(
          Ptr, 0, Length.Count.Lost ? Extent::of(uint64_t(Found.Length.High) + 1) : Length, Site))
    return std::nullopt;
  if (AllKnown &&
      (Length.exact() || (Ends && (Length.Count.Lost || std::ssize(Known) <= Length.Least))))
    Found.Bytes = Known;
  else if (ToZero && Dom.Symbolic && Length.Count.Lost)
    Found.Size = Accessor.lengthOfString(*Places, Found.Length);
  if (Ends && Places->All.size() == 1 && !Places->smeared() && !Places->Offset.constant())
    Found.Spare = Linear(Places->All[0].First + Found.Length.High) - Places->Offset - Found.Size;
  return Found;
}

bool Library::compare(Invocation &Call, const Extent &Length, bool ToZero) {
  const std::optional<Scanned> A = scan(Call[0], Length, ToZero, Call.Site);
  const std::optional<Scanned> B = scan(Call[1], Length, ToZero, Call.Site);
  if (!A || !B)
    return false;
  Taint Both = A->Labels;
  Both.add(B->Labels);
  Both = Checker.checkForged(Both, Call.Site, A->Labels, B->Labels);
  if (!A->Bytes || !B->Bytes) {
    Call.answer(Checker.checkBranch(Both, Call.Site,
                                    "comparison of a secret that stops at the first difference"));
    return true;
  }
  const int Order = std::clamp(A->Bytes->compare(*B->Bytes), -1, 1);
  std::ranges::fill(Call.Result, Value::of(uint32_t(Order)));
  // C gives only the sign.
  if (Order && Dom.Symbolic && !Call.Result.empty()) {
    Call.answer({});
    Dom.setNumber(Call.Result[0], Dom.Numbers.fresh({1, INT32_MAX}) * Order,
                  Call.Shape->Result[0].Width);
  }
  return true;
}

bool Library::compareBytes(Invocation &Call) { return compare(Call, extentOf(Call, 2), false); }

bool Library::compareStrings(Invocation &Call) {
  return compare(Call, Call.count() > 2 ? extentOf(Call, 2) : Extent{}, true);
}

bool Library::measureString(Invocation &Call) {
  const Extent Most = Call.count() > 1 ? extentOf(Call, 1) : Extent{};
  const std::optional<Scanned> Text = scan(Call[0], Most, true, Call.Site);
  if (!Text)
    return false;
  if (Text->Bytes) {
    std::ranges::fill(Call.Result, Value::of(Text->Bytes->size()));
    return true;
  }
  Call.answer(Checker.checkBranch(Text->Labels, Call.Site,
                                  "search of a secret that stops at the first zero"));
  if (!Text->Spare.Lost && Text->Spare.Count && !Dom.Numbers.assume(Text->Spare, {0, Infinite}))
    return false;
  if (Dom.Symbolic && !Call.Result.empty())
    Dom.setNumber(Call.Result[0],
                  !Text->Size.Lost ? Text->Size
                                   : Dom.Numbers.define(Text->Length,
                                                        [&](const Linear &Size) {
                                                          return std::array{Most.Count - Size};
                                                        }),
                  Call.Shape->Result[0].Width);
  return true;
}

bool Library::copyString(Invocation &Call) {
  const std::optional<Scanned> Text = scan(Call[1], {}, true, Call.Site);
  if (!Text)
    return false;
  const Extent Whole =
      Text->Bytes ? Extent::of(Text->Bytes->size() + 1)
                  : Extent{.Most = int64_t(Text->Length.High) + 1, .Count = Text->Size + 1};
  if (!Accessor.checkApart(Call[0], Call[1], Whole, Call.Site))
    return false;
  std::ranges::fill(Call.Result, Call[0]);
  if (Text->Bytes)
    return Accessor.copy(Call[0], Call[1], Whole, Call.Site);
  const Taint T =
      Checker.checkBranch(Text->Labels, Call.Site, "copy of a secret that stops at the first zero");
  const Cell Any = Cell::unknown({LabelSet(T.Label | Text->Marks), T.Trace});
  if (!Dom.Symbolic)
    return Accessor.fill(Call[0], {.Influence = T}, Any, Call.Site);
  const Linear &Length = Text->Size;
  Value Index = Value::unknown(Dom.PointerWidth, T);
  Dom.setNumber(Index, Length, Dom.PointerWidth);
  Cell Zero = Cell::of(0);
  return Accessor.fill(Call[0], Accessor.measured({.Count = Length, .Influence = T}), Any,
                       Call.Site) &&
         Accessor.store(advance(Dom, {Opcode::Index}, Call[0], Index, 1), 0, 1, &Zero, Call.Site);
}

bool Library::copyPadded(Invocation &Call) {
  const Extent Room = extentOf(Call, 2);
  const std::optional<Scanned> Text = scan(Call[1], Room, true, Call.Site);
  if (!Text || !Accessor.checkApart(Call[0], Call[1], Room, Call.Site))
    return false;
  std::ranges::fill(Call.Result, Call[0]);
  if (Text->Bytes)
    return Accessor.fill(Call[0], Room, Cell::of(0), Call.Site) &&
           Accessor.copy(Call[0], Call[1], Extent::of(Text->Bytes->size()), Call.Site);
  const Taint T =
      Checker.checkBranch(Text->Labels, Call.Site, "copy of a secret that stops at the first zero");
  return Accessor.fill(Call[0], Room, Cell::unknown({LabelSet(T.Label | Text->Marks), T.Trace}),
                       Call.Site);
}

bool Library::findByte(Invocation &Call) {
  const Extent Most = extentOf(Call, 2);
  const std::optional<Scanned> Bytes = scan(Call[0], Most, false, Call.Site);
  return Bytes && pointAtMatch(Call, Bytes->Labels, Most);
}

bool Library::findCharacter(Invocation &Call) {
  const std::optional<Scanned> Text = scan(Call[0], {}, true, Call.Site);
  // Only a search for the zero can end at it.
  const bool ToEnd = !Call[1].known() || !Call[1].byte(0);
  return Text && pointAtMatch(Call, Text->Labels, Extent::of(uint64_t(Text->Length.High) + ToEnd));
}

bool Library::pointAtMatch(Invocation &Call, Taint T, const Extent &Most) {
  T.add(computed(Call[1].Label), Call[1].Trace);
  T = Checker.checkBranch(Checker.checkForged(T, Call.Site), Call.Site,
                          "search of a secret that stops at the first match");
  Region Places = Dom.Regions.resolve(Call[0].pointer());
  Places.forgetWhich();
  Places.Nullable = true;
  Value Found =
      Dom.pointerTo(std::move(Places), Dom.Symbolic ? Dom.offsetOf(Call[0]) : Linear::lost(), T);
  if (Dom.Symbolic) {
    // A match is at an index below the length, so there is none if the length is zero.
    const Linear Index = Dom.Numbers.fresh({0, std::max<int64_t>(Most.Most - 1, 0)});
    Region Where = Dom.Regions.resolve(Found.pointer());
    Where.Which = Dom.Numbers.keep(Dom.Numbers.select(
        Dom.Numbers.notNegative(Most.Count - Index - 1), Dom.Numbers.fresh({0, 1}), 0));
    for (Target &Tgt : Where.Targets)
      Tgt.Tag = 1;
    Found = Dom.pointerTo(std::move(Where), Dom.offsetOf(Found) + Index, T);
  }
  std::ranges::fill(Call.Result, Found);
  return true;
}

bool Library::allocateBytes(Invocation &Call) { return allocate(Call, extentOf(Call, 0), false); }

bool Library::allocateZeros(Invocation &Call) {
  const size_t Count = Call[0].known();
  const Value &Each = Call[!Count];
  if (Each.known())
    return allocate(Call, extentOf(Call, Count, uint64_t(Extent::of(Each.Bits).Most)), true);
  const Extent Elements = extentOf(Call, 0), Width = extentOf(Call, 1);
  Extent Size{.Least = std::min(Elements.Least * Width.Least, Target::Unbounded),
              .Most = std::min(Elements.Most * Width.Most, Target::Unbounded),
              .Influence = Elements.Influence};
  Size.Influence.add(Width.Influence);
  return allocate(Call, Size, true);
}

bool Library::reallocate(Invocation &Call) {
  const Extent Size = extentOf(Call, 1);
  Value Old = Call[0];
  Dom.settle(Old);
  if (Owners.isView(Old.Rgn))
    return Checker.refuse(Call.Site, "`realloc` gets an array that a struct owns",
                          "allocate a new array, copy the old one and free it; or drop `owner`");
  if (!allocate(Call, Size, false) || Call.Result.empty())
    return false;
  Object &New = Mem[Dom.Regions[Call.Result[0].Rgn].Targets[0].Obj];
  for (const Target &Tgt : Dom.Regions[Old.Rgn].Targets) {
    Object &From = Mem[Tgt.Obj];
    New.Var->takeTypes(*From.Var, {0, From.size() - 1}, 0);
    // The last cell of a model of unknown size stands for all later ones.
    const auto At = [](const Object &Obj, int64_t I) { return std::min(I, Obj.size() - 1); };
    const int64_t Size = From.Unsized || New.Unsized ? std::max(From.Unsized ? New.size() : 0,
                                                                New.Unsized ? From.size() : 0)
                                                     : std::min(New.size(), From.size());
    for (int64_t I = 0; I < Size && From.size() && New.size(); I++) {
      Cell C = Mem.read(From, At(From, I));
      C.Part = C.region() ? C.Part : 0;
      const bool Sure = Dom.Regions[Old.Rgn].exact() && !Dom.Regions[Old.Rgn].Nullable &&
                        I < Tgt.Least && !New.Summary &&
                        (I < Memory::modelled(New) || !New.Unsized);
      Accessor.storeByte(
          New, At(New, I),
          Sure ? C : Dom.join(C, New.Cells[At(New, I)], {influence(Old.Label), Old.Trace}),
          Call.Site);
    }
  }
  // The old block lives on exactly if this fails, so that is a branch with two sides.
  const NumberId Which = Dom.Regions[Call.Result[0].Rgn].Which;
  if (!Which)
    return true;
  std::array<PathFacts, 2> Sides;
  for (const unsigned Side : {0, 1}) {
    const Solver::Aside Back(Dom.Numbers);
    Dom.Numbers.assume(Dom.Numbers[Which], {Side, Side});
    Sides[Side] = Dom.Numbers.Now;
  }
  Meeting Paths{Sides, Dom.Numbers.Now};
  const Delta Freed = Mem.tentatively([&] { free(Old, Call.Site); });
  Mem.reapply(Mem.merge({}, Freed, [&](BytePlace, Scalar A, Scalar B, std::span<Cell> Out) {
    Dom.join(A, B, Out, Paths, [](const Cell &, const Cell &) { return Taint{PerCall}; });
  }));
  return true;
}

bool Library::allocate(Invocation &Call, const Extent &Size, bool Zeroed) {
  Path.Actions.Effects |= Effect::Heap;
  const ObjectId Id =
      Heap.allocate(Path.context(), Call.Site, Size, Zeroed, Path.Frame->Fn.SetsOwner);
  Taint T = Size.Influence;
  T.Label |= PerCall;
  Path.Actions.Seen.add(T);
  Target Block{.Obj = Id};
  if (Dom.Symbolic) {
    Block.Least = Size.Least;
    Block.Length = Size.exact() ? 0 : Dom.Numbers.keep(Size.Count);
  }
  Value Ptr = Dom.pointerTo(Region{{Block}, true}, 0, T);
  if (Dom.Symbolic)
    Dom.namePointer(Ptr);
  std::ranges::fill(Call.Result, Ptr);
  return true;
}

void Library::free(const Value &Ptr, SiteId Site) {
  const Region Rgn = Dom.Regions.resolve(Ptr.pointer());
  if (Ptr.Rgn && !Rgn.exact())
    Checker.checkAddress(Ptr, Site);
  if (!Ptr.Rgn && !(Ptr.known() && !Ptr.Bits))
    Checker.dangling("this may free what is no pointer", Site);
  for (Target Tgt : Rgn.Targets) {
    const BytePlace Owner = Mem[Tgt.Obj].Owner;
    if (!Accessor.measureView(Tgt, Site))
      continue;
    const bool Allocated = Heap.isFresh(Tgt.Obj) || Heap.isKept(Tgt.Obj) || Owner.Obj;
    if (Tgt.Obj == Memory::Freed)
      Checker.dangling("this memory may have been freed already", Site);
    else if (!Allocated || Tgt.Step ||
             !Dom.Numbers.bounds(Dom.offsetOf(Ptr) + Tgt.Offset).single() ||
             Dom.Numbers.bounds(Dom.offsetOf(Ptr) + Tgt.Offset).Low != 0)
      Checker.dangling("this may free what is not the start of an allocation", Site);
    if (!Allocated || (!Dom.Symbolic && (!Rgn.exact() || Mem[Tgt.Obj].Summary)))
      continue;
    if (Owner.Obj)
      Owners.release(Owner);
    else
      Heap.release(Tgt.Obj, Site);
    if (Dom.Symbolic)
      Accessor.invalidate(Tgt.Obj, Memory::Freed, Mem.depth());
  }
}

void Library::adopt(const Value &Record, size_t Kind, SiteId Site) {
  const auto IsFresh = [&](ObjectId Id) { return Heap.isFresh(Id); };
  if (const std::optional<ObjectId> Block = Accessor.adopt(Record, Kind, IsFresh, Site)) {
    Heap.release(*Block, Site);
    Accessor.invalidate(*Block, Memory::Freed, Mem.depth());
  }
}

bool Library::release(Invocation &Call) {
  Path.Actions.Effects |= Effect::Heap;
  Value Ptr = Call[0];
  Dom.settle(Ptr);
  free(Ptr, Call.Site);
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
