#include "interpret/Memoiser.h"

#include <utility>

namespace engine {

namespace {

// These trade time for memory. Soundness depends on none of them, since a call that is not
// remembered is run.

/// A shorter call runs faster than its inputs can be compared.
constexpr uint64_t StepsWorthRemembering = 400;
/// A function is no longer recorded once its misses pass an allowance that each hit adds to.
constexpr uint64_t MissesBeforeJudging = 200, MissesPerHit = 8;
/// A function this heavy repays its record even if it is rarely met again.
constexpr uint64_t StepsAlwaysRemembered = 100 * StepsWorthRemembering;
/// A bucket is searched in order, so it is kept short.
constexpr size_t MemosPerSignature = 48;
/// A trial with known bytes forgotten costs a whole run, so it waits until calls have differed.
constexpr size_t MemosBeforeForgetting = 3;
/// Each takes a Memo::Byte, so this is about 300 MB.
constexpr size_t MostBytesRemembered = 6'000'000;

template <typename T> void append(std::string &Key, const T &Part) {
  Key.append(reinterpret_cast<const char *>(&Part), sizeof Part);
}

bool hasKnownOutput(const Memo &M) {
  return std::ranges::any_of(M.Outputs, [](const auto &Byte) { return Byte.Content.known(); }) ||
         std::ranges::any_of(M.Result, [](const Value &V) { return V.known(0); });
}

Cell forgotten(const Cell &C) {
  return C.known() ? Cell{.State = uint8_t(C.State & ~Cell::Known), .Stamp = C.Stamp} : C;
}

/// Replaces each identity by what `Change` makes of it.
template <typename Map> void renumber(Cell &C, Map Change) {
  if (const Identity Id = C.Held.identity(); Id >= IdentityTable::First)
    C.Held = Payload::ofIdentity(Change(Id));
}

template <typename Map> void renumber(Value &V, Map Change) {
  for (Payload::Packed &Bits : V.Payloads)
    if (const Identity Id = Payload(Bits).identity(); Id >= IdentityTable::First)
      Bits = Payload::ofIdentity(Change(Id)).packed();
}

} // namespace

std::optional<Signature> Memoiser::signatureOf(const Function &Fn, const Invocation &Call) {
  Signature Sig;
  append(Sig.Key, reinterpret_cast<uintptr_t>(&Fn));
  for (const Value &Argument : Call.Arguments) {
    if ((Argument.Rgn && symbolic(Argument.Num, Argument.Rgn)) || (Argument.Label & Followed))
      return std::nullopt;
    Sig.Symbolic |= isSymbolic(Argument.Num);
    append(Sig.Key, isSymbolic(Argument.Num) ? 1 : Argument.Num);
    append(Sig.Key, Argument.Labels);
    append(Sig.Key, std::array{Argument.KnownBytes, Argument.ForeignBytes});
    if (!onStack(Argument.Rgn)) {
      append(Sig.Key, Argument.Rgn);
      append(Sig.Key, Argument.Bits);
      // Which secret a byte is does not matter, but whether it has an identity does.
      for (const Payload::Packed Bits : Argument.Payloads)
        append(Sig.Key, Payload(Bits).identity()
                            ? Payload::ofIdentity(IdentityTable::First).packed()
                            : Bits);
      continue;
    }
    const Region &Rgn = Dom.Regions[Argument.Rgn];
    if (!Rgn.exact() || Rgn.Nullable || Argument.Num || Mem[Rgn.Targets[0].Obj].Length)
      return std::nullopt;
    const Target &Tgt = Rgn.Targets[0];
    const auto Offset = int64_t(Argument.Bits);
    const int64_t Window = windowOf(Fn, Call, Argument);
    auto Anchor = std::ranges::find_if(Sig.Anchors, [&](const Signature::Anchor &Each) {
      return Each.holds({Tgt.Obj, uint32_t(Offset)});
    });
    if (Anchor == Sig.Anchors.end())
      Anchor = Sig.Anchors.insert(Anchor, {Tgt.Obj, Offset, Window});
    append(Sig.Key, RegionId(~0U - (Anchor - Sig.Anchors.begin())));
    append(Sig.Key, Offset - Anchor->Offset);
    append(Sig.Key, Window);
    const Object &Obj = Mem[Tgt.Obj];
    // In optimised IR, the scalar members around an array bound an unknown index into it.
    append(Sig.Key, Obj.Var->Scalars.size());
    for (const ByteRange Scalar : Obj.Var->Scalars)
      append(Sig.Key, std::array{Scalar.Begin - Offset, Scalar.End - Offset});
    // What an external writes there depends on the object's type.
    append(Sig.Key, Obj.Var->Typed.size());
    for (const TypedRange &Range : Obj.Var->Typed)
      append(Sig.Key, std::array{Range.Begin - Offset, Range.End - Offset,
                                 int64_t(reinterpret_cast<uintptr_t>(Range.Layout))});
    Sig.Bounds.push_back(
        Window ? ArgumentBounds{0, Window, 0, Window}
               : ArgumentBounds{Tgt.Low - Offset, Tgt.High - Offset, -Offset, Obj.size() - Offset});
    Sig.Places.emplace_back(Tgt.Obj, Offset);
    append(Sig.Key, std::array{Obj.Unsized, Obj.HoldsOwners});
    append(Sig.Key, Obj.Var->Kind == Variable::Storage::Temporary);
  }
  return Sig;
}

std::pair<Object *, int64_t> Memoiser::locate(const Memo::Byte &Byte, const Signature &Sig) {
  const auto Base = Byte.Anchor < 0 ? Signature::Anchor{Byte.Obj, 0} : Sig.Anchors[Byte.Anchor];
  Object &Obj = Mem[Base.Obj];
  const int64_t Offset = Base.Offset + Byte.Offset;
  return {Offset >= 0 && Offset < Obj.size() ? &Obj : nullptr, Offset};
}

Memoiser::Match Memoiser::match(const Memo &M, const Signature &Sig) {
  if ((Dom.Symbolic ? M.Actions.UsesBounds : M.Actions.Imprecise != 0) && M.Bounds != Sig.Bounds)
    return Match::No;
  for (size_t I = 0; I < M.Bounds.size() && Dom.Symbolic; I++)
    if (!Sig.Bounds[I].covers(M.Bounds[I], M.Touched[I]))
      return Match::No;
  // Under a branch that the host can forge, a declassification is a finding.
  if ((M.Actions.Effects & Effect::Declassify) && (Path.Control.Label & Forged))
    return Match::No;
  if ((M.Actions.Effects & Effect::Abort) && (Path.Control.Label & (Secret | Address)))
    return Match::No;
  if (M.GroupsOf && M.GroupsOf != Dom.Groups.Era)
    return Match::No;
  Match Answer = Match::Yes;
  // Raw bytes must be the same or different as they were, since mixing depends on that.
  std::unordered_map<Identity, Identity> Counterparts;
  for (const Memo::Byte &Input : M.Inputs) {
    const auto [Obj, Offset] = locate(Input, Sig);
    if (!Obj)
      return Match::No;
    const Cell &C = Obj->Cells[Offset];
    // Such an input got an identity when it was stored, so the run does not show what is a copy.
    if (!C.Held.empty() && needsIdentity(Input.Content.Label, Input.Content.Held))
      return Match::No;
    if ((C.Label & Followed) &&
        Counterparts.try_emplace(C.Held.identity(), Input.Content.Held.identity()).first->second !=
            Input.Content.Held.identity())
      return Match::No;
    if (M.GroupsOf && (mayBeUnset(C.Label) || (C.Label & Unmasked)) &&
        C.Held.identity() != Input.Content.Held.identity())
      return Match::No;
    if (C.equivalent(Input.Content))
      continue;
    // With a neutral byte the call may only move a secret, which no run with another has shown.
    if (C.known() && (C.Byte <= 1 || C.Byte == 0xff) && Input.Sampled != C.Byte)
      return Match::No;
    if (M.AnyKnownBytes && forgotten(C).equivalent(Input.Content))
      continue;
    if (!C.known() || !forgotten(C).equivalent(forgotten(Input.Content)))
      return Match::No;
    Answer = Match::ButForKnownBytes;
  }
  for (const Memo::Byte &Output : M.Outputs) {
    const auto [Obj, Offset] = locate(Output, Sig);
    if (!Obj || Obj->Cells[Offset].stickiness() != Output.Content.stickiness())
      return Match::No;
  }
  return Answer;
}

/// Takes the call's own allocations out of its footprint. False unless nothing else is in the heap,
/// and nothing is left of them.
bool Memoiser::forgetAllocations(const Invocation &Call, Footprint &Touched, Activity &Done) {
  const auto Points = [&](RegionId Rgn) {
    return std::ranges::any_of(Dom.Regions[Rgn].Targets, [&](const Target &Tgt) {
      return Tgt.Obj != FoldedObject && (Tgt.ended() || inHeap(Tgt.Obj));
    });
  };
  std::erase_if(Touched.Reads, [&](const ByteRead &Read) { return inHeap(Read.Place.Obj); });
  if (std::ranges::any_of(Call.Arguments, Points, &Value::Rgn) ||
      std::ranges::any_of(Call.Result, Points, &Value::Rgn) ||
      std::ranges::any_of(Touched.Reads, [&](auto &Read) { return Points(Read.Content.region()); }))
    return false;
  for (const BytePlace &Place : Touched.Writes) {
    const Object &Obj = Mem[Place.Obj];
    const Cell &C = Obj.Cells[Place.Offset];
    if (Obj.Summary || (Obj.IsLife && !C.equivalent(Cell::of(0))) ||
        (!inHeap(Obj.Id) && Points(C.region())))
      return false;
    Done.Allocations += Obj.IsLife;
    Done.HeapBytes += inHeap(Obj.Id) && !Obj.IsLife;
  }
  std::erase_if(Touched.Writes, [&](BytePlace Place) { return inHeap(Place.Obj); });
  return true;
}

/// Runs the call. It is remembered only if its effect follows from what it read.
std::optional<Memo> Memoiser::record(Function &Fn, Invocation &Call, const Signature &Sig,
                                     const Runner &Run, bool &Returned) {
  const Memory::Scope Scope = Mem.openScope();
  const Activity Outer = std::exchange(Path.Actions, {});
  const Identity FirstIdentity = Dom.Identities.next(), FirstPair = Dom.Identities.nextPair();
  const uint64_t StepsAtStart = Budget.Steps, Refusals = Findings.Refusals;
  const size_t FirstDeclassified = Checker.Declassified.size();
  const NumberId FirstNumber = Dom.Numbers.nextNumber();
  const uint64_t WorkAtStart = Budget.Work, Attempts = Findings.Attempts;
  const uint64_t Decided = Dom.Numbers.Decided, Asked = Dom.Groups.Asked;
  const size_t Published = Checker.Draws.published();
  const bool IsCoarse = isCoarse(Fn, Call);
  const bool HadFacts = !Dom.Numbers.Now->empty();
  Returned = Run(Fn, Call);
  Footprint Touched = Mem.closeScope(Scope);
  Memo M{{}, {}, Call.Result, Path.Actions, Budget.Steps - StepsAtStart, 0, Sig.Bounds, {}};
  Path.Actions.add(Outer);
  Budget.Work += (Touched.Reads.size() + Touched.Writes.size()) / 2;
  if (std::ranges::any_of(Sig.Anchors, &Signature::Anchor::Window) &&
      (M.Actions.Effects & Effect::Layout)) {
    Fn.UsesOwnersAlone = false;
    return std::nullopt;
  }
  if (!Returned ||
      (M.Actions.Effects &
       ~(Effect::Random | Effect::Declassify | Effect::Abort | Effect::Heap | Effect::Layout)) ||
      Refusals != Findings.Refusals || (M.Steps < StepsWorthRemembering && !IsCoarse))
    return std::nullopt;
  if ((M.Actions.Effects & Effect::Heap) && !forgetAllocations(Call, Touched, M.Actions))
    return std::nullopt;
  // What a try reports is taken back, so it would never be reported again.
  if (Findings.Tries && Attempts != Findings.Attempts)
    return std::nullopt;

  // A memo does not record which draws its outputs are from.
  bool Portable = Published == Checker.Draws.published();
  const LabelSet Drawn = M.Actions.Effects & Effect::Random ? Raw : 0;
  auto Relative = [&](BytePlace Place, const Cell &C, bool Loaded) {
    Memo::Byte Byte{-1, Place.Obj, Place.Offset, C, Loaded};
    for (size_t I = 0; I < Sig.Anchors.size(); I++)
      if (Sig.Anchors[I].holds(Place))
        Byte = {int(I), 0, Place.Offset - Sig.Anchors[I].Offset, C, Loaded};
    Byte.InOwner = IsCoarse && Mem[Place.Obj].HoldsOwners && !C.region();
    Portable &= !(Byte.Obj & Memory::StackBit) && !onStack(C.region()) && !isGuard(C.number()) &&
                !(C.region() && symbolic(C.number(), C.region()));
    return Byte;
  };
  // A copy of one of the caller's secrets would have another identity next time.
  std::unordered_map<Identity, Identity> Renumbered;
  auto FromFirst = [&](Identity Id) {
    Portable &= Id >= FirstIdentity && !Dom.Identities.pairOf(Id) && !IdentityTable::isUnion(Id);
    return Renumbered.try_emplace(Id, IdentityTable::First + Renumbered.size()).first->second;
  };
  bool SymbolicInput = Sig.Symbolic || (HadFacts && Decided != Dom.Numbers.Decided);
  for (const ByteRead &Read : Touched.Reads) {
    // A byte that the call named itself is also there as it was before.
    if (const NumberId Id = Read.Content.number();
        isExpression(Id) && Id >= FirstNumber && !M.Inputs.empty() && !Read.Content.region())
      continue;
    Dom.Groups.Asked += (Read.Content.Label & Unmasked) != 0;
    SymbolicInput |= isExpression(Read.Content.number());
    M.Inputs.push_back(Relative(Read.Place, Read.Content, Read.Loaded));
  }
  for (const BytePlace &Place : Touched.Writes)
    if (const Cell &C = Mem[Place.Obj].Cells[Place.Offset]; C.Stamp >= Scope.Start) {
      M.Outputs.push_back(Relative(Place, C, false));
      if (M.Outputs.back().InOwner)
        M.Outputs.back().Content.Held = {};
      renumber(M.Outputs.back().Content, FromFirst);
      Portable &= !(C.Label & Drawn);
    }
  for (Value &V : M.Result) {
    Portable &= !(V.Label & Drawn) && !onStack(V.Rgn) && !(V.Rgn && symbolic(V.Num, V.Rgn));
    if (IsCoarse && !(V.Label & Copied))
      V.Payloads = {};
    renumber(V, FromFirst);
  }
  M.Identities = Identity(Renumbered.size());
  M.GroupsOf = Asked == Dom.Groups.Asked ? 0 : Dom.Groups.Era;

  // What it declassified must be its own and end with it. Then no copy can stay secret.
  std::unordered_set<Identity> Shown;
  for (size_t I = FirstDeclassified; Portable && I < Checker.Declassified.size(); I++)
    Dom.Identities.collect(Checker.Declassified[I].Id, Shown);
  for (const Identity Id : Shown)
    Portable &=
        Id >= (Dom.Identities.pairOf(Id) ? FirstPair : FirstIdentity) && !Renumbered.contains(Id);
  if (!Portable)
    return std::nullopt;
  std::vector<Cell *> Left;
  Left.reserve(M.Outputs.size());
  for (Memo::Byte &Output : M.Outputs)
    Left.push_back(&Output.Content);
  if (SymbolicInput || std::ranges::any_of(Left, isExpression, &Cell::number) ||
      std::ranges::any_of(M.Result, isExpression, &Value::Num)) {
    Fn.SymbolicWork += Budget.Work - WorkAtStart;
    if (SymbolicInput || !(IsCoarse || isHot(Fn)))
      return std::nullopt;
    toRanges(Left);
    toRanges(Fn, M.Result);
  }
  for (const auto &[Id, Offset] : Sig.Places) {
    Interval &Hull = M.Touched.emplace_back(Interval{1, 0});
    const auto Add = [&](BytePlace Place) {
      if (Place.Obj == Id)
        Hull = Hull.hull({Place.Offset - Offset, Place.Offset - Offset});
    };
    std::ranges::for_each(Touched.Reads, Add, &ByteRead::Place);
    std::ranges::for_each(Touched.Writes, Add);
  }
  Checker.Declassified.resize(FirstDeclassified);
  return M;
}

/// Hashes differ from call to call in counter bytes that decide nothing. This tries the call with
/// its known input bytes forgotten, leaving no mark, and accepts that if it loses no precision.
std::optional<Memo> Memoiser::generalise(Function &Fn, const Invocation &Call, const Signature &Sig,
                                         const Memo &Similar, const Runner &Run) {
  const Memory::Epoch Epoch = Mem.beginEpoch();
  const Solver::Aside Back(Dom.Numbers);
  const Memory::Scope Unseen = Mem.openScope();
  for (const Memo::Byte &Input : Similar.Inputs)
    if (const auto [Obj, Offset] = locate(Input, Sig); Obj->Cells[Offset].known())
      Mem.write(*Obj, Offset, forgotten(Obj->Cells[Offset]));
  const Activity Outer = Path.Actions;
  const uint64_t StepsAtStart = Budget.Steps, Attempts = Findings.Attempts;
  const uint64_t Refusals = Findings.Refusals;
  const bool Muted = std::exchange(Findings.Muted, true);
  Invocation Trial = Call;
  bool Returned = false;
  std::optional<Memo> M = record(Fn, Trial, Sig, Run, Returned);
  Findings.Muted = Muted;
  Findings.Refusals = Refusals;
  Path.Actions = Outer;
  Budget.Steps = StepsAtStart;
  Mem.discardScope(Unseen);
  Mem.endEpoch(Epoch);

  auto SameByte = [](const Memo::Byte &A, const Memo::Byte &B) {
    return A.Anchor == B.Anchor && A.Offset == B.Offset && A.Content.equivalent(B.Content);
  };
  if (!M || M->Actions.Imprecise != Similar.Actions.Imprecise ||
      std::exchange(Findings.Attempts, Attempts) != Attempts ||
      !std::ranges::equal(M->Outputs, Similar.Outputs, SameByte) ||
      !std::ranges::equal(M->Result, Similar.Result, {}, &Value::Labels, &Value::Labels))
    return std::nullopt;
  M->AnyKnownBytes = true;
  std::map<std::tuple<int, ObjectId, int64_t>, uint8_t> Known;
  for (const Memo::Byte &Input : Similar.Inputs)
    if (Input.Content.known())
      Known[{Input.Anchor, Input.Obj, Input.Offset}] = Input.Content.Byte;
  for (Memo::Byte &Input : M->Inputs)
    if (const auto Found = Known.find({Input.Anchor, Input.Obj, Input.Offset});
        Found != Known.end())
      Input.Sampled = Found->second;
  return M;
}

void Memoiser::replay(const Memo &M, const Signature &Sig, Invocation &Call) {
  Dom.Groups.Asked += M.GroupsOf != 0;
  TraceId SecretSource = 0, ForgedSource = 0;
  auto Note = [&](Taint T) {
    TraceId &Source = T.Label & Forged ? ForgedSource : SecretSource;
    if (!Source && Taint::urgency(T.Label))
      Source = T.Trace;
  };
  for (const Value &Argument : Call.Arguments)
    Note(Argument.taint());
  Identity Arrays = 0;
  for (const Memo::Byte &Input : M.Inputs) {
    const auto [Obj, Offset] = locate(Input, Sig);
    const Cell &C = Mem.read(*Obj, Offset, Input.Loaded);
    Obj->Var->PartlyWritten |= Input.Loaded && (C.State & Cell::Unwritten);
    Note(C.taint());
    if (Input.InOwner)
      Arrays = Dom.Identities.either(Arrays, C.Held.identity());
  }
  for (TraceId *Source : {&SecretSource, &ForgedSource})
    if (*Source)
      *Source = Traces.extend(*Source, TraceTable::Kind::Call, Path.context(), Call.Site);

  auto Retrace = [&](LabelSet Label, TraceId &Trace) {
    if (const TraceId Source = Label & Forged ? ForgedSource : SecretSource;
        Source && Taint::urgency(Label))
      Trace = Source;
  };
  const Identity Shift = Dom.Identities.fresh(M.Identities) - IdentityTable::First;
  auto Afresh = [&](Identity Id) { return Id + Shift; };
  for (const Memo::Byte &Output : M.Outputs) {
    const auto [Obj, Offset] = locate(Output, Sig);
    Cell C = Output.Content;
    Retrace(C.Label, C.Trace);
    renumber(C, Afresh);
    // A plain copy in an owner may be of any that the call read, or a new secret.
    if (Output.InOwner && (C.Label & Copied))
      C.Held = Payload::ofIdentity(Dom.Identities.either(Arrays, Dom.Identities.fresh()));
    Obj->HoldsPointers |= C.region() != 0;
    Obj->HoldsOwners |= Owners.isMarker(C.region());
    Mem.write(*Obj, Offset, C);
  }
  Call.Result = M.Result;
  for (Value &V : Call.Result) {
    Retrace(V.Label, V.Trace);
    renumber(V, Afresh);
  }
  Activity Done = M.Actions;
  Retrace(Done.Seen.Label, Done.Seen.Trace);
  Path.Actions.add(Done);
  Budget.Steps += M.Steps;
  Budget.Work += (M.Inputs.size() + M.Outputs.size()) / 2;
}

bool Memoiser::runOrReplay(Function &Fn, Invocation &Call, const Runner &Run) {
  const uint64_t Work = Budget.Work, Steps = Budget.Steps;
  std::optional<bool> Returned;
  if (isCoarse(Fn, Call))
    Returned = byOwners(Fn, Call, Run);
  else if (isHot(Fn))
    Returned = byRanges(Fn, Call, Run);
  const bool Done = Returned ? *Returned : remembering(Fn, Call, Run);
  if (Budget.Steps - Steps >= StepsWorthRemembering)
    Fn.MostWork = std::max(Fn.MostWork, Budget.Work - Work);
  return Done;
}

bool Memoiser::remembering(Function &Fn, Invocation &Call, const Runner &Run) {
  const bool Cheap = Fn.Cost && *Fn.Cost < StepsWorthRemembering;
  const bool Hopeless = Fn.Misses > MissesBeforeJudging + MissesPerHit * Fn.Hits &&
                        Fn.Cost.value_or(0) < StepsAlwaysRemembered && !isHot(Fn);
  const std::optional<Signature> Sig = ((Cheap || Hopeless) && !isCoarse(Fn, Call)) || !Enabled
                                           ? std::nullopt
                                           : signatureOf(Fn, Call);
  if (!Sig)
    return Run(Fn, Call);

  std::optional<Memo> Fresh, Similar;
  if (const auto Found = Buckets.find(Sig->Key); Found != Buckets.end()) {
    Bucket &Candidates = Found->second;
    for (auto M = Candidates.Memos.begin(); M != Candidates.Memos.end(); ++M) {
      const Match Answer = match(*M, *Sig);
      if (Answer == Match::Yes && M->Result.size() == Call.Result.size()) {
        Fn.Hits++;
        replay(*M, *Sig, Call);
        std::rotate(Candidates.Memos.begin(), M, M + 1);
        return true;
      }
      // The test of an allocation is undecided whatever is known.
      const bool IsPrecise = !M->Actions.Imprecise || (M->Actions.Effects & Effect::Heap);
      if (Answer == Match::ButForKnownBytes && !Similar && !Candidates.ForgettingFailed &&
          Candidates.Memos.size() >= MemosBeforeForgetting && IsPrecise && !hasKnownOutput(*M))
        Similar = *M;
    }
  }
  Fn.Misses++;
  if (Similar) {
    Fresh = generalise(Fn, Call, *Sig, *Similar, Run);
    if (Fresh && match(*Fresh, *Sig) == Match::Yes)
      replay(*Fresh, *Sig, Call);
    else
      Fresh.reset();
    Buckets[Sig->Key].ForgettingFailed = !Fresh;
  }
  bool Returned = true;
  if (!Fresh)
    Fresh = record(Fn, Call, *Sig, Run, Returned);
  // A trial reports nothing, so what it learns must not stand in for a real run.
  if (!Fresh || Findings.Muted)
    return Returned;

  Bytes += Fresh->Inputs.size() + Fresh->Outputs.size();
  if (Bytes > MostBytesRemembered)
    forget();
  std::deque<Memo> &Candidates = Buckets[Sig->Key].Memos;
  Candidates.push_front(std::move(*Fresh));
  if (Candidates.size() > MemosPerSignature)
    Candidates.pop_back();
  return true;
}

} // namespace engine
