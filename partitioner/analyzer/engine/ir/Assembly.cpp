// What the integer instructions of both kinds of Arm do, as IR. None of it branches.
#include "ir/AssemblyState.h"
#include "ir/Module.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

namespace engine {

namespace {

class Decoder {
public:
  explicit Decoder(llvm::CallInst &Call) : State(Call), Build(State.Build) {}

  void run(const std::vector<AsmInstruction> &Code) {
    for (const AsmInstruction &Each : Code) {
      Name = Each.Mnemonic;
      Ops = Each.Operands;
      Used = 0;
      Width = Ops.empty() ? State.Word : State.widthOf(Ops[0]);
      if (llvm::is_contained({"nop", "yield", "dmb", "dsb", "isb", "csdb", "sb"}, Name))
        continue;
      if (isOfTheOtherArm())
        throw Undecodable{"`" + Name + "` as the other kind of Arm has it"};
      if (!(transfer() || arithmetic() || logic() || shift() || multiply() || choose() || bits()) ||
          Used != Ops.size())
        fail();
    }
    State.finish();
  }

private:
  using Word = llvm::Value *;

  [[noreturn]] void fail() const { throw Undecodable{"`" + Name + "` in inline assembly"}; }
  bool is(std::initializer_list<llvm::StringRef> Names) const {
    return llvm::is_contained(Names, Name);
  }
  /// Whether it is one of these, with or without the `s` that sets the flags.
  bool stemIs(std::initializer_list<llvm::StringRef> Names) {
    SetsFlags = !is(Names);
    Stem = llvm::StringRef(Name).drop_back(SetsFlags).str();
    return llvm::is_contained(Names, Stem) && (!SetsFlags || Name.back() == 's');
  }

  bool isOfTheOtherArm() const {
    if (State.Word == 64)
      return is({"rsb", "rsbs", "mla", "mls", "umlal", "smlal", "umaal"});
    return (Name[0] == 'c' && !is({"cmp", "cmn", "clz"})) ||
           is({"eon", "ngc", "ngcs", "madd", "msub", "umulh", "smulh", "sxtw", "ldp", "stp"}) ||
           llvm::any_of(Ops, [](const AsmOperand &Op) {
             return Op.Width == 64 || (Op.Width && Op.Is != AsmOperand::Form::Named);
           });
  }

  const AsmOperand &next() {
    if (Used == Ops.size())
      fail();
    return Ops[Used++];
  }
  /// On 32 bits a first source may be left out if it is the destination.
  const AsmOperand &destination() {
    Used = State.Word == 32 && Ops.size() == 2 ? 0 : 1;
    if (Ops.empty())
      fail();
    return Ops[0];
  }
  Word source() { return State.integer(next(), Width); }
  Word number(uint64_t Bits) { return Build.getIntN(Width, Bits & maskOf(Width)); }
  uint64_t immediate(const AsmOperand &Op, uint64_t Most) {
    const auto *Fixed = llvm::dyn_cast<llvm::ConstantInt>(State.integer(Op, Width));
    if (!Fixed || Fixed->getZExtValue() > Most)
      fail();
    return Fixed->getZExtValue();
  }

  Word shifted(const std::string &How, Word V, Word By) {
    if (How == "ror")
      return Build.CreateIntrinsic(llvm::Intrinsic::fshr, V->getType(), {V, V, By});
    if (How != "lsl" && How != "lsr" && How != "asr")
      fail();
    return How == "lsl"   ? Build.CreateShl(V, By)
           : How == "lsr" ? Build.CreateLShr(V, By)
                          : Build.CreateAShr(V, By);
  }
  /// The last source, which may have a shift.
  Word flexible(bool MayPoint = false) {
    if (Used + 1 == Ops.size())
      return MayPoint ? State.read(next(), Width) : source();
    Word V = source();
    const AsmOperand &How = next();
    if (How.Is != AsmOperand::Form::Word || How.Parts.size() != 1)
      fail();
    return shifted(How.Word, V, number(immediate(How.Parts[0], Width - 1)));
  }

  Word top(Word V) { return Build.CreateIsNeg(V); }
  void setFlags(Word Result, Word Carry, Word Overflow) {
    if (!State.MayChangeFlags)
      throw Undecodable{"assembly that sets the flags without the clobber `cc`"};
    Flags = {top(Result), Build.CreateIsNull(Result), Carry, Overflow};
  }
  Word flag(Word Bit) const {
    if (!Bit)
      throw Undecodable{"assembly that reads a flag which it has not set"};
    return Bit;
  }
  Word condition() {
    const std::string &Test = next().Word;
    const auto Differ = [&] { return Build.CreateXor(flag(Flags.N), flag(Flags.V)); };
    const auto Is = [&](std::initializer_list<llvm::StringRef> Names) {
      return llvm::is_contained(Names, Test);
    };
    Word Holds = Is({"eq", "ne"})               ? flag(Flags.Z)
                 : Is({"cs", "hs", "cc", "lo"}) ? flag(Flags.C)
                 : Is({"mi", "pl"})             ? flag(Flags.N)
                 : Is({"vs", "vc"})             ? flag(Flags.V)
                 : Is({"hi", "ls"}) ? Build.CreateAnd(flag(Flags.C), Build.CreateNot(Flags.Z))
                 : Is({"lt", "ge"}) ? Differ()
                 : Is({"le", "gt"}) ? Build.CreateOr(Differ(), Flags.Z)
                                    : nullptr;
    if (!Holds)
      fail();
    return Is({"ne", "cc", "lo", "pl", "vc", "ls", "ge", "gt"}) ? Build.CreateNot(Holds) : Holds;
  }

  bool arithmetic() {
    const bool Compares = is({"cmp", "cmn"});
    if (!stemIs({"add", "adc", "sub", "sbc", "rsb", "neg", "ngc", "cmp", "cmn"}))
      return false;
    SetsFlags |= Compares;
    const bool Negates = Stem == "neg" || Stem == "ngc";
    const AsmOperand *To = Compares ? nullptr : Negates ? &next() : &destination();
    if (Name == "add" || (Name == "sub" && Used < Ops.size() && State.holdsPointer(Ops[Used]))) {
      Word Left = State.read(next(), Width), Right = flexible(Name == "add");
      State.write(*To, State.add(Left, Name == "add" ? Right : Build.CreateNeg(Right)));
      return true;
    }
    Word A = Negates ? number(0) : source(), B = flexible();
    if (Stem == "rsb")
      std::swap(A, B);
    const bool Adds = Stem == "add" || Stem == "adc" || Stem == "cmn";
    Word Sum = Adds ? Build.CreateAdd(A, B) : Build.CreateSub(A, B);
    if (Stem.back() == 'c') {
      Word Carry = Build.CreateZExt(flag(Flags.C), A->getType());
      Sum = Build.CreateAdd(Sum, Adds ? Carry : Build.CreateSub(Carry, number(1)));
    }
    if (SetsFlags) {
      B = Adds ? B : Build.CreateNot(B);
      Word Both = Build.CreateAnd(A, B), Either = Build.CreateOr(A, B);
      Word FromA = Build.CreateXor(A, Sum), FromB = Build.CreateXor(B, Sum);
      Word Carry = top(Build.CreateOr(Both, Build.CreateAnd(Either, Build.CreateNot(Sum))));
      setFlags(Sum, Carry, top(Build.CreateAnd(FromA, FromB)));
    }
    if (To)
      State.write(*To, Sum);
    return true;
  }

  /// On 32 bits the carry comes from the shifter, which is not modelled.
  void conclude(const AsmOperand *To, Word Result) {
    if (Word Clear = State.Word == 64 ? Build.getFalse() : nullptr; SetsFlags)
      setFlags(Result, Clear, Clear);
    if (To)
      State.write(*To, Result);
  }

  bool logic() {
    if (!stemIs({"mov", "mvn", "and", "orr", "eor", "bic", "orn", "eon", "tst"}))
      return false;
    const bool Moves = Stem == "mov" || Stem == "mvn";
    SetsFlags |= Stem == "tst";
    const AsmOperand *To = Stem == "tst" ? nullptr : Moves ? &next() : &destination();
    Word A = Moves ? nullptr : source(), B = flexible(Name == "mov");
    if (Stem == "bic" || Stem.back() == 'n')
      B = Build.CreateNot(B);
    conclude(To, Moves            ? B
                 : Stem[0] == 'o' ? Build.CreateOr(A, B)
                 : Stem[0] == 'e' ? Build.CreateXor(A, B)
                                  : Build.CreateAnd(A, B));
    return true;
  }

  bool shift() {
    if (!stemIs({"lsl", "lsr", "asr", "ror"}))
      return false;
    const AsmOperand &To = destination();
    Word V = source();
    Word By = State.Word == 32 ? number(immediate(next(), Width - 1))
                               : Build.CreateAnd(source(), number(Width - 1));
    conclude(&To, shifted(Stem, V, By));
    return true;
  }

  bool multiply() {
    if (is({"mul", "madd", "mla", "msub", "mls", "udiv", "sdiv"})) {
      const AsmOperand &To = destination();
      Word A = source(), B = source();
      Word V = Name == "udiv"   ? Build.CreateUDiv(A, B)
               : Name == "sdiv" ? Build.CreateSDiv(A, B)
                                : Build.CreateMul(A, B);
      if (is({"madd", "mla", "msub", "mls"}))
        V = is({"madd", "mla"}) ? Build.CreateAdd(source(), V) : Build.CreateSub(source(), V);
      State.write(To, V);
      return true;
    }
    if (!is({"umulh", "smulh", "umull", "smull", "umlal", "smlal", "umaal"}))
      return false;
    const AsmOperand &Low = next(), &High = State.Word == 32 ? next() : Low;
    const bool IsHigh = Name.back() == 'h';
    Width = IsHigh ? 64 : 32;
    const auto Wide = [&](Word V, bool Signed = false) {
      return Build.CreateIntCast(V, Build.getIntNTy(2 * Width), Signed);
    };
    Word A = Wide(source(), Name[0] == 's'), V = Build.CreateMul(A, Wide(source(), Name[0] == 's'));
    if (is({"umlal", "smlal", "umaal"})) {
      Word Upper = Build.CreateShl(Wide(State.integer(High, 32)), Name == "umaal" ? 0 : 32);
      V = Build.CreateAdd(V, Build.CreateAdd(Upper, Wide(State.integer(Low, 32))));
    }
    if (!IsHigh)
      State.write(Low, Build.CreateTrunc(V, Build.getIntNTy(State.Word)));
    if (IsHigh || State.Word == 32)
      State.write(High, Build.CreateTrunc(Build.CreateLShr(V, Width), Build.getIntNTy(Width)));
    return true;
  }

  bool choose() {
    const bool Sets = is({"cset", "csetm"}), HasOne = is({"cinc", "cinv", "cneg"});
    if (!Sets && !HasOne && !is({"csel", "csinc", "csinv", "csneg"}))
      return false;
    const AsmOperand &To = next();
    Word Plain = Sets ? number(0) : source(), Other = Sets || HasOne ? Plain : source();
    if (Name != "csel")
      Other = is({"cset", "cinc", "csinc"}) ? Build.CreateAdd(Other, number(1))
              : is({"cneg", "csneg"})       ? Build.CreateNeg(Other)
                                            : Build.CreateNot(Other);
    if (Sets || HasOne)
      std::swap(Plain, Other);
    Word Mask = Build.CreateSExt(condition(), Plain->getType());
    Word Kept = Build.CreateAnd(Plain, Mask);
    State.write(To, Build.CreateOr(Kept, Build.CreateAnd(Other, Build.CreateNot(Mask))));
    return true;
  }

  bool bits() {
    if (!is({"rev", "rbit", "clz", "ubfx", "sbfx", "uxtb", "uxth", "sxtb", "sxth", "sxtw"}))
      return false;
    const AsmOperand &To = next();
    llvm::Type *Type = Build.getIntNTy(Width);
    if (Name[1] == 'x') {
      const unsigned From = Name[3] == 'b' ? 8 : Name[3] == 'h' ? 16 : 32;
      State.write(To, Build.CreateIntCast(State.integer(next(), From), Type, Name[0] == 's'));
      return true;
    }
    Word V = source();
    if (Name.back() == 'x') {
      const uint64_t First = immediate(next(), Width - 1), Count = immediate(next(), Width - First);
      if (!Count)
        fail();
      V = shifted(Name[0] == 's' ? "asr" : "lsr", Build.CreateShl(V, Width - First - Count),
                  number(Width - Count));
    } else if (Name == "clz") {
      V = Build.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, V, Build.getFalse());
    } else {
      V = Build.CreateUnaryIntrinsic(
          Name == "rev" ? llvm::Intrinsic::bswap : llvm::Intrinsic::bitreverse, V);
    }
    State.write(To, V);
    return true;
  }

  bool transfer() {
    const bool Stores = is({"str", "strb", "strh", "stp"}), IsPair = is({"ldp", "stp"});
    if (!Stores && !is({"ldr", "ldrb", "ldrh", "ldrsb", "ldrsh", "ldrsw", "ldp"}))
      return false;
    const unsigned Bits = Name.back() == 'b'   ? 8
                          : Name.back() == 'h' ? 16
                          : Name.back() == 'w' ? 32
                                               : Width;
    std::vector<std::pair<const AsmOperand *, Word>> Data;
    for (unsigned I = 0; I <= unsigned(IsPair); I++) {
      const AsmOperand &Op = next();
      Data.emplace_back(&Op, Stores ? State.read(Op, Bits) : nullptr);
    }
    const AsmOperand &Where = next();
    Word At = State.address(Where, Data.size() * Bits / 8, Stores);
    if (Used < Ops.size() && Where.Parts.size() == 1)
      State.write(Where.Parts[0], State.add(At, State.integer(next(), State.Word)));
    for (unsigned I = 0; I < Data.size(); I++) {
      const auto [Op, Stored] = Data[I];
      Word Each = I ? Build.CreatePtrAdd(At, Build.getIntN(State.Word, Bits / 8)) : At;
      if (Stores)
        Build.CreateStore(Stored, Each);
      else if (Bits == State.Word && State.holdsPointer(*Op))
        State.write(*Op, State.load(Build.getPtrTy(), Each));
      else
        State.write(*Op, Build.CreateIntCast(State.load(Build.getIntNTy(Bits), Each),
                                             Build.getIntNTy(Width), Name.starts_with("ldrs")));
    }
    return true;
  }

  AssemblyState State;
  llvm::IRBuilder<> &Build;
  struct {
    Word N = nullptr, Z = nullptr, C = nullptr, V = nullptr;
  } Flags;
  // Of the instruction that is being decoded.
  std::string Name, Stem;
  llvm::ArrayRef<AsmOperand> Ops;
  size_t Used = 0;
  unsigned Width = 0;
  bool SetsFlags = false;
};

} // namespace

void Program::Ir::decodeAssembly(llvm::Function &Fn) {
  std::vector<llvm::CallInst *> Statements;
  for (llvm::Instruction &Inst : llvm::instructions(Fn))
    if (auto *Call = llvm::dyn_cast<llvm::CallInst>(&Inst); Call && Call->isInlineAsm())
      Statements.push_back(Call);
  for (llvm::CallInst *Call : Statements) {
    forgetMemoryOutputs(*Call);
    const llvm::Instruction *Before = Call->getPrevNode();
    try {
      const auto *Code = llvm::cast<llvm::InlineAsm>(Call->getCalledOperand());
      if (const auto Instructions = parseAssembly(Code->getAsmString()); !Instructions.empty())
        Decoder(*Call).run(Instructions);
    } catch (const Undecodable &Failure) {
      while (Call->getPrevNode() != Before)
        Call->getPrevNode()->eraseFromParent();
      Call->setMetadata(NotDecoded,
                        llvm::MDNode::get(Context, llvm::MDString::get(Context, Failure.What)));
    }
  }
}

} // namespace engine
