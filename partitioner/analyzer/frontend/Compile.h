// Runs Clang on one translation unit. This header includes none of Clang's.
#pragma once

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace frontend {

struct CompiledUnit {
  std::unique_ptr<llvm::Module> Code; ///< Before any pass.
  std::string Facts;                  ///< As JSON, which takes a tenth of the memory of its tree.
  std::set<std::string> Externals;    ///< The names that it declares, used or not, but for statics.
  /// The globals among CompileOptions::Unfolded, and whether each is a strong external.
  std::map<std::string, bool> Unfolded;
  std::set<std::string> Inline; ///< Functions with only a C99 inline definition.
};

/// The compiler for which the user's #if is resolved.
struct BuildingCompiler {
  std::string Program;                                      ///< Empty for Clang itself.
  std::map<std::string, std::optional<std::string>> Macros; ///< Without a value if it lacks one.
};

struct CompileOptions {
  bool KeepForcedInlining = false;
  /// Constant variables of these names are secret, so reads of them must stay reads.
  std::vector<std::string> Unfolded;
  BuildingCompiler Builder;
  /// For some files, another whose text is read in their place.
  std::map<std::string, std::string> Replaced;
};

/// Fails with Clang's first error.
llvm::Expected<CompiledUnit> compile(std::vector<std::string> Arguments, llvm::LLVMContext &Context,
                                     const CompileOptions &Options);

/// Answers for a file that has one declaration a line, each of an integer `__split_value_N`, a
/// string `__split_text_N` or a pointer `__split_type_N`. Those with errors are left out.
llvm::json::Object probe(std::vector<std::string> Arguments, const BuildingCompiler &Builder);

} // namespace frontend
