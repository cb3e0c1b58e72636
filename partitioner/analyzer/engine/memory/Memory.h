// Objects of labelled bytes, which can be rolled back to run another path.
#pragma once

#include "domain/Value.h"
#include "memory/Variable.h"

#include <functional>

namespace engine {

struct Function;

struct Object {
  ObjectId id = 0;
  const Variable *variable = nullptr;
  Function *function = nullptr;
  std::vector<Cell> cells;
  Time birth = 0;
  int frame = -1;            // the recorded frame that owns it
  bool constant = false;     // never written, so reads of it need no bookkeeping
  bool external = false;     // declared, but defined nowhere
  bool summary = false;      // stands for several allocations, so no write replaces what it holds
  bool unsized = false;      // nothing bounds its real size
  bool mayBeSmaller = false; // it has the size of the largest that it may be
  TraceId secretOrigin = 0;
  // Optimised IR has lost the bounds of members, so these are given: the bytes in no array,
  // which a write at an unknown index cannot reach.
  const std::vector<Range> *scalars = nullptr;

  int64_t size() const { return int64_t(cells.size()); }
};

struct Place {
  ObjectId object = 0;
  uint32_t offset = 0;
  auto operator<=>(const Place &) const = default;
};

struct Change {
  Place place;
  Cell before, after;
};
// How one path differs from the start of its epoch, sorted by place.
using Delta = std::vector<Change>;

struct Read {
  Place place;
  Cell cell;
  bool loaded = false; // otherwise it only survives in a join
};

// What a scope read of the values before it, and what it may have written, sorted by place.
struct Footprint {
  std::vector<Read> reads;
  std::vector<Place> writes;
};

// There is one memory, which holds the path that is running. A clock stamps each write, and two
// kinds of bookkeeping follow from the stamps. Each kind nests, independently of the other.
//
// - An epoch can be undone. A cell's stamp is at least the start of the innermost epoch exactly if
//   its object is younger or its earlier content is in the undo log, which so has each place once.
// - A scope learns what a call or a statement reads and writes. A cell that is older than the
//   scope is logged when it is first read or written. Closing a scope passes on to the one around
//   it what is older than that too.
//
// So while an entry runs, cells change only through `write` and `reapply`, and whatever can affect
// the result is read through `read`. Otherwise a path would see another's writes, or a memo would
// miss an input. Functions, globals and allocations keep their ids for ever. The id of a stack
// object is its depth, and is used again once its frame has returned.
class Memory {
public:
  struct Epoch {
    Time outerStart = 0;
    size_t mark = 0;
  };
  struct Scope {
    Time start = 0, outerStart = 0;
    size_t readMark = 0, writeMark = 0;
  };

  static constexpr ObjectId StackBit = 1U << 31;
  // The two limits bound the engine's own memory. Passing either is a refusal.
  static constexpr size_t MostObjects = 1U << 18;
  static constexpr int64_t LargestObject = 1 << 22;
  // The bytes that model an object of unknown size. A known offset past them is refused, so the
  // number costs only precision.
  static constexpr int64_t UnsizedModel = 4096;

  Memory();

  Object &operator[](ObjectId id) { return id & StackBit ? stack[id ^ StackBit] : globals[id]; }
  Object &addGlobal(const Variable *variable);
  Object &push(const Variable &variable, int frame);
  size_t depth() const { return top; }
  void popTo(size_t depth) { top = depth; }
  static void grow(Object &object, int64_t size);
  // Makes room for an array or an allocation of `most` bytes, or of up to that many.
  static void resize(Object &object, int64_t most, bool exact);
  size_t globalCount() const { return globals.size(); }

  Time now() const { return clock; }
  Time tick() { return ++clock; }

  const Cell &read(Object &object, int64_t offset, bool loaded = true) {
    Cell &cell = object.cells[offset];
    if (cell.stamp < scopeStart && !object.constant && (cell.exposedIn != scopeStart || !loaded))
      expose(object, offset, loaded);
    return cell;
  }

  void write(Object &object, int64_t offset, const Cell &content) {
    Cell &cell = object.cells[offset];
    if (cell.stamp < epochStart)
      undo.push_back({{object.id, uint32_t(offset)}, cell});
    if (cell.stamp < scopeStart)
      written.push_back({{object.id, uint32_t(offset)}, cell.stamp});
    cell = content;
    cell.stamp = clock;
  }

  Epoch beginEpoch();
  Delta changes(const Epoch &epoch);
  void rollBack(const Epoch &epoch);
  void reapply(const Delta &delta);
  // Leaves memory as it was when the epoch began.
  void endEpoch(const Epoch &epoch);
  // Calls `join` for every place that either path changed.
  Delta merge(const Delta &a, const Delta &b,
              const std::function<Cell(const Cell &, const Cell &)> &join);

  Scope openScope();
  Footprint closeScope(const Scope &scope);
  // Closes it without telling the scopes around it.
  void discardScope(const Scope &scope);

  // Forgets all epochs, scopes and stack objects.
  void unwind();

private:
  struct Saved {
    Place place;
    Cell cell;
  };
  struct Write {
    Place place;
    Time previous;
  };

  void expose(Object &object, int64_t offset, bool loaded);
  void compactReads(size_t from);

  // Both are reserved in full, so references to objects stay valid.
  std::vector<Object> globals, stack;
  size_t top = 0;
  Time clock = 1, epochStart = 0, scopeStart = 0;
  std::vector<Saved> undo;
  std::vector<Read> exposed;
  std::vector<Write> written;
  std::vector<size_t> readMarks;
  size_t compactAt = 0;
};

inline bool pointsIntoStack(const Region &region) {
  return std::ranges::any_of(region.targets,
                             [](const Target &target) { return target.object & Memory::StackBit; });
}

// The analysis cannot go on. It becomes an `unsupported` finding.
struct GiveUp {
  std::string reason;
  SiteId site = 0;
  bool overBudget = false;
};

} // namespace engine
