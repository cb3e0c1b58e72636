// The expressions of a body that may be out of bounds, how each could be guarded, and the
// statements that SPLIT_BOUNDS_OK waives.
#pragma once

#include "Expansions.h"

#include "clang/AST/Decl.h"

namespace frontend {

/// Adds the model's Function.hazards and Function.waivers.
void describeHazards(json::Object &Result, const clang::FunctionDecl *Function,
                     const Sources &Files, const Expansions &Macros);

/// The mark that SPLIT_BOUNDS_OK leaves, with its "why".
std::optional<llvm::StringRef> waiverIn(const clang::Attr *Attribute);

} // namespace frontend
