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

struct Site {
  std::string file;
  unsigned line = 0, column = 0;
  std::string function;
  bool waived = false; // by SPLIT_TIMING_OK
  Label seen = 0;
  bool ran = false;
  bool hostIndex = false; // the report lists it as an access that is assumed to be in bounds
};

// One scalar of a value, and where it lies when that value is in memory.
struct Slot {
  Register reg = 0;
  unsigned width = 0, offset = 0;
};
using Slots = std::vector<Slot>;

struct Call {
  Register callee = 0;
  std::vector<Slots> arguments;
  Slots result;
  bool hasBody = false, inLoop = false;
};

struct Block {
  enum class End : uint8_t { Jump, Branch, Return, Unreachable };

  std::vector<Op> ops;
  End end = End::Unreachable;
  Register condition = 0;
  std::vector<std::pair<uint64_t, BlockId>> cases;
  BlockId otherwise = NoBlock;
  SiteId site = 0;
  bool epilogue = false;

  // Filled in by orderBlocks. Every block of a loop comes before every exit from it.
  std::vector<BlockId> successors;
  std::vector<Edge> edges; // one for each successor
  unsigned position = 0;
  BlockId loop = NoBlock;      // the header of the innermost loop around it, or itself
  BlockId outerLoop = NoBlock; // of a header
  unsigned loopEnd = 0;        // of a header: the position of its back edges
  BlockId join = NoBlock;      // the immediate post-dominator
};

struct SecretRange {
  uint32_t begin = 0, end = 0;
  bool pointer = false;
  std::string name;
  SiteId site = 0;
};

struct Local {
  Variable variable;
  Register address = 0;
  bool fixedSize = true;
  ObjectId lastObject = 0; // that `address` points to
};

struct Parameter {
  Slots slots;
  bool isPointer = false;    // in the IR, whatever it is in the source
  bool pointsToCopy = false; // `byval`: the source passes what it points to
};

struct Function {
  std::string name;
  SiteId site = 0;
  bool defined = false, lowered = false, returnsInMemory = false;
  std::vector<Parameter> parameters;
  Slots result;
  std::deque<Local> locals;
  std::vector<Block> blocks;
  // There is no recursion, so one set of registers is enough. Constants are among them.
  std::vector<Value> registers;
  std::vector<std::vector<Register>> lists;
  std::vector<Call> calls;
  std::vector<std::string> messages;
  std::vector<std::vector<SecretRange>> secrets;
  bool hasStatements = false;
  bool wrapper = false; // calls a function with a body outside any loop
  std::set<int> repeatingStatements;

  bool running = false;
  std::optional<uint64_t> cost; // steps of its last run
  uint64_t hits = 0, misses = 0;
  std::set<Function *> callees;

  bool inLoop(BlockId block, BlockId header) const {
    return blocks[header].position <= blocks[block].position &&
           blocks[block].position < blocks[header].loopEnd;
  }
};

// Finds the loops, an order in which to run blocks, and the post-dominators.
void orderBlocks(Function &function);

} // namespace engine
