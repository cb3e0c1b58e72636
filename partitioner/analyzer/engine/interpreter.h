// Runs one call of an entry on abstract values. Known control flow is executed; the sides of an
// undecided branch are each run and then joined, with its condition's label on what differs.
#pragma once

#include "memo.h"
#include "world.h"

#include <chrono>
#include <utility>

struct Invocation {
  SiteId site = 0;
  std::vector<Value> arguments = {}; // every slot of every argument
  const Call *shape = nullptr;
  std::vector<Value> result = {};

  size_t count() const { return shape ? shape->arguments.size() : 0; }
  // The first slot of an argument. Throws GiveUp if the call has too few.
  const Value &operator[](size_t argument) const;
};

// A number of bytes: exactly `most`, or any number up to it.
struct Extent {
  int64_t most = Target::Unbounded;
  bool exact = false;
  Taint taint = {};

  static Extent of(uint64_t size) {
    return {int64_t(std::min<uint64_t>(size, Target::Unbounded)), true};
  }
};

struct Declassified {
  Identity identity;
  TraceId trace;
  SiteId site;
};

class Interpreter {
public:
  explicit Interpreter(World &world);

  // False if no path returns.
  bool runEntry(const EntrySpec &entry, Function &function, Invocation &call);
  // Marks bytes SPLIT_SECRET, now and whatever is stored in them later.
  void classify(Object &object, int64_t begin, int64_t end, bool pointer, TraceId origin);
  void classify(Object &object, int64_t base, const std::vector<SecretRange> &ranges);
  // A byte as a load sees it.
  Cell fetch(Object &object, int64_t offset, bool slack = false);
  void put(Object &object, int64_t offset, Cell cell, SiteId site);
  void forgetMemos() { memos = {}; }

  // Of the last entry.
  Activity activity;
  std::vector<FrameFacts> frames;
  std::vector<Declassified> declassified;
  std::map<ObjectId, int64_t> allocated;
  // `steps` counts remembered calls as if they had run; `work` does not.
  uint64_t steps = 0, work = 0;
  // Each allocation site, with the byte that says whether it is live.
  std::map<ObjectId, ObjectId> liveness;

private:
  struct Frame {
    Function &function;
    Frame *caller;
    ContextId context;
    SiteId call;
    size_t firstObject;
    uint64_t workAtStart;
    unsigned depth;
    int facts = -1; // index into `frames`
    std::optional<int> statement = {};
    Memory::Scope scope = {};
    Activity outer = {};
    uint64_t stepsAtStatement = 0;
  };
  struct Branching;
  struct Span {
    Object *object;
    int64_t begin, end;
    bool exactStart;
  };
  using Builtin = bool (Interpreter::*)(Invocation &);

  // execute.cpp
  bool execute(const Block &block);
  Value choose(const Op &op, const Value &test, const Value &yes, const Value &no);
  Value mix(const Op &op);
  Value pick(const Op &op);
  Value narrow(const Op &op);
  Target amongArrays(Target target);
  Value confine(Value pointer);
  void redeclare(const Op &op);
  void enterStatement(int index);
  void leaveStatement();
  void spend(uint64_t amount) {
    steps += amount;
    work += amount;
    if (work > nextCheck)
      checkBudget();
  }
  void checkBudget();

  // rules.cpp
  Taint timing(const char *rule, Taint taint, SiteId site, const char *message, const char *fix);
  Taint condition(Taint taint, SiteId site, const char *message = "branch on a secret");
  Taint addressing(const Value &pointer, SiteId site);
  void dividing(Taint taint, SiteId site);
  void meet(Value &value, SiteId site, Taint a = {}, Taint b = {});
  Taint meet(Taint taint, SiteId site, Taint a = {}, Taint b = {});
  void report(const char *rule, Taint taint, SiteId site, const std::string &message,
              const std::string &fix);
  bool refuse(SiteId site, const std::string &message, const std::string &fix);
  void declassify(Cell &cell, SiteId site, bool exported);

  // control.cpp
  bool follow(BlockId from, BlockId to, Branching *open);
  bool explore(BlockId from, Taint taint);
  void fork(Branching &open, BlockId from, Taint taint);
  void park(Branching &open, BlockId from, BlockId to, Delta delta);
  bool goesRound(Branching &open, BlockId from, BlockId header);
  unsigned rank(BlockId from, BlockId to) const;

  // access.cpp
  bool load(const Op &op);
  bool store(const Op &op);
  bool gather(const Value &pointer, int64_t offset, int64_t size, Cell *into, SiteId site,
              bool loadsPointer = false);
  bool scatter(const Value &pointer, int64_t offset, int64_t size, Cell *from, SiteId site,
               Traces::Kind kind = Traces::Kind::Store);
  template <typename Visit>
  bool eachPlace(const Value &pointer, int64_t offset, int64_t size, SiteId site, Visit visit);
  bool hasSlack(const Value &pointer, int64_t offset, int64_t size, SiteId site);
  bool dereferences(const Value &pointer, SiteId site);
  bool usable(const Object &object, SiteId site);
  bool outOfBounds(const Object &object, SiteId site);
  void putWeakly(Object &object, int64_t offset, const Cell &cell, Taint choice, SiteId site,
                 bool indexed);
  Cell stored(Cell cell, const Value &pointer, const Object &into, SiteId site, Traces::Kind kind);
  Cell viewed(Cell cell, const Value &pointer, bool isPointer = false);
  TraceId unwritten(const Variable &variable);

  // blocks.cpp: ranges of memory whose length may be unknown
  Extent extent(const Value &count, uint64_t scale, SiteId site);
  std::optional<std::vector<Span>> reach(const Value &pointer, const Extent &extent, SiteId site);
  std::optional<Cell> summarise(const Value &pointer, const Extent &extent, SiteId site);
  bool fill(const Value &pointer, const Extent &extent, const Cell &cell, SiteId site);
  bool copy(const Value &to, const Value &from, const Extent &extent, SiteId site);

  // calls.cpp
  bool call(const Op &op);
  bool callAnyOf(const std::vector<Function *> &callees, const Value &pointer, Invocation &call);
  bool invoke(Function &function, Invocation &call);
  bool invokeInHost(Function &function, Invocation &call);
  bool dispatch(Function &function, Invocation &call);
  bool run(Function &function, Invocation &call, int facts = -1);
  int frameFor(Function &function, const Invocation &call);
  bool declassifyAfter(const Function &callee, Invocation &call);

  // memo.cpp
  bool runOrRecall(Function &function, Invocation &call);
  std::optional<Signature> sign(const Function &function, const Invocation &call);
  enum class Match : uint8_t { No, ButForKnownBytes, Yes };
  Match match(const Memo &memo, const Signature &signature);
  std::optional<Memo> record(Function &function, Invocation &call, const Signature &signature,
                             bool &returned);
  std::optional<Memo> generalise(Function &function, const Invocation &call,
                                 const Signature &signature, const Memo &similar);
  void replay(const Memo &memo, const Signature &signature, Invocation &call);
  std::pair<Object *, int64_t> locate(const Memo::Byte &byte, const Signature &signature);
  bool pointsIntoStack(RegionId region) const;

  // builtins.cpp
  static Builtin builtinNamed(const std::string &name);
  void answer(Invocation &call, Taint taint);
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

  // contracts.cpp: what annotations and specs declare
  bool drawRandom(const Function &function, Invocation &call);
  bool applyContract(const Function &function, const Contract &contract, Invocation &call);
  bool transferKind(const AccessSpec &access, bool reads, Taint flow, Invocation &call);
  bool declassifyBytes(Invocation &call);
  bool declassifyAt(const Value &pointer, const Extent &extent, SiteId site, bool exported);
  bool forgeBytes(Invocation &call);
  bool endorseBytes(Invocation &call);
  bool classifyBytes(Invocation &call);
  bool expectPublic(Invocation &call);
  bool expectTrusted(Invocation &call);
  bool relabel(Invocation &call, Label drop, Taint add);

  World &world;
  Memory &memory;
  Domain &domain;
  Traces &traces;
  Findings &findings;
  std::deque<Site> &sites;
  const EntrySpec *entry = nullptr;
  Frame *frame = nullptr;
  Value *registers = nullptr;
  Taint control;          // of all the undecided branches that are open
  unsigned undecided = 0; // how many those are
  bool inHost = false;
  Memos memos;
  std::map<std::pair<ContextId, SiteId>, ObjectId> allocations;
  std::deque<Variable> heapVariables;
  uint64_t nextCheck = 0, workAtEntry = 0;
  std::chrono::steady_clock::time_point started, lastProgress;
  struct {
    std::tuple<TraceId, ContextId, SiteId, const Variable *, Traces::Kind> step;
    TraceId trace = 0;
  } lastSteps[256] = {};
  struct {
    const Variable *variable = nullptr;
    TraceId trace = 0;
  } lastUnwritten;
};
