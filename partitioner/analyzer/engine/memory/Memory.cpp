#include "memory/Memory.h"

#include <algorithm>

namespace engine {

namespace {

template <typename Iterator> void sortByPlace(Iterator begin, Iterator end) {
  auto before = [](const auto &a, const auto &b) { return a.place < b.place; };
  if (!std::is_sorted(begin, end, before))
    std::sort(begin, end, before);
}

} // namespace

Memory::Memory() {
  globals.reserve(MostObjects);
  stack.reserve(MostObjects);
  globals.emplace_back(); // no object has id zero
}

Object &Memory::addGlobal(const Variable *variable) {
  if (globals.size() == MostObjects)
    throw GiveUp{"it has too many globals and allocations"};
  Object &object = globals.emplace_back();
  object.id = ObjectId(globals.size() - 1);
  object.variable = variable;
  return object;
}

Object &Memory::push(const Variable &variable, int frame) {
  if (top == MostObjects)
    throw GiveUp{"it has too many local variables"};
  if (top == stack.size())
    stack.emplace_back().id = ObjectId(top) | StackBit;
  Object &object = stack[top++];
  object.variable = &variable;
  object.frame = frame;
  object.birth = clock;
  object.unsized = object.mayBeSmaller = false;
  object.secretOrigin = 0;
  object.scalars = nullptr;
  object.cells.clear();
  grow(object, variable.size);
  return object;
}

void Memory::grow(Object &object, int64_t size) {
  if (size > LargestObject || size < 0)
    throw GiveUp{"`" + object.variable->name + "` is larger than the limit of 4 MiB"};
  const uint8_t state = object.variable->carried ? 0 : Cell::Unwritten;
  if (size > object.size())
    object.cells.resize(size, Cell{.state = state, .stamp = object.birth});
}

void Memory::resize(Object &object, int64_t most, bool exact) {
  object.unsized |= most == Target::Unbounded;
  object.mayBeSmaller |= !exact || most < object.size() || (object.size() && most > object.size());
  grow(object, most == Target::Unbounded ? UnsizedModel : most);
}

void Memory::expose(Object &object, int64_t offset, bool loaded) {
  Cell &cell = object.cells[offset];
  if (loaded)
    cell.exposedIn = scopeStart;
  exposed.push_back({{object.id, uint32_t(offset)}, cell, loaded});
  if (exposed.size() > compactAt) {
    compactReads(readMarks.back());
    // Doubling keeps the cost of sorting in proportion to the reads.
    compactAt = 2 * exposed.size() + (1U << 16);
  }
}

void Memory::compactReads(size_t from) {
  const auto begin = exposed.begin() + ptrdiff_t(from);
  sortByPlace(begin, exposed.end());
  auto kept = begin;
  for (auto read = begin; read != exposed.end(); ++read) {
    // One place can be read as two paths left it, when a statement begins inside a branch.
    if (kept != begin && kept[-1].place == read->place && kept[-1].cell.stamp == read->cell.stamp)
      kept[-1].loaded |= read->loaded;
    else
      *kept++ = *read;
  }
  exposed.erase(kept, exposed.end());
}

Memory::Epoch Memory::beginEpoch() {
  const Epoch epoch{epochStart, undo.size()};
  epochStart = tick();
  return epoch;
}

Delta Memory::changes(const Epoch &epoch) {
  sortByPlace(undo.begin() + ptrdiff_t(epoch.mark), undo.end());
  Delta delta;
  delta.reserve(undo.size() - epoch.mark);
  for (size_t i = epoch.mark; i < undo.size(); i++) {
    const Place place = undo[i].place;
    delta.push_back({place, undo[i].cell, (*this)[place.object].cells[place.offset]});
  }
  return delta;
}

void Memory::rollBack(const Epoch &epoch) {
  for (; undo.size() > epoch.mark; undo.pop_back()) {
    const Saved &saved = undo.back();
    (*this)[saved.place.object].cells[saved.place.offset] = saved.cell;
  }
}

void Memory::reapply(const Delta &delta) {
  for (const Change &change : delta) {
    Cell &cell = (*this)[change.place.object].cells[change.place.offset];
    if (cell.stamp < epochStart)
      undo.push_back({change.place, cell});
    cell = change.after;
  }
  tick();
}

void Memory::endEpoch(const Epoch &epoch) {
  rollBack(epoch);
  epochStart = epoch.outerStart;
}

Delta Memory::merge(const Delta &a, const Delta &b,
                    const std::function<Cell(const Cell &, const Cell &)> &join) {
  Delta merged;
  merged.reserve(std::max(a.size(), b.size()));
  for (auto left = a.begin(), right = b.begin(); left != a.end() || right != b.end();) {
    const bool inLeft = right == b.end() || (left != a.end() && left->place <= right->place);
    const bool inRight = left == a.end() || (right != b.end() && right->place <= left->place);
    const Change &change = inLeft ? *left : *right;
    const Cell &one = inLeft ? left->after : change.before;
    const Cell &other = inRight ? right->after : change.before;
    // An old value that one path leaves in place is an input of the scope.
    const Cell &older = one.stamp < other.stamp ? one : other;
    if (one.stamp != other.stamp && older.stamp < scopeStart)
      exposed.push_back({change.place, older, false});
    merged.push_back({change.place, change.before, join(one, other)});
    left += inLeft;
    right += inRight;
  }
  return merged;
}

Memory::Scope Memory::openScope() {
  const Scope scope{tick(), scopeStart, exposed.size(), written.size()};
  scopeStart = scope.start;
  readMarks.push_back(scope.readMark);
  return scope;
}

Footprint Memory::closeScope(const Scope &scope) {
  compactReads(scope.readMark);
  Footprint footprint;
  footprint.reads.assign(exposed.begin() + ptrdiff_t(scope.readMark), exposed.end());
  std::vector<Write> writes(written.begin() + ptrdiff_t(scope.writeMark), written.end());
  sortByPlace(writes.begin(), writes.end());
  discardScope(scope);

  for (const Read &read : footprint.reads)
    if (read.cell.stamp < scopeStart)
      exposed.push_back(read);
  bool passedOn = false;
  for (const Write &write : writes) {
    if (footprint.writes.empty() || footprint.writes.back() != write.place) {
      footprint.writes.push_back(write.place);
      passedOn = false;
    }
    if (!passedOn && write.previous < scopeStart) {
      written.push_back(write);
      passedOn = true;
    }
  }
  return footprint;
}

void Memory::discardScope(const Scope &scope) {
  exposed.resize(scope.readMark);
  written.resize(scope.writeMark);
  scopeStart = scope.outerStart;
  readMarks.pop_back();
}

void Memory::unwind() {
  top = 0;
  epochStart = scopeStart = 0;
  undo.clear();
  exposed.clear();
  written.clear();
  readMarks.clear();
}

} // namespace engine
