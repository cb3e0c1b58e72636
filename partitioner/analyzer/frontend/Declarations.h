// Describes the functions, globals and types of one translation unit.
#pragma once

#include "Expansions.h"
#include "Layout.h"

#include "clang/AST/ASTContext.h"

#include <set>

namespace frontend {

/// The lists "functions", "globals", "types" and "layout", with symbols named as in the unit's
/// own IR. `Inline` holds the functions that have only a C99 inline definition.
json::Object describeUnit(clang::ASTContext &Context, const Sources &Files, Layout &Text,
                          Expansions &Macros, const std::set<std::string> &Inline);

} // namespace frontend
