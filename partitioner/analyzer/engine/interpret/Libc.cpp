// The functions of the C library that the analysis knows.
#include "interpret/Library.h"

namespace engine {

Library::Model Library::modelOf(const std::string &name) {
  static const std::unordered_map<std::string, Model> models{
      {"memcpy", &Library::copyBytes},
      {"memmove", &Library::copyBytes},
      {"memset", &Library::setBytes},
      {"bzero", &Library::zeroBytes},
      {"explicit_bzero", &Library::zeroBytes},
      {"memcmp", &Library::compareBytes},
      {"bcmp", &Library::compareBytes},
      {"strcmp", &Library::compareStrings},
      {"strncmp", &Library::compareStrings},
      {"strlen", &Library::measureString},
      {"strnlen", &Library::measureString},
      {"strcpy", &Library::copyString},
      {"memchr", &Library::findByte},
      {"malloc", &Library::allocateBytes},
      {"calloc", &Library::allocateZeros},
      {"realloc", &Library::reallocate},
      {"free", &Library::release},
      {"prefetch", &Library::prefetch},
      {"abort", &Library::stop},
      {"exit", &Library::stop},
      {"trap", &Library::stop},
      {"__assert_fail", &Library::stop},
      {"__split_declassify", &Library::declassifyBytes},
      {"__split_forge", &Library::forgeBytes},
      {"__split_endorse", &Library::endorseBytes},
      {"__split_expect_public", &Library::expectPublic},
      {"__split_expect_trusted", &Library::expectTrusted},
  };
  const bool intrinsic = name.starts_with("llvm.");
  const auto found = models.find(intrinsic ? name.substr(5, name.find('.', 5) - 5) : name);
  const bool intrinsicOnly = name == "trap" || name == "prefetch";
  return found == models.end() || intrinsicOnly ? nullptr : found->second;
}

bool Library::callBuiltin(const Function &function, Invocation &call) {
  if (const Model model = modelOf(function.name))
    return (this->*model)(call);
  rules.refuse(
      call.site, "`" + function.name + "` has no body and no contract",
      "add the file that defines it to the sources, or declare it `external` in the spec, with "
      "what it reads and writes");
  call.answer({PerCall});
  return true;
}

bool Library::copyBytes(Invocation &call) {
  std::ranges::fill(call.result, call[0]);
  return accessor.copy(call[0], call[1], accessor.extentOf(call[2], 1, call.site), call.site);
}

bool Library::setBytes(Invocation &call) {
  std::ranges::fill(call.result, call[0]);
  Cell byte = call[1].cell(0);
  if (needsIdentity(byte.label, byte.payload))
    byte.payload = Payload::ofIdentity(domain.identities.fresh());
  return accessor.fill(call[0], accessor.extentOf(call[2], 1, call.site), byte, call.site);
}

bool Library::zeroBytes(Invocation &call) {
  return accessor.fill(call[0], accessor.extentOf(call[1], 1, call.site), Cell::of(0), call.site);
}

// Adds the labels of a range, up to a known zero if `toZero`, and gives its bytes if all are known.
bool Library::scan(const Value &pointer, const Extent &extent, bool toZero, SiteId site,
                   Taint &taint, std::optional<std::string> &bytes) {
  const auto spans = accessor.spansOf(pointer, {extent.most, extent.exact && !toZero}, site);
  if (!spans)
    return false;
  const bool exact = domain.regions[pointer.region].exact();
  if (pointer.region && !exact)
    taint.add(rules.checkAddress(pointer, site));
  std::string known;
  bool allKnown = exact || spans->empty(), ended = extent.exact;
  for (const Span &span : *spans)
    for (int64_t i = span.begin; i < span.end; i++) {
      const Cell cell = accessor.viewed(accessor.loadByte(*span.object, i), pointer);
      taint.add(computed(cell.label), cell.trace);
      allKnown &= cell.known();
      if (toZero && span.exactStart && cell.known() && cell.byte == 0) {
        ended |= extent.most == Target::Unbounded && !extent.taint.label;
        break;
      }
      known.push_back(char(cell.byte));
    }
  bytes = allKnown && ended ? std::optional(known) : std::nullopt;
  return true;
}

bool Library::compare(Invocation &call, const Extent &extent, bool toZero) {
  Taint left = extent.taint, right;
  std::optional<std::string> a, b;
  if (!scan(call[0], extent, toZero, call.site, left, a) ||
      !scan(call[1], extent, toZero, call.site, right, b))
    return false;
  Taint both = left;
  both.add(right);
  both = rules.checkForged(both, call.site, left, right);
  if (a && b)
    std::ranges::fill(call.result, Value::of(uint32_t(std::clamp(a->compare(*b), -1, 1))));
  else
    call.answer(rules.checkBranch(both, call.site,
                                  "comparison of a secret that stops at the first difference"));
  return true;
}

bool Library::compareBytes(Invocation &call) {
  return compare(call, accessor.extentOf(call[2], 1, call.site), false);
}

bool Library::compareStrings(Invocation &call) {
  return compare(
      call, call.count() > 2 ? accessor.extentOf(call[2], 1, call.site) : Extent::of(~0ULL), true);
}

bool Library::measureString(Invocation &call) {
  const Extent most =
      call.count() > 1 ? accessor.extentOf(call[1], 1, call.site) : Extent::of(~0ULL);
  Taint taint = most.taint;
  std::optional<std::string> text;
  if (!scan(call[0], most, true, call.site, taint, text))
    return false;
  if (text)
    std::ranges::fill(call.result, Value::of(text->size()));
  else
    call.answer(
        rules.checkBranch(taint, call.site, "search of a secret that stops at the first zero"));
  return true;
}

bool Library::copyString(Invocation &call) {
  Taint taint;
  std::optional<std::string> text;
  if (!scan(call[1], Extent::of(~0ULL), true, call.site, taint, text))
    return false;
  Extent size;
  if (text)
    size = Extent::of(text->size() + 1);
  else
    size.taint =
        rules.checkBranch(taint, call.site, "copy of a secret that stops at the first zero");
  std::ranges::fill(call.result, call[0]);
  return accessor.copy(call[0], call[1], size, call.site);
}

bool Library::findByte(Invocation &call) {
  const Extent most = accessor.extentOf(call[2], 1, call.site);
  Taint taint = most.taint;
  taint.add(computed(call[1].label), call[1].trace);
  std::optional<std::string> bytes;
  if (!scan(call[0], most, false, call.site, taint, bytes))
    return false;
  taint = rules.checkBranch(rules.checkForged(taint, call.site), call.site,
                            "search of a secret that stops at the first match");
  const Pointer found = domain.regions.join(domain.regions.addMultiple(call[0].pointer(), 1), {});
  std::ranges::fill(call.result, domain.pointerTo(found, taint));
  return true;
}

bool Library::allocateBytes(Invocation &call) {
  return allocate(call, accessor.extentOf(call[0], 1, call.site), false);
}

bool Library::allocateZeros(Invocation &call) {
  const Value &count = call[0].known() ? call[1] : call[0],
              &each = call[0].known() ? call[0] : call[1];
  Extent size =
      accessor.extentOf(count, each.known() ? uint64_t(Extent::of(each.bits).most) : 1, call.site);
  if (!each.known()) {
    size.taint.add(accessor.extentOf(each, 1, call.site).taint);
    size.most = Target::Unbounded;
  }
  return allocate(call, size, true);
}

bool Library::reallocate(Invocation &call) {
  const Extent size = accessor.extentOf(call[1], 1, call.site);
  // The old block is not known to be freed, since this may fail.
  return allocate(call, size, false) && !call.result.empty() &&
         accessor.copy(call.result[0], call[0], {size.most, false, size.taint}, call.site);
}

bool Library::allocate(Invocation &call, const Extent &size, bool zeroed) {
  path.activity.effects |= Effect::Heap;
  const ObjectId id = heap.allocate(path.context(), call.site, size, zeroed);
  Taint taint = size.taint;
  taint.label |= PerCall;
  path.activity.seen.add(taint);
  std::ranges::fill(call.result,
                    domain.pointerTo(domain.regions.join(domain.regions.to(id), {}), taint));
  return true;
}

bool Library::release(Invocation &call) {
  path.activity.effects |= Effect::Heap;
  const Region &region = domain.regions[call[0].region];
  if (!region.exact())
    rules.checkAddress(call[0], call.site);
  else
    heap.release(region.targets[0].object);
  return true;
}

bool Library::prefetch(Invocation &call) {
  rules.checkAddress(call[0], call.site);
  return true;
}

bool Library::stop(Invocation &call) {
  path.activity.effects |= Effect::Abort;
  rules.checkStop(call.site);
  return false;
}

} // namespace engine
