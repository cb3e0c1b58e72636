// Reading, filling and copying ranges of memory whose start or length may be unknown.
#include "interpreter.h"

namespace {

// Up to this size, a copy at an unknown offset keeps the order of its bytes.
constexpr int64_t LargestOrderedCopy = 64;

std::optional<uint64_t> upperBound(const Identities &identities, const Value &count) {
  const Identity length = count.identities[0];
  if (count.region || count.bits || !Identities::isLength(length))
    return std::nullopt;
  for (unsigned i = 0; i < 8; i++)
    if (!count.known(i) && count.identities[i] != length)
      return std::nullopt;
  return identities.maximum(length);
}

// Whether the places that a pointer may have are few enough to try one by one.
bool orderly(const Region &region, const Extent &extent) {
  return extent.exact && std::ranges::all_of(region.targets, [&](const Target &target) {
           return !target.step || target.step >= extent.most || extent.most <= LargestOrderedCopy;
         });
}

} // namespace

Extent Interpreter::extent(const Value &count, uint64_t scale, SiteId site) {
  auto bytes = [&](uint64_t elements) {
    return Extent::of(std::min<uint64_t>(elements, Target::Unbounded) * scale);
  };
  if (count.known())
    return bytes(count.bits);
  sites[site].hostIndex |= (count.label & (Chosen | Forged)) != 0;
  return {bytes(upperBound(domain.identities, count).value_or(Target::Unbounded)).most, false,
          condition(count.taint(), site, "length that depends on a secret")};
}

// Nothing if the path ends here.
std::optional<std::vector<Interpreter::Span>>
Interpreter::reach(const Value &pointer, const Extent &extent, SiteId site) {
  std::vector<Span> spans;
  // A null pointer is fine if the length is, or may be, zero.
  if (extent.most == 0 || (!extent.exact && pointer.known() && pointer.bits == 0))
    return spans;
  if (!dereferences(pointer, site))
    return std::nullopt;
  const Region region = domain.regions.resolve(pointer.pointer());
  activity.guessed |= !extent.exact;
  for (Target target : region.targets) {
    Object &object = memory[target.object];
    if (!extent.exact)
      target = amongArrays(target);
    if (!usable(object, site))
      return std::nullopt;
    const bool inArray =
        target.step || (target.low <= target.offset && target.offset <= target.high);
    const int64_t high = inArray ? std::min(target.high, object.size()) : object.size();
    Span span{&object, target.offset, target.offset + extent.most, !target.step};
    if (target.step)
      span = {&object, target.first(), high, false};
    else if (!extent.exact)
      span.end = std::max(span.begin, std::min(span.end, high));
    if (span.begin >= 0 && span.begin <= span.end && span.end <= object.size()) {
      spend((span.end - span.begin) / 2);
      spans.push_back(span);
    }
  }
  if (spans.empty() && extent.exact) {
    outOfBounds(memory[region.targets[0].object], site);
    return std::nullopt;
  }
  return spans;
}

// A byte that may be any in the range.
std::optional<Cell> Interpreter::summarise(const Value &pointer, const Extent &extent,
                                           SiteId site) {
  const auto spans = reach(pointer, extent, site);
  if (!spans)
    return std::nullopt;
  Taint choice = extent.taint;
  if (pointer.region && !domain.regions[pointer.region].exact())
    choice.add(addressing(pointer, site));
  Cell any;
  for (const Span &span : *spans)
    for (int64_t i = span.begin; i < span.end; i++)
      any = domain.join(any, viewed(fetch(*span.object, i), pointer));
  if (!any.history())
    return Cell::of(0);
  sites[site].seen |= any.label;
  sites[site].ran = true;
  return domain.join(any, any, choice);
}

// With a secret byte that has no identity, each byte of the range becomes a secret of its own.
bool Interpreter::fill(const Value &pointer, const Extent &extent, const Cell &cell, SiteId site) {
  const auto spans = reach(pointer, extent, site);
  if (!spans)
    return false;
  const bool exact = domain.regions[pointer.region].exact();
  for (const Span &span : *spans) {
    Object &object = *span.object;
    if (object.constant)
      return refuse(site, "write to a constant", "remove `const` from the object");
    Taint choice = extent.taint;
    if (!exact || object.many)
      choice.add(addressing(pointer, site));
    choice = stored(Cell::unknown(choice), {}, object, site, Traces::Kind::Store).taint();
    Cell each = stored(cell, pointer, object, site, Traces::Kind::Store);
    const bool distinct =
        (each.label & (Secret | Plain)) == Secret && !each.identity && !each.region;
    for (int64_t i = span.begin; i < span.end; i++) {
      if (distinct)
        each.identity = domain.identities.fresh();
      if (exact && extent.exact && !object.many)
        put(object, i, each, site);
      else
        putWeakly(object, i, each, choice, site, !span.exactStart || !extent.exact);
    }
  }
  sites[site].seen |= cell.label;
  sites[site].ran = true;
  return true;
}

bool Interpreter::copy(const Value &to, const Value &from, const Extent &extent, SiteId site) {
  const auto sources = reach(from, extent, site), targets = reach(to, extent, site);
  if (!sources || !targets)
    return false;
  if (sources->empty() || targets->empty())
    return true;
  const Region &source = domain.regions[from.region], &target = domain.regions[to.region];
  const Span &in = sources->front(), &out = targets->front();
  const int64_t available = in.end - in.begin, room = out.end - out.begin;
  const int64_t size = extent.exact ? extent.most : std::min(available, room);
  // An array of unknown size may be longer than its model, and so cannot bound the copy.
  const bool bounded = extent.most == size || !((in.object->unsized && available < room) ||
                                                (out.object->unsized && room < available));
  if (extent.exact ? !orderly(source, extent) || !orderly(target, extent)
                   : !source.exact() || !target.exact() || !bounded) {
    const std::optional<Cell> any = summarise(from, extent, site);
    return any && fill(to, extent, *any, site);
  }

  std::vector<Cell> cells(size);
  if (!gather(from, 0, size, cells.data(), site))
    return false;
  int64_t secrets = 0;
  for (const Cell &cell : cells) {
    secrets += (cell.label & Secret) != 0;
    sites[site].seen |= cell.label;
  }
  sites[site].ran = true;
  const bool wholeArray =
      source.exact() && in.begin == source.targets[0].low && in.end == source.targets[0].high;
  const auto kind = wholeArray && secrets && 2 * secrets < size ? Traces::Kind::CopyOfMixedArray
                                                                : Traces::Kind::Store;
  if (extent.exact)
    return scatter(to, 0, size, cells.data(), site, kind);
  if (out.object->constant)
    return refuse(site, "write to a constant", "remove `const` from the object");
  const Taint choice =
      stored(Cell::unknown(extent.taint), {}, *out.object, site, Traces::Kind::Store).taint();
  for (int64_t i = 0; i < size; i++)
    putWeakly(*out.object, out.begin + i, stored(cells[i], to, *out.object, site, kind), choice,
              site, true);
  return true;
}
