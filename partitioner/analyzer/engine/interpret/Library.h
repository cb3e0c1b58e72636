// Models of functions that have no body: the C library, and what annotations and specs declare.
#pragma once

#include "interpret/Accessor.h"
#include "interpret/Heap.h"
#include "interpret/States.h"
#include "ir/Program.h"

namespace engine {

// A model gives false if the path ends in it. It reaches memory through the Accessor, and leaves
// findings to the Rules.
class Library {
public:
  Library(const Request &request, Program &program, Memory &memory, Domain &domain, Traces &traces,
          Accessor &accessor, Heap &heap, States &states, Rules &rules, Path &path)
      : request(request), program(program), memory(memory), domain(domain), traces(traces),
        accessor(accessor), heap(heap), states(states), rules(rules), path(path) {}

  // Runs the model of that name, and refuses the call if there is none.
  bool callBuiltin(const Function &function, Invocation &call);
  bool drawRandom(const Function &function, Invocation &call);
  bool applyContract(const Function &function, const Contract &contract, Invocation &call);
  // Applies the spec's declassifications to a call that has returned.
  bool declassifyAfter(const Function &callee, Invocation &call);

private:
  using Model = bool (Library::*)(Invocation &);

  // Libc.cpp
  static Model modelOf(const std::string &name);
  bool copyBytes(Invocation &call);
  bool setBytes(Invocation &call);
  bool zeroBytes(Invocation &call);
  bool compareBytes(Invocation &call);
  bool compareStrings(Invocation &call);
  bool measureString(Invocation &call);
  bool copyString(Invocation &call);
  bool findByte(Invocation &call);
  bool allocateBytes(Invocation &call);
  bool allocateZeros(Invocation &call);
  bool reallocate(Invocation &call);
  bool allocate(Invocation &call, const Extent &size, bool zeroed);
  bool release(Invocation &call);
  bool prefetch(Invocation &call);
  bool stop(Invocation &call);
  bool scan(const Value &pointer, const Extent &extent, bool toZero, SiteId site, Taint &taint,
            std::optional<std::string> &bytes);
  bool compare(Invocation &call, const Extent &extent, bool toZero);

  // Contracts.cpp
  bool transferKind(const AccessSpec &access, bool reads, Taint flow, Invocation &call);
  bool declassifyBytes(Invocation &call);
  bool declassifyAt(const Value &pointer, const Extent &extent, SiteId site, bool exported);
  bool forgeBytes(Invocation &call);
  bool endorseBytes(Invocation &call);
  bool expectPublic(Invocation &call);
  bool expectTrusted(Invocation &call);
  bool relabel(Invocation &call, Label drop, Taint add);

  const Request &request;
  Program &program;
  Memory &memory;
  Domain &domain;
  Traces &traces;
  Accessor &accessor;
  Heap &heap;
  States &states;
  Rules &rules;
  Path &path;
};

} // namespace engine
