// The program in the form that the interpreter runs: LLVM IR with vectors and aggregates split
// into scalars, and with every value that outlives its block kept in memory. Memory is then the
// only state that has to be joined where paths meet.
#pragma once

#include "ranges.h"
#include "request.h"
#include "value.h"

#include <deque>
#include <optional>
#include <set>
#include <string>

using Register = uint32_t;
using SiteId = uint32_t;
using BlockId = uint32_t;
constexpr BlockId NoBlock = ~0U;

struct Site {
  std::string file;
  unsigned line = 0, column = 0;
  std::string function;
  bool waived = false; // by SPLIT_TIMING_OK
  Label seen = 0;
  bool ran = false, hostIndex = false;
};

enum class Code : uint8_t {
  // out = a op b
  Add,
  Sub,
  Mul,
  UDiv,
  SDiv,
  URem,
  SRem,
  Shl,
  LShr,
  AShr,
  And,
  Or,
  Xor,
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  SignedLess,
  SignedLessOrEqual,
  Resize,      // a, truncated or extended with zeros
  SignExtend,  // a, which is `constant` bits wide
  Select,      // a ? b : c, as the source wrote it
  Blend,       // a ? b : c, inside an operation that has no branch
  Mix,         // some function of `lists[constant]`
  MixDividing, // the same, in a time that depends on them
  Pick,        // lists[constant][a], or b if there is no such element
  Garbage,     // what no path has written
  Offset,      // a + constant
  Index,       // a + b * constant
  Narrow,      // a, at the start of a member of `constant` bytes
  View,        // a, pointing at a SPLIT_SECRET field
  Load,        // *(a + constant)
  LoadPointer,
  LoadToUpdate, // the unit of a bit-field that is about to be set
  Store,        // *(a + constant) = b
  Forget,       // local `constant` is declared anew
  Allocate,     // the same, with a * b bytes
  Classify,     // a holds `secrets[constant]`
  Call,         // calls[constant]
  Statement,    // statement `constant` begins
  Unsupported,  // messages[constant]
};

// The `constant` of a shift that gives zero when its amount is the width. In C that is undefined.
constexpr int64_t MayShiftAllOut = 1;

struct Op {
  Code code;
  uint8_t width = 0;
  Register out = 0, a = 0, b = 0, c = 0;
  int64_t constant = 0;
  SiteId site = 0;
  IndexRange range = {}; // of an Index
  // The last answer of an operation that would otherwise search a table.
  mutable std::array<int64_t, 2> asked{-1, -1}, answer{};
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

struct Variable {
  enum class Storage : uint8_t { Local, Parameter, Global, Heap, Temporary };

  Storage storage = Storage::Temporary;
  std::string name;
  SiteId site = 0;
  uint32_t size = 0;
  bool carried = false; // stands for a register, so it is written before it is read
  mutable bool partlyWritten = false;
  std::vector<Range> scalars = {}; // in optimised IR: the members of a struct in no array
};

struct Local {
  Variable variable;
  Register address = 0;
  bool fixedSize = true;
  ObjectId lastObject = 0; // that `address` points to
};

struct Function {
  std::string name;
  SiteId site = 0;
  bool defined = false, lowered = false, returnsInMemory = false;
  std::vector<Slots> parameters;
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
