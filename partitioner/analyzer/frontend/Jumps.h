// Finds the locals whose declarations a jump can pass.
#pragma once

#include "clang/AST/Decl.h"
#include "llvm/ADT/DenseSet.h"

namespace frontend {

/// The locals that may be used after a `goto` or a `switch` has entered their scope past their
/// declaration.
llvm::DenseSet<const clang::VarDecl *> jumpedOver(const clang::Stmt *Body);

} // namespace frontend
