// The program in the form that the interpreter runs: LLVM IR with vectors and aggregates split
// into scalars, and with every value that outlives its block kept in memory. Memory is then the
// only state that has to be joined where paths meet.
#pragma once

#include "domain/Domain.h"
#include "memory/Variable.h"

#include <deque>
#include <optional>
#include <set>
#include <string>

namespace engine {

using BlockId = uint32_t;
constexpr BlockId NoBlock = ~0U;

struct SiteInfo {
  std::string File;
  unsigned Line = 0, Column = 0;
  std::string Fn;
  bool Waived = false; // by SPLIT_TIMING_OK
  LabelSet Seen = 0;
  bool Ran = false;
  bool BoundsWaived = false; // by SPLIT_BOUNDS_OK
  bool Accessed = false;     // through a pointer or an index
};

/// One scalar of a value, and where it lies when that value is in memory.
struct Slot {
  Register Reg = 0;
  unsigned Width = 0, Offset = 0;
};
using SlotList = std::vector<Slot>;

struct CallShape {
  Register Callee = 0;
  std::vector<SlotList> Arguments;
  SlotList Result;
  std::vector<bool> IsPointer = {}; // for each argument, as the calling convention passes it
  bool HasBody = false, InLoop = false;
  /// Of a call with variable arguments: how many are named, and how many in all come before the
  /// first further one that is no integer and no pointer.
  size_t Named = 0, Words = 0;
  uint64_t ResultInMemory = 0; // its size, if a first argument that the source lacks points to it
};

struct CodeBlock {
  enum class Terminator : uint8_t { Jump, Branch, Return, Unreachable };

  std::vector<Operation> Ops;
  Terminator End = Terminator::Unreachable;
  Register Condition = 0;
  unsigned ConditionWidth = 1;
  std::vector<std::pair<uint64_t, BlockId>> Cases;
  BlockId Otherwise = NoBlock;
  SiteId Site = 0;
  bool Epilogue = false;
  bool Endless = false; // the header of a loop that no edge leaves

  // Filled in by orderBlocks. Every block of a loop comes before every exit from it.
  std::vector<BlockId> Successors;
  std::vector<Edge> Edges; // one for each successor
  unsigned Position = 0;
  BlockId Loop = NoBlock;      // the header of the innermost loop around it, or itself
  BlockId OuterLoop = NoBlock; // of a header
  unsigned LoopEnd = 0;        // of a header: the position of its back edges
  BlockId Join = NoBlock;      // the immediate post-dominator
};

struct SecretRange {
  uint32_t Begin = 0, End = 0;
  bool IsPointer = false;
  std::string Name;
  SiteId Site = 0;
};

/// A struct, with those of its members, at any depth, that give a pointer their bounds.
struct StructLayout {
  int64_t Size = 0;
  std::set<std::pair<int64_t, int64_t>> Members;
};

struct LocalVariable {
  Variable Var;
  Register Addr = 0;
  bool FixedSize = true;
  /// Of a variable-length array: what aligning it may cost, and its most bytes in the running call.
  int64_t Slack = 0, Largest = 0;
  BlockId DeclaredIn = 0;
  ObjectId LastObject = 0; // that `Addr` points to
};

constexpr const char *FurtherName = "the variable arguments";

struct IrParameter {
  SlotList Slots;
  bool IsPointer = false;    // in the IR, whatever it is in the source
  bool PointsToCopy = false; // `byval`: the source passes what it points to
};

struct Function {
  std::string Name;
  SiteId Site = 0;
  bool Defined = false, Lowered = false, ReturnsInMemory = false;
  bool InLibrary = false; // it is one of partitioner/libc
  /// The numbers of its `restrict` parameters, until a call may have broken that promise.
  std::vector<size_t> Restricted;
  Function *CopyOf = nullptr, *Deeper = nullptr;
  /// The local that holds the variable arguments, and where the first of them lies in it.
  LocalVariable *Further = nullptr;
  unsigned FurtherStart = 0;
  std::vector<IrParameter> Parameters;
  std::vector<RowFinder> RowsBehind; // by the parameters of the source
  SlotList Result;
  std::deque<LocalVariable> Locals;
  std::vector<CodeBlock> Blocks;
  /// A recursive call runs in a copy, so one set of registers is enough. Constants are among them.
  std::vector<Value> Registers;
  std::vector<std::vector<Register>> Lists;
  std::vector<CallShape> Calls;
  std::vector<StructLayout> Layouts;
  std::vector<std::string> Messages;
  std::vector<std::vector<SecretRange>> Secrets;
  std::vector<const PointerLayout *> Pointees;
  bool UsesOwnersAlone = true; // it has kept within the owners that its arguments point to
  uint64_t MostWork = 0;       // of one call, with its proofs
  bool SetsOwner = false;      // so what it allocates is likely to be folded
  bool HasStatements = false;
  bool Wrapper = false; // calls a function with a body outside any loop
  std::set<int> RepeatingStatements;

  bool Running = false;
  std::optional<uint64_t> Cost; // steps of its last run
  uint64_t Hits = 0, Misses = 0;
  uint64_t SymbolicWork = 0; // in calls that only their symbols kept from being remembered
  bool NeedsSymbols = false;
  bool Suspect = false;       // an earlier try may have lost a bound here
  uint64_t FruitlessWork = 0; // in recorded calls that had nothing to cut or to cache
  std::set<Function *> Callees;
  unsigned Height = 0;    // the most frames that a call of it has had at once
  int64_t ArrayBytes = 0; // the most that the variable-length arrays in those have taken

  Function &original() { return CopyOf ? *CopyOf : *this; }

  bool inLoop(BlockId Block, BlockId Header) const {
    return Blocks[Header].Position <= Blocks[Block].Position &&
           Blocks[Block].Position < Blocks[Header].LoopEnd;
  }
};

/// Finds the loops, an order in which to run blocks, and the post-dominators.
void orderBlocks(Function &Fn);

} // namespace engine
