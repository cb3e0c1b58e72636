// Undecided branches. Paths run in the order of their blocks and are joined wherever they meet,
// so the work does not grow with the number of paths. A loop is unrolled while a known counter
// bounds it, and is otherwise widened to a fixed point.
#include "interpret/Interpreter.h"

namespace engine {

namespace {

// How far a loop is unrolled. After that it is widened, which is as sound but less precise.
struct Allowance {
  unsigned iterations;
  uint64_t work;
};

// A counted loop with an undecided exit is unrolled while it stays within either: the first is for
// a light body over a buffer, and the second for a heavy body over a few blocks.
constexpr Allowance Allowances[] = {{4096, 600'000}, {16, 20'000'000}};

// A loop whose every branch is known is executed until it has used up both of these. The work is
// a fiftieth of the default budget, so that one such loop cannot spend it.
constexpr Allowance KnownLoop{4096, 20'000'000};

// Notices when a loop that is being executed goes on for too long.
class LoopWatch {
public:
  void arrive(BlockId header, bool again, uint64_t work) {
    auto run = std::ranges::find(runs, header, &Run::header);
    if (run == runs.end())
      run = runs.insert(run, {header, 0, work});
    if (!again)
      *run = {header, 0, work};
    if (++run->iterations > KnownLoop.iterations && work - run->workAtStart > KnownLoop.work)
      overlong = header;
  }

  // Whether to take this block's branch as undecided, so that the loop is joined instead.
  bool stopsAt(const Function &function, BlockId id) {
    if (overlong == NoBlock || !function.inLoop(id, overlong))
      return false;
    const Block &block = function.blocks[id];
    const auto inside = [&](BlockId next) { return function.inLoop(next, overlong); };
    if (block.join != NoBlock && std::ranges::all_of(block.successors, inside))
      return false;
    overlong = NoBlock;
    return true;
  }

private:
  struct Run {
    BlockId header;
    unsigned iterations;
    uint64_t workAtStart;
  };
  std::vector<Run> runs;
  BlockId overlong = NoBlock;
};

bool equivalent(const Delta &a, const Delta &b) {
  return std::ranges::equal(a, b, [](const Change &x, const Change &y) {
    return x.place == y.place && x.after.equivalent(y.after);
  });
}

} // namespace

// The paths from an undecided branch to its post-dominator.
struct Interpreter::Branching {
  struct Pending {
    BlockId from, to;
    Delta delta;
  };
  struct Loop {
    uint64_t workAtStart = 0;
    unsigned iterations = 0;
    bool forked = false, counted = false; // in this iteration
    std::optional<Delta> head = {};       // set once it is no longer unrolled
    size_t forksAtHead = 0;
  };

  Memory::Epoch epoch;
  BlockId join;
  std::vector<std::pair<Time, Taint>> forks = {}; // the conditions so far, whenever they grew
  std::map<unsigned, Pending> waiting = {};
  std::optional<Delta> arrived = {};
  std::map<BlockId, Loop> loops = {};
  bool widened = false;

  // A write can depend only on the branches before it.
  Taint decidedBy(Time stamp) const {
    for (auto fork = forks.rbegin(); fork != forks.rend(); ++fork)
      if (fork->first <= stamp)
        return fork->second;
    return {};
  }
  bool waitsBefore(unsigned rank) const {
    return !waiting.empty() && waiting.begin()->first < rank;
  }
};

unsigned Interpreter::rank(BlockId from, BlockId to) const {
  const Block &target = path.frame->function.blocks[to];
  return target.loop == to && path.frame->function.inLoop(from, to) ? target.loopEnd
                                                                    : target.position;
}

// Runs one path from `to`. True if it returns from the function; false if it waits or ends.
bool Interpreter::follow(BlockId from, BlockId to, Branching *open) {
  const Function &function = path.frame->function;
  for (LoopWatch watch;;) {
    const Block &block = function.blocks[to];
    if (block.loop == to)
      watch.arrive(to, function.inLoop(from, to), budget.work);
    if (open && block.loop == to && !open->loops.empty() && !iterate(*open, from, to))
      return false;
    if (!execute(block))
      return false;
    from = std::exchange(to, block.otherwise);
    if (block.end == Block::End::Return || block.end == Block::End::Unreachable)
      return block.end == Block::End::Return;

    if (const Value &test = registers[block.condition];
        test.known() && !watch.stopsAt(function, from)) {
      for (auto [value, target] : block.cases)
        if (value == test.bits)
          to = target;
      if (open && block.end == Block::End::Branch)
        for (auto &[header, loop] : open->loops)
          for (const BlockId successor : block.successors)
            loop.counted |= function.inLoop(from, header) && !function.inLoop(successor, header);
    } else {
      const Taint taint = rules.checkBranch(test.taint(), block.site);
      // With a path waiting inside it, a branch of its own would run the same blocks twice.
      if (open && (block.join == open->join || block.join == NoBlock ||
                   open->waitsBefore(rank(from, block.join)))) {
        fork(*open, from, taint);
        return false;
      }
      if (!explore(from, taint))
        return false;
      to = block.join;
    }
    if (open && (to == open->join || open->waitsBefore(rank(from, to) + 1))) {
      enqueue(*open, from, to, memory.changes(open->epoch));
      return false;
    }
  }
}

// Runs all sides of a branch and leaves their join in memory. False if none gets there.
bool Interpreter::explore(BlockId from, Taint taint) {
  const Function &function = path.frame->function;
  Branching open{memory.beginEpoch(), function.blocks[from].join};
  const Taint outer = path.control;
  path.undecided++;
  fork(open, from, taint);
  while (!open.waiting.empty()) {
    const Branching::Pending side = std::move(open.waiting.extract(open.waiting.begin()).mapped());
    // A statement's writes are labelled from memory, so it must end before memory changes paths.
    const std::vector<Op> &ops = function.blocks[side.to].ops;
    const auto next = std::ranges::find(ops, Code::Statement, &Op::code);
    if (path.frame->statement && next != ops.end() && next->constant != *path.frame->statement)
      leaveStatement();
    memory.rollBack(open.epoch);
    memory.reapply(side.delta);
    if (path.frame->facts >= 0 && !path.frame->statement && next != ops.end())
      enterStatement(int(next->constant));
    follow(side.from, side.to, &open);
  }
  memory.endEpoch(open.epoch);
  path.undecided--;
  path.control = outer;
  if (!open.arrived)
    return false;
  // What a loop leaves depends on how often it ran, even if only one path comes out of it.
  if (open.widened)
    for (Change &change : *open.arrived)
      change.after = domain.join(change.after, change.after, open.decidedBy(change.after.stamp));
  memory.reapply(*open.arrived);
  return true;
}

void Interpreter::fork(Branching &open, BlockId from, Taint taint) {
  const Function &function = path.frame->function;
  path.control.add(taint);
  Taint all = open.forks.empty() ? Taint{} : open.forks.back().second;
  if (open.forks.empty() || without(taint.label, all.label)) {
    all.add(taint);
    open.forks.emplace_back(memory.tick(), all);
  }
  for (BlockId header = function.blocks[from].loop; header != NoBlock;
       header = function.blocks[header].outerLoop) {
    Branching::Loop &loop =
        open.loops.try_emplace(header, Branching::Loop{budget.work}).first->second;
    loop.forked = true;
    // A known condition is taken as undecided only in order to stop unrolling.
    if (registers[function.blocks[from].condition].known() && !loop.head)
      loop.head.emplace();
  }
  const Delta delta = memory.changes(open.epoch);
  const Block &block = function.blocks[from];
  for (size_t i = 0; i < block.successors.size(); i++)
    if (std::optional<Delta> taken = assume(block, block.edges[i], delta))
      enqueue(open, from, block.successors[i], std::move(*taken));
}

// The state in which a path takes an edge, or nothing if it cannot. A condition is not tied to the
// bytes that it was computed from, so memory is not narrowed with it.
std::optional<Delta> Interpreter::assume(const Block &block, const Edge &edge,
                                         const Delta &delta) const {
  const Value &test = registers[block.condition];
  // A known condition is here only to be widened, and later iterations may take any edge.
  if (!test.known() && !Domain::assume(test, edge))
    return std::nullopt;
  return delta;
}

void Interpreter::enqueue(Branching &open, BlockId from, BlockId to, Delta delta) {
  budget.work += delta.size() / 2;
  const bool first = to == open.join ? !open.arrived : !open.waiting.contains(rank(from, to));
  if (first && to == open.join)
    open.arrived.emplace();
  Delta &earlier = to == open.join
                       ? *open.arrived
                       : open.waiting.try_emplace(rank(from, to), Branching::Pending{from, to, {}})
                             .first->second.delta;
  if (first) {
    earlier = std::move(delta);
    return;
  }
  // What the other returns left unwritten is no input of the statement that happens to be last.
  if (path.frame->function.blocks[to].epilogue)
    leaveStatement();
  earlier = memory.merge(earlier, delta, [&](const Cell &a, const Cell &b) {
    return domain.join(a, b,
                       a.stamp == b.stamp ? Taint{} : open.decidedBy(std::max(a.stamp, b.stamp)));
  });
}

// False if another iteration would show nothing new.
bool Interpreter::iterate(Branching &open, BlockId from, BlockId header) {
  const auto found = open.loops.find(header);
  if (found == open.loops.end())
    return true;
  if (!path.frame->function.inLoop(from, header)) {
    open.loops.erase(found);
    return true;
  }
  Branching::Loop &loop = found->second;
  const bool forked = std::exchange(loop.forked, false);
  const bool counted = std::exchange(loop.counted, false);
  if (!loop.head) {
    const bool affordable = std::ranges::any_of(Allowances, [&](Allowance most) {
      return loop.iterations < most.iterations && budget.work - loop.workAtStart < most.work;
    });
    // The first iteration began before the branch, so whether it is counted is not yet known.
    if (!forked || loop.iterations++ == 0 || (counted && affordable))
      return true;
  }

  Delta now = memory.changes(open.epoch);
  budget.work += now.size();
  open.widened = true;
  if (loop.head) {
    // Within the loop a value is that of its own iteration, so the conditions are not added yet.
    now = memory.merge(*loop.head, now,
                       [&](const Cell &a, const Cell &b) { return domain.widen(a, b); });
    if (equivalent(now, *loop.head) && loop.forksAtHead == open.forks.size())
      return false;
    memory.rollBack(open.epoch);
    memory.reapply(now);
  }
  loop.head = std::move(now);
  loop.forksAtHead = open.forks.size();
  return true;
}

} // namespace engine
