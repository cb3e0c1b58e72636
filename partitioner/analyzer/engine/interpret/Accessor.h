// Reads and writes memory through abstract pointers, for instructions and library models alike.
#pragma once

#include "interpret/Budget.h"
#include "rules/Rules.h"

namespace engine {

// The bytes of one object that an access may touch.
struct Span {
  Object *object;
  int64_t begin, end;
  bool exactStart;
};

// A result of false, or of nothing, means that the path ends at this access.
class Accessor {
public:
  Accessor(const Semantics &semantics, Memory &memory, Domain &domain, Traces &traces,
           std::deque<Site> &sites, Obligations &obligations, Rules &rules, Budget &budget,
           Path &path)
      : semantics(semantics), memory(memory), domain(domain), traces(traces), sites(sites),
        obligations(obligations), rules(rules), budget(budget), path(path) {}

  // Judges an access and records its obligation. Every use of a pointer to reach memory comes
  // through here first, so nothing else decides that an access is in bounds.
  bool checkAccess(const Access &access, SiteId site) {
    const Obligation obligation = judge(memory, domain.regions, access);
    obligations.record(site, obligation.cause);
    return rules.checkBounds(obligation, site);
  }

  // Accessor.cpp: a known number of bytes
  bool load(const Value &pointer, int64_t offset, int64_t size, Cell *into, SiteId site,
            bool loadsPointer = false);
  bool store(const Value &pointer, int64_t offset, int64_t size, Cell *from, SiteId site,
             Traces::Kind kind = Traces::Kind::Store);
  // Makes the unwritten bytes among these count as zeros, so that their variable is zeroed.
  bool zeroUnwritten(const Value &pointer, int64_t offset, int64_t size, SiteId site);
  // A byte as a load sees it. With `slack`, an unwritten one counts as zero.
  Cell loadByte(Object &object, int64_t offset, bool slack = false);
  void storeByte(Object &object, int64_t offset, Cell cell, SiteId site);
  // A byte as it is seen through a pointer, which may be to a SPLIT_SECRET field.
  Cell viewed(Cell cell, const Value &pointer, bool isPointer = false);
  // Marks bytes SPLIT_SECRET, now and whatever is stored in them later.
  void classify(Object &object, int64_t begin, int64_t end, bool pointer, TraceId origin);
  void classify(Object &object, int64_t base, const std::vector<SecretRange> &ranges);

  // Spans.cpp: ranges whose start or length may be unknown
  Extent extentOf(const Value &count, uint64_t scale, SiteId site);
  std::optional<std::vector<Span>> spansOf(const Value &pointer, const Extent &extent, SiteId site);
  // A byte that may be any in the range.
  std::optional<Cell> summarise(const Value &pointer, const Extent &extent, SiteId site);
  bool fill(const Value &pointer, const Extent &extent, const Cell &cell, SiteId site);
  bool copy(const Value &to, const Value &from, const Extent &extent, SiteId site);

  // Members.cpp: the bounds that a pointer carries
  Value selectMember(const Op &op, Value pointer);
  // A pointer that is about to get an unknown index.
  Value confine(Value pointer);

private:
  // Calls `visit` for each offset at which the bytes of a checked access may lie.
  template <typename Visit>
  void eachPlace(const Value &pointer, int64_t offset, int64_t size, Visit visit);
  bool hasSlack(const Value &pointer, int64_t offset, int64_t size);
  void updateWeakly(Object &object, int64_t offset, const Cell &cell, Taint choice, SiteId site,
                    bool indexed);
  Cell stored(Cell cell, const Value &pointer, const Object &into, SiteId site, Traces::Kind kind);
  TraceId unwritten(const Variable &variable);
  Target amongArrays(Target target);

  const Semantics &semantics;
  Memory &memory;
  Domain &domain;
  Traces &traces;
  std::deque<Site> &sites;
  Obligations &obligations;
  Rules &rules;
  Budget &budget;
  Path &path;

  // These two only save searches in Traces.
  struct {
    std::tuple<TraceId, ContextId, SiteId, const Variable *, Traces::Kind> step;
    TraceId trace = 0;
  } lastSteps[256] = {};
  struct {
    const Variable *variable = nullptr;
    TraceId trace = 0;
  } lastUnwritten;
};

} // namespace engine
