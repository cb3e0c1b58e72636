// Functions that have no body because an annotation or a spec says what they do.
#include "interpret/Library.h"

namespace engine {

bool Library::drawRandom(const Function &Fn, const EntropySpec &Source, Invocation &Call) {
  Path.Actions.Effects |= Effect::Random;
  const Taint SecretSource{
      FreshSecret | PerCall,
      Traces.origin(Call.Site, "`" + Fn.Name + "` is SPLIT_RANDOM, so its bytes are secret")};
  Path.Actions.Seen.add(SecretSource);
  Call.answer({PerCall});
  const Value &Ptr = Call[Source.Bytes];
  const Identity First = Dom.Identities.next();
  if (!Accessor.fill(Ptr, extentOf(Call, Source.Size), Cell::unknown(SecretSource), Call.Site))
    return false;
  const DrawTable::Place Here{Path.context(), Call.Site};
  if (!Checker.Draws.note(Here, First, Dom.Identities.next()))
    return true;
  for (const Target &Tgt : Dom.Regions[Ptr.Rgn].Targets)
    for (int64_t I = 0; I < Mem[Tgt.Obj].size(); I++)
      if (Cell C = Mem[Tgt.Obj].Cells[I];
          Checker.Draws.isPublished(Dom.Identities, C.source(), First)) {
        // A byte that is only perhaps this one may also be a key.
        const bool IsOwn = !IdentityTable::isUnion(C.Held.identity());
        C.Label = without(C.Label, Hiding | (IsOwn ? Filled : 0));
        Mem.write(Mem[Tgt.Obj], I, C);
      }
  return true;
}

/// An opaque parameter, a struct that is passed by value or a further argument may bring a pointer
/// that the contract does not name.
Taint Library::readUnnamed(const ContractSpec &Contract, const Invocation &Call) {
  Taint All;
  std::set<RegionId> Visited;
  for (size_t I = 0; I < Call.count(); I++) {
    const auto Names = [&](const AccessSpec &Acc) { return Acc.Parameter == I; };
    if (std::ranges::any_of(Contract.Reads, Names) || std::ranges::any_of(Contract.Writes, Names))
      continue;
    if (Call.Shape->IsPointer[I + Call.hidden()]) {
      checkOrigin(Call[I], Call.Site);
      if (std::ranges::none_of(Contract.ByValue, Names))
        All.add(checkLinksBehind(Call[I], Call.Site));
    }
    for (size_t Part = 0; Part < Call.Shape->Arguments[I + Call.hidden()].size(); Part++)
      All.add(behind((&Call[I])[Part], Visited, Call.Site));
  }
  return All;
}

bool Library::applyContract(const Function &Fn, const ContractSpec &Contract, Invocation &Call) {
  const std::string Name = "`" + Fn.Name + "`";
  auto SizeOf = [&](const AccessSpec &Acc) {
    if (Acc.Count)
      return extentOf(Call, *Acc.Count, Acc.Size.value_or(1));
    return Acc.Size ? Extent::of(*Acc.Size) : Extent{};
  };

  // Without inputs, nothing says that the next call will give the same.
  Taint Flow{Contract.Stateful || Contract.Reads.empty() ? PerCall : LabelSet(0)}, SecretSource;
  auto Absorb = [&](Taint T) {
    Flow.add(computed(T.Label), T.Trace);
    SecretSource = T.Label & Secret ? T : SecretSource;
  };
  // It follows what it gets as a pointer. An address that it gets as data is part of its results.
  for (const Value &Argument : Call.Arguments)
    Absorb({without(Argument.Label, Opaque), Argument.Trace});
  Absorb(addressesByValue(Contract, Call));
  Absorb(checkLinksByValue(Contract, Call));
  Absorb(readUnnamed(Contract, Call));
  for (const AccessSpec &Acc : Contract.Reads) {
    if (!Acc.Kind.empty()) {
      if (!transferKind(Acc, true, Flow, Call))
        return false;
      continue;
    }
    const Value &Argument = Call[Acc.Parameter];
    const std::optional<Taint> Read = Argument.Rgn || Acc.Label != ContractLabel::Public
                                          ? readTyped(Argument, SizeOf(Acc), Acc.Layout, Call.Site)
                                          : Taint{without(Argument.Label, Opaque), Argument.Trace};
    if (!Read)
      return false;
    Absorb(*Read);
    if (Acc.Label != ContractLabel::Public)
      continue;
    Path.Actions.Effects |= Effect::NotMemoisable; // it depends on the branches around it
    Checker.checkObserved(*Read, Name, Call.Site);
  }
  Flow = Checker.checkForged(Flow, Call.Site, SecretSource);
  if (Contract.Stateful) {
    Path.Actions.Effects |= Effect::Stateful;
    Checker.checkStateful(Flow, Name, Call.Site);
    if (Fn.Name.starts_with("split_keep_") || Fn.Name.starts_with("split_remove_"))
      allowEarlyEnd(Call.Site);
  }

  auto Labelled = [&](ContractLabel Label) {
    Taint T = Flow;
    // It may fail now and succeed later, so nothing that follows from it may be cached.
    if (Contract.Fallible)
      T.Label |= PerCall;
    if (Label == ContractLabel::Public)
      T.Label = without(T.Label, AnySecret | Hiding | Address);
    else if (Label != ContractLabel::Flow)
      T.add(PerCall | (Label == ContractLabel::Secret ? Secret | Hiding : Forged),
            Traces.origin(Prog.siteAt(Contract.At),
                          "the contract of " + Name + " says that this is " +
                              (Label == ContractLabel::Secret ? "secret" : "forged")));
    Path.Actions.Seen.add(T);
    return Checker.checkForged(T, Call.Site, SecretSource);
  };
  for (const AccessSpec &Acc : Contract.Writes) {
    if (!(Acc.Kind.empty()
              ? Accessor.fill(Call[Acc.Parameter], SizeOf(Acc), Cell::unknown(Labelled(Acc.Label)),
                              Call.Site, &Acc.Layout)
              : transferKind(Acc, false, Flow, Call)))
      return false;
  }
  Call.answer(Labelled(Contract.Result));
  for (size_t I = 0; I < Call.Result.size(); I++)
    if (const Slot &S = Call.Shape->Result[I]; Contract.ResultLayout.covers(S.Offset))
      Call.Result[I] =
          Value::unknown(S.Width, {LabelSet(Call.Result[I].Label | Opaque), Call.Result[I].Trace});
  return !Call.hidden() ||
         Accessor.fill(Call.Arguments[0], Extent::of(Call.Shape->ResultInMemory),
                       Cell::unknown(Labelled(Contract.Result)), Call.Site, &Contract.ResultLayout);
}

/// An object that is put into storage joins its kind, and one that is found has its kind's labels.
bool Library::transferKind(const AccessSpec &Acc, bool Reads, Taint Flow, Invocation &Call) {
  const auto K = std::ranges::find(Req.Kinds, Acc.Kind, &KindSpec::Name);
  if (K == Req.Kinds.end())
    throw GiveUp{"a contract names the unknown kind `" + Acc.Kind + "`", Call.Site};
  Path.Actions.Effects |= Effect::Stateful;
  KeptState &State = States.Kinds[Acc.Kind];
  std::vector<Cell> Cells(K->Size, Cell::of(0));
  const Value &Ptr = Call[Acc.Parameter];
  if (Reads) {
    if (!Accessor.load(Ptr, 0, K->Size, Cells.data(), Call.Site))
      return false;
    for (Cell &C : Cells)
      C = Dom.join(C, C, {without(Path.Control.Label, Forged), Path.Control.Trace});
    States.keepPhases(State, Cells);
    States.keep(State, Cells, "a stored `" + Acc.Kind + "`", Call.Site);
    return true;
  }
  States.consult(State);
  std::vector<Cell> Found = States.loaded(State.Cells, Acc.Kind, false);
  States.recall(State, Found, PerCall);
  for (Cell &C : Found) {
    if (Value Own = Dom.pointerTo(C.pointer());
        C.region() &&
        Accessor.redirect(Own, [&](ObjectId Id) { return Id == States.Itself; }, Memory::Expired))
      C.Held = Payload::ofPointer(Own.pointer());
  }
  Dom.weaken(std::span(Cells).first(Found.size()), Found,
             {LabelSet(Flow.Label | PerCall), Flow.Trace});
  for (Cell &C : Cells) {
    C.State &= Cell::Written | Cell::Known | Cell::Hints | Cell::Foreign;
    Path.Actions.Seen.add(C.taint());
  }
  return Accessor.store(Ptr, 0, K->Size, Cells.data(), Call.Site);
}

void Library::allowEarlyEnd(SiteId Site) {
  if (!States.EndsEarly)
    return;
  for (auto &[Id, State] : States.Globals) {
    const Variable &Var = *Mem[Id].Var;
    if (!State.Changes || Var.Kind != Variable::Storage::Global)
      continue;
    // What this call has allocated is kept only when it returns, so here it counts as gone.
    std::vector<Cell> Cells = Mem[Id].Cells;
    for (Cell &C : Cells)
      if (Value Ptr = Dom.pointerTo(C.pointer());
          C.region() &&
          Accessor.redirect(Ptr, [&](ObjectId Each) { return Heap.isFresh(Each); }, Memory::Freed))
        C.Held = Payload::ofPointer(Ptr.pointer());
    States.keep(State, Cells, "`" + Var.Name + "`", Site);
  }
  States.keepRelations(Mem, false);
  States.keepPhases(Mem);
}

bool Library::declassifyBytes(Invocation &Call) {
  Path.Actions.Effects |= Effect::Declassify;
  const std::optional<Scanned> Why = scan(Call[2], {}, true, Call.Site);
  if (!Why)
    return false;
  Checker.noteDeclassification(Call.Site, Why->Bytes.value_or(""));
  // annotations/marks/split_marks.h writes this.
  const bool IsMark = Why->Bytes.value_or("").starts_with("marked: ");
  if (!declassifyAt(Call[0], extentOf(Call, 1), Call.Site,
                    IsMark ? Disclosure::Mark : Disclosure::Declassify))
    return false;
  allowEarlyEnd(Call.Site);
  return true;
}

bool Library::declassifyAt(const Value &Ptr, const Extent &Length, SiteId Site, Disclosure How) {
  const std::optional<Reaches> Places = Accessor.locate(Ptr, 0, Length, Site);
  if (!Places || Places->All.empty())
    return Places.has_value();
  const Reach &Place = Places->All[0];
  Object &Obj = *Place.Obj;
  // Optimised code is only checked for timing, and there all that it may cover counts.
  if (Dom.Symbolic &&
      (Places->All.size() > 1 || Obj.Summary || Obj.Unsized || Places->Offset.Lost)) {
    Checker.refuse(Site, "the bytes that this declassifies are not known",
                   "name one array, of a bounded size, that this call has made or was given");
    return true;
  }
  Solver &Numbers = Dom.Numbers;
  for (int64_t I = Place.First; I < Place.End; I++) {
    const Linear Begun = Linear(I) - Places->Offset, Unfinished = Length.Count - Begun - 1;
    Cell C;
    if (const Solver::Aside Back(Numbers);
        Numbers.assume(Begun, {0, Infinite}) && Numbers.assume(Unfinished, {0, Infinite}))
      C = Accessor.viewed(Accessor.loadByte(Obj, I), Ptr);
    else
      continue;
    const Cell Old = Obj.Cells[I];
    if (const Taint Where = Ptr.Label & Forged ? Ptr.taint() : Length.Influence;
        (Where.Label & Forged) && (C.Label & Secret)) {
      C.Label |= Forged;
      C.Trace = Where.Trace;
    }
    Checker.declassify(C, Site, How);
    C.State |= Old.stickiness();
    if (C.Label == Old.Label || Obj.Constant)
      continue;
    for (const Linear *Covers : {&Unfinished, &Begun})
      if (Dom.Symbolic && !Covers->constant())
        C = Dom.choose(Numbers.notNegative(*Covers), C, Old,
                       {Length.Influence.Label, Length.Influence.Trace});
    Mem.write(Obj, I, C);
  }
  return true;
}

bool Library::declassifyAfter(const Function &Callee, Invocation &Call) {
  for (const DeclassificationSpec &Spec : Req.Declassifications) {
    if (Spec.Before || Spec.Callee != Callee.Name || Spec.Caller != Path.Frame->Fn.Name)
      continue;
    Path.Actions.Effects |= Effect::Declassify;
    Checker.noteDeclassification(Call.Site, Spec.Why);
    const Disclosure How = Spec.Exported ? Disclosure::Export : Disclosure::Declassify;
    if (Spec.Parameter) {
      Value Ptr = Call[*Spec.Parameter];
      Ptr.Bits += Ptr.Rgn ? Spec.Bytes.Begin : 0;
      const Extent Length = Spec.Count ? extentOf(Call, *Spec.Count, Spec.Scale)
                                       : Extent::of(Spec.Bytes.End - Spec.Bytes.Begin);
      if (!declassifyAt(Ptr, Length, Call.Site, How))
        return false;
      allowEarlyEnd(Call.Site);
      continue;
    }
    allowEarlyEnd(Call.Site);
    for (size_t I = 0; I < Call.Result.size(); I++) {
      const Slot &S = Call.Shape->Result[I];
      std::array<Cell, 8> Cells;
      for (unsigned Byte = 0; Byte < bytesIn(S.Width); Byte++) {
        Cells[Byte] = Call.Result[I].cell(Byte);
        if (Spec.Bytes.Begin <= S.Offset + Byte && S.Offset + Byte < Spec.Bytes.End)
          Checker.declassify(Cells[Byte], Call.Site, How);
      }
      Call.Result[I] = Value::from(Cells.data(), bytesIn(S.Width));
    }
  }
  return true;
}

// The rest is for harnesses around generated code, which state what the host and the source do.
bool Library::relabel(Invocation &Call, LabelSet Drop, Taint Add) {
  Path.Actions.Effects |= Effect::Declassify | Effect::NotMemoisable;
  const Extent Length = extentOf(Call, 1);
  const std::optional<Reaches> Spans = Accessor.locate(Call[0], 0, Length, Call.Site);
  for (const Reach &Span : Spans ? Spans->All : std::vector<Reach>{})
    for (int64_t I = Span.First; I < Span.End; I++) {
      const Cell Old = Dom.resolve(Mem.read(*Span.Obj, I));
      Taint T{without(Old.Label, Drop), Old.Trace};
      T.add(Add);
      Cell New = Cell::unknown(T);
      // Endorsing a value does not change it.
      New.Part = Drop && Old.hasNumber() && !Old.region() ? Old.Part : 0;
      Accessor.storeByte(*Span.Obj, I, New, Call.Site);
    }
  return Spans.has_value();
}

bool Library::forgeBytes(Invocation &Call) {
  return relabel(Call, 0,
                 {Forged | PerCall, Traces.origin(Call.Site, "the host controls these bytes")});
}

bool Library::endorseBytes(Invocation &Call) { return relabel(Call, Forged, {Chosen | PerCall}); }

/// Computed secrets no longer count as copies of any others. Values and other labels stay.
bool Library::detachBytes(Invocation &Call) {
  Path.Actions.Effects |= Effect::Declassify | Effect::NotMemoisable;
  const std::optional<Reaches> Spans = Accessor.locate(Call[0], 0, extentOf(Call, 1), Call.Site);
  for (const Reach &Span : Spans ? Spans->All : std::vector<Reach>{})
    for (int64_t I = Span.First; I < Span.End; I++)
      if (Cell C = Mem.read(*Span.Obj, I); (C.Label & Secret) && !C.region()) {
        C.Label = without(C.Label, Plain);
        if (!(C.Label & Followed))
          C.Held = Payload::ofIdentity(Dom.Identities.fresh());
        Mem.write(*Span.Obj, I, C);
      }
  return Spans.has_value();
}

bool Library::expectPublic(Invocation &Call) {
  Path.Actions.Effects |= Effect::Declassify | Effect::NotMemoisable;
  const Extent Length = extentOf(Call, 1);
  const std::optional<Reaches> Spans = Accessor.locate(Call[0], 0, Length, Call.Site);
  for (const Reach &Span : Spans ? Spans->All : std::vector<Reach>{})
    for (int64_t I = Span.First; I < Span.End; I++)
      Checker.checkPublic(Accessor.loadWithin(*Span.Obj, I, Length, I - Span.Last).taint(),
                          Call.Site);
  return Spans.has_value();
}

bool Library::expectTrusted(Invocation &Call) {
  Path.Actions.Effects |= Effect::Declassify | Effect::NotMemoisable;
  const std::optional<Cell> Any = Accessor.summarise(Call[0], extentOf(Call, 1), Call.Site);
  if (Any)
    Checker.checkTrusted(Any->taint(), Call.Site);
  return Any.has_value();
}

} // namespace engine
