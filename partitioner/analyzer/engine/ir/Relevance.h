// Which integers are worth a number: those that may come to decide a branch, an address or a
// length. Arithmetic that only mixes data is much faster without. A miss costs precision, never
// soundness.
#pragma once

#include "Request.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Module.h"

namespace engine {

/// The relevant values, and the stores whose content is relevant.
llvm::DenseSet<const llvm::Value *> findRelevant(const llvm::Module &Module, const Request &Req);

/// Whether anything but a load or a store uses the address.
bool addressEscapes(const llvm::Value &Address);

} // namespace engine
