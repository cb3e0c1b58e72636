#include "ir/IndexRanges.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace engine {

std::map<const llvm::Value *, IndexRange> indexRanges(llvm::Function &Fn) {
  // Each value becomes a place of its own. With more, the index reaches its whole array, which
  // costs only precision.
  constexpr int64_t MostValues = 128;
  const llvm::TargetLibraryInfoImpl Lib{llvm::Triple(Fn.getParent()->getTargetTriple())};
  llvm::TargetLibraryInfo LibraryInfo(Lib);
  llvm::AssumptionCache Assumptions(Fn);
  llvm::DominatorTree Dominators(Fn);
  llvm::LoopInfo Loops(Dominators);
  llvm::ScalarEvolution Evolution(Fn, LibraryInfo, Assumptions, Dominators, Loops);

  std::map<const llvm::Value *, IndexRange> Ranges;
  for (llvm::Instruction &Inst : llvm::instructions(Fn))
    if (auto *GEP = llvm::dyn_cast<llvm::GetElementPtrInst>(&Inst))
      for (llvm::Value *Index : GEP->indices()) {
        if (llvm::isa<llvm::Constant>(Index) || !Index->getType()->isIntegerTy())
          continue;
        const llvm::ConstantRange Range = Evolution.getSignedRange(Evolution.getSCEV(Index));
        if (Range.isEmptySet() || Range.getMinSignedBits() > 31)
          continue;
        const int64_t Least = Range.getSignedMin().getSExtValue();
        const int64_t Count = Range.getSignedMax().getSExtValue() - Least + 1;
        if (Count <= MostValues)
          Ranges[Index] = {int32_t(Least), uint32_t(Count)};
      }
  return Ranges;
}

} // namespace engine
