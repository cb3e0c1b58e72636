// The linked bitcode. This is the only door to LLVM's IR for the rest of the engine.
#pragma once

#include "ir/Code.h"
#include "memory/Memory.h"

#include <memory>

namespace engine {

struct GlobalSecrets {
  ObjectId Obj = 0;
  std::vector<SecretRange> Ranges;
};

class Program {
public:
  /// Gives every function and global an object. Throws std::runtime_error on unreadable bitcode.
  Program(const Request &Req, Memory &Mem, Domain &Dom);
  Program(const Program &) = delete;
  Program &operator=(const Program &) = delete;
  ~Program();

  Function *find(const std::string &Name);
  /// Functions are translated when they are first called.
  void lower(Function &Fn);
  /// A copy with registers of its own, for when `Fn` is running already.
  Function &deeper(Function &Fn);
  /// A copy of a function of the C library, all of whose findings are at this call.
  Function &calledAt(Function &Fn, SiteId Call);
  SiteId siteAt(const SourcePosition &Position, const std::string &Fn = "");

  /// Gives every integer a number, and not only those that are seen to matter.
  bool TracksAll = false;
  std::deque<SiteInfo> Sites{1};
  std::deque<Function> Functions;
  std::deque<Variable> Globals;
  std::vector<GlobalSecrets> GlobalSecrets;

  struct Ir;

private:
  Function &copyOf(Function &Fn, SiteId Site);

  std::unique_ptr<Ir> IR;
};

} // namespace engine
