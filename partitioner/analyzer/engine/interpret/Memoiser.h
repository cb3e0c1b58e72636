// Remembers calls by the abstract values that they read, so that they need not run again.
#pragma once

#include "interpret/Budget.h"
#include "interpret/Invocation.h"
#include "interpret/Owners.h"
#include "rules/Rules.h"

namespace engine {

/// How far a pointer argument can move, in bytes from where it points.
struct ArgumentBounds {
  int64_t MemberBegin, MemberEnd, ObjectBegin, ObjectEnd;
  bool operator==(const ArgumentBounds &) const = default;
  /// Whether the accesses that were proved within `Other`, and lay in `Touched`, are within these.
  bool covers(const ArgumentBounds &Other, Interval Touched) const {
    const Interval Used = Touched.meet({Other.MemberBegin, Other.MemberEnd - 1});
    return Used.empty() || Interval{MemberBegin, MemberEnd - 1}.covers(Used);
  }
};

/// One run of a call. Replaying it must leave what running the call again would, up to traces and
/// the numbering of identities. So these hold of every memo:
///
/// - It ran to a return, refused nothing, and had no effect but to draw random bytes, declassify,
///   stop on some paths, or allocate. Its findings are already reported, each at a line that needs
///   no second one.
/// - If it allocated, it freed all of that, and had no pointer to any other allocation.
/// - `Inputs` has every byte from before the call that it loaded or that survives in a join, and
///   `Outputs` every byte that it left changed. It applies only if each input is equivalent, and
///   each output has its place and the same stickiness.
/// - A byte on the stack is named relative to an argument, and no byte or result points into the
///   stack. So it applies at any depth.
/// - Each identity in its outputs and its result is one that it made. What it declassified is its
///   own too, and is in no output.
/// - If groups decided anything, it applies only to the very same bytes of those, in the same call.
/// - Nothing that it read or left has a symbol, so it does not depend on the facts of the path.
/// - If what it reached depends on its arguments' bounds, they must match. Otherwise they must
/// cover it.
struct Memo {
  struct Byte {
    // Relative to an argument's place if `Anchor` is not negative, else within `Obj`.
    int Anchor = -1;
    ObjectId Obj = 0;
    int64_t Offset = 0;
    Cell Content;
    bool Loaded = false;
    bool InOwner = false; // so its identity is not followed
    int16_t Sampled = -1; // what a forgotten byte was in the run that it was compared with
  };

  std::vector<Byte> Inputs, Outputs;
  std::vector<Value> Result;
  Activity Actions;
  uint64_t Steps = 0;
  Identity Identities = 0; // how many new ones it makes; they are numbered from the first
  std::vector<ArgumentBounds> Bounds;
  std::vector<Interval> Touched; // of the object of each such argument, from where it points
  bool AnyKnownBytes = false;    // it ran with known inputs forgotten, so it covers all of them
  uint64_t GroupsOf = 0;         // the era of the groups on which it depends, if any
};

/// The arguments of a call, with pointers into the stack made relative.
struct Signature {
  std::string Key;
  struct Anchor {
    ObjectId Obj;
    int64_t Offset;
    /// If set, it is an owner of this size, and stands for any other wherever that lies.
    int64_t Window = 0;

    bool holds(BytePlace Place) const {
      return Place.Obj == Obj &&
             (!Window || (Offset <= Place.Offset && Place.Offset < Offset + Window));
    }
  };
  std::vector<Anchor> Anchors;
  std::vector<ArgumentBounds> Bounds;
  bool Symbolic = false;                            // an argument has an expression
  std::vector<std::pair<ObjectId, int64_t>> Places; // one for each of those
};

class Memoiser {
public:
  /// Runs a function's body. False if no path returns.
  using Runner = std::function<bool(Function &, Invocation &)>;

  Memoiser(bool Enabled, Memory &Mem, Domain &Dom, const OwnerTable &Owners, TraceTable &Traces,
           FindingList &Findings, Rules &Checker, WorkBudget &Budget, PathState &Path)
      : Enabled(Enabled), Mem(Mem), Dom(Dom), Owners(Owners), Traces(Traces), Findings(Findings),
        Checker(Checker), Budget(Budget), Path(Path) {}

  /// Has the effect of `Run`, which it calls unless a memo applies.
  bool runOrReplay(Function &Fn, Invocation &Call, const Runner &Run);
  /// For when something changes that memos do not record, such as the pins or a summary object.
  void forget() {
    Buckets.clear();
    Bytes = 0;
  }

private:
  struct Bucket {
    std::deque<Memo> Memos; // the most recently used first
    bool ForgettingFailed = false;
  };
  enum class Match : uint8_t { No, ButForKnownBytes, Yes };

  // Coarsen.cpp
  bool isHot(const Function &Fn) const;
  std::optional<bool> byRanges(Function &Fn, Invocation &Call, const Runner &Run);
  void toRanges(std::span<Cell *const> Cells);
  void toRanges(const Function &Fn, std::span<Value> Result);
  int64_t windowOf(const Function &Fn, const Invocation &Call, const Value &Argument) const;
  bool isCoarse(const Function &Fn, const Invocation &Call) const;
  std::optional<bool> byOwners(Function &Fn, Invocation &Call, const Runner &Run);
  std::vector<std::pair<BytePlace, Cell>> coarsen(const Signature &Sig);

  // Memoiser.cpp
  bool remembering(Function &Fn, Invocation &Call, const Runner &Run);
  std::optional<Signature> signatureOf(const Function &Fn, const Invocation &Call);
  Match match(const Memo &M, const Signature &Sig);
  std::optional<Memo> record(Function &Fn, Invocation &Call, const Signature &Sig,
                             const Runner &Run, bool &Returned);
  std::optional<Memo> generalise(Function &Fn, const Invocation &Call, const Signature &Sig,
                                 const Memo &Similar, const Runner &Run);
  void replay(const Memo &M, const Signature &Sig, Invocation &Call);
  std::pair<Object *, int64_t> locate(const Memo::Byte &Byte, const Signature &Sig);
  bool symbolic(NumberId Num, RegionId Rgn) const {
    return isSymbolic(Num) || (Rgn && (Dom.Regions[Rgn].symbolic() || Owners.isView(Rgn)));
  }
  bool inHeap(ObjectId Id) const {
    return Mem[Id].Var && Mem[Id].Var->Kind == Variable::Storage::Heap;
  }
  bool forgetAllocations(const Invocation &Call, Footprint &Touched, Activity &Done);
  bool onStack(RegionId Rgn) const { return Rgn && pointsIntoStack(Dom.Regions[Rgn]); }

  bool Enabled;
  Memory &Mem;
  Domain &Dom;
  const OwnerTable &Owners;
  TraceTable &Traces;
  FindingList &Findings;
  Rules &Checker;
  WorkBudget &Budget;
  PathState &Path;
  std::unordered_map<std::string, Bucket> Buckets;
  size_t Bytes = 0;
};

} // namespace engine
