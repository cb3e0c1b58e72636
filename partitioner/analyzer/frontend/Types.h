// Describes C types and variables as the model has them.
#pragma once

#include "Sources.h"

#include "clang/AST/ASTContext.h"

namespace frontend {

class Types {
public:
  Types(clang::ASTContext &Context, const Sources &Files);

  json::Object describe(clang::QualType Type) const;
  /// The model's Variable, but for its range and its declaration.
  json::Object variable(const clang::VarDecl *Variable) const;

private:
  /// Records are cut behind a pointer in a field, which is the only way that a type recurs.
  enum class Depth : uint8_t { Outside, InRecord, BehindField };

  json::Object describe(clang::QualType Type, Depth At) const;
  json::Array fields(const clang::RecordDecl *Record) const;
  json::Array annotations(clang::QualType Type) const;
  json::Value aroundName(clang::QualType Type) const;

  clang::ASTContext &Context;
  const Sources &Files;
  clang::PrintingPolicy Policy;
  mutable unsigned Fields = 0; ///< In the type that is being described.
  mutable bool PastLimit = false;
};

} // namespace frontend
