// Variable arguments. The interpreter gives a function an object with its further arguments, and a
// va_list is made to walk that as it would the saved registers and the stack.
#include "ir/Module.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace engine {

namespace {

/// AArch64's va_list, and the bytes of general and of vector registers that carry arguments.
constexpr unsigned ListSize = 32, GeneralBytes = 64, VectorBytes = 128;

void startList(llvm::IRBuilder<> &Build, llvm::Value *List, llvm::Value *Arguments, unsigned Named,
               unsigned PointerWidth) {
  const auto At = [&](llvm::Value *Base, unsigned Offset) {
    return Build.CreatePtrAdd(Base, Build.getIntN(PointerWidth, Offset));
  };
  if (PointerWidth == 32) {
    Build.CreateStore(At(Arguments, Named % 8), List);
    return;
  }
  const unsigned Free = GeneralBytes - std::min(Named, GeneralBytes);
  Build.CreateStore(At(Arguments, Free), List);
  Build.CreateStore(At(Arguments, Free), At(List, 8));
  // Floating point is not among the arguments, so reading it goes through null.
  Build.CreateStore(llvm::Constant::getNullValue(Build.getPtrTy()), At(List, 16));
  Build.CreateStore(Build.getInt32(-Free), At(List, 24));
  Build.CreateStore(Build.getInt32(-VectorBytes), At(List, 28));
}

} // namespace

unsigned Program::Ir::namedBytes(const llvm::Function &Fn) const {
  uint64_t Bytes = 0;
  const unsigned Word = Dom.PointerWidth / 8;
  for (const llvm::Argument &Each : Fn.args()) {
    llvm::Type *Type = Each.hasByValAttr() ? Each.getParamByValType() : Each.getType();
    const llvm::Type *Element = Type->isArrayTy() ? Type->getArrayElementType() : Type;
    // AArch64 has other registers for these.
    if (Word == 8 && (Each.hasStructRetAttr() || !Element->isIntOrPtrTy()))
      continue;
    Bytes = llvm::alignTo(Bytes, std::max(layout().getABITypeAlign(Type), llvm::Align(Word))) +
            llvm::alignTo(layout().getTypeAllocSize(Type), Word);
  }
  return unsigned(Bytes);
}

void Program::Ir::expandVariadic(llvm::Function &Fn) {
  for (llvm::Instruction &Inst : llvm::make_early_inc_range(llvm::instructions(Fn))) {
    if (!llvm::isa<llvm::VAStartInst, llvm::VACopyInst, llvm::VAEndInst>(Inst))
      continue;
    llvm::IRBuilder<> Build(&Inst);
    if (llvm::isa<llvm::VAStartInst>(Inst))
      startList(Build, Inst.getOperand(0),
                Build.CreateCall(Module->getOrInsertFunction(FurtherArguments, Build.getPtrTy())),
                namedBytes(Fn), Dom.PointerWidth);
    if (llvm::isa<llvm::VACopyInst>(Inst))
      Build.CreateMemCpy(Inst.getOperand(0), {}, Inst.getOperand(1), {},
                         Build.getIntN(Dom.PointerWidth, Dom.PointerWidth == 32 ? 4 : ListSize));
    Inst.eraseFromParent();
  }
}

} // namespace engine
