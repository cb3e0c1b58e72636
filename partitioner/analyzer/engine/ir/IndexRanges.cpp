#include "ir/IndexRanges.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace engine {

std::map<const llvm::Value *, IndexRange> indexRanges(llvm::Function &function) {
  // Each value becomes a place of its own. With more, the index reaches its whole array, which
  // costs only precision.
  constexpr int64_t MostValues = 128;
  const llvm::TargetLibraryInfoImpl library{llvm::Triple(function.getParent()->getTargetTriple())};
  llvm::TargetLibraryInfo libraryInfo(library);
  llvm::AssumptionCache assumptions(function);
  llvm::DominatorTree dominators(function);
  llvm::LoopInfo loops(dominators);
  llvm::ScalarEvolution evolution(function, libraryInfo, assumptions, dominators, loops);

  std::map<const llvm::Value *, IndexRange> ranges;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (auto *gep = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
      for (llvm::Value *index : gep->indices()) {
        if (llvm::isa<llvm::Constant>(index) || !index->getType()->isIntegerTy())
          continue;
        const llvm::ConstantRange range = evolution.getSignedRange(evolution.getSCEV(index));
        if (range.isEmptySet() || range.getMinSignedBits() > 31)
          continue;
        const int64_t least = range.getSignedMin().getSExtValue();
        const int64_t count = range.getSignedMax().getSExtValue() - least + 1;
        if (count <= MostValues)
          ranges[index] = {int32_t(least), uint32_t(count)};
      }
  return ranges;
}

} // namespace engine
