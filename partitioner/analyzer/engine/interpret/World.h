// The parts of the engine, wired together. Each is given only those before it that it uses.
#pragma once

#include "interpret/Library.h"

namespace engine {

struct World {
  explicit World(const Request &Req) : Req(Req) {}

  const Request &Req;
  /// By entry: the variables of its parameters' objects, which traces go on naming.
  std::map<std::string, std::deque<Variable>> Parameters;
  Memory Mem;
  Domain Dom;
  Program Prog{Req, Mem, Dom};
  TraceTable Traces;
  FindingList Findings{Prog.Sites, Req.Mode};
  PathState Path;
  Rules Checker{Findings, Traces, Prog.Sites, Dom, Path};
  WorkBudget Budget{Req, Mem, Dom, Path};
  OwnerTable Owners{Req, Mem, Dom};
  MemoryAccessor Accessor{Req.Mode, Mem, Dom, Owners, Traces, Prog.Sites, Checker, Budget, Path};
  Memoiser Memos{Req.Memoise, Mem, Dom, Owners, Traces, Findings, Checker, Budget, Path};
  HeapModel Heap{Mem, Dom, Memos};
  StateTable States{Dom, Checker};
  Library Lib{Req, Prog, Mem, Dom, Traces, Owners, Accessor, Heap, States, Checker, Path};
};

} // namespace engine
