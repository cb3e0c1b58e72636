#include "Link.h"

#include "llvm-c/TargetMachine.h"
#include "llvm-c/Transforms/PassBuilder.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/FunctionComparator.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace frontend {
namespace {

struct Static {
  size_t Unit;
  std::string Name, FileStem, Temporary;
  llvm::GlobalValue::LinkageTypes Linkage;
  llvm::WeakTrackingVH Value; ///< Follows a merge.

  llvm::GlobalValue *symbol() const { return llvm::cast<llvm::GlobalValue>(Value); }
};

std::string placeOf(const llvm::GlobalValue &Symbol) {
  if (const auto *Function = llvm::dyn_cast<llvm::Function>(&Symbol))
    if (const llvm::DISubprogram *Info = Function->getSubprogram())
      return llvm::formatv("{0}:{1}", Info->getFilename(), Info->getLine());
  llvm::SmallVector<llvm::DIGlobalVariableExpression *> Infos;
  if (const auto *Variable = llvm::dyn_cast<llvm::GlobalVariable>(&Symbol))
    Variable->getDebugInfo(Infos);
  if (Infos.empty())
    return "";
  const llvm::DIGlobalVariable *Info = Infos.front()->getVariable();
  return llvm::formatv("{0}:{1}", Info->getFilename(), Info->getLine());
}

void eraseGlobal(llvm::Module &Code, llvm::StringRef Name) {
  if (llvm::GlobalVariable *Variable = Code.getNamedGlobal(Name))
    Variable->eraseFromParent();
}

void eraseAnnotationCalls(llvm::Module &Code) {
  for (llvm::Function &Function : llvm::make_early_inc_range(Code)) {
    if (!Function.getName().starts_with("llvm.var.annotation") &&
        !Function.getName().starts_with("llvm.ptr.annotation"))
      continue;
    for (llvm::User *User : llvm::make_early_inc_range(Function.users())) {
      auto *Call = llvm::cast<llvm::CallInst>(User);
      if (!Call->use_empty())
        Call->replaceAllUsesWith(Call->getArgOperand(0));
      Call->eraseFromParent();
    }
    Function.eraseFromParent();
  }
}

void eraseUnusedLiterals(llvm::Module &Code) {
  // An annotation's list of arguments comes after the strings to which it points.
  const llvm::SmallVector<llvm::GlobalVariable *> Variables(
      llvm::make_pointer_range(Code.globals()));
  for (llvm::GlobalVariable *Variable : llvm::reverse(Variables)) {
    Variable->removeDeadConstantUsers();
    if (Variable->hasPrivateLinkage() && Variable->use_empty())
      Variable->eraseFromParent();
  }
}

llvm::Error refuseDuplicates(const std::vector<CompiledUnit> &Units) {
  llvm::StringMap<const llvm::GlobalValue *> Defined;
  for (const CompiledUnit &Unit : Units)
    for (const llvm::GlobalValue &Symbol : Unit.Code->global_values()) {
      if (Symbol.isDeclaration() || !Symbol.hasExternalLinkage())
        continue;
      const llvm::GlobalValue *First = Defined.try_emplace(Symbol.getName(), &Symbol).first->second;
      if (First == &Symbol)
        continue;
      const bool SamePlace = placeOf(*First) == placeOf(Symbol);
      return llvm::createStringError(
          llvm::formatv("{0}: `{1}` is defined twice: {2}", placeOf(Symbol), Symbol.getName(),
                        SamePlace ? "both " + First->getParent()->getSourceFileName() + " and " +
                                        Unit.Code->getSourceFileName() + " compile this line"
                                  : "the other definition is at " + placeOf(*First)));
    }
  return llvm::Error::success();
}

/// The linker would drop unused statics and rename clashing ones, so they pass as externals.
void expose(llvm::Module &Code, size_t Unit, std::vector<Static> &Statics) {
  const std::string Stem = llvm::sys::path::stem(Code.getSourceFileName()).str();
  for (llvm::GlobalValue &Symbol : Code.global_values()) {
    if (!Symbol.hasLocalLinkage())
      continue;
    const std::string Temporary = "static " + std::to_string(Statics.size());
    Statics.push_back({Unit, Symbol.getName().str(), Stem, Temporary, Symbol.getLinkage(), {}});
    Symbol.setName(Temporary);
    Symbol.setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
}

bool areAlike(const llvm::GlobalValue *Left, const llvm::GlobalValue *Right) {
  using llvm::dyn_cast;
  if (const auto *A = dyn_cast<llvm::Function>(Left), *B = dyn_cast<llvm::Function>(Right);
      A && B) {
    llvm::GlobalNumberState Numbers;
    return llvm::FunctionComparator(A, B, &Numbers).compare() == 0;
  }
  const auto *A = dyn_cast<llvm::GlobalVariable>(Left), *B = dyn_cast<llvm::GlobalVariable>(Right);
  return A && B && A->isConstant() && B->isConstant() && A->getAlign() == B->getAlign() &&
         A->getSection() == B->getSection() && A->getInitializer() == B->getInitializer();
}

/// Every unit has its own copy of a header's statics. Those that behave alike become one.
void mergeCopies(const std::vector<Static> &Statics) {
  std::map<std::pair<std::string, std::string>, std::vector<const Static *>> Groups;
  for (const Static &Each : Statics) {
    // Strings are numbered within their unit.
    const bool Numbered = llvm::StringRef(Each.Name).starts_with(".");
    Groups[{placeOf(*Each.symbol()), Numbered ? "" : Each.Name}].push_back(&Each);
  }
  for (bool Merged = true; Merged;) {
    Merged = false;
    for (const auto &[Key, Copies] : Groups)
      for (size_t Later = 1; Later < Copies.size(); ++Later)
        for (size_t Earlier = 0; Earlier < Later; ++Earlier) {
          llvm::GlobalValue *Kept = Copies[Earlier]->symbol(), *Copy = Copies[Later]->symbol();
          if (Kept == Copy)
            break;
          if (!areAlike(Kept, Copy))
            continue;
          Copy->replaceAllUsesWith(Kept);
          Copy->eraseFromParent();
          Merged = true;
        }
  }
}

/// External names that some unit declares, used or not.
llvm::StringMap<unsigned> countExternals(const std::vector<CompiledUnit> &Units) {
  llvm::StringMap<unsigned> Counts;
  for (const CompiledUnit &Unit : Units)
    for (const std::string &Name : Unit.Externals)
      Counts[Name] = 1;
  return Counts;
}

void nameStatics(llvm::Module &Code, const std::vector<Static> &Statics,
                 llvm::StringMap<unsigned> Owners, const std::vector<StaticIds> &Wanted) {
  const auto IsUnnamed = [](const Static &Each) {
    return Each.symbol()->getName() == Each.Temporary;
  };
  for (const Static &Each : Statics) {
    if (const auto Id = Wanted[Each.Unit].find(Each.Name); Id != Wanted[Each.Unit].end())
      Each.symbol()->setName(Id->second);
    Owners[Each.Name] += IsUnnamed(Each);
  }
  for (const Static &Each : Statics) {
    if (!IsUnnamed(Each))
      continue;
    const bool Clashes = Owners[Each.Name] > 1 || Code.getNamedValue(Each.Name);
    const std::string Base = Clashes ? Each.Name + "." + Each.FileStem : Each.Name;
    std::string Name = Base;
    for (unsigned Count = 2; Code.getNamedValue(Name); ++Count)
      Name = Base + "." + std::to_string(Count);
    Each.symbol()->setName(Name);
  }
}

} // namespace

llvm::Error runPasses(llvm::Module &Code, const std::string &Pipeline, const StaticIds &Keep) {
  for (const char *Name : {"llvm.global.annotations", "llvm.used", "llvm.compiler.used"})
    eraseGlobal(Code, Name);
  // The engine finds secret fields by these calls, but they would hinder the optimiser.
  if (optimises(Pipeline))
    eraseAnnotationCalls(Code);
  eraseUnusedLiterals(Code);
  std::vector<llvm::GlobalValue *> Kept;
  for (llvm::GlobalValue &Symbol : Code.global_values())
    if (Keep.contains(Symbol.getName().str()))
      Kept.push_back(&Symbol);
  llvm::appendToUsed(Code, Kept);

  LLVMTargetRef Target = nullptr;
  const std::string &Triple = Code.getTargetTriple();
  if (LLVMGetTargetFromTriple(Triple.c_str(), &Target, nullptr))
    return llvm::createStringError("LLVM has no back end for " + Triple);
  // With PIC, a switch's table of pointers would become one of offsets, which cannot be followed.
  LLVMTargetMachineRef Machine =
      LLVMCreateTargetMachine(Target, Triple.c_str(), "", "", LLVMCodeGenLevelDefault,
                              LLVMRelocStatic, LLVMCodeModelDefault);
  LLVMPassBuilderOptionsRef Options = LLVMCreatePassBuilderOptions();
  // These follow Clang's driver.
  const bool Vectorise =
      llvm::is_contained({"default<O2>", "default<O3>", "default<Os>"}, Pipeline);
  LLVMPassBuilderOptionsSetLoopVectorization(Options, Vectorise);
  LLVMPassBuilderOptionsSetSLPVectorization(Options, Vectorise || Pipeline == "default<Oz>");
  LLVMPassBuilderOptionsSetLoopUnrolling(Options, Pipeline != "default<O1>");
  LLVMPassBuilderOptionsSetLoopInterleaving(Options, Pipeline != "default<O1>");
  LLVMErrorRef Failure = LLVMRunPasses(llvm::wrap(&Code), Pipeline.c_str(), Machine, Options);
  LLVMDisposePassBuilderOptions(Options);
  LLVMDisposeTargetMachine(Machine);
  eraseGlobal(Code, "llvm.used");
  return llvm::unwrap(Failure);
}

llvm::Expected<LinkedProgram> link(std::vector<CompiledUnit> &Units,
                                   const std::vector<StaticIds> &Wanted) {
  for (const CompiledUnit &Unit : Units)
    for (const std::string &Name : Unit.Inline)
      if (llvm::Function *Function = Unit.Code->getFunction(Name))
        Function->setLinkage(llvm::GlobalValue::WeakODRLinkage);
  if (llvm::Error Failure = refuseDuplicates(Units))
    return Failure;

  std::vector<Static> Statics;
  LinkedProgram Result{std::make_unique<llvm::Module>("program", Units.front().Code->getContext()),
                       std::vector<StaticIds>(Units.size())};
  llvm::Linker Joiner(*Result.Code);
  for (size_t Index = 0; Index < Units.size(); ++Index) {
    const std::string File = Units[Index].Code->getSourceFileName();
    expose(*Units[Index].Code, Index, Statics);
    if (Joiner.linkInModule(std::move(Units[Index].Code)))
      return llvm::createStringError(File + ": cannot be linked with the other sources");
  }
  for (Static &Each : Statics) {
    Each.Value = Result.Code->getNamedValue(Each.Temporary);
    Each.symbol()->setLinkage(Each.Linkage);
  }
  if (llvm::all_of(Wanted, [](const StaticIds &Ids) { return Ids.empty(); }))
    mergeCopies(Statics);
  nameStatics(*Result.Code, Statics, countExternals(Units), Wanted);
  for (const Static &Each : Statics)
    if (Each.Linkage == llvm::GlobalValue::InternalLinkage)
      Result.Ids[Each.Unit][Each.Name] = Each.symbol()->getName();
  return Result;
}

} // namespace frontend
