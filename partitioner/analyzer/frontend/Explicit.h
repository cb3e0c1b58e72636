// Rewrites bodies so that their IR tells the scopes, members and padding that Clang would leave
// out.
#pragma once

#include "clang/AST/Decl.h"

#include <vector>

namespace frontend {

class ExplicitForms {
public:
  void rewrite(clang::FunctionDecl *Function);
  /// Puts back what was written, and the next time the rewritten forms again.
  void exchange();

private:
  void visit(clang::Stmt *Parent, clang::FunctionDecl *Function);
  void replace(clang::Stmt *&Place, clang::Stmt *Other);

  std::vector<std::pair<clang::Stmt **, clang::Stmt *>> Shelved;
};

} // namespace frontend
