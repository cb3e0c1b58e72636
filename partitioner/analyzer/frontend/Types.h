// Describes C types and variables as the model has them.
#pragma once

#include "Sources.h"

#include "clang/AST/ASTContext.h"

namespace frontend {

class Types {
public:
  Types(clang::ASTContext &Context, const Sources &Files);

  /// Its fields and enumerators are in `definitions`, at the index that it gives.
  json::Object describe(clang::QualType Type) const;
  /// The model's Variable, but for its range and its declaration.
  json::Object variable(const clang::VarDecl *Variable) const;
  /// Of each struct, union and enum that has been described.
  json::Array definitions() { return std::move(Definitions); }

private:
  /// Records are cut behind a pointer in a field, which is the only way that a type recurs.
  enum class Depth : uint8_t { Outside, InRecord, BehindField };
  /// What a type would be if it were written out.
  struct Bulk {
    uint64_t Fields = 0;
    unsigned Levels = 0;
  };

  json::Object describe(clang::QualType Type, Depth At, Bulk &Size) const;
  size_t define(const clang::TagDecl *Tag, Bulk &Size) const;
  json::Array fields(const clang::RecordDecl *Record, Bulk &Size) const;
  json::Array annotations(clang::QualType Type) const;
  json::Value aroundName(clang::QualType Type) const;

  clang::ASTContext &Context;
  const Sources &Files;
  clang::PrintingPolicy Policy;
  mutable json::Array Definitions;
  mutable std::map<const clang::TagDecl *, std::pair<size_t, Bulk>> Defined;
};

} // namespace frontend
