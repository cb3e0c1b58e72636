// The functions of the C library that the analysis knows.
#include "interpreter.h"

namespace {

// The bytes by which an allocation of unknown size is modelled. Going past them is refused.
constexpr int64_t UnknownAllocationSize = 4096;

} // namespace

Interpreter::Builtin Interpreter::builtinNamed(const std::string &name) {
  static const std::unordered_map<std::string, Builtin> builtins{
      {"memcpy", &Interpreter::copyBytes},
      {"memmove", &Interpreter::copyBytes},
      {"memset", &Interpreter::setBytes},
      {"bzero", &Interpreter::zeroBytes},
      {"explicit_bzero", &Interpreter::zeroBytes},
      {"memcmp", &Interpreter::compareBytes},
      {"bcmp", &Interpreter::compareBytes},
      {"strcmp", &Interpreter::compareStrings},
      {"strncmp", &Interpreter::compareStrings},
      {"strlen", &Interpreter::measureString},
      {"strnlen", &Interpreter::measureString},
      {"strcpy", &Interpreter::copyString},
      {"memchr", &Interpreter::findByte},
      {"malloc", &Interpreter::allocateBytes},
      {"calloc", &Interpreter::allocateZeros},
      {"realloc", &Interpreter::reallocate},
      {"free", &Interpreter::release},
      {"prefetch", &Interpreter::prefetch},
      {"abort", &Interpreter::stop},
      {"exit", &Interpreter::stop},
      {"trap", &Interpreter::stop},
      {"__assert_fail", &Interpreter::stop},
      {"__split_declassify", &Interpreter::declassifyBytes},
      {"__split_forge", &Interpreter::forgeBytes},
      {"__split_endorse", &Interpreter::endorseBytes},
      {"__split_classify", &Interpreter::classifyBytes},
      {"__split_expect_public", &Interpreter::expectPublic},
      {"__split_expect_trusted", &Interpreter::expectTrusted},
  };
  const bool intrinsic = name.starts_with("llvm.");
  const auto found = builtins.find(intrinsic ? name.substr(5, name.find('.', 5) - 5) : name);
  const bool intrinsicOnly = name == "trap" || name == "prefetch";
  return found == builtins.end() || intrinsicOnly ? nullptr : found->second;
}

void Interpreter::answer(Invocation &call, Taint taint) {
  for (size_t i = 0; i < call.result.size(); i++)
    call.result[i] = Value::unknown(call.shape->result[i].width, taint);
}

bool Interpreter::copyBytes(Invocation &call) {
  std::ranges::fill(call.result, call[0]);
  return copy(call[0], call[1], extent(call[2], 1, call.site), call.site);
}

bool Interpreter::setBytes(Invocation &call) {
  std::ranges::fill(call.result, call[0]);
  Cell byte = call[1].cell(0);
  if ((byte.label & (Secret | Plain)) == Secret && !byte.identity)
    byte.identity = domain.identities.fresh();
  return fill(call[0], extent(call[2], 1, call.site), byte, call.site);
}

bool Interpreter::zeroBytes(Invocation &call) {
  return fill(call[0], extent(call[1], 1, call.site), Cell::of(0), call.site);
}

// Adds the labels of a range, up to a known zero if `toZero`, and gives its bytes if all are known.
bool Interpreter::scan(const Value &pointer, const Extent &extent, bool toZero, SiteId site,
                       Taint &taint, std::optional<std::string> &bytes) {
  const auto spans = reach(pointer, {extent.most, extent.exact && !toZero}, site);
  if (!spans)
    return false;
  const bool exact = domain.regions[pointer.region].exact();
  if (pointer.region && !exact)
    taint.add(addressing(pointer, site));
  std::string known;
  bool allKnown = exact || spans->empty(), ended = extent.exact;
  for (const Span &span : *spans)
    for (int64_t i = span.begin; i < span.end; i++) {
      const Cell cell = viewed(fetch(*span.object, i), pointer);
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

bool Interpreter::compare(Invocation &call, const Extent &extent, bool toZero) {
  Taint left = extent.taint, right;
  std::optional<std::string> a, b;
  if (!scan(call[0], extent, toZero, call.site, left, a) ||
      !scan(call[1], extent, toZero, call.site, right, b))
    return false;
  Taint both = left;
  both.add(right);
  both = meet(both, call.site, left, right);
  if (a && b)
    std::ranges::fill(call.result, Value::of(uint32_t(std::clamp(a->compare(*b), -1, 1))));
  else
    answer(call,
           condition(both, call.site, "comparison of a secret that stops at the first difference"));
  return true;
}

bool Interpreter::compareBytes(Invocation &call) {
  return compare(call, extent(call[2], 1, call.site), false);
}

bool Interpreter::compareStrings(Invocation &call) {
  return compare(call, call.count() > 2 ? extent(call[2], 1, call.site) : Extent::of(~0ULL), true);
}

bool Interpreter::measureString(Invocation &call) {
  const Extent most = call.count() > 1 ? extent(call[1], 1, call.site) : Extent::of(~0ULL);
  Taint taint = most.taint;
  std::optional<std::string> text;
  if (!scan(call[0], most, true, call.site, taint, text))
    return false;
  if (text)
    std::ranges::fill(call.result, Value::of(text->size()));
  else
    answer(call, condition(taint, call.site, "search of a secret that stops at the first zero"));
  return true;
}

bool Interpreter::copyString(Invocation &call) {
  Taint taint;
  std::optional<std::string> text;
  if (!scan(call[1], Extent::of(~0ULL), true, call.site, taint, text))
    return false;
  Extent size;
  if (text)
    size = Extent::of(text->size() + 1);
  else
    size.taint = condition(taint, call.site, "copy of a secret that stops at the first zero");
  std::ranges::fill(call.result, call[0]);
  return copy(call[0], call[1], size, call.site);
}

bool Interpreter::findByte(Invocation &call) {
  const Extent most = extent(call[2], 1, call.site);
  Taint taint = most.taint;
  taint.add(computed(call[1].label), call[1].trace);
  std::optional<std::string> bytes;
  if (!scan(call[0], most, false, call.site, taint, bytes))
    return false;
  taint = condition(meet(taint, call.site), call.site,
                    "search of a secret that stops at the first match");
  const Pointer found = domain.regions.join(domain.regions.scatter(call[0].pointer(), 1), {});
  std::ranges::fill(call.result, Value::at(found, taint));
  return true;
}

bool Interpreter::allocateBytes(Invocation &call) {
  return allocate(call, extent(call[0], 1, call.site), false);
}

bool Interpreter::allocateZeros(Invocation &call) {
  const Value &count = call[0].known() ? call[1] : call[0],
              &each = call[0].known() ? call[0] : call[1];
  Extent size = extent(count, each.known() ? uint64_t(Extent::of(each.bits).most) : 1, call.site);
  if (!each.known()) {
    size.taint.add(extent(each, 1, call.site).taint);
    size.most = Target::Unbounded;
  }
  return allocate(call, size, true);
}

bool Interpreter::reallocate(Invocation &call) {
  const Extent size = extent(call[1], 1, call.site);
  // The old block is not known to be freed, since this may fail.
  return allocate(call, size, false) && !call.result.empty() &&
         copy(call.result[0], call[0], {size.most, false, size.taint}, call.site);
}

// One object stands for all that a call path allocates. It is exact while only one is live.
bool Interpreter::allocate(Invocation &call, const Extent &size, bool zeroed) {
  activity.effects |= Effect::Heap;
  ObjectId &id = allocations[{frame->context, call.site}];
  if (!id) {
    heapVariables.push_back({Variable::Storage::Heap, "the allocation", call.site});
    id = memory.addLasting(&heapVariables.back()).id;
    heapVariables.push_back({Variable::Storage::Heap, "the allocation's lifetime", call.site});
    Object &live = memory.addLasting(&heapVariables.back());
    live.cells = {Cell::of(0)};
    liveness[id] = live.id;
  }
  Object &object = memory[id], &live = memory[liveness[id]];
  if (!object.many && !live.cells[0].equivalent(Cell::of(0))) {
    object.many = true;
    forgetMemos();
  }
  object.unsized |= size.most == Target::Unbounded;
  Memory::grow(object, size.most == Target::Unbounded ? UnknownAllocationSize : size.most);
  allocated[id] = object.many ? allocated[id] + object.size() : object.size();
  memory.write(live, 0, Cell::of(1));
  const Cell initial = zeroed ? Cell::of(0) : Cell{.state = Cell::Unwritten};
  for (int64_t i = 0; i < object.size(); i++)
    memory.write(object, i, object.many ? domain.join(object.cells[i], initial) : initial);

  Taint taint = size.taint;
  taint.label |= PerCall;
  activity.seen.add(taint);
  std::ranges::fill(call.result, Value::at(domain.regions.join(domain.regions.to(id), {}), taint));
  return true;
}

bool Interpreter::release(Invocation &call) {
  activity.effects |= Effect::Heap;
  const Region &region = domain.regions[call[0].region];
  if (!region.exact())
    addressing(call[0], call.site);
  else if (const ObjectId id = region.targets[0].object; liveness.contains(id) && !memory[id].many)
    memory.write(memory[liveness[id]], 0, Cell::of(0));
  return true;
}

bool Interpreter::prefetch(Invocation &call) {
  addressing(call[0], call.site);
  return true;
}

bool Interpreter::stop(Invocation &call) {
  activity.effects |= Effect::Abort;
  if (control.label & Secret)
    report("secret-leak", control, call.site, "a secret decides whether the TA stops",
           "return a status that is declassified instead");
  return false;
}
