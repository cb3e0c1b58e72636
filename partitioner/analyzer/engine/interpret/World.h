// The parts of the engine, wired together. Each is given only those before it that it uses.
#pragma once

#include "interpret/Library.h"

namespace engine {

struct World {
  explicit World(const Request &request) : request(request) {}

  const Request &request;
  Memory memory;
  Domain domain;
  Program program{request, memory, domain};
  Traces traces;
  Obligations obligations;
  Findings findings{program.sites, request.semantics};
  Path path;
  Rules rules{findings, traces, program.sites, domain, path};
  Budget budget{request, memory, domain.identities, path};
  Accessor accessor{request.semantics, memory, domain, traces, program.sites,
                    obligations,       rules,  budget, path};
  Memoiser memoiser{request.memoise, memory, domain, traces, findings,
                    obligations,     rules,  budget, path};
  Heap heap{memory, domain, memoiser};
  States states{domain, rules};
  Library library{request, program, memory, domain, traces, accessor, heap, states, rules, path};
};

} // namespace engine
