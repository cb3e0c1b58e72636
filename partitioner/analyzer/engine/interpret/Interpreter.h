// Runs one call of an entry on abstract values. Known control flow is executed; the sides of an
// undecided branch are each run and then joined, with its condition's label on what differs.
#pragma once

#include "interpret/Facts.h"
#include "interpret/World.h"

#include <utility>

namespace engine {

// A result of false means that no path goes on from here.
class Interpreter {
public:
  explicit Interpreter(World &world)
      : world(world), memory(world.memory), domain(world.domain), traces(world.traces),
        accessor(world.accessor), rules(world.rules), budget(world.budget), path(world.path) {}

  bool runEntry(const EntrySpec &spec, Function &function, Invocation &call);

  // Of the last entry.
  std::vector<FrameFacts> frames;

private:
  struct Branching;

  // Execute.cpp: the operations within a block
  bool execute(const Block &block);
  bool load(const Op &op);
  bool store(const Op &op);
  Value choose(const Op &op, const Value &test, const Value &yes, const Value &no);
  Value mix(const Op &op);
  Value pick(const Op &op);
  Value undefined(const Op &op);
  void redeclare(const Op &op);
  void enterStatement(int index);
  void leaveStatement();

  // Control.cpp: branches and loops
  bool follow(BlockId from, BlockId to, Branching *open);
  bool explore(BlockId from, Taint taint);
  void fork(Branching &open, BlockId from, Taint taint);
  std::optional<Delta> assume(const Block &block, const Edge &edge, const Delta &delta) const;
  void enqueue(Branching &open, BlockId from, BlockId to, Delta delta);
  bool iterate(Branching &open, BlockId from, BlockId header);
  unsigned rank(BlockId from, BlockId to) const;

  // Calls.cpp
  bool call(const Op &op);
  bool callAnyOf(const std::vector<Function *> &callees, const Value &pointer, Invocation &call);
  bool invoke(Function &function, Invocation &call);
  bool invokeInHost(Function &function, Invocation &call);
  bool dispatch(Function &function, Invocation &call);
  bool runOrReplay(Function &function, Invocation &call);
  bool run(Function &function, Invocation &call, int facts = -1);
  int frameFor(Function &function, const Invocation &call);

  World &world;
  Memory &memory;
  Domain &domain;
  Traces &traces;
  Accessor &accessor;
  Rules &rules;
  Budget &budget;
  Path &path;
  const EntrySpec *entry = nullptr;
  Value *registers = nullptr;
  bool inHost = false;
};

} // namespace engine
