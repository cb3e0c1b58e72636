// Changes to the IR that make it say what the source says.
#include "ir/Module.h"

#include "llvm-c/Transforms/PassBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

#include <stdexcept>

namespace engine {

using llvm::dyn_cast;
using llvm::isa;

namespace {

/// Gives a function its own copy of a struct that is in the caller's memory.
llvm::AllocaInst *copyOf(llvm::Argument &Argument, uint64_t Bytes) {
  llvm::Function &Fn = *Argument.getParent();
  llvm::IRBuilder<> Build(&Fn.getEntryBlock(), Fn.getEntryBlock().begin());
  llvm::AllocaInst *Own = Build.CreateAlloca(llvm::ArrayType::get(Build.getInt8Ty(), Bytes));
  llvm::Value *Size = llvm::ConstantInt::get(
      Fn.getParent()->getDataLayout().getIntPtrType(Argument.getType()), Bytes);
  Argument.replaceAllUsesWith(Own);
  if (!Argument.hasStructRetAttr())
    Build.CreateMemCpy(Own, {}, &Argument, {}, Size);
  for (llvm::BasicBlock &Block : Fn)
    if (Argument.hasStructRetAttr() && isa<llvm::ReturnInst>(Block.getTerminator()))
      llvm::IRBuilder<>(Block.getTerminator()).CreateMemCpy(&Argument, {}, Own, {}, Size);
  return Own;
}

/// A large struct is passed, or is built to be returned, in the caller's memory. As a variable of
/// the source it must have a life of its own, and must not reach the caller's object.
void copyLargeStructs(llvm::Function &Fn) {
  std::vector<llvm::DbgDeclareInst *> Declares;
  for (llvm::Instruction &Inst : llvm::instructions(Fn))
    if (auto *Declare = dyn_cast<llvm::DbgDeclareInst>(&Inst))
      Declares.push_back(Declare);
  for (llvm::Argument &Argument : Fn.args())
    if (Argument.hasByValAttr() && !Fn.isDeclaration())
      copyOf(Argument,
             Fn.getParent()->getDataLayout().getTypeAllocSize(Argument.getParamByValType()));
  for (llvm::DbgDeclareInst *Declare : Declares) {
    llvm::Value *Address = Declare->getAddress();
    const uint64_t Bytes = Declare->getVariable()->getSizeInBits().value_or(0) / 8;
    if (Address && Declare->getExpression()->startsWithDeref() && Address->hasOneUse())
      if (auto *Store = dyn_cast<llvm::StoreInst>(Address->user_back());
          Store && isa<llvm::Argument>(Store->getValueOperand())) {
        Declare->replaceVariableLocationOp(Address, Store->getValueOperand());
        Declare->setExpression(llvm::DIExpression::get(Fn.getContext(), {}));
        Store->eraseFromParent();
      }
    if (auto *Argument = llvm::dyn_cast_or_null<llvm::Argument>(Declare->getAddress());
        Argument && Bytes && Declare->getExpression()->getNumElements() == 0)
      copyOf(*Argument, Bytes);
  }
}

void addWrites(llvm::Value &Ptr, std::vector<llvm::Instruction *> &Into) {
  for (llvm::User *User : Ptr.users()) {
    const auto *Copy = dyn_cast<llvm::MemTransferInst>(User);
    if (isa<llvm::GetElementPtrInst>(User))
      addWrites(*User, Into);
    else if (!isa<llvm::LoadInst>(User) && !(Copy && Copy->getRawDest() != &Ptr))
      Into.push_back(llvm::cast<llvm::Instruction>(User));
  }
}

/// Where a `return` is missing, Clang uses the value of another one, and GCC whatever is in a
/// register. This adds a flag that says whether the result was set, to be tested where it is used.
void flagReturns(llvm::Function &Fn, llvm::FunctionCallee Test) {
  if (Fn.isDeclaration())
    return;
  llvm::Instruction *First = &Fn.getEntryBlock().front();
  llvm::Value *Result = Fn.hasStructRetAttr() ? static_cast<llvm::Value *>(Fn.getArg(0)) : First;
  // A variable that is built in the result's place may be returned unwritten.
  if ((!Fn.hasStructRetAttr() && First->getName() != "retval") ||
      !llvm::findDbgDeclares(Result).empty())
    return;
  std::vector<llvm::Instruction *> Writes;
  addWrites(*Result, Writes);
  // An empty struct has nothing to set.
  if (!Fn.hasStructRetAttr() && Fn.getReturnType()->isVoidTy())
    return;
  llvm::IRBuilder<> Build(First);
  llvm::AllocaInst *Flag = Build.CreateAlloca(Build.getInt1Ty());
  Build.CreateStore(Build.getFalse(), Flag);
  for (llvm::Instruction *Write : Writes)
    llvm::IRBuilder<>(Write).CreateStore(Build.getTrue(), Flag);
  for (llvm::BasicBlock &Block : Fn)
    if (isa<llvm::ReturnInst>(Block.getTerminator())) {
      Build.SetInsertPoint(Block.getTerminator());
      Build.CreateCall(Test, {Build.CreateLoad(Build.getInt1Ty(), Flag)});
    }
}

/// Puts calls round each marked copy that save the secrets in the target's padding, and put them
/// back. The copy itself may yet be split up.
void keepPadding(llvm::Module &Module) {
  llvm::Function *Marker = Module.getFunction(Padded);
  while (Marker && !Marker->use_empty()) {
    auto *Call = llvm::cast<llvm::CallBase>(Marker->user_back());
    llvm::Value *Target = Call->getArgOperand(0);
    for (llvm::User *User : Call->users())
      if (auto *Copy = dyn_cast<llvm::MemCpyInst>(User); Copy && Copy->getRawDest() == Call) {
        llvm::IRBuilder<> Build(Copy);
        llvm::Type *Void = Build.getVoidTy(), *Ptr = Build.getPtrTy();
        Build.CreateCall(Module.getOrInsertFunction("__split_save_padding", Void, Ptr, Ptr),
                         {Target, Call->getArgOperand(1)});
        Build.CreateCall(Module.getOrInsertFunction("__split_restore_padding", Void))
            ->moveAfter(Copy);
      }
    Call->replaceAllUsesWith(Target);
    Call->eraseFromParent();
  }
}

/// Whether two are the same computation, on memory that nothing in between can change.
bool isRepeated(const llvm::Value *One, const llvm::Value *Other, unsigned Depth = 8) {
  const auto *First = dyn_cast<llvm::Instruction>(One),
             *Second = dyn_cast<llvm::Instruction>(Other);
  if (One == Other || !First || !Second || !Depth || !First->isSameOperationAs(Second) ||
      First->getParent() != Second->getParent() ||
      !isa<llvm::LoadInst, llvm::CastInst, llvm::GetElementPtrInst, llvm::BinaryOperator>(First))
    return One == Other;
  if (Second->comesBefore(First))
    std::swap(First, Second);
  return std::none_of(First->getIterator(), Second->getIterator(),
                      [](const llvm::Instruction &Each) {
                        return !isa<llvm::LoadInst>(Each) && Each.mayWriteToMemory();
                      }) &&
         std::equal(First->value_op_begin(), First->value_op_end(), Second->value_op_begin(),
                    [&](auto *Left, auto *Right) { return isRepeated(Left, Right, Depth - 1); });
}

/// `x ^= x` wipes a secret, so its result must not count as one.
void foldWipes(llvm::Function &Fn) {
  for (llvm::Instruction &Inst : llvm::instructions(Fn))
    if ((Inst.getOpcode() == llvm::Instruction::Xor ||
         Inst.getOpcode() == llvm::Instruction::Sub) &&
        isRepeated(Inst.getOperand(0), Inst.getOperand(1)))
      Inst.replaceAllUsesWith(llvm::Constant::getNullValue(Inst.getType()));
}

bool holdsVectors(llvm::Type *Type) {
  return Type->isVectorTy() ||
         (Type->isAggregateType() && llvm::any_of(Type->subtypes(), holdsVectors));
}

/// Whether each access through a pointer is seen to lie in the bytes from `-Before` to `After`.
bool staysWithin(const llvm::Value &Ptr, int64_t Before, int64_t After,
                 const llvm::DataLayout &Layout) {
  return llvm::all_of(Ptr.users(), [&](const llvm::User *User) {
    if (const auto *GEP = dyn_cast<llvm::GEPOperator>(User)) {
      llvm::APInt Offset(Layout.getIndexSizeInBits(0), 0);
      return GEP->accumulateConstantOffset(Layout, Offset) && Offset.isSignedIntN(32) &&
             staysWithin(*GEP, Before + Offset.getSExtValue(), After - Offset.getSExtValue(),
                         Layout);
    }
    uint64_t Size = 0;
    if (const auto *Bulk = dyn_cast<llvm::MemIntrinsic>(User)) {
      const auto *Fixed = dyn_cast<llvm::ConstantInt>(Bulk->getLength());
      Size = Fixed ? Fixed->getZExtValue() : UINT64_MAX;
    } else if (llvm::getLoadStorePointerOperand(User) == &Ptr) {
      Size = Layout.getTypeStoreSize(isa<llvm::LoadInst>(User) ? User->getType()
                                                               : User->getOperand(0)->getType());
    }
    return Before >= 0 && After >= 0 && Size <= uint64_t(After);
  });
}

} // namespace

/// Unoptimised NEON code goes through memory and through byte vectors at every step. This removes
/// those temporaries, keeps the source's own variables, and leaves one return in each function.
void Program::Ir::prepare() {
  Module->setIsNewDbgInfoFormat(false);
  const auto Keep = Module->getOrInsertFunction(KeepInMemory, llvm::Type::getVoidTy(Context),
                                                llvm::PointerType::getUnqual(Context));
  const auto Returned = Module->getOrInsertFunction(HasReturned, llvm::Type::getVoidTy(Context),
                                                    llvm::Type::getInt1Ty(Context));
  keepPadding(*Module);
  for (llvm::Function &Fn : *Module) {
    Fn.removeFnAttr(llvm::Attribute::OptimizeNone);
    if (Req.Mode.ChecksBounds) {
      flagReturns(Fn, Returned);
      foldWipes(Fn);
    }
    decodeAssembly(Fn);
    expandVariadic(Fn);
    copyLargeStructs(Fn);
    for (llvm::Instruction &Inst : llvm::instructions(Fn)) {
      // SROA would make an i64 of each pair of halves, but it leaves volatile accesses whole.
      if (auto *Load = dyn_cast<llvm::LoadInst>(&Inst); Load && halvesIn(Load->getType()))
        Load->setVolatile(true);
      if (auto *Store = dyn_cast<llvm::StoreInst>(&Inst);
          Store && halvesIn(Store->getValueOperand()->getType()))
        Store->setVolatile(true);
      // SROA would cut an overrun short.
      if (auto *Local = dyn_cast<llvm::AllocaInst>(&Inst); Local && Req.Mode.ChecksBounds)
        if (const auto Size = Local->getAllocationSize(layout());
            Size && !staysWithin(*Local, 0, int64_t(*Size), layout()))
          llvm::CallInst::Create(Keep, {Local}, "", std::next(Local->getIterator()));
      auto *Declare = dyn_cast<llvm::DbgDeclareInst>(&Inst);
      if (!Declare || !llvm::isa_and_nonnull<llvm::AllocaInst>(Declare->getAddress()))
        continue;
      if (Req.Mode.ChecksBounds && !Declare->getDebugLoc().getInlinedAt())
        placeCleanups(*Declare);
      const llvm::DILocalVariable *Var = Declare->getVariable();
      const bool OfIntrinsic =
          Var->getName().starts_with("__") &&
          (Var->isParameter() ||
           holdsVectors(llvm::cast<llvm::AllocaInst>(Declare->getAddress())->getAllocatedType()));
      if (!OfIntrinsic || !secretsOf(Var, 1).empty())
        llvm::CallInst::Create(Keep, {Declare->getAddress()}, "", Declare->getIterator());
    }
  }
  LLVMPassBuilderOptionsRef Options = LLVMCreatePassBuilderOptions();
  const char *Passes = Req.Mode.FollowsSource ? "sroa<preserve-cfg>,mergereturn" : "mergereturn";
  LLVMErrorRef Failure = LLVMRunPasses(llvm::wrap(Module.get()), Passes, nullptr, Options);
  LLVMDisposePassBuilderOptions(Options);
  if (Failure)
    throw std::runtime_error(llvm::toString(llvm::unwrap(Failure)));
  Module->setIsNewDbgInfoFormat(false);

  for (llvm::Function &Fn : *Module) {
    std::vector<llvm::Instruction *> Casts;
    for (llvm::Instruction &Inst : llvm::instructions(Fn))
      if (isa<llvm::BitCastInst>(Inst)) {
        if (auto *Inner = dyn_cast<llvm::BitCastInst>(Inst.getOperand(0)))
          Inst.setOperand(0, Inner->getOperand(0));
        Casts.push_back(&Inst);
      }
    for (llvm::Instruction *Cast : llvm::reverse(Casts))
      if (Cast->use_empty())
        Cast->eraseFromParent();
  }
}

} // namespace engine
