// Describes the inside of a function for the rewriter: locals, uses, calls and statements.
#pragma once

#include "Contents.h"
#include "Expansions.h"
#include "Types.h"

namespace frontend {

/// Adds what only a definition has to the model's Function.
void describeBody(json::Object &Result, const clang::FunctionDecl *Function, const Contents &Inside,
                  const Sources &Files, const Types &Describer, const Expansions &Macros);

/// The part of a declaration that belongs to one name, such as `*p[4] = {0}`, unless a macro
/// makes it.
std::optional<Extent> declaratorOf(const clang::Decl *Declaration, const Sources &Files);

} // namespace frontend
