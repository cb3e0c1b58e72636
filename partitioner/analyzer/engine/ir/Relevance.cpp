#include "ir/Relevance.h"
#include "ir/Module.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

namespace engine {

using llvm::dyn_cast;
using llvm::isa;

bool addressEscapes(const llvm::Value &Address) {
  return llvm::any_of(Address.users(), [&](const llvm::User *User) {
    if (const auto *Call = dyn_cast<llvm::CallBase>(User))
      return Call->getCalledOperand()->getName() != KeepInMemory;
    const auto *Store = dyn_cast<llvm::StoreInst>(User);
    return Store ? Store->getValueOperand() == &Address : !isa<llvm::LoadInst>(User);
  });
}

namespace {

/// Memory that is told apart by the code alone: a variable, a field, or whatever of a type a plain
/// pointer points to.
using PlaceClass = std::pair<const void *, int64_t>;
constexpr int64_t WholePlace = -1;

/// A parameter that is never moved along an array.
bool staysPut(const llvm::Value *Ptr) {
  const auto *Load = dyn_cast<llvm::LoadInst>(Ptr);
  return !Load || llvm::count_if(Load->getPointerOperand()->users(), [](const llvm::User *User) {
                    return isa<llvm::StoreInst>(User);
                  }) <= 1;
}

/// Clang folds the step to the first member of a global away.
PlaceClass firstMemberOf(const llvm::Value *Ptr) {
  const auto *Global = dyn_cast<llvm::GlobalVariable>(Ptr);
  const auto *GEP = isa<llvm::Constant>(Ptr) ? dyn_cast<llvm::GEPOperator>(Ptr) : nullptr;
  PlaceClass Field{};
  for (llvm::Type *Type = Global ? Global->getValueType()
                          : GEP  ? GEP->getResultElementType()
                                 : nullptr;
       Type && Type->isAggregateType() && Type->getNumContainedTypes();
       Type = Type->getContainedType(0))
    Field = Type->isStructTy() ? PlaceClass{Type, 0} : Field;
  return Field;
}

PlaceClass classOf(const llvm::Value *Ptr, llvm::Type *Type) {
  if (const PlaceClass First = firstMemberOf(Ptr); First.first)
    return First;
  bool Fixed = true;
  while (const auto *GEP = dyn_cast<llvm::GEPOperator>(Ptr)) {
    PlaceClass Field{};
    for (auto Step = llvm::gep_type_begin(GEP); Step != llvm::gep_type_end(GEP); ++Step)
      if (llvm::StructType *Record = Step.getStructTypeOrNull())
        Field = {Record, llvm::cast<llvm::ConstantInt>(Step.getOperand())->getSExtValue()};
    if (Field.first)
      return Field;
    Fixed &= GEP->hasAllConstantIndices() && Type->getScalarSizeInBits() >= 32;
    Ptr = GEP->getPointerOperand();
  }
  if (const auto *Local = dyn_cast<llvm::AllocaInst>(Ptr);
      Local && Local->getAllocatedType()->isStructTy())
    return {Local->getAllocatedType(), WholePlace};
  if (isa<llvm::AllocaInst, llvm::GlobalVariable>(Ptr))
    return {Ptr, WholePlace};
  return {Fixed && staysPut(Ptr) ? Type : nullptr, WholePlace};
}

/// Whether it may read a length that is beside a pointer.
bool takesSpans(const ContractSpec &Contract) {
  const auto Has = [](const AccessSpec &Acc) { return !Acc.Layout.Links.empty(); };
  return llvm::any_of(Contract.Reads, Has) || llvm::any_of(Contract.ByValue, Has);
}

/// Whether it stores an integer in a struct that has a pointer. SROA leaves no type where it has
/// taken the copy of a struct apart.
bool maySetLength(const llvm::Instruction &Inst) {
  const auto *Store = dyn_cast<llvm::StoreInst>(&Inst);
  if (!Store || !Store->getValueOperand()->getType()->isIntegerTy())
    return false;
  const auto HasPointer = [](const llvm::Type *Type) {
    return Type->isStructTy() &&
           llvm::any_of(Type->subtypes(), std::mem_fn(&llvm::Type::isPointerTy));
  };
  const llvm::Value *Place = Store->getPointerOperand();
  if (const auto *GEP = dyn_cast<llvm::GEPOperator>(Place))
    return GEP->getName().contains("sroa") || HasPointer(GEP->getSourceElementType()) ||
           HasPointer(GEP->getResultElementType()) || isa<llvm::Constant>(GEP);
  const auto *Local = dyn_cast<llvm::AllocaInst>(Place);
  return !Local || HasPointer(Local->getAllocatedType());
}

class RelevanceSearch {
public:
  RelevanceSearch(const llvm::Module &Module, const Request &Req)
      : HasSpans(llvm::any_of(llvm::make_second_range(Req.Contracts), takesSpans)) {
    for (const llvm::GlobalVariable &Global : Module.globals())
      share(Global, Global.getValueType());
    for (const llvm::Function &Fn : Module)
      for (const llvm::Instruction &Inst : llvm::instructions(Fn))
        survey(Inst, Req);
    for (const EntrySpec &Entry : Req.Entries)
      if (const llvm::Function *Fn = Module.getFunction(Entry.Fn))
        addResults(*Fn);
    while (!Work.empty())
      follow(*Work.pop_back_val());
  }

  llvm::DenseSet<const llvm::Value *> Found;

private:
  void add(const llvm::Value *V) {
    if (isa<llvm::Instruction, llvm::Argument>(V) && !V->getType()->isPointerTy() &&
        Found.insert(V).second)
      Work.push_back(V);
  }
  void addResults(const llvm::Function &Fn) {
    for (const llvm::BasicBlock &Block : Fn)
      if (const auto *Exit = dyn_cast<llvm::ReturnInst>(Block.getTerminator());
          Exit && Exit->getReturnValue())
        add(Exit->getReturnValue());
  }
  void addClass(PlaceClass Class) {
    if (!Class.first || !Classes.insert(Class).second)
      return;
    for (const llvm::StoreInst *Store : Stores[Class])
      add(Store);
    for (const PlaceClass &Other : Shared[Class])
      addClass(Other);
    if (Class.second != WholePlace)
      addClass({Class.first, WholePlace});
  }

  /// A scalar whose address is taken may be reached through any pointer to its type.
  void share(const llvm::Value &Address, llvm::Type *Type) {
    if (!Type->isIntegerTy() || !addressEscapes(Address))
      return;
    const PlaceClass Own = classOf(&Address, Type), Any{Type, WholePlace};
    Shared[Own].insert(Any);
    Shared[Any].insert(Own);
  }

  void survey(const llvm::Instruction &Inst, const Request &Req) {
    if (const auto *Store = dyn_cast<llvm::StoreInst>(&Inst))
      Stores[classOf(Store->getPointerOperand(), Store->getValueOperand()->getType())].push_back(
          Store);
    if (const auto *Local = dyn_cast<llvm::AllocaInst>(&Inst))
      share(Inst, Local->getAllocatedType());
    const auto *GEP = dyn_cast<llvm::GetElementPtrInst>(&Inst);
    if (GEP && GEP->getSourceElementType()->isStructTy())
      share(Inst, GEP->getResultElementType());
    if (HasSpans && maySetLength(Inst))
      add(&Inst);

    bool Decides = isa<llvm::GetElementPtrInst, llvm::BranchInst, llvm::SwitchInst,
                       llvm::AllocaInst, llvm::IntToPtrInst>(Inst);
    if (const auto *Call = dyn_cast<llvm::CallBase>(&Inst); Call && !Call->isInlineAsm()) {
      const llvm::Function *Callee = Call->getCalledFunction();
      Decides = !Callee || isa<llvm::MemIntrinsic>(Call) || Callee->isVarArg() ||
                (Callee->isDeclaration() && !Callee->isIntrinsic()) ||
                Req.Contracts.contains(Callee->getName().str()) ||
                llvm::any_of(Req.Declassifications, [&](const DeclassificationSpec &Each) {
                  return Each.Count && Each.Callee == Callee->getName();
                });
    }
    Decides |= isa<llvm::AssumeInst>(Inst);
    if (isa<llvm::MemSetInst>(Inst))
      add(Inst.getOperand(2));
    else if (Decides || (isa<llvm::ReturnInst>(Inst) && Inst.getFunction()->hasAddressTaken()))
      for (const llvm::Value *Operand : Inst.operands())
        add(Operand);
    else if (isa<llvm::SelectInst, llvm::ExtractElementInst, llvm::InsertElementInst>(Inst))
      add(Inst.getOperand(isa<llvm::SelectInst>(Inst) ? 0 : Inst.getNumOperands() - 1));
    else if ((Inst.isShift() || Inst.isIntDivRem()) && !Inst.getType()->isVectorTy())
      add(Inst.getOperand(1));
  }

  void follow(const llvm::Value &V) {
    if (const auto *Argument = dyn_cast<llvm::Argument>(&V)) {
      for (const llvm::User *User : Argument->getParent()->users())
        if (const auto *Call = dyn_cast<llvm::CallBase>(User);
            Call && Call->getCalledOperand() == Argument->getParent() &&
            Argument->getArgNo() < Call->arg_size())
          add(Call->getArgOperand(Argument->getArgNo()));
      return;
    }
    const auto &Inst = llvm::cast<llvm::Instruction>(V);
    if (const auto *Load = dyn_cast<llvm::LoadInst>(&Inst))
      return addClass(classOf(Load->getPointerOperand(), Load->getType()));
    if (const auto *Call = dyn_cast<llvm::CallBase>(&Inst);
        Call && !Call->isInlineAsm() && !isa<llvm::IntrinsicInst>(Call)) {
      if (Call->getCalledFunction())
        addResults(*Call->getCalledFunction());
      return;
    }
    // The search stops where data is mixed.
    const bool Mixes =
        Inst.getOpcode() == llvm::Instruction::Xor && !isa<llvm::Constant>(Inst.getOperand(1));
    if (!Mixes && !(isa<llvm::BinaryOperator>(Inst) && Inst.getType()->isVectorTy()))
      for (const llvm::Value *Operand : Inst.operands())
        add(Operand);
  }

  llvm::SmallVector<const llvm::Value *> Work;
  std::map<PlaceClass, std::vector<const llvm::StoreInst *>> Stores;
  std::map<PlaceClass, std::set<PlaceClass>> Shared;
  std::set<PlaceClass> Classes;
  bool HasSpans;
};

} // namespace

llvm::DenseSet<const llvm::Value *> findRelevant(const llvm::Module &Module, const Request &Req) {
  return RelevanceSearch(Module, Req).Found;
}

} // namespace engine
