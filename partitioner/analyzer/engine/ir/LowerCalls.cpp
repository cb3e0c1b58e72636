#include "ir/Lowering.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"

namespace engine {

using llvm::dyn_cast;
namespace Intrinsic = llvm::Intrinsic;

namespace {

/// With alternatives, as in "+r,m", the others leave the value in memory.
int tiedInput(const llvm::InlineAsm::ConstraintInfo &Output) {
  int Input = Output.MatchingInput;
  for (const auto &Each : Output.multipleAlternatives)
    Input = std::max(Input, Each.MatchingInput);
  return Input;
}

} // namespace

SlotList Lowering::call(llvm::CallBase &Call) {
  if (Call.isInlineAsm())
    return assembly(Call);
  if (auto *Builtin = dyn_cast<llvm::IntrinsicInst>(&Call))
    return intrinsic(*Builtin);
  if (Call.getCalledOperand()->getName() == KeepInMemory)
    return {};
  if (Call.getCalledOperand()->getName() == FurtherArguments)
    return {{Fn.Further->Addr, PointerWidth, 0}};
  if (Call.getCalledOperand()->getName() == AnyBit)
    return mix(Call.getType(), {}, false);
  if (Call.getCalledOperand()->getName() == UnsetWord)
    return {{emit(Opcode::Undefined, 64), 64, 0}};
  if (Call.getCalledOperand()->getName() == HasReturned) {
    if (const auto *Fixed = dyn_cast<llvm::Constant>(Call.getArgOperand(0));
        !Fixed || !Fixed->isOneValue())
      require(scalar(Call.getArgOperand(0)),
              "this may be reached without a `return` that gives a value");
    return {};
  }
  return plainCall(Call, scalar(Call.getCalledOperand()));
}

SlotList Lowering::plainCall(llvm::CallBase &Call, Register Callee) {
  CallShape Lowered{Callee, operands(Call.args()),
                    eachLane(Call.getType(), [&](size_t, unsigned) { return fresh(); })};
  Lowered.HasBody = Call.getCalledFunction() && !Call.getCalledFunction()->isDeclaration();
  for (const llvm::Use &Argument : Call.args())
    Lowered.IsPointer.push_back(Argument->getType()->isPointerTy());
  if (Call.getFunctionType()->isVarArg()) {
    const auto IsWord = [&](unsigned I) {
      const llvm::Type *Type = Call.getArgOperand(I)->getType();
      return Type->isIntOrPtrTy() && Lowered.Arguments[I].size() == 1 && !Call.isByValArgument(I);
    };
    Lowered.Words = Lowered.Named = Call.getFunctionType()->getNumParams();
    while (Lowered.Words < Call.arg_size() && IsWord(Lowered.Words))
      Lowered.Words++;
  }
  if (Call.hasStructRetAttr())
    Lowered.ResultInMemory = IR.layout().getTypeAllocSize(Call.getParamStructRetType(0));
  Fn.Calls.push_back(Lowered);
  emit(Opcode::Call, 0, 0, 0, int64_t(Fn.Calls.size() - 1));
  return Lowered.Result;
}

/// Empty assembly is a barrier for the compiler: each output is the input tied to it.
SlotList Lowering::assembly(llvm::CallBase &Call) {
  const auto *Code = llvm::cast<llvm::InlineAsm>(Call.getCalledOperand());
  if (const llvm::MDNode *Why = Call.getMetadata(NotDecoded)) {
    refuse(llvm::cast<llvm::MDString>(Why->getOperand(0))->getString().str());
    return mix(Call.getType(), {}, false);
  }
  const auto Constraints = Code->ParseConstraints();
  std::map<int, unsigned> ArgumentOf;
  for (size_t I = 0; I < Constraints.size(); I++)
    if (Constraints[I].hasArg())
      ArgumentOf.emplace(int(I), unsigned(ArgumentOf.size()));

  std::vector<Register> Outputs;
  unsigned Index = 0;
  for (const auto &[Place, Constraint] : llvm::enumerate(Constraints)) {
    const bool MayBeRegister =
        Constraint.isMultipleAlternative || llvm::any_of(Constraint.Codes, [](const auto &Each) {
          return Each != "m" && Each != "o" && Each != "Q";
        });
    if (Constraint.Type != llvm::InlineAsm::isOutput || (Constraint.isIndirect && !MayBeRegister))
      continue;
    llvm::Type *Type = Call.getType();
    if (Constraint.isIndirect)
      Type = Call.getParamElementType(ArgumentOf[int(Place)]);
    else if (Type->isStructTy())
      Type = Type->getStructElementType(Index++);
    SlotList Tied, Result = IR.shape(Type);
    if (const int Input = tiedInput(Constraint); Input >= 0)
      Tied = operand(Call.getArgOperand(ArgumentOf[Input]));
    for (size_t I = 0; I < Result.size(); I++)
      Result[I].Reg = Tied.size() == Result.size() && Tied[I].Width == Result[I].Width
                          ? Tied[I].Reg
                          : emit(Opcode::Undefined, Result[I].Width);
    if (Constraint.isIndirect)
      store(scalar(Call.getArgOperand(ArgumentOf[int(Place)])), Result);
    else
      llvm::append_range(Outputs, llvm::map_range(Result, [](const Slot &S) { return S.Reg; }));
  }
  return eachLane(Call.getType(), [&](size_t I, unsigned) { return Outputs.at(I); });
}

SlotList Lowering::intrinsic(llvm::IntrinsicInst &Call) {
  llvm::Type *Type = Call.getType();
  llvm::StringRef Name = Call.getCalledFunction()->getName();
  switch (Call.getIntrinsicID()) {
  case Intrinsic::dbg_declare:
    declare(llvm::cast<llvm::DbgDeclareInst>(Call));
    return {};
  case Intrinsic::ptr_annotation: {
    llvm::StringRef Text;
    llvm::getConstantStringInfo(Call.getArgOperand(1), Text);
    const Register Field = scalar(Call.getArgOperand(0));
    return {{Text == "split.secret" ? emit(Opcode::View, PointerWidth, Field) : Field, PointerWidth,
             0}};
  }
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::threadlocal_address:
    return operand(Call.getArgOperand(0));
  case Intrinsic::objectsize:
    return eachLane(Type, [&](size_t, unsigned Width) {
      return number(
          llvm::cast<llvm::Constant>(Call.getArgOperand(1))->isOneValue() ? 0 : maskOf(Width));
    });
  case Intrinsic::is_constant:
  case Intrinsic::stacksave:
    return eachLane(Type, [&](size_t, unsigned) { return number(0); });
  case Intrinsic::stackrestore:
    // The arrays that were made since the stack was saved end here.
    for (const auto *At = dyn_cast<llvm::Instruction>(Call.getArgOperand(0));
         At && At != &Call && Mode.ChecksBounds; At = At->getNextNode())
      if (LocalIndices.contains(At) && !llvm::cast<llvm::AllocaInst>(At)->isStaticAlloca())
        emit(Opcode::Expire, 0, 0, 0, int64_t(LocalIndices[At]));
    return {};
  case Intrinsic::memcpy:
  case Intrinsic::memcpy_inline:
  case Intrinsic::memmove:
  case Intrinsic::memset:
  case Intrinsic::memset_inline:
  case Intrinsic::prefetch:
  case Intrinsic::ptrmask:
  case Intrinsic::trap:
    return plainCall(Call, scalar(Call.getCalledOperand()));
  case Intrinsic::assume:
    if (Mode.ChecksBounds)
      require(scalar(Call.getArgOperand(0)), "what this assumes may not hold");
    return {};
  case Intrinsic::ctpop:
  case Intrinsic::ctlz:
  case Intrinsic::cttz: {
    if (Type->getScalarSizeInBits() > 64)
      break;
    const SlotList Lanes = operand(Call.getArgOperand(0));
    const Counted What = Call.getIntrinsicID() == Intrinsic::ctpop  ? Counted::Ones
                         : Call.getIntrinsicID() == Intrinsic::ctlz ? Counted::LeadingZeros
                                                                    : Counted::TrailingZeros;
    return eachLane(Type, [&](size_t I, unsigned Width) {
      return emit(Opcode::CountBits, Width, Lanes[I].Reg, 0, int64_t(What));
    });
  }
  case Intrinsic::sqrt:
    return mix(Type, operands(Call.args()), true, Opcode::MixDividing);
  default:
    break;
  }
  if (Call.isAssumeLikeIntrinsic())
    return mix(Type, {}, false);
  if (std::optional<SlotList> Slots = integerIntrinsic(Call))
    return *Slots;

  if (auto *Checked = dyn_cast<llvm::WithOverflowInst>(&Call))
    if (std::optional<SlotList> Slots = checkedArithmetic(*Checked))
      return *Slots;

  bool MovesBits = Call.getIntrinsicID() == Intrinsic::bitreverse;
  bool LaneWise =
      !Name.starts_with("llvm.vector.") && !Call.getCalledFunction()->isTargetIntrinsic();
  if (Name.consume_front("llvm.aarch64.neon.") || Name.consume_front("llvm.aarch64.crypto.") ||
      Name.consume_front("llvm.arm.neon.")) {
    const llvm::StringRef Operation = Name.split('.').first;
    if (std::optional<SlotList> Slots = neon(Call, Operation))
      return *Slots;
    LaneWise = neonLaneWise(Operation) && !Name.contains(".lane");
    MovesBits = neonMovesBits(Operation);
  }
  const bool Pointers =
      Type->isPtrOrPtrVectorTy() || llvm::any_of(Call.args(), [](auto &Use) {
        return Use->getType()->isPtrOrPtrVectorTy() || Use->getType()->isMetadataTy();
      });
  if (Pointers || !Call.doesNotAccessMemory() || Call.arg_empty()) {
    refuse("the builtin `" + Call.getCalledFunction()->getName().str() + "`");
    return mix(Type, {}, false);
  }
  return mix(Type, operands(Call.args()), LaneWise, MovesBits ? Opcode::MixBits : mixerFor(Call));
}

/// The wrapped result, and whether it has wrapped.
std::optional<SlotList> Lowering::checkedArithmetic(llvm::WithOverflowInst &Call) {
  llvm::Type *Type = Call.getLHS()->getType();
  const unsigned Width = Type->isIntegerTy() ? Type->getIntegerBitWidth() : 0;
  const Opcode Code = Call.getBinaryOp() == llvm::Instruction::Add   ? Opcode::Add
                      : Call.getBinaryOp() == llvm::Instruction::Sub ? Opcode::Sub
                                                                     : Opcode::Mul;
  if (!Width || Width % 8 || Width > 64)
    return std::nullopt;
  Register A = scalar(Call.getLHS()), B = scalar(Call.getRHS());
  const Register Result = emit(Code, Width, A, B);
  Register Wraps = 0;
  if (Width <= 32) {
    const auto Wide = [&](Register Reg) {
      return emit(Call.isSigned() ? Opcode::SignExtend : Opcode::Resize, 64, Reg, 0, Width);
    };
    const Register Exact = emit(Code, 64, Wide(A), Wide(B));
    const Register Least = number(Call.isSigned() ? ~maskOf(Width - 1) : 0);
    Wraps = emit(Opcode::Less, 64, number(maskOf(Width)), emit(Opcode::Sub, 64, Exact, Least));
  } else if (Call.isSigned() ||
             (Code == Opcode::Mul && !llvm::isa<llvm::ConstantInt>(Call.getLHS()) &&
              !llvm::isa<llvm::ConstantInt>(Call.getRHS()))) {
    Wraps = emit(Opcode::Mix, 1, 0, 0, list({{A, Width}, {B, Width}}));
  } else if (Code != Opcode::Mul) {
    Wraps = Code == Opcode::Add ? emit(Opcode::Less, 64, Result, A) : emit(Opcode::Less, 64, A, B);
  } else {
    if (llvm::isa<llvm::ConstantInt>(Call.getLHS()))
      std::swap(A, B);

    const uint64_t Factor = Fn.Registers[B].Bits;
    Wraps = emit(Opcode::Less, 64, number(Factor ? ~0ULL / Factor : ~0ULL), A);
  }
  return eachLane(Call.getType(), [&](size_t I, unsigned) { return I ? Wraps : Result; });
}

/// These are spelt out so that known values stay known and moved bytes stay recognisable.
std::optional<SlotList> Lowering::integerIntrinsic(llvm::IntrinsicInst &Call) {
  llvm::Type *Type = Call.getType();
  const Intrinsic::ID Id = Call.getIntrinsicID();
  if (!Type->isIntOrIntVectorTy() || Type->getScalarSizeInBits() > 64 ||
      !llvm::is_contained({Intrinsic::bswap, Intrinsic::fshl, Intrinsic::fshr, Intrinsic::abs,
                           Intrinsic::umin, Intrinsic::umax, Intrinsic::smin, Intrinsic::smax,
                           Intrinsic::usub_sat},
                          Id))
    return std::nullopt;
  const std::vector<SlotList> In = operands(Call.args());
  return eachLane(Type, [&](size_t Lane, unsigned Width) {
    auto Op = [&](Opcode Code, Register A, Register B) { return emit(Code, Width, A, B); };
    auto Blend = [&](Register Test, Register Yes, Register No) {
      return emit(Opcode::Blend, Width, Test, Yes, 0, No);
    };
    const Register A = In[0][Lane].Reg, Zero = number(0);
    if (Id == Intrinsic::bswap) {
      Register Swapped = Zero;
      for (unsigned At = 0; At < Width; At += 8)
        Swapped = Op(Opcode::Or, Op(Opcode::Shl, Swapped, number(8)),
                     Op(Opcode::And, Op(Opcode::LShr, A, number(At)), number(0xff)));
      return Swapped;
    }
    if (Id == Intrinsic::abs)
      return Blend(Op(Opcode::SignedLess, A, Zero), Op(Opcode::Sub, Zero, A), A);
    const Register B = In[1][Lane].Reg;
    if (Id == Intrinsic::usub_sat)
      return Blend(Op(Opcode::Less, A, B), Zero, Op(Opcode::Sub, A, B));
    if (Id == Intrinsic::fshl || Id == Intrinsic::fshr) {
      const Register By = Op(Opcode::And, In[2][Lane].Reg, number(Width - 1));
      const Register Rest = Op(Opcode::Sub, number(Width), By);
      const bool Left = Id == Intrinsic::fshl;
      return Op(Opcode::Or, emit(Opcode::Shl, Width, A, Left ? By : Rest, MayShiftAllOut),
                emit(Opcode::LShr, Width, B, Left ? Rest : By, MayShiftAllOut));
    }
    const bool IsSigned = Id == Intrinsic::smin || Id == Intrinsic::smax;
    const Register Less = Op(IsSigned ? Opcode::SignedLess : Opcode::Less, A, B);
    return Id == Intrinsic::umin || Id == Intrinsic::smin ? Blend(Less, A, B) : Blend(Less, B, A);
  });
}

} // namespace engine
