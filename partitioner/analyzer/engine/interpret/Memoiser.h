// Remembers calls by the abstract values that they read, so that they need not run again.
#pragma once

#include "interpret/Budget.h"
#include "interpret/Invocation.h"
#include "rules/Rules.h"

namespace engine {

// How far a pointer argument can move, in bytes from where it points.
struct ArgumentBounds {
  int64_t memberBegin, memberEnd, objectBegin, objectEnd;
  bool unsized, mayBeSmaller;

  // Equal in all that decides which bytes an unknown index or length reaches.
  bool reachesSame(const ArgumentBounds &other) const {
    return memberBegin == other.memberBegin && memberEnd == other.memberEnd &&
           objectBegin == other.objectBegin && objectEnd == other.objectEnd &&
           unsized == other.unsized;
  }
  // Whether an access that is proved within `other` is proved within these.
  bool covers(const ArgumentBounds &other) const {
    return memberBegin <= other.memberBegin && memberEnd >= other.memberEnd &&
           (other.mayBeSmaller || other.unsized || !(mayBeSmaller || unsized));
  }
};

// One run of a call. Replaying it must leave what running the call again would, up to traces and
// the numbering of identities. So these hold of every memo:
//
// - It ran to a return, refused nothing, and had no effect but to draw random bytes or declassify.
//   Its findings are already reported, each at a line that needs no second one.
// - `inputs` has every byte from before the call that it loaded or that survives in a join, and
//   `outputs` every byte that it left changed. It applies only if each input is equivalent, and
//   each output has its place and the same stickiness.
// - A byte on the stack is named relative to an argument, and no byte or result points into the
//   stack. So it applies at any depth.
// - Each identity in its outputs and its result is one that it made. What it declassified is its
//   own too, and is in no output.
// - If it was imprecise, what it reached depends on its arguments' bounds, which must then match.
struct Memo {
  struct Byte {
    // Relative to an argument's place if `anchor` is not negative, else within `object`.
    int anchor = -1;
    ObjectId object = 0;
    int64_t offset = 0;
    Cell cell;
    bool loaded = false;
  };

  std::vector<Byte> inputs, outputs;
  std::vector<Value> result;
  Activity activity;
  uint64_t steps = 0;
  Identity identities = 0; // how many new ones it makes; they are numbered from the first
  std::vector<ArgumentBounds> bounds;
  bool anyKnownBytes = false; // it ran with known inputs forgotten, so it covers all of them
};

// The arguments of a call, with pointers into the stack made relative.
struct Signature {
  std::string key;
  std::vector<std::pair<ObjectId, int64_t>> anchors;
  std::vector<ArgumentBounds> bounds;
};

class Memoiser {
public:
  // Runs a function's body. False if no path returns.
  using Runner = std::function<bool(Function &, Invocation &)>;

  Memoiser(bool enabled, Memory &memory, Domain &domain, Traces &traces, Findings &findings,
           Obligations &obligations, Rules &rules, Budget &budget, Path &path)
      : enabled(enabled), memory(memory), domain(domain), traces(traces), findings(findings),
        obligations(obligations), rules(rules), budget(budget), path(path) {}

  // Has the effect of `run`, which it calls unless a memo applies.
  bool runOrReplay(Function &function, Invocation &call, const Runner &run);
  // For when something changes that memos do not record, such as the pins or a summary object.
  void forget() {
    buckets.clear();
    bytes = 0;
  }

private:
  struct Bucket {
    std::deque<Memo> memos; // the most recently used first
    bool forgettingFailed = false;
  };
  enum class Match : uint8_t { No, ButForKnownBytes, Yes };

  std::optional<Signature> signatureOf(const Function &function, const Invocation &call);
  Match match(const Memo &memo, const Signature &signature);
  std::optional<Memo> record(Function &function, Invocation &call, const Signature &signature,
                             const Runner &run, bool &returned);
  std::optional<Memo> generalise(Function &function, const Invocation &call,
                                 const Signature &signature, const Memo &similar,
                                 const Runner &run);
  void replay(const Memo &memo, const Signature &signature, Invocation &call);
  std::pair<Object *, int64_t> locate(const Memo::Byte &byte, const Signature &signature);
  bool onStack(RegionId region) const { return region && pointsIntoStack(domain.regions[region]); }

  bool enabled;
  Memory &memory;
  Domain &domain;
  Traces &traces;
  Findings &findings;
  Obligations &obligations;
  Rules &rules;
  Budget &budget;
  Path &path;
  std::unordered_map<std::string, Bucket> buckets;
  size_t bytes = 0;
};

} // namespace engine
