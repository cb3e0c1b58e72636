// Finds the expressions to which GCC gives another meaning than Clang.
#pragma once

#include "Sources.h"

#include "clang/AST/Decl.h"

namespace frontend {

/// Each with its place, what differs, and the repair.
json::Array divergences(const clang::FunctionDecl *Function, const Sources &Files);

} // namespace frontend
