// The values that an index can have, where LLVM can tell from the code alone.
#pragma once

#include <cstdint>
#include <map>

namespace llvm {
class Function;
class Value;
} // namespace llvm

struct IndexRange {
  int32_t least = 0;
  uint32_t count = 0; // zero if there are too many to try one by one
};

std::map<const llvm::Value *, IndexRange> indexRanges(llvm::Function &function);
