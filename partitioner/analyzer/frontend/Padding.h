// Tells the engine which bytes an assignment of a record may leave as they were.
#pragma once

#include "clang/AST/Expr.h"

namespace frontend {

/// `*(T *)__split_padded(&Target, "0110")`, with a one for each byte that has padding. Null if the
/// record has none.
clang::Expr *withPadding(clang::ASTContext &Context, clang::Expr *Target);

} // namespace frontend
