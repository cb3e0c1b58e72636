#include "service/Entry.h"

namespace engine {

namespace {

bool isOutput(const ParameterSpec &Parameter) {
  return Parameter.Flow == Direction::Out || Parameter.Flow == Direction::InOut;
}

/// Such an entry saves at each declassification, and ends there if it cannot.
bool mayEndEarly(const World &W, const EntryFacts &Facts) {
  return W.Req.Interruptible && std::ranges::any_of(W.Req.Persistent, [&](const auto &Name) {
           return Facts.WrittenGlobals.contains(Name);
         });
}

class EntryCall {
public:
  EntryCall(World &W, Interpreter &Interp, const EntrySpec &Entry, EntryFacts &Facts)
      : W(W), Mem(W.Mem), Interp(Interp), Entry(Entry), Facts(Facts),
        Site(W.Prog.siteAt(Entry.At, Entry.Name)) {}

  void run() {
    Function *Fn = W.Prog.find(Entry.Fn);
    if (!Fn || !Fn->Defined)
      throw GiveUp{"it has no body"};
    W.Prog.lower(*Fn);
    W.Checker.beginEntry(*Fn);
    W.Heap.beginEntry();
    recallGlobals();
    for (const ParameterSpec &Parameter : Entry.Parameters)
      Objects.push_back(&make(Parameter));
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
    if (!Returned && Refusals == W.Findings.Refusals)
      throw GiveUp{"no path through it returns: each stops, loops for ever or uses a null pointer"};
    if (!Returned)
      return;

    for (size_t I = 0; Result && I < Call.Result.size(); I++) {
      const Slot &S = Fn->Result[I];
      for (int64_t Byte = 0; Byte < bytesIn(S.Width) && S.Offset + Byte < Result->size(); Byte++)
        W.Accessor.storeByte(*Result, S.Offset + Byte, Call.Result[I].cell(unsigned(Byte)), Site);
    }
    keepState(Touched);
    for (size_t I = 0; I < Objects.size(); I++)
      conclude(Entry.Parameters[I], *Objects[I]);
    if (Entry.Result)
      conclude(*Entry.Result, *Result);
    W.Checker.checkDeclassified();
  }

private:
  SiteId siteOf(const ParameterSpec &Parameter) { return W.Prog.siteAt(Parameter.At, Entry.Name); }

  void recallGlobals() {
    for (auto &[Id, Kept] : W.States.Globals)
      for (size_t I = 0; I < Kept.Cells.size(); I++)
        Mem[Id].Cells[I] = StateTable::recall(Kept.Cells[I], Kept.Changes ? PerCall : 0);
  }

  Object &make(const ParameterSpec &Parameter) {
    const std::string Name = Parameter.Name.empty() ? "the result" : Parameter.Name;
    auto Var = std::ranges::find(Facts.Variables, Name, &Variable::Name);
    Object &Obj = Mem.push(Var != Facts.Variables.end()
                               ? *Var
                               : Facts.Variables.emplace_back(Variable::Storage::Parameter, Name,
                                                              siteOf(Parameter), Parameter.Size),
                           -1);
    std::ranges::fill(Obj.Cells, Cell::of(0));
    if (Parameter.Flow == Direction::In || Parameter.Flow == Direction::InOut) {
      const std::string Note = "`" + Name + "` is host data that is not SPLIT_CHOSEN";
      Cell C = Cell::unknown({Chosen | PerCall});
      if (!Parameter.IsChosen)
        C = Cell::unknown({Forged | PerCall, W.Traces.origin(siteOf(Parameter), Note)});
      if (Parameter.Maximum)
        C.Held = Payload::ofNumber(W.Dom.Numbers.intern({*Parameter.Maximum}));
      std::ranges::fill(Obj.Cells, C);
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

  // A restore function starts from the stored bytes alone.
  void recall(Object &Obj, const ParameterSpec &Parameter, const KindSpec &K) {
    const KeptState &State = W.States.Kinds[K.Name];
    W.States.consult(State);
    const LabelSet Stage = handleLabel(unsigned(Facts.Handles.size()));
    Facts.Handles.push_back(Parameter.Name);
    const auto Size = uint32_t(std::min(State.Cells.size(), Obj.Cells.size()));
    for (const ByteRange &Range :
         Parameter.Flow == Direction::Restore ? K.Stored : std::vector{ByteRange{0, Size}})
      for (uint32_t I = Range.Begin; I < std::min(Range.End, Size); I++)
        Obj.Cells[I] = StateTable::recall(State.Cells[I], Stage);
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
      W.States.consult(State->second);
      const Variable &Var = *Mem[Id].Var;
      const bool Changes = State->second.Changes || &Names == &Facts.WrittenGlobals;
      Stateful |= Changes;
      if (Changes && Var.Kind == Variable::Storage::Global)
        Names.insert(Var.Name);
    };
    for (const ByteRead &Read : Touched.Reads)
      NoteUse(Read.Place.Obj, Facts.ReadGlobals);
    for (const BytePlace &Place : Touched.Writes)
      NoteUse(Place.Obj, Facts.WrittenGlobals);
    Facts.Heap = W.Heap.bytes();
    Facts.Allocations = W.Heap.count();

    const Activity &Actions = W.Path.Actions;
    Stateful |= (Actions.Effects & (Effect::Ta | Effect::Stateful)) != 0;
    Facts.NeedsTa = Stateful || (Actions.Seen.Label & AnySecret) ||
                    std::ranges::any_of(Entry.Parameters, [](auto &P) { return !P.Kind.empty(); });
    if (Entry.Local && Stateful)
      throw GiveUp{"it is `local`, but uses state or functions that are in the TA"};
    for (const ByteRead &Read : Touched.Reads)
      if (Entry.Local && W.States.Globals.contains(Read.Place.Obj))
        W.Checker.checkLocalRead(Read.Content.taint(), Entry, Site);
  }

  void keepState(const Footprint &Touched) {
    std::set<ObjectId> Written;
    for (const BytePlace &Place : Touched.Writes)
      Written.insert(Place.Obj);
    for (size_t I = 0; I < Objects.size(); I++) {
      const ParameterSpec &Parameter = Entry.Parameters[I];
      const bool Changed = Written.contains(Objects[I]->Id);
      if (Parameter.Flow == Direction::Handle && Changed)
        Facts.WrittenHandles.insert(Parameter.Name);
      if (!Parameter.Kind.empty() && !Parameter.Consumed &&
          (Changed || Parameter.Flow != Direction::Handle))
        W.States.keep(W.States.Kinds[Parameter.Kind], Objects[I]->Cells,
                      "the handle `" + Parameter.Name + "`", siteOf(Parameter));
    }
    // An allocation that is still live is state too, and later calls will make more of them.
    for (const ObjectId Id : W.Heap.live())
      if (!W.States.Globals.contains(Id) && !Entry.Local) {
        W.Heap.makeSummary(Id);
        W.States.Globals[Id] = {};
      }
    for (const ObjectId Id : Written)
      if (const auto Found = W.States.Globals.find(Id); Found != W.States.Globals.end()) {
        KeptState &State = Found->second;
        const Variable &Var = *Mem[Id].Var;
        State.Version += !std::exchange(State.Changes, true);
        const bool Global = Var.Kind == Variable::Storage::Global;
        W.States.keep(State, Mem[Id].Cells, Global ? "`" + Var.Name + "`" : Var.Name,
                      Var.Site ? Var.Site : Site);
      }
  }

  void conclude(const ParameterSpec &Parameter, Object &Obj) {
    std::vector<LabelSet> &Labels = Facts.Parameters[Parameter.Name];
    for (const Cell &C : Obj.Cells)
      Labels.push_back(C.Label);
    if (!isOutput(Parameter))
      return;
    std::vector<Cell> Cells;
    Cells.reserve(Obj.Cells.size());
    for (int64_t I = 0; I < Obj.size(); I++)
      Cells.push_back(W.Accessor.loadByte(Obj, I));
    W.Checker.checkOutput(Entry, Parameter, Cells, siteOf(Parameter));
  }

  World &W;
  Memory &Mem;
  Interpreter &Interp;
  const EntrySpec &Entry;
  EntryFacts &Facts;
  SiteId Site;
  std::vector<Object *> Objects;
};

} // namespace

void analyseEntry(World &W, Interpreter &Interp, const EntrySpec &Entry, EntryFacts &Facts) {
  W.States.EndsEarly = mayEndEarly(W, Facts);
  if (W.States.EndsEarly)
    W.Memos.forget();
  EntryFacts Fresh;
  Fresh.Variables = std::move(Facts.Variables);
  Facts = std::move(Fresh);
  Facts.Ran = Facts.NeedsTa = true;
  W.Mem.unwind();
  W.Dom.Identities.forgetSecrets();
  W.States.Consulted.clear();
  W.Findings.Entry = Entry.Name;
  EntryCall(W, Interp, Entry, Facts).run();
  Facts.Consulted = W.States.Consulted;
  // What an entry writes is known only once it has run.
  Facts.Ran = W.States.EndsEarly || !mayEndEarly(W, Facts);
}

} // namespace engine
