#include "memory/Memory.h"

#include <algorithm>
#include <iterator>

namespace engine {

namespace {

/// Bytes are mostly touched in long ascending runs, so this merges those.
template <typename Iterator> void sortByPlace(Iterator Begin, Iterator End) {
  const auto Before = [](const auto &A, const auto &B) {
    return (uint64_t(A.Place.Obj) << 32 | A.Place.Offset) <
           (uint64_t(B.Place.Obj) << 32 | B.Place.Offset);
  };
  // Each run that waits is more than twice as long as the next.
  std::vector<Iterator> Starts;
  std::vector<std::iter_value_t<Iterator>> Merged;
  for (Iterator Start = Begin, Next; Start != End; Start = Next) {
    Next = std::is_sorted_until(Start, End, Before);
    for (; !Starts.empty() && (Next == End || Start - Starts.back() <= 2 * (Next - Start));
         Starts.pop_back()) {
      Merged.clear();
      std::merge(Starts.back(), Start, Start, Next, std::back_inserter(Merged), Before);
      Start = Starts.back();
      std::ranges::copy(Merged, Start);
    }
    if (Next != End)
      Starts.push_back(Start);
  }
}

} // namespace

Memory::Memory() {
  Globals.reserve(MostObjects);
  Stack.reserve(MostObjects);
  Globals.emplace_back(); // no object has id zero
  static const Variable Ended;
  for (ObjectId Id = Freed; Id <= FoldedObject; Id++)
    addGlobal(&Ended).Constant = true;
}

Object &Memory::addGlobal(const Variable *Var) {
  if (Globals.size() == MostObjects)
    throw GiveUp{"it has too many globals and allocations"};
  Object &Obj = Globals.emplace_back();
  Obj.Id = ObjectId(Globals.size() - 1);
  Obj.Var = Var;
  return Obj;
}

Object &Memory::push(const Variable &Var, int Frame, size_t FrameBase) {
  if (Top == MostObjects)
    throw GiveUp{"it has too many local variables"};
  if (Top == Stack.size())
    Stack.emplace_back().Id = ObjectId(Top) | StackBit;
  Object &Obj = Stack[Top++];
  Obj.Var = &Var;
  Obj.Frame = Frame;
  Obj.Birth = Clock;
  Obj.FrameBase = FrameBase;
  Obj.Length = 0;
  Obj.Version++;
  Obj.Unsized = Obj.HoldsNumbers = Obj.HoldsPointers = Obj.HeldInFrame = Obj.HeldByCaller = false;
  Obj.HoldsOwners = false;
  Obj.SecretOrigin = 0;
  Obj.Scalars = nullptr;
  Obj.Cells.clear();
  grow(Obj, Var.Size);
  return Obj;
}

void Memory::grow(Object &Obj, int64_t Size) {
  if (Size > LargestObject || Size < 0)
    throw GiveUp{"`" + Obj.Var->Name + "` is larger than the limit of 4 MiB"};
  const uint8_t State = Obj.Var->Carried ? 0 : Cell::Unwritten;
  if (Size > Obj.size())
    Obj.Cells.resize(Size, Cell{.State = State, .Stamp = Obj.Birth});
}

void Memory::resize(Object &Obj, int64_t Most, bool Exact) {
  const bool Vast = Most == Target::Unbounded || (!Exact && Most > LargestVariableModel);
  Obj.Unsized |= Vast;
  grow(Obj, Vast ? UnsizedModel + 1 : Most);
}

void Memory::expose(Object &Obj, int64_t Offset, bool Loaded) {
  Cell &C = Obj.Cells[Offset];
  if (Loaded)
    C.ExposedIn = ScopeStart;
  Exposed.push_back({{Obj.Id, uint32_t(Offset)}, C, Loaded});
  if (Exposed.size() > CompactAt) {
    compactReads(ReadMarks.back());
    // Doubling keeps the cost of sorting in proportion to the reads.
    CompactAt = 2 * Exposed.size() + (1U << 16);
  }
}

void Memory::compactReads(size_t From) {
  const auto Begin = Exposed.begin() + ptrdiff_t(From);
  sortByPlace(Begin, Exposed.end());
  auto Kept = Begin;
  for (auto Read = Begin; Read != Exposed.end(); ++Read) {
    // One place can be read as two paths left it, when a statement begins inside a branch. It can
    // also be read both as it is and as a call has coarsened it.
    if (Kept != Begin && Kept[-1].Place == Read->Place &&
        Kept[-1].Content.Stamp == Read->Content.Stamp &&
        Kept[-1].Content.Part == Read->Content.Part &&
        Kept[-1].Content.Label == Read->Content.Label &&
        Kept[-1].Content.known() == Read->Content.known())
      Kept[-1].Loaded |= Read->Loaded;
    else
      *Kept++ = *Read;
  }
  Exposed.erase(Kept, Exposed.end());
}

Memory::Epoch Memory::beginEpoch() {
  const Epoch Epoch{EpochStart, Undo.size()};
  EpochStart = tick();
  return Epoch;
}

Delta Memory::changes(const Epoch &Epoch) {
  sortByPlace(Undo.begin() + ptrdiff_t(Epoch.Mark), Undo.end());
  Delta Diff;
  Diff.reserve(Undo.size() - Epoch.Mark);
  for (size_t I = Epoch.Mark; I < Undo.size(); I++) {
    const BytePlace Place = Undo[I].Place;
    Diff.push_back({Place, Undo[I].Content, (*this)[Place.Obj].Cells[Place.Offset]});
  }
  return Diff;
}

void Memory::rollBack(const Epoch &Epoch) {
  for (; Undo.size() > Epoch.Mark; Undo.pop_back()) {
    const Saved &Saved = Undo.back();
    Object &Obj = (*this)[Saved.Place.Obj];
    Obj.Cells[Saved.Place.Offset] = Saved.Content;
    Obj.Version++;
  }
}

void Memory::reapply(const Delta &Diff) {
  for (const ByteChange &Change : Diff) {
    Object &Obj = (*this)[Change.Place.Obj];
    Cell &C = Obj.Cells[Change.Place.Offset];
    Obj.Version++;
    if (C.Stamp < EpochStart)
      Undo.push_back({Change.Place, C});
    Obj.HoldsNumbers |= Change.After.Part != 0;
    C = Change.After;
  }
  tick();
}

void Memory::endEpoch(const Epoch &Epoch) {
  rollBack(Epoch);
  EpochStart = Epoch.OuterStart;
}

Delta Memory::merge(const Delta &A, const Delta &B, const Joiner &Join) {
  Delta Merged;
  Merged.reserve(std::max(A.size(), B.size()));
  std::array<Cell, 8> Ones, Others, Joined;
  size_t Count = 0;
  const auto Flush = [&] {
    ByteChange *First = Merged.data() + Merged.size() - Count;
    if (Count)
      Join(First->Place, {Ones.data(), Count}, {Others.data(), Count}, {Joined.data(), Count});
    for (size_t I = 0; I < Count; I++)
      First[I].After = Joined[I];
    Count = 0;
  };
  for (auto Left = A.begin(), Right = B.begin(); Left != A.end() || Right != B.end();) {
    const bool InLeft = Right == B.end() || (Left != A.end() && Left->Place <= Right->Place);
    const bool InRight = Left == A.end() || (Right != B.end() && Right->Place <= Left->Place);
    const ByteChange &Change = InLeft ? *Left : *Right;
    const Cell &One = InLeft ? Left->After : Change.Before;
    const Cell &Other = InRight ? Right->After : Change.Before;
    // An old value that one path leaves in place is an input of the scope.
    const Cell &Older = One.Stamp < Other.Stamp ? One : Other;
    if (One.Stamp != Other.Stamp && Older.Stamp < ScopeStart)
      Exposed.push_back({Change.Place, Older, false});
    if (!((One.State | Other.State) & Cell::Continues) || Count == Ones.size() ||
        (Count && Merged.back().Place != BytePlace{Change.Place.Obj, Change.Place.Offset - 1}))
      Flush();
    Ones[Count] = One;
    Others[Count++] = Other;
    Merged.push_back(Change);
    Left += InLeft;
    Right += InRight;
  }
  Flush();
  return Merged;
}

Memory::Scope Memory::openScope() {
  const Scope Scope{tick(), ScopeStart, Exposed.size(), Written.size()};
  ScopeStart = Scope.Start;
  ReadMarks.push_back(Scope.ReadMark);
  return Scope;
}

Footprint Memory::closeScope(const Scope &Scope) {
  compactReads(Scope.ReadMark);
  Footprint Touched;
  Touched.Reads.assign(Exposed.begin() + ptrdiff_t(Scope.ReadMark), Exposed.end());
  std::vector<Write> Writes(Written.begin() + ptrdiff_t(Scope.WriteMark), Written.end());
  sortByPlace(Writes.begin(), Writes.end());
  discardScope(Scope);

  for (const ByteRead &Read : Touched.Reads)
    if (Read.Content.Stamp < ScopeStart)
      Exposed.push_back(Read);
  bool PassedOn = false;
  for (const Write &Write : Writes) {
    if (Touched.Writes.empty() || Touched.Writes.back() != Write.Place) {
      Touched.Writes.push_back(Write.Place);
      PassedOn = false;
    }
    if (!PassedOn && Write.Previous < ScopeStart) {
      Written.push_back(Write);
      PassedOn = true;
    }
  }
  return Touched;
}

void Memory::discardScope(const Scope &Scope) {
  Exposed.resize(Scope.ReadMark);
  Written.resize(Scope.WriteMark);
  ScopeStart = Scope.OuterStart;
  ReadMarks.pop_back();
}

void Memory::unwind() {
  Top = 0;
  EpochStart = ScopeStart = 0;
  Undo.clear();
  Exposed.clear();
  Written.clear();
  ReadMarks.clear();
}

} // namespace engine
