// Objects of labelled bytes, which can be rolled back to run another path.
#pragma once

#include "domain/Value.h"
#include "memory/Variable.h"

#include <functional>

namespace engine {

struct Function;

struct BytePlace {
  ObjectId Obj = 0;
  uint32_t Offset = 0;
  auto operator<=>(const BytePlace &) const = default;
};

struct Object {
  ObjectId Id = 0;
  const Variable *Var = nullptr;
  Function *Fn = nullptr;
  std::vector<Cell> Cells;
  Time Birth = 0;
  int Frame = -1;        // the recorded frame that owns it
  bool Constant = false; // never written, so reads of it need no bookkeeping
  bool External = false; // declared, but defined nowhere
  bool Summary = false;  // stands for several allocations, so no write replaces what it holds
  bool IsLife = false;   // its one byte tells whether an allocation is live
  bool Unsized = false;  // nothing bounds its real size
  NumberId Length = 0;   // its size in this call, if that varies; it has cells for the largest
  size_t FrameBase = 0;  // the depth of the stack at the first local of its call
  bool HoldsPointers = false, HeldInFrame = false, HeldByCaller = false; // at some time
  bool HoldsNumbers = false, HoldsOwners = false;
  BytePlace Owner;      // of a proxy for a folded array
  uint64_t Version = 0; // rises with each change
  TraceId SecretOrigin = 0;
  /// Optimised IR has lost the bounds of members, so these are given: the bytes in no array,
  /// which a write at an unknown index cannot reach.
  const std::vector<ByteRange> *Scalars = nullptr;

  int64_t size() const { return int64_t(Cells.size()); }
  /// One cell stands for all its bytes.
  bool flat() const { return Unsized && size() == 1; }
};

struct ByteChange {
  BytePlace Place;
  Cell Before, After;
};
/// How one path differs from the start of its epoch, sorted by place.
using Delta = std::vector<ByteChange>;

struct ByteRead {
  BytePlace Place;
  Cell Content;
  bool Loaded = false; // otherwise it only survives in a join
};

/// What a scope read of the values before it, and what it may have written, sorted by place.
struct Footprint {
  std::vector<ByteRead> Reads;
  std::vector<BytePlace> Writes;
};

/// There is one memory, which holds the path that is running. A clock stamps each write, and two
/// kinds of bookkeeping follow from the stamps. Each kind nests, independently of the other.
///
/// - An epoch can be undone. A cell's stamp is at least the start of the innermost epoch exactly if
///   its object is younger or its earlier content is in the undo log, which so has each place once.
/// - A scope learns what a call or a statement reads and writes. A cell that is older than the
///   scope is logged when it is first read or written. Closing a scope passes on to the one around
///   it what is older than that too.
///
/// So while an entry runs, cells change only through `write` and `reapply`, and whatever can affect
/// the result is read through `read`. Otherwise a path would see another's writes, or a memo would
/// miss an input. Functions, globals and allocations keep their ids for ever. The id of a stack
/// object is its depth, and is used again once its frame has returned.
class Memory {
public:
  struct Epoch {
    Time OuterStart = 0;
    size_t Mark = 0;
  };
  struct Scope {
    Time Start = 0, OuterStart = 0;
    size_t ReadMark = 0, WriteMark = 0;
  };

  static constexpr ObjectId StackBit = StackObject;
  static constexpr ObjectId Freed = FreedObject, Expired = ExpiredObject;
  /// The two limits bound the engine's own memory. Passing either is a refusal.
  static constexpr size_t MostObjects = 1U << 18;
  static constexpr int64_t LargestObject = 1 << 22;
  /// The bytes that model an object of unknown size. One more cell stands for the rest, so the
  /// number costs only precision.
  static constexpr int64_t UnsizedModel = 4096, LargestVariableModel = 1 << 17;

  Memory();

  Object &operator[](ObjectId Id) { return Id & StackBit ? Stack[Id ^ StackBit] : Globals[Id]; }
  Object &addGlobal(const Variable *Var);
  Object &push(const Variable &Var, int Frame, size_t FrameBase);
  size_t depth() const { return Top; }
  void popTo(size_t Depth) { Top = Depth; }
  static void grow(Object &Obj, int64_t Size);
  /// Makes room for an array or an allocation of `Most` bytes, or of up to that many.
  static void resize(Object &Obj, int64_t Most, bool Exact);
  /// The bytes of an object of unknown size that have cells of their own.
  static int64_t modelled(const Object &Obj) { return std::min(Obj.size() - 1, UnsizedModel); }
  /// The globals and allocations that can change, and the stack up to `Depth`.
  template <typename Visit> void eachObject(size_t Depth, Visit OnObject) {
    for (Object &Obj : std::span(Globals).subspan(FirstVariable))
      OnObject(Obj);
    for (Object &Obj : std::span(Stack).first(Depth))
      OnObject(Obj);
  }
  /// The objects so far are functions.
  void endFunctions() { FirstVariable = Globals.size(); }
  size_t globalCount() const { return Globals.size(); }

  Time now() const { return Clock; }
  Time tick() { return ++Clock; }

  const Cell &read(Object &Obj, int64_t Offset, bool Loaded = true) {
    Cell &C = Obj.Cells[Offset];
    if (C.Stamp < ScopeStart && !Obj.Constant && (C.ExposedIn != ScopeStart || !Loaded))
      expose(Obj, Offset, Loaded);
    return C;
  }

  void write(Object &Obj, int64_t Offset, const Cell &Content) {
    Cell &C = Obj.Cells[Offset];
    if (C.Stamp < EpochStart)
      Undo.push_back({{Obj.Id, uint32_t(Offset)}, C});
    if (C.Stamp < ScopeStart)
      Written.push_back({{Obj.Id, uint32_t(Offset)}, C.Stamp});
    Obj.Version++;
    Obj.HoldsNumbers |= Content.Part != 0;
    C = Content;
    if ((C.State & Cell::Foreign) && Obj.Var->holdsPointerAt(Offset))
      C = C.inPointer();
    C.Stamp = Clock;
  }

  Epoch beginEpoch();
  Delta changes(const Epoch &Epoch);
  void rollBack(const Epoch &Epoch);
  void reapply(const Delta &Diff);
  /// Leaves memory as it was when the epoch began.
  void endEpoch(const Epoch &Epoch);
  /// The changes that `Run` makes. They are undone, for the caller to reapply or drop.
  Delta tentatively(std::invocable auto Run) {
    const Epoch Own = beginEpoch();
    Run();
    Delta Diff = changes(Own);
    endEpoch(Own);
    return Diff;
  }
  /// Calls `Join` for every scalar that either path changed.
  using Joiner = std::function<void(BytePlace, Scalar, Scalar, std::span<Cell>)>;
  Delta merge(const Delta &A, const Delta &B, const Joiner &Join);

  Scope openScope();
  Footprint closeScope(const Scope &Scope);
  /// Closes it without telling the scopes around it.
  void discardScope(const Scope &Scope);

  /// Forgets all epochs, scopes and stack objects.
  void unwind();

private:
  struct Saved {
    BytePlace Place;
    Cell Content;
  };
  struct Write {
    BytePlace Place;
    Time Previous;
  };

  void expose(Object &Obj, int64_t Offset, bool Loaded);
  void compactReads(size_t From);

  /// Both are reserved in full, so references to objects stay valid.
  std::vector<Object> Globals, Stack;
  size_t Top = 0, FirstVariable = 0;
  Time Clock = 1, EpochStart = 0, ScopeStart = 0;
  std::vector<Saved> Undo;
  std::vector<ByteRead> Exposed;
  std::vector<Write> Written;
  std::vector<size_t> ReadMarks;
  size_t CompactAt = 0;
};

inline bool pointsIntoStack(const Region &Rgn) {
  return std::ranges::any_of(Rgn.Targets,
                             [](const Target &Tgt) { return Tgt.Obj & Memory::StackBit; });
}

/// The analysis cannot go on. It becomes an `unsupported` finding.
struct GiveUp {
  std::string Reason;
  SiteId Site = 0;
  bool OverBudget = false;
};

} // namespace engine
