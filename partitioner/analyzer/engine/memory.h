// Objects of labelled bytes, with two kinds of bookkeeping, both driven by write stamps:
// epochs, which can be undone so that another path may run, and scopes, which learn what a
// call or a statement reads and writes.
#pragma once

#include "code.h"
#include "request.h"

#include <functional>

struct Object {
  ObjectId id = 0;
  const Variable *variable = nullptr;
  Function *function = nullptr;
  std::vector<Cell> cells;
  Time birth = 0;
  int frame = -1;        // the recorded frame that owns it
  bool constant = false; // never written, so reads of it need no bookkeeping
  bool external = false; // declared, but defined nowhere
  bool many = false;     // stands for several allocations, so no write replaces what it holds
  bool unsized = false;  // its real size is unknown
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
  static constexpr size_t MostObjects = 1U << 18;
  static constexpr int64_t LargestObject = 1 << 22;

  Memory();

  Object &operator[](ObjectId id) { return id & StackBit ? stack[id ^ StackBit] : lasting[id]; }
  Object &addLasting(const Variable *variable);
  Object &push(const Variable &variable, int frame);
  size_t depth() const { return top; }
  void popTo(size_t depth) { top = depth; }
  static void grow(Object &object, int64_t size);
  size_t lastingCount() const { return lasting.size(); }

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
  std::vector<Object> lasting, stack;
  size_t top = 0;
  Time clock = 1, epochStart = 0, scopeStart = 0;
  std::vector<Saved> undo;
  std::vector<Read> exposed;
  std::vector<Write> written;
  std::vector<size_t> readMarks;
  size_t compactAt = 0;
};

// The analysis cannot go on. It becomes an `unsupported` finding.
struct GiveUp {
  std::string reason;
  SiteId site = 0;
  bool overBudget = false;
};
