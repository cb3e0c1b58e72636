// The values that an index can have, where LLVM can tell from the code alone.
#pragma once

#include "domain/Operation.h"

#include <map>

namespace llvm {
class Function;
class Value;
} // namespace llvm

namespace engine {

std::map<const llvm::Value *, IndexRange> indexRanges(llvm::Function &Fn);

} // namespace engine
