// The linked bitcode. This is the only door to LLVM's IR for the rest of the engine.
#pragma once

#include "ir/Code.h"
#include "memory/Memory.h"

#include <memory>

namespace engine {

struct GlobalSecrets {
  ObjectId object = 0;
  std::vector<SecretRange> ranges;
};

class Program {
public:
  // Gives every function and global an object. Throws std::runtime_error on unreadable bitcode.
  Program(const Request &request, Memory &memory, Domain &domain);
  Program(const Program &) = delete;
  Program &operator=(const Program &) = delete;
  ~Program();

  Function *find(const std::string &name);
  // Functions are translated when they are first called.
  void lower(Function &function);
  SiteId siteAt(const Position &position, const std::string &function = "");

  std::deque<Site> sites{1};
  std::deque<Function> functions;
  std::deque<Variable> globals;
  std::vector<GlobalSecrets> globalSecrets;

  struct Ir;

private:
  std::unique_ptr<Ir> ir;
};

} // namespace engine
