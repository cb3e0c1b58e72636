// Loads and stores of a known number of bytes.
#include "interpret/Accessor.h"

namespace engine {

namespace {

/// A buffer has slack if fewer than one in this many places are unwritten. Either answer is sound:
/// such bytes are zeroed in the generated code, and any others count as secret.
constexpr int64_t PlacesPerSpareOne = 4;

void makeSecret(Cell &C, TraceId Origin) {
  if (C.region()) {
    C.Label |= SecretView;
    C.Trace = Taint::urgency(C.Label) ? C.Trace : Origin;
    return;
  }
  if (!(C.Label & (Secret | Forged)))
    C.Trace = Origin;
  C.Label |= Secret | Plain;
  C.State &= uint8_t(~Cell::Known);
  C.Byte = 0;
  C.Held = {};
}

} // namespace

TraceId MemoryAccessor::unwritten(const Variable &Var) {
  if (LastUnwritten.Var != &Var) {
    const std::string Name = Var.Name.empty() ? "this object" : "`" + Var.Name + "`";
    LastUnwritten = {
        &Var,
        Traces.origin(Var.Site, "bytes of " + Name + " that nothing has written count as secret")};
  }
  return LastUnwritten.Trace;
}

Cell MemoryAccessor::loadByte(Object &Obj, int64_t Offset, bool Slack) {
  Cell C = Mem.read(Obj, Offset);
  // Most of the model of an array of unknown size may not exist, so it counts as partly written.
  if (C.history() == Cell::Unwritten &&
      (Slack || (Obj.Unsized && (Mem.read(Obj, 0, false).State & Cell::Written))))
    C = Dom.join(C, Cell::of(0));
  if (C.history() == Cell::Unwritten) {
    C = Cell::unknown(Mode.UnwrittenIsSecret ? Taint{Secret | Plain | PerCall, unwritten(*Obj.Var)}
                                             : Taint{});
  } else if (C.State & Cell::Unwritten) {
    Obj.Var->PartlyWritten = true;
  }
  C.State = Cell::Written | (C.State & Cell::Known);
  Path.Actions.Seen.add(C.taint());
  return C;
}

void MemoryAccessor::storeByte(Object &Obj, int64_t Offset, Cell C, SiteId Site) {
  const uint8_t Sticky = Obj.Cells[Offset].stickiness();
  C.State |= Sticky;
  if ((Sticky & Cell::Sticky) || (Sticky && C.region()))
    makeSecret(C, Obj.SecretOrigin);
  if (Sticky && forgedSecret(C.Label))
    C.Label = Checker.checkForged(C.taint(), Site, {Secret, Obj.SecretOrigin}).Label;
  Mem.write(Obj, Offset, C);
}

void MemoryAccessor::updateWeakly(Object &Obj, int64_t Offset, const Cell &C, Taint Choice,
                                  SiteId Site, bool Indexed) {
  const auto Covers = [&](ByteRange Range) { return Range.Begin <= Offset && Offset < Range.End; };
  if (Obj.Scalars && std::ranges::any_of(*Obj.Scalars, Covers) && Indexed) {
    Path.Actions.Effects |= Effect::NotMemoisable;
    return;
  }
  storeByte(Obj, Offset, Dom.join(C, Mem.read(Obj, Offset, false), Choice), Site);
}

void MemoryAccessor::classify(Object &Obj, int64_t Begin, int64_t End, bool IsPointer,
                              TraceId Origin) {
  Obj.SecretOrigin = Obj.SecretOrigin ? Obj.SecretOrigin : Origin;
  for (int64_t I = Begin; I < std::min(End, Obj.size()); I++) {
    Cell C = Mem.read(Obj, I, false);
    C.State |= IsPointer ? Cell::StickyView : Cell::Sticky;
    if ((C.State & Cell::Written) && (!IsPointer || C.region()))
      makeSecret(C, Origin);
    Mem.write(Obj, I, C);
  }
}

void MemoryAccessor::classify(Object &Obj, int64_t Base, const std::vector<SecretRange> &Ranges) {
  for (const SecretRange &Range : Ranges)
    classify(Obj, Base + Range.Begin, Base + Range.End, Range.IsPointer,
             Traces.origin(Range.Site, "`" + Range.Name + "` is SPLIT_SECRET"));
}

Cell MemoryAccessor::viewed(Cell C, const Value &Ptr, bool IsPointer) {
  if ((Ptr.Label & SecretView) && (C.region() || !IsPointer)) {
    makeSecret(C, Ptr.Trace);
    Path.Actions.Seen.add(C.taint());
  }
  return C;
}

/// The byte as it arrives in an object, with that step added to its trace.
Cell MemoryAccessor::stored(Cell C, const Value &Ptr, const Object &Into, SiteId Site,
                            TraceTable::Kind K) {
  if ((Ptr.Label & SecretView) && !(Into.Cells.empty() || C.known()))
    C = viewed(C, Ptr);
  if (!Taint::urgency(C.Label) || Into.Var->Kind == Variable::Storage::Temporary)
    return C;
  auto &Last = LastSteps[Site % std::size(LastSteps)];
  const std::tuple Step{C.Trace, Path.context(), Site, Into.Var, K};
  if (Last.Step != Step)
    Last = {Step, Traces.extend(C.Trace, K, Path.context(), Site, Into.Var)};
  C.Trace = Last.Trace;
  return C;
}

/// It leaves out the places that are not in bounds, for which the obligation is open.
template <typename Visit>
void MemoryAccessor::eachPlace(const Value &Ptr, int64_t Offset, int64_t Size, Visit OnPlace) {
  for (Target Tgt : Dom.Regions[Ptr.Rgn].Targets) {
    Object &Obj = Mem[Tgt.Obj];
    Tgt.Offset += int64_t(Ptr.Bits) + Offset;
    if (!Tgt.Step) {
      if (Tgt.Offset >= 0 && Tgt.Offset + Size <= Obj.size())
        OnPlace(Obj, Tgt.Offset);
      continue;
    }
    // A wide access may begin in the array and end past it, if that is the only way it fits.
    const int64_t High = std::min(Tgt.High, Obj.size());
    const int64_t Last = Tgt.first() + Size <= High ? High - Size : Obj.size() - Size;
    for (int64_t At = Tgt.first(); At <= Last && At < High; At += Tgt.Step) {
      Budget.spend(Size / 2 + 1);
      OnPlace(Obj, At);
    }
  }
}

/// A buffer often has a few spare bytes that nothing writes and that an unknown index never reads.
/// Such a buffer counts as partly written, and so is zeroed.
bool MemoryAccessor::hasSlack(const Value &Ptr, int64_t Offset, int64_t Size) {
  int64_t Places = 0, Unwritten = 0;
  eachPlace(Ptr, Offset, Size, [&](Object &Obj, int64_t At) {
    Places++;
    Unwritten += Obj.Cells[At + Size - 1].history() == Cell::Unwritten;
  });
  return PlacesPerSpareOne * Unwritten < Places;
}

bool MemoryAccessor::load(const Value &Ptr, int64_t Offset, int64_t Size, Cell *Into, SiteId Site,
                          bool LoadsPointer) {
  const bool Exact = Dom.Regions[Ptr.Rgn].exact();
  const Taint Choice = Exact || !Ptr.Rgn ? Taint{} : Checker.checkAddress(Ptr, Site);
  if (!checkAccess({Ptr, Offset, Extent::of(Size)}, Site))
    return false;
  bool First = true;
  const bool Slack = !Exact && hasSlack(Ptr, Offset, Size);
  eachPlace(Ptr, Offset, Size, [&](Object &Obj, int64_t At) {
    // Which of several allocations it is depends on the pointer too.
    const Taint Which = Obj.Summary ? Checker.checkAddress(Ptr, Site) : Choice;
    for (int64_t I = 0; I < Size; I++) {
      const Cell C = loadByte(Obj, At + I, Slack);
      Into[I] = First && !Obj.Summary ? C : Dom.join(First ? C : Into[I], C, Which);
    }
    First = false;
  });
  if (Ptr.Label & SecretView)
    for (int64_t I = 0; I < Size; I++)
      Into[I] = viewed(Into[I], Ptr, LoadsPointer);
  return true;
}

bool MemoryAccessor::store(const Value &Ptr, int64_t Offset, int64_t Size, Cell *From, SiteId Site,
                           TraceTable::Kind K) {
  if (!checkAccess({Ptr, Offset, Extent::of(Size)}, Site))
    return false;
  const bool Exact = Dom.Regions[Ptr.Rgn].exact();
  const bool Indexed = std::ranges::any_of(Dom.Regions[Ptr.Rgn].Targets, &Target::Step);
  bool Constant = false;
  eachPlace(Ptr, Offset, Size, [&](Object &Obj, int64_t At) {
    Constant |= Obj.Constant;
    const bool Strong = Exact && !Obj.Summary;
    Taint Choice = Strong ? Taint{} : Checker.checkAddress(Ptr, Site);
    if (!Strong)
      Choice = stored(Cell::unknown(Choice), {}, Obj, Site, TraceTable::Kind::Store).taint();
    for (int64_t I = 0; I < Size && !Constant; I++) {
      const Cell C = stored(From[I], Ptr, Obj, Site, K);
      if (Strong)
        storeByte(Obj, At + I, C, Site);
      else
        updateWeakly(Obj, At + I, C, Choice, Site, Indexed);
    }
  });
  return !Constant || Checker.refuse(Site, "write to a constant", "remove `const` from the object");
}

bool MemoryAccessor::zeroUnwritten(const Value &Ptr, int64_t Offset, int64_t Size, SiteId Site) {
  if (!checkAccess({Ptr, Offset, Extent::of(Size)}, Site))
    return false;
  eachPlace(Ptr, Offset, Size, [&](Object &Obj, int64_t At) {
    for (int64_t I = At; I < At + Size; I++)
      if (Cell C = Mem.read(Obj, I); C.history() == Cell::Unwritten)
        storeByte(Obj, I, Dom.join(C, Cell::of(0)), Site);
  });
  return true;
}

} // namespace engine
