// Reads the macros of split.h, and refuses those that stand where they mean nothing.
#pragma once

#include "Sources.h"

#include "clang/AST/ASTContext.h"

#include <set>

namespace frontend {

/// Adds the annotations of one declaration to a list of the model's, without repeats.
void addAnnotations(json::Array &List, const clang::Decl *Declaration, const Sources &Files);

void reportError(clang::ASTContext &Context, clang::SourceLocation Place, const llvm::Twine &Text);

class AnnotationChecker {
public:
  AnnotationChecker(clang::ASTContext &Context, const Sources &Files)
      : Context(Context), Files(Files) {}

  void check(const clang::Decl *Declaration);
  /// Clang drops an attribute that it cannot attach, so each expansion must have been seen.
  void checkAllAttached(llvm::ArrayRef<clang::SourceLocation> Marks);

private:
  clang::ASTContext &Context;
  const Sources &Files;
  std::set<clang::SourceLocation> Attached;
};

} // namespace frontend
