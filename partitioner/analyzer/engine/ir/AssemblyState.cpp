#include "ir/AssemblyState.h"
#include "ir/Module.h"

#include "llvm/IR/InlineAsm.h"

namespace engine {

using llvm::dyn_cast;
using llvm::isa;

namespace {

/// Unoptimised code loads a variable again for each operand that names it.
bool areOneValue(const llvm::Value *A, const llvm::Value *B) {
  const auto *First = dyn_cast<llvm::LoadInst>(A), *Second = dyn_cast<llvm::LoadInst>(B);
  if (!First || !Second || First->getPointerOperand() != Second->getPointerOperand() ||
      First->getParent() != Second->getParent())
    return A == B;
  if (Second->comesBefore(First))
    std::swap(First, Second);
  return std::none_of(First->getIterator(), Second->getIterator(),
                      [](const llvm::Instruction &Each) { return Each.mayWriteToMemory(); });
}

} // namespace

void forgetMemoryOutputs(llvm::CallInst &Call) {
  std::vector<unsigned> Outputs, Inputs;
  unsigned Argument = 0;
  for (const auto &Each :
       llvm::cast<llvm::InlineAsm>(Call.getCalledOperand())->ParseConstraints()) {
    if (llvm::is_contained(Each.Codes, "{memory}"))
      return;
    if (Each.isIndirect)
      (Each.Type == llvm::InlineAsm::isOutput ? Outputs : Inputs).push_back(Argument);
    Argument += Each.hasArg();
  }
  for (const unsigned Output : Outputs)
    if (llvm::Type *Type = Call.getParamElementType(Output);
        llvm::none_of(Inputs, [&](unsigned Input) {
          return Call.getParamElementType(Input) == Type &&
                 areOneValue(Call.getArgOperand(Input), Call.getArgOperand(Output));
        }))
      llvm::IRBuilder<>(&Call).CreateStore(llvm::UndefValue::get(Type), Call.getArgOperand(Output));
}

AssemblyState::AssemblyState(llvm::CallInst &Call)
    : Build(&Call), Word(Call.getDataLayout().getPointerSizeInBits()), Call(Call) {
  unsigned Argument = 0, Result = 0;
  for (const auto &Each :
       llvm::cast<llvm::InlineAsm>(Call.getCalledOperand())->ParseConstraints()) {
    const auto Has = [&](std::initializer_list<const char *> Codes) {
      return llvm::any_of(Codes, [&](auto Code) { return llvm::is_contained(Each.Codes, Code); });
    };
    if (Each.Type == llvm::InlineAsm::isClobber) {
      MayTouchMemory |= Has({"{memory}"});
      MayChangeFlags |= Has({"{cc}"});
      if (const auto Named = namedRegister(llvm::StringRef(Each.Codes[0]).trim("{}").str()))
        Clobbered[Named->Index].IsOutput = true;
      continue;
    }
    Place &Own = Given.emplace_back();
    Own.SameAs = unsigned(Given.size() - 1);
    Own.IsOutput = Each.Type == llvm::InlineAsm::isOutput;
    Own.IsEarly = Each.isEarlyClobber;
    if (Each.isIndirect) {
      Own.Type = Call.getParamElementType(Argument);
      Own.Address = Call.getArgOperand(Argument++);
    } else if (Each.hasArg()) {
      Own.Held = Call.getArgOperand(Argument++);
      Own.Type = Own.Held->getType();
    } else {
      Own.Type = Call.getType()->isStructTy() ? Call.getType()->getStructElementType(Result++)
                                              : Call.getType();
    }
    const bool InRegister = Has({"r", "l", "p"});
    Own.IsMemory = Own.Address && !InRegister;
    Own.IsNumber = !InRegister && llvm::isa_and_nonnull<llvm::ConstantInt>(Own.Held);
    const bool IsTied =
        !Each.Codes.empty() && !llvm::StringRef(Each.Codes[0]).getAsInteger(10, Own.SameAs);
    if (IsTied)
      Given.at(Own.SameAs).Held = Own.Held;
    if (Each.isMultipleAlternative || (Own.Address && InRegister && !Own.IsOutput) ||
        !(InRegister || Own.IsMemory || Own.IsNumber || IsTied) ||
        (!Own.IsMemory && !(Own.Type->isIntOrPtrTy() && Own.Type->getScalarSizeInBits() <= Word)))
      throw Undecodable{"an assembly operand that is not in one general register or in memory"};
  }
}

AssemblyState::Place &AssemblyState::placeOf(const AsmOperand &Op) {
  if (Op.Is == AsmOperand::Form::Named && Clobbered.contains(Op.Index))
    return Clobbered[Op.Index];
  if (Op.Is == AsmOperand::Form::Named)
    throw Undecodable{"assembly that uses a register which it does not list as clobbered"};
  if (Op.Is != AsmOperand::Form::Given || Op.Index >= Given.size())
    throw Undecodable{Op.Word.empty() ? "this assembly operand"
                                      : "the assembly operand `" + Op.Word + "`"};
  return Given[Given[Op.Index].SameAs];
}

llvm::Value *AssemblyState::unset(unsigned Width) {
  return Build.CreateTrunc(
      Build.CreateCall(Call.getModule()->getOrInsertFunction(UnsetWord, Build.getInt64Ty())),
      Build.getIntNTy(Width));
}

/// The bits of a register above a narrower C value hold whatever was there.
llvm::Value *AssemblyState::resized(llvm::Value *V, unsigned Width) {
  if (V->getType()->isPointerTy())
    V = Build.CreatePtrToInt(V, Build.getIntNTy(Word));
  const unsigned Has = V->getType()->getIntegerBitWidth();
  const auto *Fixed = dyn_cast<llvm::ConstantInt>(V);
  llvm::Value *Low = Build.CreateZExtOrTrunc(V, Build.getIntNTy(Width));
  if (Has >= Width || (Fixed && !Fixed->isNegative()))
    return Low;
  return Build.CreateOr(Low, Build.CreateShl(unset(Width), Has));
}

llvm::Value *AssemblyState::either(llvm::Value *One, llvm::Value *Other) {
  const auto Choice = Call.getModule()->getOrInsertFunction(AnyBit, Build.getInt1Ty());
  return Build.CreateSelect(Build.CreateCall(Choice), One, Other);
}

/// An output without `&` may be given the register of an input, which its first write then changes.
llvm::Value *AssemblyState::asItMayBe(const Place &Input) {
  llvm::Value *V = Input.IsMemory ? Input.Address : Input.Held;
  for (const Place &Output : Given) {
    if (!Output.Written || Output.IsEarly || Input.IsNumber)
      continue;
    if (V->getType()->isPointerTy())
      throw Undecodable{"assembly that uses a pointer after it has written an output without `&`"};
    V = either(resized(Output.Held, V->getType()->getIntegerBitWidth()), V);
  }
  return V;
}

llvm::Value *AssemblyState::read(const AsmOperand &Op, unsigned Width) {
  if (Op.Is == AsmOperand::Form::Zero || Op.Is == AsmOperand::Form::Number)
    return Build.getIntN(Width, uint64_t(Op.Number) & maskOf(Width));
  const Place &From = placeOf(Op);
  if (From.IsMemory)
    throw Undecodable{"assembly that takes memory for a register"};
  if (From.IsNumber)
    return Build.CreateSExtOrTrunc(From.Held, Build.getIntNTy(Width));
  llvm::Value *V = !From.Held ? unset(Width) : From.IsOutput ? From.Held : asItMayBe(From);
  return V->getType()->isPointerTy() && Width == Word ? V : resized(V, Width);
}

llvm::Value *AssemblyState::integer(const AsmOperand &Op, unsigned Width) {
  return resized(read(Op, Width), Width);
}

void AssemblyState::write(const AsmOperand &Op, llvm::Value *V) {
  if (Op.Is == AsmOperand::Form::Zero)
    return;
  Place &To = placeOf(Op);
  if (!To.IsOutput || To.IsMemory)
    throw Undecodable{"assembly that changes one of its inputs"};
  To.Held = V->getType()->isPointerTy() ? V : Build.CreateZExt(V, Build.getIntNTy(Word));
  To.Written = true;
}

bool AssemblyState::holdsPointer(const AsmOperand &Op) {
  return Op.Is == AsmOperand::Form::Given && placeOf(Op).Type->isPointerTy();
}

llvm::Value *AssemblyState::add(llvm::Value *Left, llvm::Value *Right) {
  if (Right->getType()->isPointerTy())
    std::swap(Left, Right);
  if (Left->getType()->isPointerTy())
    return Build.CreatePtrAdd(Left, resized(Right, Word));
  return Build.CreateAdd(Left, Right);
}

bool AssemblyState::isDeclared(const llvm::Value *Base, int64_t Offset, uint64_t Size,
                               bool Stores) const {
  // A statement that is not volatile may be dropped, if only the clobber tells of its store.
  const bool IsKept = llvm::cast<llvm::InlineAsm>(Call.getCalledOperand())->hasSideEffects();
  return (MayTouchMemory && (IsKept || !Stores)) || llvm::any_of(Given, [&](const Place &Each) {
           return Each.IsMemory && Each.IsOutput == Stores && areOneValue(Each.Address, Base) &&
                  Offset >= 0 && Offset + Size <= Call.getDataLayout().getTypeAllocSize(Each.Type);
         });
}

llvm::Value *AssemblyState::address(const AsmOperand &Op, uint64_t Size, bool Stores) {
  llvm::Value *Base = nullptr, *Offset = Build.getIntN(Word, 0);
  if (Op.Is == AsmOperand::Form::Given && placeOf(Op).IsMemory) {
    Base = asItMayBe(placeOf(Op));
  } else if (Op.Is == AsmOperand::Form::Address && !Op.Parts.empty() && Op.Parts.size() <= 2 &&
             llvm::all_of(Op.Parts, [&](auto &Part) { return widthOf(Part) == Word; })) {
    Base = read(Op.Parts[0], Word);
    Offset = Op.Parts.size() == 2 ? integer(Op.Parts[1], Word) : Offset;
  } else {
    throw Undecodable{"this form of address in assembly"};
  }
  const auto *Fixed = dyn_cast<llvm::ConstantInt>(Offset);
  MayBeStale = !isDeclared(Base, Fixed ? Fixed->getSExtValue() : -1, Size, Stores);
  if (MayBeStale && Stores)
    throw Undecodable{"assembly that stores with neither an `m` operand, nor `volatile` and the "
                      "clobber `memory`"};
  llvm::Value *At = Fixed && Fixed->isZero() ? Base : add(Base, Offset);
  if (Op.WritesBack)
    write(Op.Parts[0], At);
  return At->getType()->isPointerTy() ? At : Build.CreateIntToPtr(At, Build.getPtrTy());
}

/// A compiler that is not told of a load may drop the stores before it, and leave any old bytes.
llvm::Value *AssemblyState::load(llvm::Type *Type, llvm::Value *At) {
  llvm::Value *V = Build.CreateLoad(Type, At);
  if (!MayBeStale)
    return V;
  const unsigned Width = Type->isPointerTy() ? Word : Type->getIntegerBitWidth();
  llvm::Value *Old = unset(Width);
  return either(resized(V, Width), Old);
}

void AssemblyState::finish() {
  std::vector<llvm::Value *> Results;
  for (const Place &Each : Given) {
    if (!Each.IsOutput || Each.IsMemory)
      continue;
    llvm::Value *V = Each.Held ? Each.Held : unset(Word);
    if (!Each.Type->isPointerTy())
      V = resized(V, Each.Type->getIntegerBitWidth());
    else if (!V->getType()->isPointerTy())
      V = Build.CreateIntToPtr(resized(V, Word), Each.Type);
    if (Each.Address)
      Build.CreateStore(V, Each.Address);
    else
      Results.push_back(V);
  }
  llvm::Value *All = Results.size() == 1 ? Results[0] : nullptr;
  for (unsigned I = 0; Results.size() > 1 && I < Results.size(); I++)
    All = Build.CreateInsertValue(All ? All : llvm::Constant::getNullValue(Call.getType()),
                                  Results[I], I);
  if (All)
    Call.replaceAllUsesWith(All);
  Call.eraseFromParent();
}

} // namespace engine
