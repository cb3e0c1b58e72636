// Reading, filling and copying ranges of memory whose start or length may be unknown.
#include "interpret/Accessor.h"

namespace engine {

namespace {

// Up to this size, a copy at an unknown offset keeps the order of its bytes. A larger one gives
// each byte the labels of all, which costs only precision.
constexpr int64_t LargestOrderedCopy = 64;

// Whether the places that a pointer may have are few enough to try one by one.
bool orderly(const Region &region, const Extent &extent) {
  return extent.exact && std::ranges::all_of(region.targets, [&](const Target &target) {
           return !target.step || target.step >= extent.most || extent.most <= LargestOrderedCopy;
         });
}

} // namespace

Extent Accessor::extentOf(const Value &count, uint64_t scale, SiteId site) {
  auto bytes = [&](uint64_t elements) {
    return Extent::of(std::min<uint64_t>(elements, Target::Unbounded) * scale);
  };
  if (count.known())
    return bytes(count.bits);
  sites[site].hostIndex |= (count.label & (Chosen | Forged)) != 0;
  return {bytes(domain.upperBound(count).value_or(Target::Unbounded)).most, false,
          rules.checkBranch(count.taint(), site, "length that depends on a secret")};
}

// Each is clipped to its array, so where that shortens it the obligation is open.
std::optional<std::vector<Span>> Accessor::spansOf(const Value &pointer, const Extent &extent,
                                                   SiteId site) {
  std::vector<Span> spans;
  if (extent.most == 0)
    return spans;
  if (!checkAccess({pointer, 0, extent, true}, site))
    return std::nullopt;
  // A null pointer has passed only if the length may be zero.
  if (!pointer.region)
    return spans;
  const Region region = domain.regions.resolve(pointer.pointer());
  path.activity.imprecise |= !extent.exact;
  for (Target target : region.targets) {
    Object &object = memory[target.object];
    if (!extent.exact)
      target = amongArrays(target);
    const bool inArray =
        target.step || (target.low <= target.offset && target.offset <= target.high);
    const int64_t high = inArray ? std::min(target.high, object.size()) : object.size();
    Span span{&object, target.offset, target.offset + extent.most, !target.step};
    if (target.step)
      span = {&object, target.first(), high, false};
    else if (!extent.exact)
      span.end = std::max(span.begin, std::min(span.end, high));
    if (span.begin >= 0 && span.begin <= span.end && span.end <= object.size()) {
      budget.spend((span.end - span.begin) / 2);
      spans.push_back(span);
    }
  }
  return spans;
}

std::optional<Cell> Accessor::summarise(const Value &pointer, const Extent &extent, SiteId site) {
  const auto spans = spansOf(pointer, extent, site);
  if (!spans)
    return std::nullopt;
  Taint choice = extent.taint;
  if (pointer.region && !domain.regions[pointer.region].exact())
    choice.add(rules.checkAddress(pointer, site));
  Cell any;
  for (const Span &span : *spans)
    for (int64_t i = span.begin; i < span.end; i++)
      any = domain.join(any, viewed(loadByte(*span.object, i), pointer));
  if (!any.history())
    return Cell::of(0);
  sites[site].seen |= any.label;
  sites[site].ran = true;
  return domain.join(any, any, choice);
}

// With a secret byte that has no identity, each byte of the range becomes a secret of its own.
bool Accessor::fill(const Value &pointer, const Extent &extent, const Cell &cell, SiteId site) {
  const auto spans = spansOf(pointer, extent, site);
  if (!spans)
    return false;
  const bool exact = domain.regions[pointer.region].exact();
  for (const Span &span : *spans) {
    Object &object = *span.object;
    if (object.constant)
      return rules.refuse(site, "write to a constant", "remove `const` from the object");
    Taint choice = extent.taint;
    if (!exact || object.summary)
      choice.add(rules.checkAddress(pointer, site));
    choice = stored(Cell::unknown(choice), {}, object, site, Traces::Kind::Store).taint();
    Cell each = stored(cell, pointer, object, site, Traces::Kind::Store);
    const bool distinct = needsIdentity(each.label, each.payload);
    for (int64_t i = span.begin; i < span.end; i++) {
      if (distinct)
        each.payload = Payload::ofIdentity(domain.identities.fresh());
      if (exact && extent.exact && !object.summary)
        storeByte(object, i, each, site);
      else
        updateWeakly(object, i, each, choice, site, !span.exactStart || !extent.exact);
    }
  }
  sites[site].seen |= cell.label;
  sites[site].ran = true;
  return true;
}

bool Accessor::copy(const Value &to, const Value &from, const Extent &extent, SiteId site) {
  const auto sources = spansOf(from, extent, site), targets = spansOf(to, extent, site);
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
  if (!load(from, 0, size, cells.data(), site))
    return false;
  int64_t secrets = 0;
  for (const Cell &cell : cells) {
    secrets += (cell.label & Secret) != 0;
    sites[site].seen |= cell.label;
  }
  sites[site].ran = true;
  const bool wholeArray =
      source.exact() && in.begin == source.targets[0].low && in.end == source.targets[0].high;
  // Which step a finding points at depends on this, and no verdict does.
  const auto kind = wholeArray && secrets && 2 * secrets < size ? Traces::Kind::CopyOfMixedArray
                                                                : Traces::Kind::Store;
  if (extent.exact)
    return store(to, 0, size, cells.data(), site, kind);
  if (out.object->constant)
    return rules.refuse(site, "write to a constant", "remove `const` from the object");
  const Taint choice =
      stored(Cell::unknown(extent.taint), {}, *out.object, site, Traces::Kind::Store).taint();
  for (int64_t i = 0; i < size; i++)
    updateWeakly(*out.object, out.begin + i, stored(cells[i], to, *out.object, site, kind), choice,
                 site, true);
  return true;
}

} // namespace engine
