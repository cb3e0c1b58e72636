// Undecided branches. Paths run in the order of their blocks and are joined wherever they meet,
// so the work does not grow with the number of paths. A loop is unrolled while a known counter
// bounds it, and is otherwise widened to a fixed point.
#include "interpret/Interpreter.h"

namespace engine {

namespace {

/// How far a loop is unrolled. After that it is widened, which is as sound but less precise.
struct Allowance {
  unsigned Iterations;
  uint64_t Work;
};

/// A counted loop with an undecided exit is unrolled while it stays within either: the first is for
/// a light body over a buffer, and the second for a heavy body over a few blocks.
constexpr Allowance Allowances[] = {{4096, 600'000}, {16, 20'000'000}};

/// A loop whose every branch is known is executed until it has used up both of these. The work is
/// a fiftieth of the default budget, so that one such loop cannot spend it.
constexpr Allowance KnownLoop{4096, 20'000'000};

/// A thorough analysis also unrolls a loop whose test ranges over no more values than this.
constexpr unsigned ShortLoop = 256;

/// How far apart the two numbers are whose comparison ends a block, or zero.
uint64_t distanceIn(const CodeBlock &Block, const Value *Registers) {
  const auto Test = std::ranges::find(Block.Ops, Block.Condition, &Operation::Out);
  if (Test == Block.Ops.end() || Test->Code < Opcode::Equal ||
      Test->Code > Opcode::SignedLessOrEqual)
    return 0;
  const Value &A = Registers[Test->A], &B = Registers[Test->B];
  return A.known() && B.known() ? uint64_t(magnitude(signExtend(A.Bits - B.Bits, Test->Width))) : 0;
}

/// Whether a block only tests the outcome of `a && b`, and leaves the loop on it.
bool endsConjunction(const Function &Fn, BlockId Id, BlockId Header) {
  const CodeBlock &Block = Fn.Blocks[Id];
  const auto Computes = [](const Operation &Op) {
    return Op.Code != Opcode::Statement && (Op.Code != Opcode::Load || Op.Width != 1);
  };
  return std::ranges::none_of(Block.Ops, Computes) &&
         std::ranges::any_of(Block.Successors, [&](BlockId To) { return !Fn.inLoop(To, Header); });
}

/// Notices when a loop that is being executed goes on for too long.
class LoopWatch {
public:
  void arrive(BlockId Header, bool Again, uint64_t Work) {
    auto Run = std::ranges::find(Runs, Header, &Run::Header);
    if (Run == Runs.end())
      Run = Runs.insert(Run, {Header, 0, Work});
    if (!Again)
      *Run = {Header, 0, Work};
    if (++Run->Iterations > KnownLoop.Iterations && Work - Run->WorkAtStart > KnownLoop.Work)
      Overlong = Header;
  }

  // Whether to take this block's branch as undecided, so that the loop is joined instead.
  bool stopsAt(const Function &Fn, BlockId Id) {
    if (Overlong == NoBlock || !Fn.inLoop(Id, Overlong))
      return false;
    const CodeBlock &Block = Fn.Blocks[Id];
    const auto Inside = [&](BlockId Next) { return Fn.inLoop(Next, Overlong); };
    if (Block.Join != NoBlock && std::ranges::all_of(Block.Successors, Inside))
      return false;
    Overlong = NoBlock;
    return true;
  }

private:
  struct Run {
    BlockId Header;
    unsigned Iterations;
    uint64_t WorkAtStart;
  };
  std::vector<Run> Runs;
  BlockId Overlong = NoBlock;
};

} // namespace

/// The paths from an undecided branch to its post-dominator.
struct Interpreter::Branching {
  struct Pending {
    BlockId From, To;
    Delta Diff;
    PathFacts Facts;
  };
  struct Loop {
    uint64_t WorkAtStart = 0;
    unsigned Iterations = 0;
    bool Forked = false, Counted = false; // in this iteration
    bool Overlong = false;
    uint64_t Distance = 0, Remaining = 0; // of its counter from its bound; iterations
    Int Spread = Infinite;                // of its last open test
    std::optional<Delta> Previous = {};
    // Set once it is no longer unrolled. Each pass then covers the last, and so replaces what that
    // one left: the paths out of the loop, and the accesses that it could not prove.
    std::optional<LoopInvariant> Invariant = {};
    HeapModel::Widening Widening = {};
    std::map<unsigned, Pending> Waiting = {};
    std::optional<Pending> Arrived = {};
    size_t ForksAtHead = 0, Findings = 0;

    void count(uint64_t Now) {
      Counted = true;
      Remaining = Now < Distance ? Now / (Distance - Now) : 0;
      Distance = Now;
    }
    // Unrolling only a part of it would cost much and tell little.
    bool affordable(Allowance Most, uint64_t Work) const {
      const uint64_t Done = Work - WorkAtStart, Left = Iterations > 2 ? Remaining : 0;
      return Left < Most.Iterations && Iterations + Left < Most.Iterations &&
             Done + Done / std::max(Iterations, 1U) * Left < Most.Work;
    }
  };

  Memory::Epoch Epoch;
  BlockId Join;
  std::vector<std::pair<Time, Taint>> Forks = {}; // the conditions so far, whenever they grew
  std::map<unsigned, Pending> Waiting = {};
  std::optional<Pending> Arrived = {};
  std::map<BlockId, Loop> Loops = {};
  bool Widened = false;

  // A write can depend only on the branches before it.
  Taint decidedBy(Time Stamp) const {
    for (auto Fork = Forks.rbegin(); Fork != Forks.rend(); ++Fork)
      if (Fork->first <= Stamp)
        return Fork->second;
    return {};
  }
  bool waitsBefore(unsigned Rank) const {
    return !Waiting.empty() && Waiting.begin()->first < Rank;
  }
};

unsigned Interpreter::rank(BlockId From, BlockId To) const {
  const CodeBlock &Tgt = Path.Frame->Fn.Blocks[To];
  return Tgt.Loop == To && Path.Frame->Fn.inLoop(From, To) ? Tgt.LoopEnd : Tgt.Position;
}

/// Runs one path from `To`. True if it returns from the function; false if it waits or ends.
bool Interpreter::follow(BlockId From, BlockId To, Branching *Open) {
  const Function &Fn = Path.Frame->Fn;
  for (LoopWatch Watch;;) {
    const CodeBlock &Block = Fn.Blocks[To];
    if (Block.Loop == To)
      Watch.arrive(To, Fn.inLoop(From, To), Budget.Work);
    if (Block.Endless) {
      Path.Actions.Effects |= Effect::Abort;
      Checker.checkStop(Block.Site);
    }
    if (Open && Block.Loop == To && !Open->Loops.empty() && !iterate(*Open, From, To))
      return false;
    const size_t Comparisons = Dom.Numbers.comparisons();
    if (!execute(Block))
      return false;
    From = std::exchange(To, Block.Otherwise);
    if (Block.End == CodeBlock::Terminator::Return ||
        Block.End == CodeBlock::Terminator::Unreachable)
      return Block.End == CodeBlock::Terminator::Return;

    if (const Value &Test = Registers[Block.Condition]; Test.known() && !Watch.stopsAt(Fn, From)) {
      for (auto [Case, Next] : Block.Cases)
        if (Case == Test.Bits)
          To = Next;
      // A test that only ranges decide may stay so for ever, and counts nothing.
      if (Open && Block.End == CodeBlock::Terminator::Branch &&
          Comparisons == Dom.Numbers.comparisons())
        for (auto &[Header, Loop] : Open->Loops)
          for (const BlockId Successor : Block.Successors)
            if (Fn.inLoop(From, Header) && !Loop.Counted &&
                (!Fn.inLoop(Successor, Header) ||
                 (Dom.Exacting && endsConjunction(Fn, Successor, Header))))
              Loop.count(distanceIn(Block, Registers));
    } else {
      const Taint T = Checker.checkBranch(Test.taint(), Block.Site);
      // With a path waiting inside it, a branch of its own would run the same blocks twice.
      if (Open && (Block.Join == Open->Join || Block.Join == NoBlock ||
                   Open->waitsBefore(rank(From, Block.Join)))) {
        fork(*Open, From, T);
        return false;
      }
      if (!explore(From, T))
        return false;
      To = Block.Join;
    }
    if (Open && (To == Open->Join || Open->waitsBefore(rank(From, To) + 1))) {
      enqueue(*Open, From, To, Mem.changes(Open->Epoch));
      return false;
    }
  }
}

/// Runs all sides of a branch and leaves their join in memory. False if none gets there.
bool Interpreter::explore(BlockId From, Taint T) {
  const Function &Fn = Path.Frame->Fn;
  Branching Open{Mem.beginEpoch(), Fn.Blocks[From].Join};
  const Taint Outer = Path.Control;
  Path.Undecided++;
  fork(Open, From, T);
  while (!Open.Waiting.empty()) {
    const Branching::Pending Side = std::move(Open.Waiting.extract(Open.Waiting.begin()).mapped());
    // A statement's writes are labelled from memory, so it must end before memory changes paths.
    const std::vector<Operation> &Ops = Fn.Blocks[Side.To].Ops;
    const auto Next = std::ranges::find(Ops, Opcode::Statement, &Operation::Code);
    if (Path.Frame->Statement && Next != Ops.end() && Next->Constant != *Path.Frame->Statement)
      leaveStatement();
    Mem.rollBack(Open.Epoch);
    Mem.reapply(Side.Diff);
    Dom.Numbers.Now = Side.Facts;
    if (Path.Frame->Facts >= 0 && !Path.Frame->Statement && Next != Ops.end())
      enterStatement(int(Next->Constant));
    follow(Side.From, Side.To, &Open);
  }
  Mem.endEpoch(Open.Epoch);
  Path.Undecided--;
  Path.Control = Outer;
  if (!Open.Arrived)
    return false;
  // What a loop leaves depends on how often it ran, even if only one path comes out of it.
  if (Open.Widened)
    for (ByteChange &Change : Open.Arrived->Diff)
      Change.After = Dom.join(Change.After, Change.After, Open.decidedBy(Change.After.Stamp));
  Mem.reapply(Open.Arrived->Diff);
  Dom.Numbers.Now = Open.Arrived->Facts;
  return true;
}

void Interpreter::fork(Branching &Open, BlockId From, Taint T) {
  const Function &Fn = Path.Frame->Fn;
  Path.Control.add(T);
  Taint All = Open.Forks.empty() ? Taint{} : Open.Forks.back().second;
  if (Open.Forks.empty() || without(T.Label, All.Label)) {
    All.add(T);
    Open.Forks.emplace_back(Mem.tick(), All);
  }
  const CodeBlock &Block = Fn.Blocks[From];
  const Value &Test = Registers[Block.Condition];
  const bool Short =
      std::exchange(Path.ReadText, false) || (Dom.Thorough && Dom.Numbers.LastSpread <= ShortLoop);
  for (BlockId Header = Fn.Blocks[From].Loop; Header != NoBlock;
       Header = Fn.Blocks[Header].OuterLoop) {
    Branching::Loop &Loop =
        Open.Loops.try_emplace(Header, Branching::Loop{Budget.Work}).first->second;
    Loop.Forked = true;
    // A known condition is taken as undecided only in order to stop unrolling.
    Loop.Overlong |= Test.known();
    if (std::ranges::all_of(Block.Successors, [&](BlockId To) { return Fn.inLoop(To, Header); }))
      continue;
    // A number that is divided until it is zero bounds a loop too.
    const Int Spread = Dom.Numbers.LastSpread, Earlier = std::exchange(Loop.Spread, Spread);
    const bool Shrinks = Dom.Exacting && finite(Earlier) && 2 * Spread <= Earlier;
    if (Dom.Thorough && Short && !Loop.Counted && !Shrinks && finite(Earlier) && Spread < Earlier)
      Loop.Remaining = uint64_t(Spread / (Earlier - Spread));
    Loop.Counted |= (Short || Shrinks) && Loop.Iterations <= ShortLoop;
  }
  const Delta Diff = Mem.changes(Open.Epoch);
  // If the loop's first test is open, its first iteration shows what it changes.
  if (Block.Loop == From)
    if (Branching::Loop &Loop = Open.Loops.at(From);
        !Loop.Iterations && !Loop.Invariant && !Loop.Previous) {
      Loop.Previous = Diff;
      Loop.Iterations++;
    }
  const Linear Number = Dom.Symbolic ? Dom.numberOf(Test, Block.ConditionWidth) : Linear::lost();
  for (size_t I = 0; I < Block.Successors.size(); I++)
    if (const Solver::Aside Back(Dom.Numbers); assume(Block, Block.Edges[I], Number))
      enqueue(Open, From, Block.Successors[I], Diff);
}

/// Adds to the facts of the path that it takes an edge. False if it cannot.
bool Interpreter::assume(const CodeBlock &Block, const Edge &E, const Linear &Number) {
  const Value &Test = Registers[Block.Condition];
  if (!Dom.assume(Test, E))
    return false;
  if (Test.known() || Number.Lost)
    return true;
  Solver &Numbers = Dom.Numbers;
  const Linear Natural = Numbers.interpret(Number, Block.ConditionWidth, false);
  std::vector<uint64_t> Values = E.Values;
  std::ranges::sort(Values);
  if (!E.Complement)
    return Numbers.assume(Natural, {Values.front(), Values.back()});
  if (Block.ConditionWidth == 1 && Values.size() == 1)
    return Numbers.assume(Natural, {!Values[0], !Values[0]});
  // Values are taken off both ends of the range.
  const auto Differs = [&](uint64_t Each) { return Numbers.assume(Natural, {}, Each); };
  return std::ranges::all_of(Values, Differs) &&
         std::all_of(Values.rbegin(), Values.rend(), Differs);
}

/// Joins the running path, whose memory is `B`, into another. `Facts` becomes what they share.
Delta Interpreter::merge(const Delta &A, PathFacts &Facts, const Delta &B,
                         const std::function<Taint(const Cell &, const Cell &)> &Choice) {
  Meeting Paths = Dom.Numbers.meet(Facts, Dom.Numbers.Now);
  const Solver::Aside Back(Dom.Numbers);
  Facts = Dom.Numbers.Now = Paths.Shared;
  return Mem.merge(A, B, [&](BytePlace, Scalar One, Scalar Other, std::span<Cell> Out) {
    Dom.join(One, Other, Out, Paths, Choice);
  });
}

void Interpreter::enqueue(Branching &Open, BlockId From, BlockId To, Delta Diff) {
  Budget.Work += Diff.size() / 2;
  if (To == Open.Join ? !Open.Arrived : !Open.Waiting.contains(rank(From, To))) {
    Branching::Pending First{From, To, std::move(Diff), Dom.Numbers.Now};
    if (To == Open.Join)
      Open.Arrived = std::move(First);
    else
      Open.Waiting.emplace(rank(From, To), std::move(First));
    return;
  }
  Branching::Pending &Earlier = To == Open.Join ? *Open.Arrived : Open.Waiting.at(rank(From, To));
  // What the other returns left unwritten is no input of the statement that happens to be last.
  if (Path.Frame->Fn.Blocks[To].Epilogue)
    leaveStatement();
  Earlier.Diff = merge(Earlier.Diff, Earlier.Facts, Diff, [&](const Cell &A, const Cell &B) {
    return A.Stamp == B.Stamp ? Taint{} : Open.decidedBy(std::max(A.Stamp, B.Stamp));
  });
}

bool Interpreter::isLive(BytePlace Place, BlockId Header) const {
  const CallFrame &Frame = *Path.Frame;
  if (Place.Obj < (Frame.FirstObject | Memory::StackBit))
    return true;
  const LocalVariable &Local = Frame.Fn.Locals[(Place.Obj ^ Memory::StackBit) - Frame.FirstObject];
  return Local.Var.Kind != Variable::Storage::Temporary &&
         !Frame.Fn.inLoop(Local.DeclaredIn, Header);
}

/// False if another iteration would show nothing new.
bool Interpreter::iterate(Branching &Open, BlockId From, BlockId Header) {
  const Function &Fn = Path.Frame->Fn;
  const bool Again = Fn.inLoop(From, Header);
  std::erase_if(Open.Loops, [&](const auto &Each) {
    return Fn.inLoop(Each.first, Header) && (Each.first != Header || !Again);
  });
  const auto Found = Open.Loops.find(Header);
  if (Found == Open.Loops.end())
    return true;
  Branching::Loop &Loop = Found->second;
  const bool Forked = std::exchange(Loop.Forked, false);
  const bool Counted = std::exchange(Loop.Counted, false);
  if (!Loop.Invariant) {
    const bool Affordable = std::ranges::any_of(
        Allowances, [&](Allowance Most) { return Loop.affordable(Most, Budget.Work); });
    // The first iteration began before the branch, so whether it is counted is not yet known.
    const bool First = Forked && Loop.Iterations++ == 0;
    if (!First && !Loop.Overlong && (!Forked || (Counted && Affordable))) {
      Loop.Previous.reset();
      return true;
    }
    if (!Loop.Previous) {
      Loop.Previous = Mem.changes(Open.Epoch);
      return true;
    }
  }

  const Delta Now = Mem.changes(Open.Epoch);
  Budget.Work += Now.size();
  Open.Widened = true;
  // Within the loop a value is that of its own iteration, so the conditions are not added yet.
  if (!Loop.Invariant) {
    Loop.Invariant.emplace(
        Mem, Dom, [this, Header](BytePlace Place) { return isLive(Place, Header); }, *Loop.Previous,
        Now, Hints[{Path.context(), Header}]);
    Loop.Widening = W.Heap.widening();
    Loop.Waiting = Open.Waiting;
    Loop.Arrived = Open.Arrived;
    Loop.Findings = W.Findings.All.size();
  } else if (Loop.Invariant->widen(Now, W.Findings.All.size() > Loop.Findings) ||
             Loop.ForksAtHead != Open.Forks.size()) {
    Open.Waiting = Loop.Waiting;
    Open.Arrived = Loop.Arrived;
    W.Findings.retract(Loop.Findings);
  } else {
    return false;
  }
  Mem.rollBack(Open.Epoch);
  Mem.reapply(Loop.Invariant->head());
  Loop.ForksAtHead = Open.Forks.size();
  return true;
}

} // namespace engine
