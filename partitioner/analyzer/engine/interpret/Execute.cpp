// The operations within a block.
#include "domain/Transfer.h"
#include "interpret/Interpreter.h"

#include <bit>

namespace engine {

bool Interpreter::execute(const CodeBlock &Block) {
  Budget.Work += std::exchange(Dom.Numbers.Spent, 0);
  Budget.spend(Block.Ops.size() + 1);
  const bool HasOwners = !W.Req.Owners.empty();
  for (const Operation &Op : Block.Ops) {
    Value &Out = Registers[Op.Out];
    const Value &A = Registers[Op.A], &B = Registers[Op.B];
    if (HasOwners && A.Rgn && leavesOwner(Op, A, B))
      Path.Actions.Effects |= Effect::Layout;
    switch (Op.Code) {
    case Opcode::UDiv:
    case Opcode::SDiv:
    case Opcode::URem:
    case Opcode::SRem:
      Checker.checkDivision(A.Label & Secret ? A.taint() : B.taint(), Op.Site);
      [[fallthrough]];
    case Opcode::Shl:
    case Opcode::LShr:
    case Opcode::AShr:
      if (Op.Code < Opcode::Shl)
        checkDivisor(B, Op);
      else if (Op.Constant != MayShiftAllOut)
        checkShift(B, Op.Width, Op.Width, Op.Site);
      [[fallthrough]];
    default:
      Out = calculate(Dom, Op, A, B);
      if (forgedSecret(Out.Label))
        Checker.checkForged(Out, Op.Site, A.taint(), B.taint());
      break;
    case Opcode::Select:
    case Opcode::Blend:
      Out = choose(Op, A, B, Registers[Op.C]);
      break;
    case Opcode::Mix:
    case Opcode::MixBits:
    case Opcode::MixDividing:
    case Opcode::MixBranching:
      Out = mix(Op);
      break;
    case Opcode::CountBits:
      Out = countBits(Op, A);
      break;
    case Opcode::Ended:
      Out = A;
      Accessor.redirect(Out, [](ObjectId) { return true; }, Memory::Expired);
      break;
    case Opcode::CheckShift:
      checkShift(A, 64, unsigned(Op.Constant), Op.Site);
      break;
    case Opcode::Pick:
      Out = pick(Op);
      break;
    case Opcode::Undefined:
      Out = undefined(Op);
      break;
    case Opcode::Offset:
      Out = advance(Dom, Op, A, Value::of(uint64_t(Op.Constant)), 1);
      break;
    case Opcode::Index:
      Out = advance(Dom, Op, B.known() ? A : Accessor.confine(A), B, Op.Constant);
      Accessor.vouchFor(Out, Op.Site);
      break;
    case Opcode::Member:
      Out = advance(Dom, Op, Accessor.enclose(A, Path.Frame->Fn.Layouts[Op.C]),
                    Value::of(uint64_t(Op.Constant)), 1);
      break;
    case Opcode::Expire:
      if (const Object &Obj =
              Mem[ObjectId(Path.Frame->FirstObject + Op.Constant) | Memory::StackBit];
          Obj.HeldInFrame)
        Accessor.invalidate(Obj.Id, Memory::Expired, Mem.depth());
      break;
    case Opcode::Require:
      if (!require(Op))
        return false;
      break;
    case Opcode::Stop:
      Path.Actions.Effects |= Effect::Abort;
      Checker.checkStop(Op.Site);
      return false;
    case Opcode::Narrow:
      Out = Accessor.selectMember(Op, A);
      break;
    case Opcode::View: {
      Taint View{SecretView, Traces.origin(Op.Site, "this field is SPLIT_SECRET")};
      View.add(A.taint());
      Out = A.Rgn ? Dom.pointerTo(A.pointer(), View) : A;
      Out.Num = A.Num;
      break;
    }
    case Opcode::Load:
    case Opcode::LoadPointer:
    case Opcode::LoadToUpdate:
      if (!load(Op))
        return false;
      break;
    case Opcode::Store:
      if (!store(Op))
        return false;
      break;
    case Opcode::Forget:
    case Opcode::Allocate:
      redeclare(Op);
      break;
    case Opcode::Classify:
      for (const Target &Tgt : Dom.Regions.resolve(A.pointer()).Targets)
        Accessor.classify(Mem[Tgt.Obj], Tgt.Offset, Path.Frame->Fn.Secrets[Op.Constant]);
      break;
    case Opcode::ClassifyPointee:
      Accessor.classifyPointee(A, Path.Frame->Fn.Secrets[Op.Constant], int64_t(B.Bits));
      break;
    case Opcode::TypePointee:
      if (Accessor.typePointee(A, *Path.Frame->Fn.Pointees[Op.Constant]))
        W.Memos.forget();
      break;
    case Opcode::Adopt:
      W.Lib.adopt(A, size_t(Op.Constant), Op.Site);
      break;
    case Opcode::AdoptEmpty: {
      Value Record = A;
      Record.Bits += B.Bits;
      Accessor.adopt(Record, size_t(Op.Constant), [](ObjectId) { return false; }, Op.Site);
      break;
    }
    case Opcode::Call:
      if (!call(Op))
        return false;
      break;
    case Opcode::Statement:
      if (Path.Frame->Facts >= 0)
        enterStatement(int(Op.Constant));
      break;
    case Opcode::Unsupported:
      return Checker.refuse(
          Op.Site, Path.Frame->Fn.Messages[Op.Constant] + " cannot be analysed",
          "write it in plain C, or move it into a function that the spec declares "
          "`external`, with a contract or a C twin");
    }
  }
  return true;
}

/// Whether an operation on a pointer to an owner could tell what lies beside that.
bool Interpreter::leavesOwner(const Operation &Op, const Value &Ptr, const Value &Other) const {
  using enum Opcode;
  if (!W.Owners.mayPointIntoOwner(Ptr))
    return false;
  if (Op.Code <= SignedLessOrEqual)
    return Op.Code != Equal && Op.Code != NotEqual;
  if (Op.Code == Index)
    return !Other.known() || Other.Bits;
  const bool Accesses = Op.Code >= Load && Op.Code <= Store;
  if (!Accesses && Op.Code != Offset && Op.Code != Member)
    return false;
  const Link *Record = W.Owners.recordAt(Ptr);
  return Op.Constant < 0 ||
         (Record && Op.Constant + (Accesses ? bytesIn(Op.Width) : 1) > Record->Stride);
}

void Interpreter::checkDivisor(const Value &Divisor, const Operation &Op) {
  if (!Dom.Symbolic || (Divisor.known() && Divisor.Bits))
    return;
  Solver &Numbers = Dom.Numbers;
  const Linear Raw = Dom.numberOf(Divisor, Op.Width);
  const Linear Number = Numbers.interpret(Raw, Op.Width, false);
  W.Prog.Sites[Op.Site].Accessed = true;
  if (calculateNumber(Numbers, {Opcode::Equal, Op.Width}, Raw, 0) != Linear(0) &&
      !Accessor.require(Number - 1, Op.Site)) {
    Checker.badOperand(false, Numbers.bounds(Number), Op.Width, Numbers.originsOf(Number), Op.Site);
    Accessor.weigh({Number - 1}, 0, Op.Site);
  }
}

/// The amount is `Width` bits wide, and what it shifts has `Bits`.
void Interpreter::checkShift(const Value &Amount, unsigned Width, unsigned Bits, SiteId Site) {
  if (!Dom.Symbolic || (Amount.known() && Amount.Bits < Bits))
    return;
  Solver &Numbers = Dom.Numbers;
  const Linear Number = Numbers.interpret(Dom.numberOf(Amount, Width), Width, false);
  W.Prog.Sites[Site].Accessed = true;
  if (!Accessor.require(Linear(Bits - 1) - Number, Site)) {
    Checker.badOperand(true, Numbers.bounds(Number), Bits, Numbers.originsOf(Number), Site);
    Accessor.weigh({Linear(Bits - 1) - Number}, 0, Site);
  }
}

Value Interpreter::countBits(const Operation &Op, const Value &Of) {
  if (Of.known()) {
    const std::array<int, 3> Counts{std::popcount(Of.Bits),
                                    std::countl_zero(Of.Bits) + Op.Width - 64,
                                    std::min<int>(std::countr_zero(Of.Bits), Op.Width)};
    return Value::of(Counts[Op.Constant]);
  }
  Value Count = Value::unknown(8, Checker.checkForged(operandTaint(Of), Op.Site));
  keepMarks(Dom, {&Of}, false, Count);
  if (Op.Tracked && Dom.Symbolic)
    Dom.setNumber(Count, countNumber(Dom.Numbers, Op, Dom.numberOf(Of, Op.Width)), Op.Width);
  return Count;
}

bool Interpreter::require(const Operation &Op) {
  const Value &Condition = Registers[Op.A];
  if (Condition.known() && Condition.Bits)
    return true;
  if (!Accessor.require(Dom.Numbers.interpret(Dom.numberOf(Condition, 1), 1, false) - 1, Op.Site))
    Checker.refuse(Op.Site, Path.Frame->Fn.Messages[Op.Constant],
                   "handle that case, since compilers differ in what they make of it");
  return !Condition.known();
}

bool Interpreter::load(const Operation &Op) {
  const Value &Ptr = Registers[Op.A];
  const unsigned Size = bytesIn(Op.Width);
  std::array<Cell, 8> Cells;
  const bool IsPointer = Op.Code == Opcode::LoadPointer;
  // Setting one bit-field keeps the others, so the local must start as zeros.
  if (Op.Code == Opcode::LoadToUpdate && !Accessor.zeroUnwritten(Ptr, Op.Constant, Size, Op.Site))
    return false;
  const SymbolId First = Dom.Numbers.nextSymbol();
  if (!Accessor.load(Ptr, Op.Constant, Size, Cells.data(), Op.Site, IsPointer,
                     Dom.Symbolic && (Op.Tracked || IsPointer)))
    return false;
  Value &Out = Registers[Op.Out] = Value::from(Cells.data(), Size);
  if (First != Dom.Numbers.nextSymbol() && !Out.Rgn)
    noteLoaded(Ptr, Out, First);
  if (Out.Rgn && Dom.Regions[Out.Rgn].Which)
    Dom.settle(Out);
  if (!Out.Rgn)
    Out.Bits &= maskOf(Op.Width);
  if (forgedSecret(Out.Label))
    Checker.checkForged(Out, Op.Site);
  SiteInfo &Site = W.Prog.Sites[Op.Site];
  Site.Seen |= Out.Label;
  Site.Ran = true;
  Site.Accessed |= Op.Indirect;
  return true;
}

bool Interpreter::store(const Operation &Op) {
  Value &V = Registers[Op.B];
  SiteInfo &Site = W.Prog.Sites[Op.Site];
  Site.Seen |= V.Label;
  Site.Ran = true;
  Site.Accessed |= Op.Indirect;
  return storeValue(Registers[Op.A], Op.Constant, V, Op.Width, Op.Tracked, Op.Site);
}

bool Interpreter::storeValue(const Value &Ptr, int64_t Offset, Value &V, unsigned Width,
                             bool Tracked, SiteId Site) {
  const unsigned Size = bytesIn(Width);
  std::array<Cell, 8> Cells;
  for (unsigned I = 0; I < Size; I++) {
    // The register keeps the identity, so that storing it twice makes two copies of one byte.
    if (needsIdentity(V.Labels[I], V.payload(I)))
      V.Payloads[I] = Payload::ofIdentity(Dom.Identities.fresh()).packed();
    Cells[I] = V.cell(I);
    Cells[I].State |= Tracked ? Cell::Tracked : 0;
  }
  return Accessor.store(Ptr, Offset, Size, Cells.data(), Site);
}

Value Interpreter::choose(const Operation &Op, const Value &Test, const Value &Yes,
                          const Value &No) {
  if (Test.known())
    return Test.Bits ? Yes : No;
  const Taint Choice = Op.Code == Opcode::Select ? Checker.checkBranch(Test.taint(), Op.Site)
                                                 : Taint{influence(Test.Label), Test.Trace};
  Value Picked = Dom.join(Yes, No, Op.Width, Choice);
  if (Dom.Symbolic && !Picked.Rgn && Op.Tracked) {
    Solver &Numbers = Dom.Numbers;
    const auto Side = [&](const Value &V) {
      return Numbers.represent(Dom.numberOf(V, Op.Width), Op.Width);
    };
    const Linear Holds = Numbers.interpret(Dom.numberOf(Test, 1), 1, false), IfSo = Side(Yes);
    Dom.setNumber(Picked, Numbers.select(Holds, IfSo, Side(No)), Op.Width);
  }
  Checker.checkForged(Picked, Op.Site, Choice, Yes.Label & Secret ? Yes.taint() : No.taint());
  return Picked;
}

Value Interpreter::mix(const Operation &Op) {
  Taint All, SecretSource;
  std::vector<const Value *> Operands;
  for (const Register Source : Path.Frame->Fn.Lists[Op.Constant]) {
    All.add(operandTaint(Registers[Source]));
    if (Registers[Source].Label & Secret) {
      SecretSource = Registers[Source].taint();
      Operands.push_back(&Registers[Source]);
    }
  }
  if (Op.Code == Opcode::MixDividing)
    Checker.checkDivision(SecretSource, Op.Site);
  if (Op.Code == Opcode::MixBranching && (SecretSource.Label & Secret))
    Checker.checkBranch(SecretSource, Op.Site,
                        "floating point in software, which branches on a secret");
  Value Mixed = Value::unknown(Op.Width, Checker.checkForged(All, Op.Site, SecretSource));
  keepMarks(Dom, Operands, Op.Code == Opcode::MixBits, Mixed);
  if (Op.Tracked)
    Dom.setNumber(Mixed, Linear::lost(), Op.Width);
  return Mixed;
}

Value Interpreter::pick(const Operation &Op) {
  const std::vector<Register> &Table = Path.Frame->Fn.Lists[Op.Constant];
  const Value &Index = Registers[Op.A];
  if (Index.known())
    return Registers[Index.Bits < Table.size() ? Table[Index.Bits] : Op.B];
  Value Any = Registers[Op.B];
  for (const Register Element : Table)
    Any = Dom.join(Any, Registers[Element], Op.Width, {influence(Index.Label), Index.Trace});
  if (std::ranges::none_of(Table, [&](Register Each) { return Registers[Each].Label & Secret; }))
    keepMarks(Dom, {&Index}, false, Any);
  Checker.checkForged(Any, Op.Site, Index.taint());
  return Any;
}

Value Interpreter::undefined(const Operation &Op) {
  if (!W.Req.Mode.UnwrittenIsSecret)
    return Value::unknown(Op.Width, {});
  return Value::unknown(
      Op.Width,
      {Leftover, Traces.origin(Op.Site, "this value is never set, so it counts as secret")});
}

void Interpreter::redeclare(const Operation &Op) {
  Object &Obj = Mem[ObjectId(Path.Frame->FirstObject + Op.Constant) | Memory::StackBit];
  if (Op.Code == Opcode::Allocate) {
    const Extent Size =
        Accessor.extentOf(Registers[Op.A], Dom.PointerWidth, Registers[Op.B].Bits, Op.Site);
    if (Dom.Symbolic && Size.Most > Memory::LargestObject)
      Checker.refuse(Op.Site, "nothing keeps this array within the limit of 4 MiB",
                     "check its length first");
    Memory::resize(Obj, Size.Most, Size.exact());
    LocalVariable &Local = Path.Frame->Fn.Locals[Op.Constant];
    Local.Largest =
        std::max(Local.Largest, std::min<int64_t>(Size.Most, Memory::LargestObject) + Local.Slack);
    Obj.Length =
        Dom.Symbolic && (Size.Least < Obj.size() || Obj.Unsized) ? Dom.Numbers.keep(Size.Count) : 0;
  }
  // What still points to it is from an earlier iteration.
  if (Obj.HeldInFrame && Dom.Symbolic)
    Accessor.invalidate(Obj.Id, Memory::Expired, Mem.depth());
  Budget.spend(Obj.size() / 8);
  for (int64_t I = 0; I < Obj.size(); I++)
    if (Obj.Cells[I].history() != Cell::Unwritten)
      Mem.write(Obj, I, {.State = uint8_t(Cell::Unwritten | Obj.Cells[I].stickiness())});
}

void Interpreter::enterStatement(int Index) {
  if (Path.Frame->Statement == Index)
    return;
  leaveStatement();
  Path.Frame->Statement = Index;
  Path.Frame->Scope = Mem.openScope();
  Path.Frame->Outer = std::exchange(Path.Actions, {});
  Path.Frame->StepsAtStatement = Budget.Steps;
  Frames[Path.Frame->Facts].Statements[Index].Control |= Path.Control.Label;
}

void Interpreter::leaveStatement() {
  if (!Path.Frame->Statement)
    return;
  StatementFacts &Facts = Frames[Path.Frame->Facts].Statements[*Path.Frame->Statement];
  Facts.Steps += Budget.Steps - Path.Frame->StepsAtStatement;
  Facts.Actions.add(Path.Actions);
  Facts.add(Mem, Mem.closeScope(Path.Frame->Scope));
  Path.Actions.add(Path.Frame->Outer);
  Path.Frame->Statement.reset();
}

} // namespace engine
