// Loads and stores of a known number of bytes.
#include "interpreter.h"

namespace {

constexpr uint64_t FirstPage = 4096;

void makeSecret(Cell &cell, TraceId origin) {
  if (cell.region) {
    cell.label |= SecretView;
    cell.trace = Taint::urgency(cell.label) ? cell.trace : origin;
    return;
  }
  if (!(cell.label & (Secret | Forged)))
    cell.trace = origin;
  cell.label |= Secret | Plain;
  cell.state &= uint8_t(~Cell::Known);
  cell.byte = 0;
  cell.identity = 0;
}

} // namespace

TraceId Interpreter::unwritten(const Variable &variable) {
  if (lastUnwritten.variable != &variable) {
    const std::string name = variable.name.empty() ? "this object" : "`" + variable.name + "`";
    lastUnwritten = {&variable,
                     traces.origin(variable.site, "bytes of " + name +
                                                      " that nothing has written count as secret")};
  }
  return lastUnwritten.trace;
}

Cell Interpreter::fetch(Object &object, int64_t offset, bool slack) {
  Cell cell = memory.read(object, offset);
  // Most of the model of an array of unknown size may not exist, so it counts as partly written.
  if (cell.history() == Cell::Unwritten &&
      (slack || (object.unsized && (memory.read(object, 0, false).state & Cell::Written))))
    cell = domain.join(cell, Cell::of(0));
  if (cell.history() == Cell::Unwritten) {
    // Optimised code loads padding and whole vectors that it then ignores.
    cell = Cell::unknown(world.request.optimised
                             ? Taint{}
                             : Taint{Secret | Plain | PerCall, unwritten(*object.variable)});
  } else if (cell.state & Cell::Unwritten) {
    object.variable->partlyWritten = true;
  }
  cell.state = Cell::Written | (cell.state & Cell::Known);
  activity.seen.add(cell.taint());
  return cell;
}

void Interpreter::put(Object &object, int64_t offset, Cell cell, SiteId site) {
  const uint8_t sticky = object.cells[offset].stickiness();
  cell.state |= sticky;
  if ((sticky & Cell::Sticky) || (sticky && cell.region))
    makeSecret(cell, object.secretOrigin);
  if (sticky && forgedSecret(cell.label))
    cell.label = meet(cell.taint(), site, {Secret, object.secretOrigin}).label;
  memory.write(object, offset, cell);
}

void Interpreter::putWeakly(Object &object, int64_t offset, const Cell &cell, Taint choice,
                            SiteId site, bool indexed) {
  const auto covers = [&](Range range) { return range.begin <= offset && offset < range.end; };
  if (object.scalars && std::ranges::any_of(*object.scalars, covers) && indexed) {
    activity.effects |= Effect::Particular;
    return;
  }
  put(object, offset, domain.join(cell, memory.read(object, offset, false), choice), site);
}

void Interpreter::classify(Object &object, int64_t begin, int64_t end, bool pointer,
                           TraceId origin) {
  object.secretOrigin = object.secretOrigin ? object.secretOrigin : origin;
  for (int64_t i = begin; i < std::min(end, object.size()); i++) {
    Cell cell = memory.read(object, i, false);
    cell.state |= pointer ? Cell::StickyView : Cell::Sticky;
    if ((cell.state & Cell::Written) && (!pointer || cell.region))
      makeSecret(cell, origin);
    memory.write(object, i, cell);
  }
}

void Interpreter::classify(Object &object, int64_t base, const std::vector<SecretRange> &ranges) {
  for (const SecretRange &range : ranges)
    classify(object, base + range.begin, base + range.end, range.pointer,
             traces.origin(range.site, "`" + range.name + "` is SPLIT_SECRET"));
}

Cell Interpreter::viewed(Cell cell, const Value &pointer, bool isPointer) {
  if ((pointer.label & SecretView) && (cell.region || !isPointer)) {
    makeSecret(cell, pointer.trace);
    activity.seen.add(cell.taint());
  }
  return cell;
}

// The byte as it arrives in an object, with that step added to its trace.
Cell Interpreter::stored(Cell cell, const Value &pointer, const Object &into, SiteId site,
                         Traces::Kind kind) {
  if ((pointer.label & SecretView) && !(into.cells.empty() || cell.known()))
    cell = viewed(cell, pointer);
  if (!Taint::urgency(cell.label) || into.variable->storage == Variable::Storage::Temporary)
    return cell;
  auto &last = lastSteps[site % std::size(lastSteps)];
  const std::tuple step{cell.trace, frame->context, site, into.variable, kind};
  if (last.step != step)
    last = {step, traces.extend(cell.trace, kind, frame->context, site, into.variable)};
  cell.trace = last.trace;
  return cell;
}

// A null pointer ends the path quietly: the source is assumed to be memory-safe.
bool Interpreter::dereferences(const Value &pointer, SiteId site) {
  if (pointer.region)
    return true;
  if (pointer.known() && pointer.bits < FirstPage)
    return false;
  return refuse(site, "this pointer comes from an integer, from the host or from unwritten memory",
                "derive pointers from objects alone, by adding offsets to them");
}

bool Interpreter::usable(const Object &object, SiteId site) {
  if (object.function)
    return refuse(site, "a function's code is used as data", "remove this access");
  if (object.external)
    return refuse(
        site,
        "`" + object.variable->name +
            (object.unsized ? "` is larger than the limit of 4 MiB" : "` has no definition"),
        "add the file that defines it to the sources, within the limit of 4 MiB");
  return true;
}

// Under an undecided branch, in a loop or in code that is handed the object, this is usually a path
// that no length can take, such as a whole block of a message that is shorter than one. It is
// listed for review, and the path ends.
bool Interpreter::outOfBounds(const Object &object, SiteId site) {
  activity.guessed = true;
  const auto straight = [&](const Block &block) {
    return block.loop == NoBlock && std::ranges::count(block.ops, site, &Op::site);
  };
  const bool own = !frame->caller || object.id >= (frame->firstObject | Memory::StackBit);
  if (undecided && !object.unsized &&
      !(own && std::ranges::any_of(frame->function.blocks, straight))) {
    sites[site].hostIndex = true;
    return false;
  }
  const std::string &name = object.variable->name;
  return refuse(site,
                "access outside the " + std::to_string(object.size()) + " bytes of " +
                    (name.empty() ? "an object" : "`" + name + "`"),
                object.unsized ? "give the array a fixed size" : "correct the offset or the size");
}

// Calls `visit` for each offset at which `size` bytes may lie. False if there is none.
template <typename Visit>
bool Interpreter::eachPlace(const Value &pointer, int64_t offset, int64_t size, SiteId site,
                            Visit visit) {
  if (!dereferences(pointer, site))
    return false;
  const Region &region = domain.regions[pointer.region];
  bool any = false;
  for (Target target : region.targets) {
    Object &object = memory[target.object];
    if ((object.function || object.external) && !usable(object, site))
      return false;
    target.offset += int64_t(pointer.bits) + offset;
    if (!target.step) {
      if (target.offset >= 0 && target.offset + size <= object.size()) {
        visit(object, target.offset);
        any = true;
      }
      continue;
    }
    // A wide access may begin in the array and end past it, if that is the only way it fits.
    const int64_t high = std::min(target.high, object.size());
    const int64_t last = target.first() + size <= high ? high - size : object.size() - size;
    for (int64_t at = target.first(); at <= last && at < high; at += target.step) {
      spend(size / 2 + 1);
      visit(object, at);
      any = true;
    }
  }
  return any || outOfBounds(memory[region.targets[0].object], site);
}

// A buffer often has a few spare bytes that nothing writes and that an unknown index never reads.
// Such a buffer counts as partly written, and so is zeroed.
bool Interpreter::hasSlack(const Value &pointer, int64_t offset, int64_t size, SiteId site) {
  int64_t places = 0, unwritten = 0;
  eachPlace(pointer, offset, size, site, [&](Object &object, int64_t at) {
    places++;
    unwritten += object.cells[at + size - 1].history() == Cell::Unwritten;
  });
  return 4 * unwritten < places;
}

bool Interpreter::gather(const Value &pointer, int64_t offset, int64_t size, Cell *into,
                         SiteId site, bool loadsPointer) {
  const bool exact = domain.regions[pointer.region].exact();
  const Taint choice = exact || !pointer.region ? Taint{} : addressing(pointer, site);
  bool first = true;
  const bool slack = !exact && pointer.region && hasSlack(pointer, offset, size, site);
  const bool valid = eachPlace(pointer, offset, size, site, [&](Object &object, int64_t at) {
    // Which of several allocations it is depends on the pointer too.
    const Taint which = object.many ? addressing(pointer, site) : choice;
    for (int64_t i = 0; i < size; i++) {
      const Cell cell = fetch(object, at + i, slack);
      into[i] = first && !object.many ? cell : domain.join(first ? cell : into[i], cell, which);
    }
    first = false;
  });
  if (valid && (pointer.label & SecretView))
    for (int64_t i = 0; i < size; i++)
      into[i] = viewed(into[i], pointer, loadsPointer);
  return valid;
}

bool Interpreter::scatter(const Value &pointer, int64_t offset, int64_t size, Cell *from,
                          SiteId site, Traces::Kind kind) {
  const bool exact = domain.regions[pointer.region].exact();
  const bool indexed = std::ranges::any_of(domain.regions[pointer.region].targets, &Target::step);
  bool constant = false;
  const bool valid = eachPlace(pointer, offset, size, site, [&](Object &object, int64_t at) {
    constant |= object.constant;
    const bool strong = exact && !object.many;
    Taint choice = strong ? Taint{} : addressing(pointer, site);
    if (!strong)
      choice = stored(Cell::unknown(choice), {}, object, site, Traces::Kind::Store).taint();
    for (int64_t i = 0; i < size && !constant; i++) {
      const Cell cell = stored(from[i], pointer, object, site, kind);
      if (strong)
        put(object, at + i, cell, site);
      else
        putWeakly(object, at + i, cell, choice, site, indexed);
    }
  });
  return constant ? refuse(site, "write to a constant", "remove `const` from the object") : valid;
}

bool Interpreter::load(const Op &op) {
  const Value &pointer = registers[op.a];
  const unsigned size = bytesIn(op.width);
  std::array<Cell, 8> cells;
  // Setting one bit-field keeps the others, so the local must start as zeros.
  const auto zeroUnwritten = [&](Object &object, int64_t at) {
    for (int64_t i = at; i < at + size; i++)
      if (Cell cell = memory.read(object, i); cell.history() == Cell::Unwritten)
        put(object, i, domain.join(cell, Cell::of(0)), op.site);
  };
  if (op.code == Code::LoadToUpdate &&
      !eachPlace(pointer, op.constant, size, op.site, zeroUnwritten))
    return false;
  if (!gather(pointer, op.constant, size, cells.data(), op.site, op.code == Code::LoadPointer))
    return false;
  Value &out = registers[op.out] = Value::from(cells.data(), size);
  if (!out.region)
    out.bits &= maskOf(op.width);
  if (forgedSecret(out.label))
    meet(out, op.site);
  Site &site = sites[op.site];
  site.seen |= out.label;
  site.ran = true;
  return true;
}

bool Interpreter::store(const Op &op) {
  Value &value = registers[op.b];
  const unsigned size = bytesIn(op.width);
  std::array<Cell, 8> cells;
  for (unsigned i = 0; i < size; i++) {
    // The register keeps the identity, so that storing it twice makes two copies of one byte.
    if ((value.labels[i] & (Secret | Plain)) == Secret && !value.identities[i] && !value.region)
      value.identities[i] = domain.identities.fresh();
    cells[i] = value.cell(i);
  }
  Site &site = sites[op.site];
  site.seen |= value.label;
  site.ran = true;
  return scatter(registers[op.a], op.constant, size, cells.data(), op.site);
}
