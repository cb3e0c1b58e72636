// Loads and stores of a known number of bytes.
#include "interpret/Accessor.h"

namespace engine {

namespace {

// A buffer has slack if fewer than one in this many places are unwritten. Either answer is sound:
// such bytes are zeroed in the generated code, and any others count as secret.
constexpr int64_t PlacesPerSpareOne = 4;

void makeSecret(Cell &cell, TraceId origin) {
  if (cell.region()) {
    cell.label |= SecretView;
    cell.trace = Taint::urgency(cell.label) ? cell.trace : origin;
    return;
  }
  if (!(cell.label & (Secret | Forged)))
    cell.trace = origin;
  cell.label |= Secret | Plain;
  cell.state &= uint8_t(~Cell::Known);
  cell.byte = 0;
  cell.payload = {};
}

} // namespace

TraceId Accessor::unwritten(const Variable &variable) {
  if (lastUnwritten.variable != &variable) {
    const std::string name = variable.name.empty() ? "this object" : "`" + variable.name + "`";
    lastUnwritten = {&variable,
                     traces.origin(variable.site, "bytes of " + name +
                                                      " that nothing has written count as secret")};
  }
  return lastUnwritten.trace;
}

Cell Accessor::loadByte(Object &object, int64_t offset, bool slack) {
  Cell cell = memory.read(object, offset);
  // Most of the model of an array of unknown size may not exist, so it counts as partly written.
  if (cell.history() == Cell::Unwritten &&
      (slack || (object.unsized && (memory.read(object, 0, false).state & Cell::Written))))
    cell = domain.join(cell, Cell::of(0));
  if (cell.history() == Cell::Unwritten) {
    cell = Cell::unknown(semantics.unwrittenIsSecret
                             ? Taint{Secret | Plain | PerCall, unwritten(*object.variable)}
                             : Taint{});
  } else if (cell.state & Cell::Unwritten) {
    object.variable->partlyWritten = true;
  }
  cell.state = Cell::Written | (cell.state & Cell::Known);
  path.activity.seen.add(cell.taint());
  return cell;
}

void Accessor::storeByte(Object &object, int64_t offset, Cell cell, SiteId site) {
  const uint8_t sticky = object.cells[offset].stickiness();
  cell.state |= sticky;
  if ((sticky & Cell::Sticky) || (sticky && cell.region()))
    makeSecret(cell, object.secretOrigin);
  if (sticky && forgedSecret(cell.label))
    cell.label = rules.checkForged(cell.taint(), site, {Secret, object.secretOrigin}).label;
  memory.write(object, offset, cell);
}

void Accessor::updateWeakly(Object &object, int64_t offset, const Cell &cell, Taint choice,
                            SiteId site, bool indexed) {
  const auto covers = [&](Range range) { return range.begin <= offset && offset < range.end; };
  if (object.scalars && std::ranges::any_of(*object.scalars, covers) && indexed) {
    path.activity.effects |= Effect::NotMemoisable;
    return;
  }
  storeByte(object, offset, domain.join(cell, memory.read(object, offset, false), choice), site);
}

void Accessor::classify(Object &object, int64_t begin, int64_t end, bool pointer, TraceId origin) {
  object.secretOrigin = object.secretOrigin ? object.secretOrigin : origin;
  for (int64_t i = begin; i < std::min(end, object.size()); i++) {
    Cell cell = memory.read(object, i, false);
    cell.state |= pointer ? Cell::StickyView : Cell::Sticky;
    if ((cell.state & Cell::Written) && (!pointer || cell.region()))
      makeSecret(cell, origin);
    memory.write(object, i, cell);
  }
}

void Accessor::classify(Object &object, int64_t base, const std::vector<SecretRange> &ranges) {
  for (const SecretRange &range : ranges)
    classify(object, base + range.begin, base + range.end, range.pointer,
             traces.origin(range.site, "`" + range.name + "` is SPLIT_SECRET"));
}

Cell Accessor::viewed(Cell cell, const Value &pointer, bool isPointer) {
  if ((pointer.label & SecretView) && (cell.region() || !isPointer)) {
    makeSecret(cell, pointer.trace);
    path.activity.seen.add(cell.taint());
  }
  return cell;
}

// The byte as it arrives in an object, with that step added to its trace.
Cell Accessor::stored(Cell cell, const Value &pointer, const Object &into, SiteId site,
                      Traces::Kind kind) {
  if ((pointer.label & SecretView) && !(into.cells.empty() || cell.known()))
    cell = viewed(cell, pointer);
  if (!Taint::urgency(cell.label) || into.variable->storage == Variable::Storage::Temporary)
    return cell;
  auto &last = lastSteps[site % std::size(lastSteps)];
  const std::tuple step{cell.trace, path.context(), site, into.variable, kind};
  if (last.step != step)
    last = {step, traces.extend(cell.trace, kind, path.context(), site, into.variable)};
  cell.trace = last.trace;
  return cell;
}

// It leaves out the places that are not in bounds, for which the obligation is open.
template <typename Visit>
void Accessor::eachPlace(const Value &pointer, int64_t offset, int64_t size, Visit visit) {
  for (Target target : domain.regions[pointer.region].targets) {
    Object &object = memory[target.object];
    target.offset += int64_t(pointer.bits) + offset;
    if (!target.step) {
      if (target.offset >= 0 && target.offset + size <= object.size())
        visit(object, target.offset);
      continue;
    }
    // A wide access may begin in the array and end past it, if that is the only way it fits.
    const int64_t high = std::min(target.high, object.size());
    const int64_t last = target.first() + size <= high ? high - size : object.size() - size;
    for (int64_t at = target.first(); at <= last && at < high; at += target.step) {
      budget.spend(size / 2 + 1);
      visit(object, at);
    }
  }
}

// A buffer often has a few spare bytes that nothing writes and that an unknown index never reads.
// Such a buffer counts as partly written, and so is zeroed.
bool Accessor::hasSlack(const Value &pointer, int64_t offset, int64_t size) {
  int64_t places = 0, unwritten = 0;
  eachPlace(pointer, offset, size, [&](Object &object, int64_t at) {
    places++;
    unwritten += object.cells[at + size - 1].history() == Cell::Unwritten;
  });
  return PlacesPerSpareOne * unwritten < places;
}

bool Accessor::load(const Value &pointer, int64_t offset, int64_t size, Cell *into, SiteId site,
                    bool loadsPointer) {
  const bool exact = domain.regions[pointer.region].exact();
  const Taint choice = exact || !pointer.region ? Taint{} : rules.checkAddress(pointer, site);
  if (!checkAccess({pointer, offset, Extent::of(size)}, site))
    return false;
  bool first = true;
  const bool slack = !exact && hasSlack(pointer, offset, size);
  eachPlace(pointer, offset, size, [&](Object &object, int64_t at) {
    // Which of several allocations it is depends on the pointer too.
    const Taint which = object.summary ? rules.checkAddress(pointer, site) : choice;
    for (int64_t i = 0; i < size; i++) {
      const Cell cell = loadByte(object, at + i, slack);
      into[i] = first && !object.summary ? cell : domain.join(first ? cell : into[i], cell, which);
    }
    first = false;
  });
  if (pointer.label & SecretView)
    for (int64_t i = 0; i < size; i++)
      into[i] = viewed(into[i], pointer, loadsPointer);
  return true;
}

bool Accessor::store(const Value &pointer, int64_t offset, int64_t size, Cell *from, SiteId site,
                     Traces::Kind kind) {
  if (!checkAccess({pointer, offset, Extent::of(size)}, site))
    return false;
  const bool exact = domain.regions[pointer.region].exact();
  const bool indexed = std::ranges::any_of(domain.regions[pointer.region].targets, &Target::step);
  bool constant = false;
  eachPlace(pointer, offset, size, [&](Object &object, int64_t at) {
    constant |= object.constant;
    const bool strong = exact && !object.summary;
    Taint choice = strong ? Taint{} : rules.checkAddress(pointer, site);
    if (!strong)
      choice = stored(Cell::unknown(choice), {}, object, site, Traces::Kind::Store).taint();
    for (int64_t i = 0; i < size && !constant; i++) {
      const Cell cell = stored(from[i], pointer, object, site, kind);
      if (strong)
        storeByte(object, at + i, cell, site);
      else
        updateWeakly(object, at + i, cell, choice, site, indexed);
    }
  });
  return !constant || rules.refuse(site, "write to a constant", "remove `const` from the object");
}

bool Accessor::zeroUnwritten(const Value &pointer, int64_t offset, int64_t size, SiteId site) {
  if (!checkAccess({pointer, offset, Extent::of(size)}, site))
    return false;
  eachPlace(pointer, offset, size, [&](Object &object, int64_t at) {
    for (int64_t i = at; i < at + size; i++)
      if (Cell cell = memory.read(object, i); cell.history() == Cell::Unwritten)
        storeByte(object, i, domain.join(cell, Cell::of(0)), site);
  });
  return true;
}

} // namespace engine
