// Joins the units' IR into one module in which every symbol has a stable, unique name.
#pragma once

#include "Compile.h"

#include <map>

namespace frontend {

/// For one unit: the id of each of its statics, by the name that it had there.
using StaticIds = std::map<std::string, std::string>;

struct LinkedProgram {
  std::unique_ptr<llvm::Module> Code;
  std::vector<StaticIds> Ids;
};

inline bool optimises(llvm::StringRef Pipeline) { return Pipeline.starts_with("default"); }

/// Removes what only annotations put there, then runs a pipeline of passes, which must not
/// remove the symbols in `Keep`.
llvm::Error runPasses(llvm::Module &Code, const std::string &Pipeline, const StaticIds &Keep);

/// Takes the units' code. A static keeps its name if no other symbol has it, unless `Wanted`
/// gives it an id.
llvm::Expected<LinkedProgram> link(std::vector<CompiledUnit> &Units,
                                   const std::vector<StaticIds> &Wanted);

} // namespace frontend
