// Recognises the forms of statements and expressions on which placement relies.
#pragma once

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "llvm/Support/JSON.h"

namespace frontend {

/// A call that a statement makes first and always, and whose result it then at most stores,
/// returns or tests.
struct LeadingCall {
  const clang::CallExpr *Call = nullptr;
  const clang::DeclRefExpr *Target = nullptr; ///< The variable to which the result is assigned.
};

LeadingCall leadingCall(const clang::Stmt *Statement);

/// The variable whose value an argument passes on, if no conversion can change that value.
const clang::ValueDecl *passedVariable(const clang::Expr *Argument,
                                       const clang::ASTContext &Context);

/// The model's Declaration.initialiser_form.
const char *initialiserForm(const clang::Expr *Value, clang::ASTContext &Context);

/// The model's Declaration.given_bits, for a list in braces.
llvm::json::Array givenBits(const clang::InitListExpr *List, const clang::ASTContext &Context);

/// Whether one of Contents::Accesses may write.
bool mayStore(const clang::Stmt *Access);

} // namespace frontend
