// What a function's expressions read and write, and which of them C leaves unordered.
#pragma once

#include "Sources.h"

#include "clang/AST/Stmt.h"

namespace frontend {

using VariableIndex = llvm::function_ref<std::optional<unsigned>(const clang::NamedDecl *)>;

/// Adds the model's Function.effects, .aliases and .unordered.
void describeEffects(json::Object &Result, const clang::Stmt *Body, const Sources &Files,
                     VariableIndex IndexOf);

} // namespace frontend
