#include "service/Entry.h"
#include "domain/Transfer.h"
#include "service/Variants.h"

namespace engine {

namespace {

bool isOutput(const ParameterSpec &Parameter) {
  return Parameter.Flow == Direction::Out || Parameter.Flow == Direction::InOut;
}

constexpr Interval AnyLength{0, INT32_MAX};

/// Such an entry saves at each declassification, and ends there if it cannot.
bool mayEndEarly(const World &W, const EntryFacts &Facts) {
  return W.Req.Interruptible && std::ranges::any_of(W.Req.Persistent, [&](const auto &Name) {
           return Facts.WrittenGlobals.contains(Name);
         });
}

/// The verdict rests on more than the labels that placement sees, so the entry must not be cut.
void keepInTa(const EntrySpec &Entry, EntryFacts &Facts) {
  for (size_t I = 0; I < Facts.Frames.size() && Facts.NeedsTa && !Entry.Local; I++)
    for (auto &[Index, Statement] : Facts.Frames[I].Statements)
      if (!(Statement.Actions.Effects & Effect::Host))
        Statement.Actions.Effects |= Effect::Ta;
}

class EntryCall {
public:
  EntryCall(World &W, Interpreter &Interp, const EntrySpec &Entry, EntryFacts &Facts,
            const Variant &Case)
      : W(W), Mem(W.Mem), Numbers(W.Dom.Numbers), Interp(Interp), Entry(Entry), Facts(Facts),
        Case(Case), Site(W.Prog.siteAt(Entry.At, Entry.Name)) {}

  /// The values that each integer in a length can have.
  std::map<std::string, Interval> Lengths;

  void run() {
    Mem.unwind();
    W.Dom.Identities.forgetSecrets();
    W.Dom.Groups.forget();
    W.Dom.forgetSymbols();
    W.Accessor.beginEntry();
    W.Findings.Muted = Case.FactsOnly;
    Function *Fn = W.Prog.find(Entry.Fn);
    if (!Fn || !Fn->Defined)
      throw GiveUp{"it has no body"};
    W.Prog.lower(*Fn);
    W.Checker.beginEntry(*Fn);
    W.Heap.beginEntry();
    recallGlobals();
    for (const ParameterSpec &Parameter : Entry.Parameters)
      Objects.push_back(&make(Parameter));
    for (size_t I = 0; I < std::min(Objects.size(), Fn->RowsBehind.size()); I++)
      Objects[I]->Var->RowAt = Fn->RowsBehind[I];
    alias();
    if (!bindLengths())
      return;
    Object *Result = Entry.Result ? &make(*Entry.Result) : nullptr;
    Invocation Call = arrange(*Fn, Result);

    const uint64_t Steps = W.Budget.Steps, Refusals = W.Findings.Refusals;
    const Memory::Scope Scope = Mem.openScope();
    const bool Returned = Interp.runEntry(Entry, *Fn, Call);
    const Footprint Touched = Mem.closeScope(Scope);
    Facts.Steps = W.Budget.Steps - Steps;
    Facts.Frames = std::move(Interp.Frames);
    pruneFrames(Facts.Frames);
    Facts.Reached = Returned;
    note(Touched);
    if (!Returned && Refusals == W.Findings.Refusals && Case.Same.empty() && Case.Lengths.empty() &&
        !Case.Phases)
      throw GiveUp{"no path through it returns: each stops or loops for ever"};
    if (!Returned)
      return;

    for (size_t I = 0; Result && I < Call.Result.size(); I++) {
      const Slot &S = Fn->Result[I];
      for (int64_t Byte = 0; Byte < bytesIn(S.Width) && S.Offset + Byte < Result->size(); Byte++)
        W.Accessor.storeByte(*Result, S.Offset + Byte, Call.Result[I].cell(unsigned(Byte)), Site);
    }
    for (size_t I = 0; I < Objects.size(); I++)
      noteLabels(Entry.Parameters[I], *Objects[I]);
    if (Entry.Result)
      noteLabels(*Entry.Result, *Result);
    for (const BytePlace &Place : Touched.Writes)
      Written.insert(Place.Obj);
    for (size_t I = 0; I < Objects.size(); I++)
      if (Entry.Parameters[I].Flow == Direction::Handle && Written.contains(Objects[I]->Id))
        Facts.WrittenHandles.insert(Entry.Parameters[I].Name);
    if (Case.FactsOnly)
      return keepInTa(Entry, Facts);

    // What is only made or copied out on success is judged on the runs that succeed.
    const PathFacts Always = Numbers.Now, OnSuccess = success(Call, *Fn);
    const auto Suppose = [&](const ParameterSpec &Parameter) {
      const bool Anyway = Parameter.OnFailure || Parameter.Flow == Direction::Handle;
      Numbers.Now = Anyway || !OnSuccess ? Always : OnSuccess;
      return Anyway || OnSuccess;
    };
    // An allocation is kept with its first owner, so those that outlive a failure come first.
    keepGlobals();
    for (const bool Later : {false, true})
      for (size_t I = 0; I < Objects.size(); I++)
        if (Suppose(Entry.Parameters[I]) && Later == (Numbers.Now != Always))
          keepHandle(Entry.Parameters[I], *Objects[I]);
    for (const SiteId Freed : W.Heap.freedWhileShared())
      W.Checker.dangling("another handle or a global may still point to what this frees", Freed);
    for (size_t I = 0; I < Objects.size(); I++)
      if (Suppose(Entry.Parameters[I]) || !Case.Phases)
        conclude(Entry.Parameters[I], *Objects[I]);
    Numbers.Now = Always;
    if (Entry.Result)
      conclude(*Entry.Result, *Result);
    W.Checker.checkDeclassified();
  }

private:
  SiteId siteOf(const ParameterSpec &Parameter) { return W.Prog.siteAt(Parameter.At, Entry.Name); }

  void recallGlobals() {
    for (auto &[Id, Kept] : W.States.Globals) {
      Object &Obj = Mem[Id];
      Obj.Cells = Kept.Cells;
      Recalled[&Kept] = Kept.Version;
      Obj.HoldsPointers = std::ranges::any_of(Kept.Cells, &Cell::region);
      W.States.recall(Kept, Obj.Cells, Kept.Changes ? PerCall : 0);
    }
    for (size_t I = 0; I < W.States.AllGlobals.size(); I++)
      enterPhase(W.States.AllGlobals[I], Variant::globalsKey(I), inMemory(Mem));
    W.States.recallRelations(Mem);
  }

  void enterPhase(const KeptState &State, size_t Key, const PhaseSet::Locator &Find) {
    if (!State.Phases.size())
      return;
    const TraceId Origin = W.Traces.origin(Site, "an earlier call may have left a secret");
    if (!Case.Phases)
      State.Phases.setAll(Find, Origin);
    else if (const auto Phase = Case.Phases->find(Key); Phase != Case.Phases->end())
      State.Phases.enter(W.Dom, Phase->second, Find, Origin);
  }

  /// The host may pass one handle for two parameters of its kind.
  void alias() {
    W.Dom.Aliases.clear();
    for (size_t I = 0; I < Objects.size(); I++)
      if (const ParameterSpec &Parameter = Entry.Parameters[I]; Parameter.Flow == Direction::Handle)
        W.Dom.Aliases[Objects[I]->Id] = unsigned(
            std::ranges::find(W.Req.Kinds, Parameter.Kind, &KindSpec::Name) - W.Req.Kinds.begin());
    for (const auto &[Later, Earlier] : Case.Same)
      Objects[Later] = Objects[Earlier];
  }

  /// The glue refuses a call in which any step of a length is negative or too large.
  Linear lengthOf(const LengthSpec &Spec) {
    if (Spec.Operator == "number")
      return Spec.Number;
    Linear Length;
    if (Spec.Operator == "read") {
      const auto Parameter =
          std::ranges::find(Entry.Parameters, Spec.Parameter, &ParameterSpec::Name);
      Length = Integers[Spec.Parameter] =
          W.Dom.name(Objects.at(Parameter - Entry.Parameters.begin())->Cells, 0);
      Possible &= Numbers.assume(Length, {0, Spec.Number});
    } else {
      static const std::map<std::string, Opcode> Codes{{"+", Opcode::Add},
                                                       {"-", Opcode::Sub},
                                                       {"*", Opcode::Mul},
                                                       {"/", Opcode::UDiv},
                                                       {"%", Opcode::URem}};
      const Linear Left = lengthOf(Spec.Operands.at(0)), Right = lengthOf(Spec.Operands.at(1));
      Length = calculateNumber(Numbers, {Codes.at(Spec.Operator), 64}, Left, Right);
      Length = Length.Lost ? Numbers.fresh(AnyLength) : Length;
    }
    Possible &= Numbers.assume(Length, AnyLength);
    return Length;
  }

  /// False if the glue lets no call with these lengths through.
  bool bindLengths() {
    for (size_t I = 0; I < Objects.size() && W.Dom.Symbolic; I++)
      if (const ParameterSpec &Parameter = Entry.Parameters[I]; Parameter.Length) {
        const Linear Bytes = lengthOf(*Parameter.Length) * Parameter.Element;
        Possible &= Numbers.assume(Bytes, {0, Parameter.Size});
        Objects[I]->Length = Numbers.keep(Bytes);
      }
    for (const auto &[Name, Number] : Integers) {
      if (const auto Fixed = Case.Lengths.find(Name); Fixed != Case.Lengths.end())
        Possible &= Numbers.assume(Number, {Fixed->second, Fixed->second});
      Lengths[Name] = Numbers.bounds(Number);
    }
    return Possible;
  }

  /// The facts of the runs that succeed, or null if none does. A function that is pinned to the
  /// host may be handed outputs before the entry has failed, so with one of those no run is left
  /// out.
  PathFacts success(const Invocation &Call, const Function &Fn) {
    const Solver::Aside Back(Numbers);
    PathFacts Always = Numbers.Now;
    if (!Entry.HasStatus || Call.Result.empty() || !W.Dom.Symbolic ||
        (W.Path.Actions.Effects & Effect::Host))
      return Always;
    const unsigned Width = Fn.Result[0].Width;
    const Linear Zero = calculateNumber(Numbers, {Opcode::Equal, uint8_t(Width)},
                                        W.Dom.numberOf(Call.Result[0], Width), 0);
    return Numbers.assume(Zero, {1, 1}) ? Numbers.Now : nullptr;
  }

  Object &make(const ParameterSpec &Parameter) {
    const std::string Name = Parameter.Name.empty() ? "the result" : Parameter.Name;
    auto Var = std::ranges::find(W.Parameters[Entry.Name], Name, &Variable::Name);
    Object &Obj =
        Mem.push(Var != W.Parameters[Entry.Name].end()
                     ? *Var
                     : W.Parameters[Entry.Name].emplace_back(Variable::Storage::Parameter, Name,
                                                             siteOf(Parameter), Parameter.Size),
                 -1, 0);
    std::ranges::fill(Obj.Cells, Cell::of(0));
    if (Parameter.Flow == Direction::In || Parameter.Flow == Direction::InOut) {
      const std::string Note = "`" + Name + "` is host data that is not SPLIT_CHOSEN";
      Cell C = Cell::unknown({Chosen | PerCall});
      if (!Parameter.IsChosen)
        C = Cell::unknown({Forged | PerCall, W.Traces.origin(siteOf(Parameter), Note)});
      std::ranges::fill(Obj.Cells, C);
      // The glue refuses a bool that is neither.
      for (int64_t At = 0; W.Dom.Symbolic && !Parameter.Bools.empty() && At < Obj.size();
           At += Parameter.Element)
        for (const ByteRange &Bool : Parameter.Bools)
          Obj.Cells[At + Bool.Begin].setNumber(W.Dom.Ranges.intern({{0, 1}}, 1), 0);
      if (W.Dom.Symbolic && Parameter.ByValue && Obj.size() <= 8 && Parameter.Scalar) {
        W.Dom.name(Obj.Cells, siteOf(Parameter));
        W.Checker.Inputs[siteOf(Parameter)] = Name;
      }
    }
    const auto K = std::ranges::find(W.Req.Kinds, Parameter.Kind, &KindSpec::Name);
    if (K != W.Req.Kinds.end()) {
      if (!W.Req.Mode.HasMemberBounds)
        Obj.Scalars = &K->Scalars;
      if (Parameter.Flow != Direction::New)
        recall(Obj, Parameter, *K);
      classify(Obj, K->SecretRanges, K->At, "part of `" + K->Name + "`");
    }
    classify(Obj, Parameter.SecretRanges, Parameter.At, "`" + Name + "`");
    return Obj;
  }

  void classify(Object &Obj, const std::vector<ByteRange> &Ranges, const SourcePosition &At,
                const std::string &Name) {
    for (const ByteRange &Range : Ranges)
      W.Accessor.classify(Obj, Range.Begin, Range.End, false,
                          W.Traces.origin(W.Prog.siteAt(At), Name + " is SPLIT_SECRET"));
  }

  /// Between calls, this stands for the handle in the pointers that it has into itself.
  ObjectId itself() {
    static const Variable Nothing{.Name = "the handle"};
    if (!W.States.Itself)
      W.States.Itself = Mem.addGlobal(&Nothing).Id;
    return W.States.Itself;
  }

  void retarget(std::span<Cell> Cells, ObjectId From, ObjectId To) {
    for (Cell &C : Cells) {
      if (!C.region() || !std::ranges::count(W.Dom.Regions[C.region()].Targets, From, &Target::Obj))
        continue;
      Region Rgn = W.Dom.Regions.resolve(C.pointer());
      for (Target &Tgt : Rgn.Targets)
        Tgt.Obj = Tgt.Obj == From ? To : Tgt.Obj;
      C.Held = Payload::ofPointer(W.Dom.Regions.intern(std::move(Rgn)));
    }
  }

  // A restore function starts from the stored bytes alone.
  void recall(Object &Obj, const ParameterSpec &Parameter, const KindSpec &K) {
    const KeptState &State = (Case.AfterUse ? W.States.Consumed : W.States.Kinds)[K.Name];
    W.States.consult(State);
    const LabelSet Stage = handleLabel(unsigned(Facts.Handles.size()));
    Facts.Handles.push_back(Parameter.Name);
    const auto Size = uint32_t(std::min(State.Cells.size(), Obj.Cells.size()));
    const bool Restores = Parameter.Flow == Direction::Restore;
    std::vector<Cell> Cells = Restores ? W.States.loaded(State.Cells, K.Name, false) : State.Cells;
    W.States.recall(State, Cells, Stage);
    for (const ByteRange &Range : Restores ? K.Stored : std::vector{ByteRange{0, Size}})
      for (uint32_t I = Range.Begin; I < std::min(Range.End, Size); I++)
        Obj.Cells[I] = Cells[I];
    retarget(Obj.Cells, itself(), Obj.Id);
    if (!Restores && !Case.AfterUse)
      enterPhase(State, size_t(&Parameter - Entry.Parameters.data()), inCells(Obj.Cells));
    if (!Restores)
      State.Relations.recall(W.Dom, Mem, inCells(Obj.Cells));
    Obj.HoldsPointers = std::ranges::any_of(Obj.Cells, &Cell::region);
    Obj.HoldsOwners = std::ranges::any_of(
        Obj.Cells, [&](const Cell &C) { return W.Owners.isMarker(C.region()); });
  }

  // Passes each parameter as the calling convention has it: in registers, or by address.
  Invocation arrange(const Function &Fn, const Object *Result) {
    Invocation Call{Site};
    auto AddressOf = [&](const Object &Obj) {
      return W.Dom.pointerTo(W.Dom.Regions.to(Obj.Id, Obj.size()));
    };
    if (Fn.ReturnsInMemory && Result)
      Call.Arguments.push_back(AddressOf(*Result));
    const size_t First = Call.Arguments.size();
    if (Fn.Parameters.size() != First + Objects.size())
      throw GiveUp{"its parameters are passed in a way that is not modelled"};
    for (size_t I = 0; I < Objects.size(); I++) {
      const IrParameter &Passed = Fn.Parameters[First + I];
      Object &Obj = *Objects[I];
      // A value that the IR passes as a pointer is behind it, unless it is that pointer itself.
      const bool Indirect =
          Passed.PointsToCopy || (Passed.IsPointer && Obj.size() != bytesIn(W.Dom.PointerWidth));
      if (!Entry.Parameters[I].ByValue || Indirect) {
        Call.Arguments.push_back(AddressOf(Obj));
        continue;
      }
      for (const Slot &S : Passed.Slots) {
        const auto Size = std::clamp<int64_t>(Obj.size() - S.Offset, 0, bytesIn(S.Width));
        Call.Arguments.push_back(
            Value::from(Obj.Cells.data() + (Size ? S.Offset : 0), unsigned(Size)));
      }
    }
    Call.Result.resize(Fn.Result.size());
    return Call;
  }

  void note(const Footprint &Touched) {
    bool Stateful = false;
    auto NoteUse = [&](ObjectId Id, std::set<std::string> &Names) {
      const auto State = W.States.Globals.find(Id);
      if (State == W.States.Globals.end())
        return;
      // The call may have changed the state since, where it can end early.
      W.States.Consulted.emplace(&State->second, Recalled[&State->second]);
      const Variable &Var = *Mem[Id].Var;
      const bool Changes = State->second.Changes || &Names == &Facts.WrittenGlobals;
      Stateful |= Changes;
      Facts.WritesShared |= &Names == &Facts.WrittenGlobals;
      if (Changes && Var.Kind == Variable::Storage::Global)
        Names.insert(Var.Name);
    };
    for (const ByteRead &Read : Touched.Reads)
      NoteUse(Read.Place.Obj, Facts.ReadGlobals);
    for (const BytePlace &Place : Touched.Writes)
      NoteUse(Place.Obj, Facts.WrittenGlobals);
    const Activity &Actions = W.Path.Actions;
    Facts.Heap = W.Heap.bytes() + Actions.HeapBytes;
    Facts.Allocations = W.Heap.count() + Actions.Allocations;

    Stateful |= (Actions.Effects & (Effect::Ta | Effect::Stateful)) != 0;
    Facts.NeedsTa = Stateful || (Actions.Seen.Label & AnySecret) ||
                    std::ranges::any_of(Entry.Parameters, [](auto &P) { return !P.Kind.empty(); });
    if (Entry.Local && Stateful)
      throw GiveUp{"it is `local`, but uses state or functions that are in the TA"};
    for (const ByteRead &Read : Touched.Reads)
      if (Entry.Local && W.States.Globals.contains(Read.Place.Obj))
        W.Checker.checkLocalRead(Read.Content.taint(), Entry, Site);
  }

  /// Points the cells at the objects that stand for their allocations in later calls, and keeps
  /// those too.
  std::vector<Cell> keepAllocations(const Object &Owner) {
    std::vector<Cell> Cells = Owner.Cells;
    for (Cell &C : Cells) {
      if (!C.region())
        continue;
      Value Ptr = W.Dom.pointerTo(C.pointer());
      W.Dom.settle(Ptr);
      // A proxy stands for a place on this call's stack.
      W.Accessor.redirect(
          Ptr, [&](ObjectId Id) { return Mem[Id].Owner.Obj != 0; }, Memory::Expired);
      Region Rgn = W.Dom.Regions.resolve(Ptr.pointer());
      for (Target &Tgt : Rgn.Targets) {
        const ObjectId Block = Tgt.Obj;
        if (W.Heap.isFresh(Block))
          Tgt.Obj = W.Heap.keptAs(Block);
        else if (!W.Heap.isKept(Block))
          continue;
        const auto [First, Added] = Owners.try_emplace(Block, Owner.Id, C.Stamp);
        if (First->second.first != Owner.Id && (C.Stamp || First->second.second))
          W.Heap.share(Tgt.Obj);
        if (Added && Block != Tgt.Obj)
          keepGlobal(Tgt.Obj, Mem[Block]);
      }
      C.Held = Payload::ofPointer(W.Dom.Regions.intern(std::move(Rgn)));
    }
    return Cells;
  }

  void keepHandle(const ParameterSpec &Parameter, const Object &Obj) {
    if (Parameter.Kind.empty())
      return;
    std::vector<Cell> Cells = keepAllocations(Obj);
    if (Parameter.Flow == Direction::Handle && !Written.contains(Obj.Id))
      return;
    retarget(Cells, Obj.Id, itself());
    KeptState &State = W.States.Kinds[Parameter.Kind];
    const std::string Name = "the handle `" + Parameter.Name + "`";
    const KindSpec &K = *std::ranges::find(W.Req.Kinds, Parameter.Kind, &KindSpec::Name);
    if (Parameter.Consumed) {
      if (K.Destructor && !Entry.IsDestructor)
        W.States.keep(W.States.Consumed[K.Name], Cells, Name, siteOf(Parameter));
      return;
    }
    // Only the restore function sees the values that a migration leaves, and it expects any.
    if (Parameter.Flow == Direction::Restore && K.Restore && *K.Restore != Entry.Fn &&
        std::ranges::count(W.States.Checked, K.Name, &StoredField::Owner) == 0)
      for (size_t I = 0; I < std::min(Cells.size(), State.Cells.size()); I++)
        if (!Taint::urgency(Cells[I].Label) && !(Cells[I].Label & AnyAddress) && !Cells[I].region())
          Cells[I] = State.Cells[I];
    W.States.keepPhases(State, Cells);
    W.States.keep(State, Cells, Name, siteOf(Parameter));
    if (!K.Loadable)
      return;
    const auto StoredPart = [&](const std::vector<Cell> &Whole) {
      std::vector<Cell> Part(Cells.size(), Cell::of(0));
      for (const ByteRange &Range : K.Stored)
        for (size_t I = Range.Begin; I < std::min<size_t>(Range.End, Cells.size()); I++)
          Part[I] = Whole[I];
      return Part;
    };
    W.States.keepPhases(State, StoredPart(Cells));
    W.States.keep(State, StoredPart(W.States.loaded(State.Cells, K.Name, false)), Name,
                  siteOf(Parameter));
  }

  void keepGlobal(ObjectId Id, const Object &From) {
    KeptState &State = W.States.Globals[Id];
    const Variable &Var = *Mem[Id].Var;
    State.Version += !std::exchange(State.Changes, true);
    W.States.keep(State, keepAllocations(From),
                  Var.Kind == Variable::Storage::Global ? "`" + Var.Name + "`" : Var.Name,
                  Var.Site ? Var.Site : Site);
  }

  void keepGlobals() {
    std::vector<ObjectId> Ids;
    Ids.reserve(W.States.Globals.size());
    for (const auto &[Id, State] : W.States.Globals)
      Ids.push_back(Id);
    for (const ObjectId Id : Ids)
      if (Written.contains(Id))
        keepGlobal(Id, Mem[Id]);
      else if (Mem[Id].HoldsPointers)
        keepAllocations(Mem[Id]);
    if (std::ranges::any_of(W.States.BetweenGlobals.quantities(),
                            [&](const Quantity &Each) { return Written.contains(Each.Place.Obj); }))
      W.States.keepRelations(Mem, true);
    for (KeptState &All : W.States.AllGlobals)
      if (std::ranges::any_of(Written, [&](ObjectId Id) { return All.Phases.watches(Id); }))
        All.Version += All.Phases.keep(W.Dom, inMemory(Mem));
  }

  void noteLabels(const ParameterSpec &Parameter, const Object &Obj) {
    std::vector<LabelSet> &Labels = Facts.Parameters[Parameter.Name];
    for (const Cell &C : Obj.Cells)
      Labels.push_back(C.Label);
  }

  void conclude(const ParameterSpec &Parameter, Object &Obj) {
    if (!isOutput(Parameter))
      return;
    Extent Length = Extent::of(Obj.size());
    if (Obj.Length)
      Length = W.Accessor.measured({.Count = Numbers[Obj.Length]});
    std::vector<Cell> Cells;
    Cells.reserve(Obj.Cells.size());
    for (int64_t I = 0; I < std::min(Obj.size(), Length.Most); I++) {
      // The glue zeroes the padding.
      const auto Covers = [&](ByteRange Range) {
        return Range.Begin <= I % Parameter.Element && I % Parameter.Element < Range.End;
      };
      if (std::ranges::any_of(Parameter.Padding, Covers))
        continue;
      Cells.push_back(W.Accessor.loadWithin(Obj, I, Length, I));
      if (without(Obj.Cells[I].Label, Cells.back().Label) & (Secret | Copied) &&
          !std::exchange(Pinned, true))
        keepInTa(Entry, Facts);
    }
    W.Checker.checkOutput(Entry, Parameter, Cells, siteOf(Parameter));
  }

  World &W;
  Memory &Mem;
  Solver &Numbers;
  Interpreter &Interp;
  const EntrySpec &Entry;
  EntryFacts &Facts;
  const Variant &Case;
  SiteId Site;
  std::vector<Object *> Objects;
  std::set<ObjectId> Written;
  std::map<const KeptState *, unsigned> Recalled; // the versions
  std::map<std::string, Linear> Integers;
  std::map<ObjectId, std::pair<ObjectId, Time>>
      Owners; // of allocations, with the time of the store
  bool Possible = true, Pinned = false;
};

} // namespace

void analyseEntry(World &W, Interpreter &Interp, const EntrySpec &Entry, EntryFacts &Facts,
                  bool ByLength) {
  W.States.EndsEarly = mayEndEarly(W, Facts);
  if (W.States.EndsEarly)
    W.Memos.forget();
  Facts = {};
  Facts.Ran = Facts.NeedsTa = true;
  W.States.Consulted.clear();
  const size_t Published = W.Checker.Draws.published();
  W.Findings.Entry = Entry.Name;
  const Variant Whole{.FactsOnly = ByLength && std::ranges::any_of(Entry.Parameters, [](auto &P) {
                                     return P.Length.has_value();
                                   })};
  EntryCall First(W, Interp, Entry, Facts, Whole);
  First.run();

  std::vector<Variant> Cases = aliasings(Entry, Facts);
  if (Whole.FactsOnly)
    Cases = withEachLength(std::move(Cases), First.Lengths);
  if (Entry.IsDestructor) {
    const KeptState &Left = W.States.Consumed[Entry.Parameters.at(0).Kind];
    W.States.consult(Left);
    if (Left.Exists)
      Cases.push_back({.AfterUse = true});
  }
  const std::vector<Variant> Phased = withEachPhase(Cases, W.States, Entry);
  if (!Whole.FactsOnly)
    Cases.erase(Cases.begin());
  if (!Phased.empty())
    keepInTa(Entry, Facts);
  Cases.insert(Cases.end(), Phased.begin(), Phased.end());
  for (const Variant &Case : Cases) {
    EntryFacts Further;
    EntryCall(W, Interp, Entry, Further, Case).run();
    Facts.WritesShared |= Further.WritesShared;
    Facts.ReadGlobals.merge(Further.ReadGlobals);
    Facts.WrittenGlobals.merge(Further.WrittenGlobals);
  }
  W.Findings.Muted = false;
  Facts.Consulted = W.States.Consulted;
  // What an entry writes, and which of its random bytes it hands out, is known only once it has
  // run.
  Facts.Ran =
      (W.States.EndsEarly || !mayEndEarly(W, Facts)) && Published == W.Checker.Draws.published();
}

} // namespace engine
