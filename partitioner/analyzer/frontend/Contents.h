// One walk over a declaration at file scope, which gathers all that the other modules ask about.
#pragma once

#include "clang/AST/Decl.h"
#include "clang/AST/Expr.h"
#include "clang/AST/Stmt.h"

#include <set>
#include <string>
#include <vector>

namespace frontend {

struct Contents {
  struct Reference {
    clang::SourceLocation Place;
    const clang::NamedDecl *Target;
    const clang::DeclRefExpr *Name = nullptr;
  };
  /// What stands around the name of a variable.
  struct Setting {
    bool IsAddressed = false;        ///< It, or a part of it, is the operand of `&`.
    bool IsWhole = false;            ///< It is all of an argument, or of the brackets of `sizeof`.
    clang::SourceLocation Ampersand; ///< Of an argument `&name`.
    clang::SourceLocation Dot;       ///< Of `name.member`.
  };

  explicit Contents(clang::Decl *Root);

  std::vector<Reference> References;
  std::vector<const clang::Decl *> Declarations;
  std::vector<const clang::CallExpr *> Calls;
  std::vector<const clang::DeclStmt *> DeclarationStatements;
  std::vector<const clang::IfStmt *> Choices;
  std::vector<const clang::Stmt *> Accesses;    ///< Stores, and loads other than of a named local.
  std::vector<const clang::Stmt *> LoopHeads;   ///< The first clause of each `for`.
  std::vector<const clang::Stmt *> Jumps;       ///< Returns, gotos and labels.
  std::vector<const clang::Expr *> Positionals; ///< `__func__`, `__builtin_LINE()` and their like.
  llvm::DenseMap<const clang::DeclRefExpr *, Setting> Settings;
  /// Canonical names of the records that are seen through a pointer of another type, and of those
  /// that are assigned whole.
  std::set<std::string> Reinterpreted, Assigned;
  bool ComparesAddresses = false;
  bool AsksAlignment = false; ///< Of a local.
};

/// The name of a function or global in its unit's IR. Empty for anything else, and for what
/// the compiler itself provides.
std::string symbolOf(const clang::NamedDecl *Declaration);

} // namespace frontend
