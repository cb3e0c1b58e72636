// What the translation of all functions shares: the module, its debug information and its types.
#pragma once

#include "ir/Program.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

namespace engine {

// The name of the call that keeps a variable of the source in memory.
constexpr const char *KeepInMemory = "__split_keep";

struct Program::Ir {
  Program &program;
  const Request &request;
  Memory &memory;
  Domain &domain;
  llvm::LLVMContext context{};
  std::unique_ptr<llvm::Module> module{};
  llvm::DenseMap<const llvm::GlobalValue *, ObjectId> objects{};
  std::map<std::tuple<std::string, unsigned, unsigned, std::string>, SiteId> siteIds{};

  const llvm::DataLayout &layout() const { return module->getDataLayout(); }

  // The scalars of a type, without registers.
  Slots shape(llvm::Type *type) const;
  // Appends the value of each scalar, or nothing where it is undefined.
  void evaluate(const llvm::Constant *constant, std::vector<std::optional<Value>> &into);

  SiteId site(const std::string &file, unsigned line, unsigned column,
              const llvm::DISubprogram *function);
  SiteId site(const llvm::DILocation *location);
  SiteId site(const llvm::DIVariable *variable);
  // The bytes of a variable that SPLIT_SECRET covers, by its own annotation or by its fields'.
  std::vector<SecretRange> secretsOf(const llvm::DIVariable *variable, uint64_t size);

  void prepare();
  void addGlobals();
  void initialise(Object &object, const llvm::Constant *constant, uint64_t offset);
};

std::string pathOf(const llvm::DIFile *file);
void lowerFunction(Program::Ir &ir, llvm::Function &source, Function &function);

} // namespace engine
