#include "ir/Module.h"
#include "ir/Relevance.h"

#include "llvm-c/Transforms/PassBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

#include <stdexcept>

namespace engine {

using llvm::dyn_cast;
using llvm::isa;

namespace {

/// Some calling conventions leave the copying of a large struct to the call itself. This writes the
/// copy out, so that what a function does to its parameter does not reach the caller's object.
void copyByValueArguments(llvm::Function &Fn) {
  llvm::Module &Module = *Fn.getParent();
  const llvm::DataLayout &Layout = Module.getDataLayout();
  for (llvm::Argument &Argument : Fn.args()) {
    if (!Argument.hasByValAttr() || Fn.isDeclaration())
      continue;
    llvm::Type *Type = Argument.getParamByValType(), *Ptr = Argument.getType();
    llvm::Type *Size = Layout.getIntPtrType(Ptr);
    const auto Start = Fn.getEntryBlock().begin();
    auto *Own = new llvm::AllocaInst(Type, Layout.getAllocaAddrSpace(), "", Start);
    Argument.replaceAllUsesWith(Own);
    llvm::CallInst::Create(
        llvm::Intrinsic::getDeclaration(&Module, llvm::Intrinsic::memcpy, {Ptr, Ptr, Size}),
        {Own, &Argument, llvm::ConstantInt::get(Size, Layout.getTypeAllocSize(Type)),
         llvm::ConstantInt::getFalse(Module.getContext())},
        "", Start);
  }
}

/// Where a `return` is missing, Clang uses the value of another one, and GCC whatever is in a
/// register. This adds a flag that says whether the result was set, to be tested where it is used.
void flagReturns(llvm::Function &Fn, llvm::FunctionCallee Test) {
  if (Fn.isDeclaration())
    return;
  auto *Result = dyn_cast<llvm::AllocaInst>(&Fn.getEntryBlock().front());
  if (!Result || Result->getName() != "retval")
    return;
  llvm::LLVMContext &Context = Fn.getContext();
  llvm::Type *Bit = llvm::Type::getInt1Ty(Context);
  auto *Flag = new llvm::AllocaInst(Bit, Result->getAddressSpace(), "", Result->getIterator());
  new llvm::StoreInst(llvm::ConstantInt::getFalse(Context), Flag, Result->getIterator());
  const bool Scalar = !Result->getAllocatedType()->isAggregateType();
  for (llvm::User *User : llvm::to_vector(Result->users())) {
    auto *Inst = llvm::cast<llvm::Instruction>(User);
    if (!isa<llvm::LoadInst>(Inst) || !isa<llvm::ReturnInst>(Inst->getNextNode()))
      new llvm::StoreInst(llvm::ConstantInt::getTrue(Context), Flag, Inst->getIterator());
    else if (Scalar || Result->hasNUsesOrMore(2))
      llvm::CallInst::Create(Test, {new llvm::LoadInst(Bit, Flag, "", Inst->getIterator())}, "",
                             Inst->getIterator())
          ->setDebugLoc(Inst->getDebugLoc());
  }
}

/// Replaces the last value, which is 64 bits wide, by its two halves.
void halveLast(std::vector<std::optional<Value>> &Values) {
  const std::optional<Value> Whole = Values.back();
  Values.pop_back();
  for (const unsigned Shift : {0, 32})
    if (!Whole)
      Values.emplace_back();
    else if (Whole->known())
      Values.emplace_back(Value::of(uint32_t(Whole->Bits >> Shift)));
    else
      Values.emplace_back(Value::unknown(32, {Address | PerCall}));
}

} // namespace

Program::Program(const Request &Req, Memory &Mem, Domain &Dom) : IR(new Ir{*this, Req, Mem, Dom}) {
  llvm::SMDiagnostic Error;
  IR->Module = llvm::parseIRFile(Req.Bitcode, Error, IR->Context);
  if (!IR->Module)
    throw std::runtime_error(Req.Bitcode + ": " + Error.getMessage().str());
  if (IR->layout().isBigEndian())
    throw std::runtime_error("big-endian targets are not supported");
  Dom.PointerWidth = IR->layout().getPointerSizeInBits();
  Dom.Symbolic = Dom.Regions.Strict = Req.Mode.ChecksBounds;
  IR->prepare();
  if (Dom.Symbolic)
    IR->Relevant = findRelevant(*IR->Module, Req);
  IR->addGlobals();
}

Program::~Program() = default;

Function *Program::find(const std::string &Name) {
  const llvm::Function *Fn = IR->Module->getFunction(Name);
  return Fn ? IR->Mem[IR->Objects[Fn]].Fn : nullptr;
}

void Program::lower(Function &Fn) {
  if (Fn.Lowered)
    return;
  Fn.Lowered = true;
  lowerFunction(*IR, *IR->Module->getFunction(Fn.Name), Fn);
}

SiteId Program::siteAt(const SourcePosition &Position, const std::string &Fn) {
  auto [Entry, Added] = IR->SiteIds.try_emplace({Position.File, Position.Line, Position.Column, Fn},
                                                SiteId(Sites.size()));
  if (Added)
    Sites.push_back({Position.File, Position.Line, Position.Column, Fn});
  return Entry->second;
}

/// Unoptimised NEON code goes through memory and through byte vectors at every step. This removes
/// those temporaries, keeps the source's own variables, and leaves one return in each function.
void Program::Ir::prepare() {
  Module->setIsNewDbgInfoFormat(false);
  const auto Keep = Module->getOrInsertFunction(KeepInMemory, llvm::Type::getVoidTy(Context),
                                                llvm::PointerType::getUnqual(Context));
  const auto Returned = Module->getOrInsertFunction(HasReturned, llvm::Type::getVoidTy(Context),
                                                    llvm::Type::getInt1Ty(Context));
  for (llvm::Function &Fn : *Module) {
    Fn.removeFnAttr(llvm::Attribute::OptimizeNone);
    if (Req.Mode.ChecksBounds)
      flagReturns(Fn, Returned);
    copyByValueArguments(Fn);
    for (llvm::Instruction &Inst : llvm::instructions(Fn)) {
      // SROA would make an i64 of each pair of halves, but it leaves volatile accesses whole.
      if (auto *Load = dyn_cast<llvm::LoadInst>(&Inst); Load && halvesIn(Load->getType()))
        Load->setVolatile(true);
      if (auto *Store = dyn_cast<llvm::StoreInst>(&Inst);
          Store && halvesIn(Store->getValueOperand()->getType()))
        Store->setVolatile(true);
      auto *Declare = dyn_cast<llvm::DbgDeclareInst>(&Inst);
      if (!Declare || !llvm::isa_and_nonnull<llvm::AllocaInst>(Declare->getAddress()))
        continue;
      const llvm::DILocalVariable *Var = Declare->getVariable();
      if (!Var->getName().starts_with("__") || !secretsOf(Var, 1).empty())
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

void Program::Ir::addGlobals() {
  for (llvm::Function &Source : *Module) {
    Function &Fn = Prog.Functions.emplace_back();
    Fn.Name = Source.getName();
    Fn.Defined = !Source.isDeclaration();
    if (const llvm::DISubprogram *Debug = Source.getSubprogram())
      Fn.Site = site(pathOf(Debug->getFile()), Debug->getLine(), 0, Debug);
    Object &Obj = Mem.addGlobal(nullptr);
    Obj.Fn = &Fn;
    Obj.Constant = true;
    Objects[&Source] = Obj.Id;
  }
  for (llvm::GlobalVariable &Source : Module->globals())
    Objects[&Source] = Mem.addGlobal(&Prog.Globals.emplace_back()).Id;

  auto Var = Prog.Globals.begin();
  for (llvm::GlobalVariable &Source : Module->globals()) {
    Variable &Global = *Var++;
    Object &Obj = Mem[Objects[&Source]];
    Global.Kind = Variable::Storage::Global;
    Global.Name = Source.getName();
    Obj.Constant = Source.isConstant();
    Obj.External = !Source.hasInitializer();
    if (Obj.External || Source.getName().starts_with("llvm."))
      continue;
    const uint64_t Size = layout().getTypeAllocSize(Source.getValueType());
    if (Size > uint64_t(Memory::LargestObject)) {
      Obj.External = Obj.Unsized = true;
      continue;
    }
    Global.Size = uint32_t(Size);
    Obj.Cells.assign(Size, Cell::of(0));
    initialise(Obj, Source.getInitializer(), 0);

    llvm::SmallVector<llvm::DIGlobalVariableExpression *> Debug;
    Source.getDebugInfo(Debug);
    for (const auto *Expression : Debug) {
      Global.Site = site(Expression->getVariable());
      Prog.GlobalSecrets.push_back({Obj.Id, secretsOf(Expression->getVariable(), Size)});
    }
  }
}

void Program::Ir::initialise(Object &Obj, const llvm::Constant *Constant, uint64_t Offset) {
  if (Constant->isNullValue())
    return;
  std::vector<std::optional<Value>> Values;
  evaluate(Constant, Values);
  auto V = Values.begin();
  for (const Slot &S : shape(Constant->getType())) {
    const Value Content = (V++)->value_or(Value::of(0));
    for (unsigned I = 0; I < bytesIn(S.Width); I++)
      Obj.Cells[Offset + S.Offset + I] = Content.cell(I);
  }
}

llvm::Type *Program::Ir::halvesIn(llvm::Type *Aggregate) const {
  if (Dom.PointerWidth != 32 || !Aggregate->isArrayTy() ||
      !Aggregate->getArrayElementType()->isIntegerTy(64))
    return nullptr;
  return llvm::ArrayType::get(llvm::Type::getInt32Ty(Aggregate->getContext()), 2);
}

SlotList Program::Ir::shape(llvm::Type *Type) const {
  SlotList Slots;
  auto Append = [&](const SlotList &Part, uint64_t Offset) {
    for (const Slot &S : Part)
      Slots.push_back({0, S.Width, unsigned(S.Offset + Offset)});
  };
  if (auto *Record = dyn_cast<llvm::StructType>(Type)) {
    for (unsigned I = 0; I < Record->getNumElements(); I++)
      Append(shape(Record->getElementType(I)),
             layout().getStructLayout(Record)->getElementOffset(I));
  } else if (Type->isArrayTy() || isa<llvm::FixedVectorType>(Type)) {
    llvm::Type *Halves = halvesIn(Type), *Element = Halves ? Halves : Type->getContainedType(0);
    const SlotList Each = shape(Element);
    const uint64_t Count = Type->isArrayTy()
                               ? Type->getArrayNumElements()
                               : llvm::cast<llvm::FixedVectorType>(Type)->getNumElements();
    for (uint64_t I = 0; I < Count; I++)
      Append(Each, I * layout().getTypeAllocSize(Element));
  } else if (Type->isSized() && !Type->isVectorTy()) {
    const auto Width = unsigned(layout().getTypeSizeInBits(Type));
    for (unsigned At = 0; At < Width; At += 64)
      Slots.push_back({0, std::min(Width - At, 64U), At / 8});
  }
  return Slots;
}

void Program::Ir::evaluate(const llvm::Constant *Constant,
                           std::vector<std::optional<Value>> &Into) {
  llvm::Type *Type = Constant->getType();
  auto All = [&](const std::optional<Value> &V) { Into.insert(Into.end(), shape(Type).size(), V); };
  auto Split = [&](const llvm::APInt &Num) {
    for (unsigned Word = 0; Word < Num.getNumWords(); Word++)
      Into.emplace_back(Value::of(Num.getRawData()[Word]));
  };
  const auto *Expression = dyn_cast<llvm::ConstantExpr>(Constant);
  if (isa<llvm::UndefValue>(Constant)) {
    All(std::nullopt);
  } else if (Constant->isNullValue()) {
    All(Value::of(0));
  } else if ((Type->isAggregateType() || Type->isVectorTy()) && !Expression) {
    for (unsigned I = 0; const llvm::Constant *Element = Constant->getAggregateElement(I); I++) {
      evaluate(Element, Into);
      if (halvesIn(Type))
        halveLast(Into);
    }
  } else if (const auto *Integer = dyn_cast<llvm::ConstantInt>(Constant)) {
    Split(Integer->getValue());
  } else if (const auto *Real = dyn_cast<llvm::ConstantFP>(Constant)) {
    Split(Real->getValueAPF().bitcastToAPInt());
  } else {
    if (Expression && Expression->getOpcode() == llvm::Instruction::PtrToInt)
      Constant = Expression->getOperand(0);
    llvm::APInt Offset(layout().getIndexSizeInBits(0), 0);
    const llvm::Value *Base =
        Constant->getType()->isPointerTy()
            ? Constant->stripAndAccumulateConstantOffsets(layout(), Offset, true)
            : nullptr;
    const auto *Global = llvm::dyn_cast_or_null<llvm::GlobalValue>(Base);
    const ObjectId Obj = Global ? Objects.lookup(Global->getAliaseeObject()) : 0;
    const bool Sized = Obj && Global->getValueType()->isSized();
    const auto Size = int64_t(Sized ? layout().getTypeAllocSize(Global->getValueType()) : 0);
    if (Obj && shape(Type).size() == 1)
      All(Dom.pointerTo({Dom.Regions.to(Obj, Size).Rgn, Offset.getSExtValue()}));
    else
      for (const Slot &S : shape(Type))
        Into.emplace_back(Value::unknown(S.Width, {Address | PerCall}));
  }
}

} // namespace engine
