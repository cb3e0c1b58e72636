// Where the scope of a local ends. Unoptimised IR does not say, but its debug locations do.
#include "ir/Lowering.h"
#include "ir/Relevance.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"

namespace engine {

namespace {

/// Jumps and temporaries are often placed outside the scope that they run in, so they say nothing.
const llvm::DILocalScope *scopeOf(const llvm::Instruction &Inst) {
  const llvm::DILocation *Location = Inst.getDebugLoc().get();
  if (!Location || !Location->getLine() || llvm::isa<llvm::DbgInfoIntrinsic>(Inst) ||
      !llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::CallBase>(Inst))
    return nullptr;
  if (const auto *Call = llvm::dyn_cast<llvm::CallBase>(&Inst);
      Call && Call->getCalledOperand()->getName() == KeepInMemory)
    return nullptr;
  return Location->getInlinedAtScope();
}

bool within(const llvm::DIScope *Inner, const llvm::DIScope *Outer) {
  while (Inner && Inner != Outer)
    Inner = Inner->getScope();
  return Inner;
}

/// Whether a jump goes round a loop whose body has this declaration. `while (1)` has no other code
/// outside its body.
bool repeats(const llvm::Instruction &Jump, const llvm::BasicBlock *Declared) {
  const auto Precedes = [](const llvm::BasicBlock *First, const llvm::BasicBlock *Second) {
    while (First && First != Second)
      First = First->getNextNode();
    return First;
  };
  const llvm::BasicBlock *Head = Jump.getNumSuccessors() ? Jump.getSuccessor(0) : nullptr;
  return Head && Head->getName().contains('.') && Precedes(Head, Declared) &&
         Precedes(Declared, Jump.getParent()) &&
         llvm::is_contained({"while", "for", "do"}, Head->getName().split('.').first);
}

} // namespace

/// Clang places the call of a cleanup function just outside the scope of its variable. Until SROA
/// has run, nothing else there can name that variable.
void placeCleanups(llvm::DbgDeclareInst &Declare) {
  llvm::DILocalScope *Scope = Declare.getVariable()->getScope();
  for (llvm::User *User : Declare.getAddress()->users())
    if (auto *Call = llvm::dyn_cast<llvm::CallInst>(User);
        Call && scopeOf(*Call) && !Call->getDebugLoc().getInlinedAt() &&
        !within(scopeOf(*Call), Scope->getNonLexicalBlockFileScope()))
      Call->setDebugLoc(llvm::DILocation::get(Call->getContext(), Call->getDebugLoc().getLine(),
                                              Call->getDebugLoc().getCol(), Scope));
}

void Lowering::endOperands(const llvm::Instruction &Inst) {
  Replaced.clear();
  const auto *Store = llvm::dyn_cast<llvm::StoreInst>(&Inst);
  for (const llvm::Value *Operand : Inst.operands()) {
    if (!Mode.ChecksBounds || !scopeOf(Inst) || !Operand->getType()->isPointerTy())
      continue;
    const llvm::Value *Local = Operand;
    while (const auto *GEP = llvm::dyn_cast<llvm::GEPOperator>(Local))
      Local = GEP->getPointerOperand();
    // The value of a statement expression leaves its block, and a returned struct its statement.
    const llvm::DILocalScope *Scope = Scopes.lookup(Local);
    if (Scope ? !within(scopeOf(Inst), Scope)
              : Store && Store->getValueOperand() == Operand && LocalIndices.contains(Local) &&
                    Local->getName().starts_with("tmp") &&
                    Fn.Locals[LocalIndices[Local]].Var.Name.empty()) {
      const Register Dangling = emit(Opcode::Ended, PointerWidth, scalar(Operand));
      Replaced[Operand] = {{Dangling, PointerWidth, 0}};
    }
  }
}

void Lowering::findScopeEnds() {
  const auto Walk = [&](const llvm::Instruction &Start, const llvm::Value *Local,
                        const llvm::DILocalScope *Scope) {
    if (!Scope || llvm::isa<llvm::DISubprogram>(Scope->getNonLexicalBlockFileScope()) ||
        !llvm::isa_and_nonnull<llvm::AllocaInst>(Local) || !addressEscapes(*Local))
      return;
    // A compound literal's scope is only guessed from its first use.
    if (llvm::isa<llvm::DbgDeclareInst>(Start))
      Scopes[Local] = Scope->getNonLexicalBlockFileScope();
    llvm::DenseSet<const llvm::BasicBlock *> Seen;
    for (llvm::SmallVector<const llvm::Instruction *> Work{&Start}; !Work.empty();) {
      const llvm::Instruction *At = Work.pop_back_val();
      const auto Left = [&] {
        return scopeOf(*At) && !within(scopeOf(*At), Scope->getNonLexicalBlockFileScope());
      };
      while (!At->isTerminator() && !Left())
        At = At->getNextNode();
      if (!At->isTerminator() || repeats(*At, Start.getParent()))
        ScopeEnds[At].push_back(Local);
      else
        for (const llvm::BasicBlock *Next : llvm::successors(At))
          if (Seen.insert(Next).second)
            Work.push_back(&Next->front());
    }
  };
  llvm::DenseSet<const llvm::Value *> Literals;
  for (const llvm::Instruction &Inst : llvm::instructions(Source)) {
    if (const auto *Declare = llvm::dyn_cast<llvm::DbgDeclareInst>(&Inst)) {
      if (!Declare->getDebugLoc().getInlinedAt())
        Walk(Inst, Declare->getAddress(), Declare->getVariable()->getScope());
    } else if (const llvm::DILocation *Location = Inst.getDebugLoc().get()) {
      for (const llvm::Value *Operand : Inst.operands())
        if (Operand->getName().starts_with(".compoundliteral") && Literals.insert(Operand).second)
          Walk(Inst, Operand, Location->getInlinedAtScope());
    }
  }
}

} // namespace engine
