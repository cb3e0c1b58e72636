// Calls: through pointers, into the host, and into a function's body.
#include "interpret/Interpreter.h"

namespace engine {

namespace {

/// These bound the size of the answer. A call that is not recorded is analysed all the same, but
/// placement cannot cut inside it.
constexpr unsigned DeepestRecordedFrame = 8;
constexpr size_t MostRecordedFrames = 4096;
/// A recorded call is not remembered. So one that is costly, and is all of a piece, is soon no
/// longer recorded.
constexpr uint64_t CostlyFrame = 2'000'000, MostFruitlessWork = 8'000'000;
/// Looking for the facts that are no longer needed costs a pass over memory.
constexpr size_t FactsWorthCollecting = 3;
/// This bounds the engine's own stack. Passing it is a refusal.
constexpr unsigned DeepestCall = 256;
constexpr unsigned DeepestRecursion = 64;

} // namespace

bool Interpreter::runEntry(const EntrySpec &Spec, Function &Fn, Invocation &Call) {
  if (Entry && (Entry->Pins != Spec.Pins || Entry->Local != Spec.Local))
    W.Memos.forget();
  Entry = &Spec;
  Path = {};
  InHost = Spec.Local;
  Frames.clear();
  Budget.beginEntry(Spec);
  for (Function &Each : W.Prog.Functions)
    Each.Running = false;
  return invoke(Fn, Call);
}

bool Interpreter::call(const Operation &Op) {
  const CallShape &Shape = Path.Frame->Fn.Calls[Op.Constant];
  Invocation Call{Op.Site, {}, &Shape, std::vector<Value>(Shape.Result.size())};
  for (const SlotList &Argument : Shape.Arguments)
    for (const Slot &S : Argument)
      Call.Arguments.push_back(Registers[S.Reg]);

  const Value &Ptr = Registers[Shape.Callee];
  const Region &Rgn = Dom.Regions[Ptr.Rgn];
  if (!Ptr.Rgn) {
    Accessor.locate(Ptr, 0, Extent::of(1), Op.Site);
    return false;
  }
  if (Rgn.Nullable)
    Checker.dangling("this pointer to a function may be null", Op.Site);
  std::vector<Function *> Callees;
  for (const Target &Tgt : Rgn.Targets)
    if (Function *Callee = Tgt.Offset || Tgt.Step ? nullptr : Mem[Tgt.Obj].Fn;
        !std::ranges::count(Callees, Callee))
      Callees.push_back(Callee);
  if (std::ranges::count(Callees, nullptr) || Ptr.Bits || Ptr.Num)
    return Checker.refuse(Op.Site, "call through a pointer that may not be a function",
                          "keep function pointers in variables or tables of their own");
  if (!(Callees.size() == 1 ? invoke(*Callees[0], Call) : callAnyOf(Callees, Ptr, Call)))
    return false;
  for (size_t I = 0; I < Shape.Result.size(); I++) {
    Value &Result = Registers[Shape.Result[I].Reg] = Call.Result[I];
    if (const SymbolId First = Dom.Numbers.nextSymbol(); Op.Tracked && !isExpression(Result.Num)) {
      Dom.setNumber(Result, Linear::lost(), Shape.Result[I].Width);
      if (Callees.size() == 1)
        noteReturned(*Callees[0], Result, First);
    }
  }
  return true;
}

/// A pointer to one of several functions is a branch with a side for each.
bool Interpreter::callAnyOf(const std::vector<Function *> &Callees, const Value &Ptr,
                            Invocation &Call) {
  const Taint Choice = Checker.checkBranch(Ptr.taint(), Call.Site, "call that a secret selects");
  const Taint Outer = Path.Control;
  Path.Control.add(Choice);
  Path.Undecided++;
  CallShape Shape = *Call.Shape;
  Shape.InLoop = true; // no side is sure to run, so none is a place to cut or cache
  const Memory::Epoch Epoch = Mem.beginEpoch();
  std::optional<Delta> Joined;
  const PathFacts Before = Dom.Numbers.Now;
  PathFacts Shared;
  for (Function *Callee : Callees) {
    Mem.rollBack(Epoch);
    Mem.tick();
    Dom.Numbers.Now = Before;
    Invocation Side{Call.Site, Call.Arguments, &Shape, Call.Result};
    if (!invoke(*Callee, Side))
      continue;
    for (size_t I = 0; I < Side.Result.size(); I++)
      Call.Result[I] = Joined
                           ? Dom.join(Call.Result[I], Side.Result[I], Shape.Result[I].Width, Choice)
                           : Side.Result[I];
    const Delta Diff = Mem.changes(Epoch);
    Shared = Joined ? Shared : Dom.Numbers.Now;
    Joined = !Joined
                 ? Diff
                 : merge(*Joined, Shared, Diff, [&](const Cell &, const Cell &) { return Choice; });
  }
  Mem.endEpoch(Epoch);
  Path.Undecided--;
  Path.Control = Outer;
  Dom.Numbers.Now = Joined ? Shared : Before;
  if (Joined)
    Mem.reapply(*Joined);
  return Joined.has_value();
}

bool Interpreter::invoke(Function &Fn, Invocation &Call) {
  if (Path.Frame) {
    Path.Frame->Fn.original().Callees.insert(&Fn);
    if (Path.Frame->Statement &&
        ((Fn.Defined && !Fn.InLibrary) || W.Req.Contracts.contains(Fn.Name)))
      Frames[Path.Frame->Facts].Statements[*Path.Frame->Statement].Calls.insert(Fn.Name);
  }
  const auto Pin = Entry->Pins.find(Fn.Name);
  const bool Pinned = Pin != Entry->Pins.end();
  if (Pinned && Pin->second == PinSide::Ta)
    Path.Actions.Effects |= Effect::Ta;
  const auto SavesHere = [&](const DeclassificationSpec &Spec) {
    return Spec.Before && Spec.Callee == Fn.Name && Spec.Caller == Path.Frame->Fn.Name;
  };
  bool Returned = false;
  if (Pinned && Pin->second == PinSide::Host && !InHost)
    Returned = invokeInHost(Fn, Call);
  else if (Path.Frame && !InHost && std::ranges::any_of(W.Req.Declassifications, SavesHere))
    Returned = invokeAfterSaving(Fn, Call);
  else
    Returned = watchRestricted(Fn, Call);
  return Returned && (!Path.Frame || W.Lib.declassifyAfter(Fn, Call));
}

/// The function may tell the host something at any point, and nothing is saved within it.
bool Interpreter::invokeAfterSaving(Function &Fn, Invocation &Call) {
  Path.Actions.Effects |= Effect::Declassify;
  W.Lib.allowEarlyEnd(Call.Site);
  const Memory::Scope Scope = Mem.openScope();
  const bool Returned = watchRestricted(Fn, Call);
  const Footprint Touched = Mem.closeScope(Scope);
  for (const BytePlace &Place : Touched.Writes) {
    if (!Fn.Defined || !W.States.Globals.contains(Place.Obj))
      continue;
    const Variable &Var = *Mem[Place.Obj].Var;
    if (Var.Kind == Variable::Storage::Global && std::ranges::count(W.Req.Persistent, Var.Name))
      return Checker.refuse(Call.Site,
                            "`" + Fn.Name + "` is `timing_ok` and writes `" + Var.Name +
                                "`, so its timing may show a secret before that is saved",
                            "write the global in the caller, which saves it before the call");
  }
  return Returned;
}

/// The host sees all that the function reads and, if it is active, decides all that it writes.
bool Interpreter::invokeInHost(Function &Fn, Invocation &Call) {
  const Memory::Scope Scope = Mem.openScope();
  const Activity Outer = std::exchange(Path.Actions, {});
  for (const Value &Argument : Call.Arguments)
    Path.Actions.Seen.add(Argument.taint());
  InHost = true;
  const PathFacts Before = Dom.Numbers.Now;
  const bool Returned = watchRestricted(Fn, Call);
  InHost = false;
  const Footprint Touched = Mem.closeScope(Scope);
  const std::string Name = "`" + Fn.Name + "`";

  Taint Shown{without(Path.Actions.Seen.Label, Forged), Path.Actions.Seen.Trace};
  for (const ByteRead &Read : Touched.Reads)
    if (Read.Loaded && (Read.Content.Label & Secret))
      Shown.Trace = Read.Content.Trace;
  Shown.add(without(Path.Control.Label, Forged), Path.Control.Trace);
  Checker.checkHostCall(Shown, Name, Call.Site);
  if (Path.Actions.Effects & (Effect::Ta | Effect::Stateful))
    Checker.refuse(Call.Site, Name + " runs in the host but calls what must run in the TA",
                   "remove one of the two pins, or move that call out of " + Name);
  const auto IsOwner = [&](BytePlace Place) { return Mem[Place.Obj].HoldsOwners; };
  if (std::ranges::any_of(Touched.Writes, IsOwner) ||
      std::ranges::any_of(Touched.Reads, IsOwner, &ByteRead::Place))
    Checker.refuse(Call.Site, Name + " runs in the host but gets a struct that owns an array",
                   "copy the array into a buffer first");
  Path.Actions.add(Outer);
  Path.Actions.Effects |= Effect::Host;
  if (!Returned || W.Req.Passive || !Path.Frame)
    return Returned;

  // What the function checked, the host need not have.
  Dom.Numbers.Now = Before;
  const Taint ForgedSource{
      Forged | PerCall,
      Traces.origin(Call.Site, Name + " runs in the host, which can return anything")};
  auto Forge = [&](Cell C) {
    const Pointer Ptr =
        C.Part && C.region() ? Dom.Regions.addMultiple(C.pointer(), 1) : C.pointer();
    C.Part = 0;
    if (C.Label & AnySecret)
      return C;
    const uint8_t History = C.history(), Position = C.region() ? C.Byte : 0;
    C = Cell::unknown({LabelSet(C.Label | ForgedSource.Label), ForgedSource.Trace});
    C.State = History | Cell::Written;
    C.Byte = Position;
    C.Held = Payload::ofPointer(Ptr);
    return C;
  };
  for (const BytePlace &Place : Touched.Writes) {
    Object &Obj = Mem[Place.Obj];
    const Cell &C = Obj.Cells[Place.Offset];
    // A secret object is already secret, but the host has still chosen what it holds.
    if (C.stickiness() && !(Shown.Label & Secret))
      Accessor.storeByte(Obj, Place.Offset, Cell::unknown(ForgedSource), Call.Site);
    else
      Accessor.storeByte(Obj, Place.Offset, Forge(C), Call.Site);
  }
  for (size_t I = 0; I < Call.Result.size(); I++) {
    std::array<Cell, 8> Cells;
    const unsigned Size = bytesIn(Call.Shape->Result[I].Width);
    for (unsigned Byte = 0; Byte < Size; Byte++)
      Cells[Byte] = Forge(Call.Result[I].cell(Byte));
    Call.Result[I] = Value::from(Cells.data(), Size);
  }
  return true;
}

bool Interpreter::dispatch(Function &Fn, Invocation &Call) {
  const Request &Req = W.Req;
  const auto IsOwner = [&](const Value &Each) { return W.Owners.mayPointIntoOwner(Each); };
  if (!Fn.Defined && W.Owners.used() && std::ranges::any_of(Call.Arguments, IsOwner))
    Path.Actions.Effects |= Effect::Layout;
  if (const auto Source = Req.Random.find(Fn.Name); Source != Req.Random.end())
    return W.Lib.drawRandom(Fn, Source->second, Call);
  if (const auto Contract = Req.Contracts.find(Fn.Name); Contract != Req.Contracts.end()) {
    if (Contract->second.Twin.empty())
      return W.Lib.applyContract(Fn, Contract->second, Call);
    Function *Twin = W.Prog.find(Contract->second.Twin);
    if (!Twin || !Twin->Defined)
      throw GiveUp{"the twin of `" + Fn.Name + "` has no body", Call.Site};
    // The twin is not what runs, so nothing inside it may be cut or cached.
    return runOrReplay(*Twin, Call);
  }
  if (Fn.InLibrary) {
    Function &Own = W.Prog.calledAt(Fn, Call.Site);
    Own.Suspect = Path.Frame && Path.Frame->Fn.Suspect;
    return runOrReplay(Own, Call);
  }
  if (Fn.Defined) {
    const int Facts = frameFor(Fn, Call);
    return Facts >= 0 ? record(Fn, Call, Facts) : runOrReplay(Fn, Call);
  }
  return W.Lib.callBuiltin(Fn, Call);
}

bool Interpreter::record(Function &Fn, Invocation &Call, int Facts) {
  const uint64_t Work = Budget.Work;
  const bool Returned = run(Fn, Call, Facts);
  if (Fn.Cost && isUniform(std::span(Frames).subspan(Facts), *Fn.Cost)) {
    const uint64_t Spent = Budget.Work - Work;
    Fn.FruitlessWork += Spent > CostlyFrame ? Spent : 0;
    Fn.SymbolicWork += Fn.FruitlessWork > MostFruitlessWork ? Spent : 0;
  }
  return Returned;
}

bool Interpreter::runOrReplay(Function &Fn, Invocation &Call) {
  const auto Earlier = std::exchange(Path.Actions.Effects, 0);
  bool Ran = false;
  const Time Start = W.Owners.used() ? Mem.tick() : 0;
  const bool Returned = W.Memos.runOrReplay(Fn, Call, [&](Function &Callee, Invocation &Each) {
    Ran = true;
    return W.Owners.used() ? runOrRetry(Callee, Each) : run(Callee, Each);
  });
  // A replay passes over the declassifications within the call.
  if (Returned && !Ran && (Path.Actions.Effects & Effect::Declassify))
    W.Lib.allowEarlyEnd(Call.Site);
  if (Returned && !Ran && Start && (Path.Actions.Effects & Effect::Heap))
    Accessor.endViews(Call.Arguments, Start);
  Path.Actions.Effects |= Earlier;
  return Returned;
}

/// A service with owners is too slow to try again as a whole, so a loop gets its second try here.
bool Interpreter::runOrRetry(Function &Fn, Invocation &Call) {
  W.Prog.lower(Fn);
  const auto InLoop = [](const CodeBlock &Block) { return Block.Loop != NoBlock; };
  if (Fn.Suspect || std::ranges::none_of(Fn.Blocks, InLoop))
    return run(Fn, Call);
  const PathFacts Facts = Dom.Numbers.Now;
  const uint64_t Refusals = W.Findings.Refusals;
  const size_t Found = W.Findings.All.size();
  bool Returned = false;
  const Delta Diff = Mem.tentatively([&] { Returned = run(Fn, Call); });
  if (!W.Findings.worthRetrying(Found)) {
    Mem.reapply(Diff);
    return Returned;
  }
  W.Findings.retract(Found);
  W.Findings.Refusals = Refusals;
  Dom.Numbers.Now = Facts;
  Fn.Suspect = true;
  return run(Fn, Call);
}

/// Where the call's statements are to be recorded, if it runs once and has any worth recording.
int Interpreter::frameFor(Function &Fn, const Invocation &Call) {
  W.Prog.lower(Fn);
  if (!Path.Frame) {
    Frames.push_back({&Fn});
    return 0;
  }
  if (!Path.Frame->Statement || Call.Shape->InLoop || !Call.Shape->HasBody || !Fn.HasStatements ||
      Fn.Running || Path.Frame->Depth >= DeepestRecordedFrame ||
      Frames.size() >= MostRecordedFrames || (Path.Frame->Depth > 1 && !Fn.Wrapper) ||
      Fn.FruitlessWork > MostFruitlessWork)
    return -1;
  for (size_t I = Frames.size(); I-- > size_t(Path.Frame->Facts);)
    if (FrameFacts &Earlier = Frames[I];
        Earlier.Parent == Path.Frame->Facts && Earlier.Call == Call.Site && Earlier.Fn == &Fn) {
      Earlier.Repeats = true;
      return -1;
    }
  Frames.push_back({&Fn, Path.Frame->Facts, *Path.Frame->Statement, Call.Site});
  return int(Frames.size() - 1);
}

bool Interpreter::run(Function &Fn, Invocation &Call, int Facts) {
  Function *Own = &Fn;
  for (unsigned Level = 1; Own->Running; Level++) {
    if (Level == DeepestRecursion)
      throw GiveUp{"`" + Fn.Name + "` is recursive, and nothing keeps it within " +
                       std::to_string(DeepestRecursion) + " levels",
                   Call.Site};
    Own = &W.Prog.deeper(*Own);
  }
  const unsigned Beside = std::exchange(Path.Actions.Height, 0);
  const int64_t BytesBeside = std::exchange(Path.Actions.ArrayBytes, 0);
  const bool Returned = runBody(*Own, Call, Facts);
  for (LocalVariable &Local : Own->Locals)
    Path.Actions.ArrayBytes += std::exchange(Local.Largest, 0);
  if (!W.Findings.Muted)
    Fn.ArrayBytes = std::max(Fn.ArrayBytes, Path.Actions.ArrayBytes);
  Path.Actions.ArrayBytes = std::max(BytesBeside, Path.Actions.ArrayBytes);
  Fn.Height = std::max(Fn.Height, Path.Actions.Height + 1);
  Path.Actions.Height = std::max(Beside, Path.Actions.Height + 1);
  return Returned;
}

bool Interpreter::runBody(Function &Fn, Invocation &Call, int Facts) {
  if (Path.Frame && Path.Frame->Depth >= DeepestCall)
    throw GiveUp{"calls are nested more than 256 deep", Call.Site};
  W.Prog.lower(Fn);
  size_t Next = 0;
  // A number holds only at the width that it was made for.
  SlotList Given;
  for (size_t I = 0; Call.Shape && I < Call.Shape->Arguments.size() && Dom.Symbolic; I++)
    Given.insert(Given.end(), Call.Shape->Arguments[I].begin(), Call.Shape->Arguments[I].end());
  for (const IrParameter &Parameter : Fn.Parameters)
    for (const Slot &S : Parameter.Slots) {
      if (Next < Call.Arguments.size())
        Fn.Registers[S.Reg] = Call.Arguments[Next];
      if (Next < Given.size() && Given[Next].Width != S.Width && !Fn.Registers[S.Reg].Rgn)
        Fn.Registers[S.Reg].Num = 0;
      Next++;
    }
  if (Next > Call.Arguments.size() || Call.Result.size() > Fn.Result.size())
    return Checker.refuse(Call.Site, "this call does not match the definition of `" + Fn.Name + "`",
                          "make the declaration and the definition agree");

  CallFrame Own{Fn,          Path.Frame,  Traces.enter(Path.context(), Call.Site, &Fn), Call.Site,
                Mem.depth(), Budget.Work, Path.Frame ? Path.Frame->Depth + 1 : 1,       Facts};
  std::vector<std::pair<Slot, Value>> Further;
  if (Fn.Further)
    Further = layOutFurther(Fn, Call);
  for (LocalVariable &Local : Fn.Locals) {
    const ObjectId Id = Mem.push(Local.Var, Facts, Own.FirstObject).Id;
    if (std::exchange(Local.LastObject, Id) != Id)
      Fn.Registers[Local.Addr] =
          Dom.pointerTo(Dom.Regions.to(Id, Local.FixedSize ? Local.Var.Size : Target::Unbounded));
    Budget.Work += 1 + Local.Var.Size / 16;
  }
  const uint64_t StepsAtStart = Budget.Steps;
  const SymbolId FirstSymbol = Dom.Numbers.nextSymbol();
  const size_t FactsAtStart = Dom.Numbers.Now->size();
  Value *const CallerRegisters = std::exchange(Registers, Fn.Registers.data());
  Path.Frame = &Own;
  Fn.Running = true;
  if (Facts >= 0)
    enterStatement(-1);
  for (auto &[Place, V] : Further)
    storeValue(Registers[Fn.Further->Addr], Place.Offset, V, Place.Width, true, Call.Site);
  const bool Suspected = std::exchange(Dom.Numbers.Suspects, Fn.Suspect);
  const bool Returned = follow(0, 0, nullptr);
  Dom.Numbers.Suspects = Suspected;
  leaveStatement();

  for (size_t I = 0; Returned && I < Call.Result.size(); I++) {
    Value &Result = Call.Result[I] = Registers[Fn.Result[I].Reg];
    if (Result.Rgn)
      Accessor.redirect(
          Result, [&](ObjectId Id) { return Id >= (Own.FirstObject | Memory::StackBit); },
          Memory::Expired);
    else if (Call.Shape && Call.Shape->Result[I].Width != Fn.Result[I].Width)
      Result.Num = 0;
    const auto Exit = std::ranges::find(Fn.Blocks, CodeBlock::Terminator::Return, &CodeBlock::End);
    // After several `return`s, the step that matters is the one that chose the value.
    if (Taint::urgency(Result.Label) && !Exit->Epilogue &&
        Traces.kind(Result.Trace) != TraceTable::Kind::Control)
      Result.Trace = Traces.extend(Result.Trace, TraceTable::Kind::Return, Own.Context, Exit->Site);
  }
  for (auto Id = ObjectId(Own.FirstObject); Returned && Own.Caller && Id < Mem.depth(); Id++)
    if (Mem[Id | Memory::StackBit].HeldByCaller)
      Accessor.invalidate(Id | Memory::StackBit, Memory::Expired, Own.FirstObject);
  Fn.Running = false;
  Fn.Cost = Budget.Steps - StepsAtStart;
  Path.Frame = Own.Caller;
  Registers = CallerRegisters;
  Mem.popTo(Own.FirstObject);
  if (Returned && W.Owners.used())
    W.Heap.collect(Own.Context, Call.Result);
  if (Returned && Own.Caller && !Dom.Thorough &&
      Dom.Numbers.Now->size() >= FactsAtStart + FactsWorthCollecting)
    Dom.Numbers.collect(FirstSymbol, numbersInUse(Call.Result));
  return Returned;
}

/// Gives the function's object for them its size. What is left out lies beyond its end.
std::vector<std::pair<Slot, Value>> Interpreter::layOutFurther(Function &Fn,
                                                               const Invocation &Call) {
  std::vector<std::pair<Slot, Value>> All;
  const bool Matches = Call.Shape && Call.Shape->Named == Fn.Parameters.size();
  unsigned End = Fn.FurtherStart;
  for (size_t I = 0, First = 0; Matches && I < Call.Shape->Words; I++) {
    const SlotList &Slots = Call.Shape->Arguments[I];
    if (I >= Call.Shape->Named) {
      const unsigned Room = std::max(Dom.PointerWidth, Slots[0].Width) / 8;
      End = (End + Room - 1) / Room * Room;
      All.emplace_back(Slot{0, Slots[0].Width, End}, Call.Arguments[First]);
      End += Room;
    }
    First += Slots.size();
  }
  Fn.Further->Var.Size = End;
  return All;
}

std::vector<NumberId> Interpreter::numbersInUse(const std::vector<Value> &Result) {
  std::vector<NumberId> All;
  const auto Add = [&](NumberId Num, RegionId Id) {
    if (isExpression(Num))
      All.push_back(Num);
    if (const Region &Rgn = Dom.Regions[Id]; Id && Rgn.symbolic()) {
      All.push_back(Rgn.Which);
      for (const Target &Tgt : Rgn.Targets)
        All.push_back(Tgt.Length);
    }
  };
  for (const Value &V : Result)
    Add(V.Num, V.Rgn);
  Mem.eachObject(Mem.depth(), [&](const Object &Obj) {
    for (int64_t I = 0; (Obj.HoldsNumbers || Obj.HoldsPointers) && I < Obj.size(); I++)
      if (const Cell &C = Obj.Cells[I]; (C.Part || C.region()) && !C.position())
        Add(C.number(), C.region());
  });
  return All;
}

} // namespace engine
