// Loads and stores of a known number of bytes.
#include "interpret/Accessor.h"

namespace engine {

namespace {

/// A buffer has slack if fewer than one in this many places are unwritten. Either answer is sound:
/// such bytes are zeroed in the generated code, and any others count as secret.
constexpr int64_t PlacesPerSpareOne = 4;

/// A table of up to this many places keeps the value of each, if the pointer knows which it is at.
constexpr size_t MostTablesApart = 16;

SiteId siteIfOpen(Scalar Cells, SiteId Site) {
  return std::ranges::any_of(Cells,
                             [](const Cell &C) { return C.Label & (Chosen | Forged | AnyHandle); })
             ? Site
             : 0;
}

/// Whether these bytes are like the others in all but their history of writes.
bool alike(const Cell *A, const Cell *B, int64_t Size) {
  return std::equal(A, A + Size, B, [](const Cell &X, const Cell &Y) {
    return X.equivalent(Y) && X.State == Y.State && X.Held.identity() == Y.Held.identity();
  });
}

/// A secret object of up to this size gathers a comparison, whose verdict is no copy of it.
constexpr int64_t LargestAccumulator = 4;

} // namespace

void MemoryAccessor::makeSecret(Cell &C, TraceId Origin, bool MayBeKey) {
  if (C.region()) {
    C.Label |= SecretView;
    C.Trace = Taint::urgency(C.Label) ? C.Trace : Origin;
    return;
  }
  if (!(C.Label & (Secret | Forged)))
    C.Trace = Origin;
  if (!(C.Label & Secret)) {
    C.Held = Payload::ofIdentity(Dom.Identities.fresh());
    // A constant of the code hides nothing, wherever it is put.
    C.Label |= !C.known() ? Filled | Hiding : C.Byte ? Filled : 0;
  }
  C.Label |= Secret | Plain |
             (!(C.Label & Secret)            ? Raw
              : (C.Label & Raw) || !MayBeKey ? 0
                                             : Derived);
  C.State &= uint8_t(~Cell::Known);
  C.Byte = 0;
  C.dropGuard();
}

TraceId MemoryAccessor::unwritten(const Variable &Var, int64_t Offset) {
  const bool Padding = Var.IsPadding && Var.IsPadding(Offset);
  if (LastUnwritten.Var != &Var || LastUnwritten.Padding != Padding) {
    const std::string Name = Var.Name.empty() ? "this object" : "`" + Var.Name + "`";
    const std::string What = Padding ? "the padding bytes of " : "bytes of ";
    LastUnwritten = {
        &Var, Padding,
        Traces.origin(Var.Site, What + Name + " that nothing has written count as secret",
                      Padding ? TraceTable::Kind::Padding : TraceTable::Kind::Unwritten)};
  }
  return LastUnwritten.Trace;
}

Cell MemoryAccessor::loadByte(Object &Obj, int64_t Offset, bool Slack) {
  Cell C = Mem.read(Obj, Offset);
  // A copy of an owner's pointer would make a second owner, so it cannot be followed.
  if (Obj.HoldsOwners && Owners.covers(Obj, Offset))
    C = Owners.isEmpty(Obj, Offset)
            ? Cell::of(0)
            : Cell::unknown({LabelSet(C.Label | Address | PerCall), C.Trace});
  if (C.history() == Cell::Written && !isGuard(C.number())) {
    C.State &= Cell::Written | Cell::Known | Cell::Hints | Cell::Foreign;
    Path.Actions.Seen.add(C.taint());
    return C;
  }
  // Placement must see all that the byte may hold, since a cut would send it whatever the guard.
  Path.Actions.Seen.add(C.taint());
  C = Dom.resolve(C);
  // Most of the model of an array of unknown size may not exist, so it counts as partly written.
  if (C.history() == Cell::Unwritten &&
      (Slack || (Obj.Unsized && (Mem.read(Obj, 0, false).State & Cell::Written))))
    C = Dom.join(C, Cell::of(0));
  // The generator zeroes only what has a name.
  const bool StaysUnset = (C.State & Cell::Unwritten) &&
                          Obj.Var->Kind == Variable::Storage::Temporary && Mode.UnwrittenIsSecret;
  if (C.history() == Cell::Unwritten || StaysUnset) {
    C = Cell::unknown(Mode.UnwrittenIsSecret ? Taint{Leftover, unwritten(*Obj.Var, Offset)}
                                             : Taint{});
    C.Held = Payload::ofIdentity(Mode.UnwrittenIsSecret ? IdentityTable::Unset : 0);
  } else if (C.State & Cell::Unwritten) {
    Obj.Var->PartlyWritten = true;
  }
  C.State = Cell::Written | (C.State & (Cell::Known | Cell::Hints | Cell::Foreign));
  Path.Actions.Seen.add(C.taint());
  return C;
}

void MemoryAccessor::storeByte(Object &Obj, int64_t Offset, Cell C, SiteId Site) {
  const BytePlace Owner = Obj.Owner;
  if (Owner.Obj) {
    if (Mem[Owner.Obj].Cells[Owner.Offset].stickiness())
      makeSecret(C, Mem[Owner.Obj].SecretOrigin);
    return Owners.setContent(Owner, C);
  }
  if (Obj.HoldsOwners)
    Owners.overwrite(Obj, Offset);
  const uint8_t Sticky = Obj.Cells[Offset].stickiness();
  C.State |= Sticky;
  // It may be new data that was joined with the zero which was there.
  C.Label |= (Sticky & Cell::Sticky) && (C.Label & Raw) ? Filled : 0;
  if ((Sticky & Cell::Sticky) || (Sticky && C.region()))
    makeSecret(C, Obj.SecretOrigin, Obj.size() > LargestAccumulator);
  if (Sticky && forgedSecret(C.Label))
    C.Label = Checker.checkForged(C.taint(), Site, {Secret, Obj.SecretOrigin}).Label;
  if (C.region() && !(C.State & Cell::Continues))
    notePointer(Obj, C.region());
  Mem.write(Obj, Offset, C);
}

/// In optimised IR, whether this is a scalar member, which an unknown index cannot reach.
bool MemoryAccessor::shielded(const Object &Obj, int64_t Offset) {
  const auto Covers = [&](ByteRange Range) { return Range.Begin <= Offset && Offset < Range.End; };
  if (!Obj.Scalars || std::ranges::none_of(*Obj.Scalars, Covers))
    return false;
  Path.Actions.Effects |= Effect::NotMemoisable;
  return true;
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
  if ((Ptr.Label & SecretView) && !(Into.Cells.empty() || (C.known() && !C.Byte)))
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

template <typename Visit>
void MemoryAccessor::eachPlace(const Reaches &Places, int64_t Size, Visit OnPlace) {
  for (const Reach &Each : Places.All)
    for (int64_t At = Each.First; At <= Each.Last; At += Each.Step) {
      Budget.spend(Each.Indexed ? Size / 2 + 1 : 0);
      OnPlace(Each, At);
    }
}

/// A buffer often has a few spare bytes that nothing writes and that an unknown index never reads.
/// Such a buffer counts as partly written, and so is zeroed.
bool MemoryAccessor::hasSlack(const Reaches &Places, int64_t Size) {
  int64_t Count = 0, Unwritten = 0;
  for (const Reach &Each : Places.All)
    for (int64_t At = Each.First; At <= Each.Last; At += Each.Step, Count++)
      Unwritten += Each.Obj->Cells[At + Size - 1].history() == Cell::Unwritten;
  // What an earlier call allocated has the spare room of a growing array, which the TA's heap
  // zeroes.
  const bool Grows =
      std::ranges::all_of(Places.All, [](const Reach &Each) { return Each.Obj->Summary; });
  if (Grows || !Unwritten || Unwritten == Count)
    return Unwritten < Count;
  // A later part of a buffer has all of its spare bytes, and few of the others.
  const auto HasFew = [](const Reach &Each) {
    const std::vector<Cell> &All = Each.Obj->Cells;
    return PlacesPerSpareOne * std::ranges::count(All, Cell::Unwritten, &Cell::history) <
           std::ssize(All);
  };
  return PlacesPerSpareOne * Unwritten < Count || std::ranges::all_of(Places.All, HasFew);
}

void MemoryAccessor::loadAt(Object &Obj, int64_t At, std::span<Cell> Into, SiteId Site,
                            bool Named) {
  for (size_t I = 0; I < Into.size(); I++)
    Into[I] = loadByte(Obj, At + int64_t(I));
  if (!Named || (Into[0].region() && !Into[0].Part && !Dom.Regions[Into[0].region()].Nullable &&
                 !Dom.lacksInstance(Into[0].region())))
    return;
  Value V = Value::from(Into.data(), Into.size());
  if (V.known() || (!V.Rgn && (isExpression(V.Num) || (V.Label & Address))))
    return;
  // Naming what a cell holds does not change it, so this is no write.
  const Linear Number =
      V.Rgn ? (Dom.namePointer(V), Linear()) : Dom.name(Into, siteIfOpen(Into, Site));
  Obj.HoldsNumbers = true;
  for (unsigned I = 0; I < Into.size(); I++) {
    Cell &Own = Obj.Cells[At + I];
    if (V.Rgn) {
      Own.Held = Into[I].Held = Payload::ofPointer(V.pointer());
      Into[I].setNumber(V.Num, I);
    }
    if ((Own.State & Cell::Written) && !isGuard(Own.number()) && Into[I].hasNumber() &&
        !Obj.Constant)
      Own.Part = Into[I].Part;
  }
  const NumberId Id = V.Rgn ? V.Num : Dom.Numbers.keep(Number);
  for (unsigned I = 0; I < Into.size(); I++)
    Into[I].setNumber(Id, I);
}

void MemoryAccessor::loadAny(const Value &Ptr, const Reaches &Places, std::span<Cell> Into,
                             SiteId Site, bool Named) {
  const auto Size = int64_t(Into.size());
  const Taint Choice = Checker.checkAddress(Ptr, Site);
  const bool Slack = !Places.exact() && hasSlack(Places, Size);
  const NumberId Which = Dom.Regions[Ptr.Rgn].Which;
  bool Apart = Named && Which && Places.All.size() <= MostTablesApart;
  std::vector<std::pair<uint64_t, uint32_t>> Values; // with the tag of each
  std::vector<Cell> Each(Size);
  bool First = true;
  eachPlace(Places, Size, [&](const Reach &Place, int64_t At) {
    // Most elements are like the two before them, and then have nothing to add.
    const Cell *Here = &Place.Obj->Cells[At];
    if (At >= Place.First + 2 * Place.Step && alike(Here, Here - Place.Step, Size) &&
        alike(Here, Here - 2 * Place.Step, Size)) {
      for (int64_t I = 0; I < Size; I++)
        Mem.read(*Place.Obj, At + I);
      return;
    }
    for (int64_t I = 0; I < Size; I++) {
      Each[I] = loadByte(*Place.Obj, At + I, Slack);
      Each[I].State |= Named ? Cell::Tracked : 0;
      // Which of several allocations it is depends on the pointer too.
      if (First)
        Into[I] = Dom.join(Each[I], Each[I], Choice);
    }
    if (!First)
      Dom.weaken(Into, Each, Choice);
    const Value V = Apart ? valueOf(Each) : Value();
    Apart &=
        V.known() && !Place.Indexed && std::ranges::count(Places.All, Place.Tag, &Reach::Tag) == 1;
    if (Apart)
      Values.emplace_back(V.Bits, Place.Tag);
    First = false;
  });
  Path.ReadText |= Apart;
  if (Sites[Site].Waived && (Ptr.Label & Followed))
    for (Cell &C : Into)
      C.Label |= C.known() ? 0 : Ptr.Label & Copied;
  if (std::ranges::any_of(Into, [](const Cell &C) { return C.Label & Followed; }))
    identify(Ptr, Places, Into);
  if (!Named || Into[0].region() || valueOf(Into).known())
    return;
  // Two loads at one offset give one value, so a test of the first tells about the second.
  const Object &Obj = *Places.All[0].Obj;
  NumberId Single = 0;
  std::vector<uint64_t> Shape;
  for (const Cell &C : Into)
    Shape.push_back(uint64_t(C.Part) << 16U | (C.known() ? 0x100U | C.Byte : 0));
  NumberId &Id = Places.All.size() == 1 && !Obj.Summary && !Places.Offset.Lost && !Apart
                     ? Loaded[{Obj.Id, Obj.Version, Dom.Numbers.formOf(Places.Offset),
                               Places.Offset.Constant, std::move(Shape)}]
                     : Single;
  Linear Number = 1; // if it is at none of them, which no run is
  // A zero comes last, so that a test for the end of a string rules out its table at once.
  std::ranges::sort(Values, std::greater());
  for (size_t I = 0; Apart && I < Values.size(); I++)
    Number = Dom.Numbers.select(Dom.Numbers.isZero(Dom.Numbers[Which] - Values[I].second),
                                Values[I].first, Number);
  if (!Id)
    Id = Dom.Numbers.keep(Apart ? Number : Dom.name(Into, siteIfOpen(Into, Site)));
  for (unsigned I = 0; I < Size; I++)
    Into[I].setNumber(Id, I);
}

bool MemoryAccessor::load(const Value &Ptr, int64_t Offset, int64_t Size, Cell *Into, SiteId Site,
                          bool LoadsPointer, bool Named) {
  const std::span<Cell> Cells(Into, Size);
  const auto LoadAt = [&](Object &Obj, int64_t At) {
    if (!Obj.HoldsOwners || !LoadsPointer || !loadView(Obj, At, Cells, Site))
      loadAt(Obj, At, Cells, Site, Named);
    if (std::ranges::any_of(Cells, mayBeUnset, &Cell::Label))
      group(Ptr, Obj, At, At + Size);
  };
  if (Object *Obj = direct(Ptr, int64_t(Ptr.Bits) + Offset, Size))
    LoadAt(*Obj, int64_t(Ptr.Bits) + Offset);
  else if (const std::optional<Reaches> Places = locate(Ptr, Offset, Extent::of(Size), Site);
           !Places)
    return false;
  else if (Places->smeared())
    std::ranges::fill(Cells, summarise(Ptr, *Places, Extent::of(Size), Site));
  else if (Places->exact() && !Places->All[0].Obj->Summary)
    LoadAt(*Places->All[0].Obj, Places->All[0].First);
  else if (Places->All.empty())
    std::ranges::fill(Cells, Cell::unknown({PerCall}));
  else if (Size)
    loadAny(Ptr, *Places, Cells, Site, Named);
  if (Ptr.Label & SecretView)
    for (Cell &C : Cells)
      C = viewed(C, Ptr, LoadsPointer);
  if (LoadsPointer)
    for (Cell &C : Cells)
      C = C.inPointer();
  return true;
}

bool MemoryAccessor::storeAt(const Value &Ptr, const Reaches &Places, Scalar From, SiteId Site,
                             TraceTable::Kind K) {
  const auto Size = int64_t(From.size());
  if (Places.smeared()) {
    Cell Any;
    for (const Cell &C : From)
      Any = Dom.join(Any, smeared(C));
    return fill(Ptr, Places, Extent::of(Size), Any, Site);
  }
  std::vector<Cell> New(Size), Old(Size), Each(Size);
  for (const Reach &Place : Places.All) {
    Object &Obj = *Place.Obj;
    if (Obj.Constant)
      return Checker.refuse(Site, "write to a constant", "remove `const` from the object");
    for (int64_t I = 0; I < Size; I++)
      New[I] = stored(From[I], Ptr, Obj, Site, K);
    if (Places.exact() && !Obj.Summary) {
      for (int64_t I = 0; I < Size; I++)
        storeByte(Obj, Place.First + I, New[I], Site);
      continue;
    }
    Obj.Var->Scattered = true;
    // An expression would be bounded again at each place, so that is done once here.
    for (int64_t I = 0, Length = 0; I < Size; I += Length) {
      const std::span<Cell> Rest = std::span(New).subspan(I);
      const std::span<Cell> Part = Rest.first(Length = int64_t(scalarSize(Rest, Rest)));
      const Value V = valueOf(Part);
      const bool Ranged = (Part[0].State & Cell::Tracked) && !V.known();
      for (unsigned J = 0; J < Length && !V.Rgn && !isRange(V.Num); J++)
        Part[J].setNumber(!Ranged ? 0
                          : J     ? Part[0].number()
                                  : Dom.Ranges.intern(Dom.rangeOf(V, 8 * Length), Length),
                          J);
    }
    const Taint Choice = stored(Cell::unknown(Checker.checkAddress(Ptr, Site)), {}, Obj, Site,
                                TraceTable::Kind::Store)
                             .taint();
    const bool AnyFollowed =
        std::ranges::any_of(New, [](const Cell &C) { return C.Label & Followed; });
    for (int64_t At = Place.First; At <= Place.Last; At += Place.Step) {
      Budget.spend(Size / 2 + 1);
      const bool Again =
          At > Place.First && !AnyFollowed && alike(&Obj.Cells[At], Old.data(), Size);
      for (int64_t I = 0; I < Size; I++)
        Old[I] = Mem.read(Obj, At + I, false);
      const auto Tears = [&](int64_t I) {
        return Dom.Symbolic && Old[I].Byte != Cell::AnyPosition &&
               (I < Old[I].Byte || I - Old[I].Byte + bytesIn(Dom.PointerWidth) > Size);
      };
      for (int64_t I = 0; I < Size; I++)
        if (Old[I].region() && Tears(I))
          Old[I] = Old[I].torn();
      for (int64_t I = 0; I < Size && !Again; I++) {
        Each[I] = New[I];
        if (New[I].Label & Followed && !New[I].region())
          Each[I].Held = Payload::ofIdentity(Dom.Identities.apart(New[I].Held.identity()));
      }
      if (!Again)
        Dom.weaken(Each, Old, Choice);
      if (!Again && std::ranges::any_of(Each, [](const Cell &C) { return C.Label & Raw; })) {
        const std::vector<Int> Cause = causeOf(Ptr, Places, Place, At, Size);
        for (int64_t I = 0; I < Size; I++)
          regroup(Each[I], New[I], Old[I], Cause);
      }
      for (int64_t I = 0; I < Size; I++) {
        Each[I].State &= uint8_t(~Cell::Tracked);
        if (!Place.Indexed || !shielded(Obj, At + I))
          storeByte(Obj, At + I, Each[I], Site);
      }
    }
  }
  return true;
}

bool MemoryAccessor::store(const Value &Ptr, int64_t Offset, int64_t Size, Cell *From, SiteId Site,
                           TraceTable::Kind K) {
  const int64_t At = int64_t(Ptr.Bits) + Offset;
  if (Object *Obj = direct(Ptr, At, Size); Obj && !Obj->Constant) {
    for (int64_t I = 0; I < Size; I++)
      storeByte(*Obj, At + I, stored(From[I], Ptr, *Obj, Site, K), Site);
    return true;
  }
  const std::optional<Reaches> Places = locate(Ptr, Offset, Extent::of(Size), Site);
  if (!Places || !storeAt(Ptr, *Places, {From, size_t(Size)}, Site, K))
    return false;
  if (Size == 1 && From->known() && !From->Byte && Places->All.size() == 1 && !Places->smeared())
    if (const Reach &Place = Places->All[0]; !Place.Obj->Summary && Place.Indexed)
      Zeros[Place.Obj->Id] = {Place.Obj->Version, Places->Offset, {Place.First, Place.Last}};
  return true;
}

bool MemoryAccessor::zeroUnwritten(const Value &Ptr, int64_t Offset, int64_t Size, SiteId Site) {
  const std::optional<Reaches> Places = locate(Ptr, Offset, Extent::of(Size), Site);
  if (!Places || Places->smeared())
    return Places.has_value();
  eachPlace(*Places, Size, [&](const Reach &Place, int64_t At) {
    for (int64_t I = At; I < At + Size; I++)
      if (Cell C = Mem.read(*Place.Obj, I); C.history() == Cell::Unwritten)
        storeByte(*Place.Obj, I, Dom.join(C, Cell::of(0)), Site);
  });
  return true;
}

} // namespace engine
