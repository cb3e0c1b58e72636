// Functions that have no body because an annotation or a spec says what they do.
#include "interpret/Library.h"

namespace engine {

bool Library::drawRandom(const Function &function, Invocation &call) {
  path.activity.effects |= Effect::Random;
  const Taint secret{
      Secret | PerCall,
      traces.origin(call.site, "`" + function.name + "` is SPLIT_RANDOM, so its bytes are secret")};
  path.activity.seen.add(secret);
  call.answer({PerCall});
  return accessor.fill(call[0], accessor.extentOf(call[1], 1, call.site), Cell::unknown(secret),
                       call.site);
}

bool Library::applyContract(const Function &function, const Contract &contract, Invocation &call) {
  const std::string name = "`" + function.name + "`";
  auto sizeOf = [&](const AccessSpec &access) {
    if (access.count)
      return accessor.extentOf(call[*access.count], access.size.value_or(1), call.site);
    return access.size ? Extent::of(*access.size) : Extent{};
  };
  auto isNull = [&](const AccessSpec &access) {
    return call[access.parameter].known() && call[access.parameter].bits == 0;
  };

  // Without inputs, nothing says that the next call will give the same.
  Taint flow{contract.stateful || contract.reads.empty() ? PerCall : Label(0)}, secret;
  auto absorb = [&](Taint taint) {
    flow.add(computed(taint.label), taint.trace);
    secret = taint.label & Secret ? taint : secret;
  };
  for (const Value &argument : call.arguments)
    absorb(argument.taint());
  for (const AccessSpec &access : contract.reads) {
    if (isNull(access))
      continue;
    if (!access.kind.empty()) {
      if (!transferKind(access, true, flow, call))
        return false;
      continue;
    }
    const Value &argument = call[access.parameter];
    const std::optional<Cell> any = argument.region || access.label != ContractLabel::Public
                                        ? accessor.summarise(argument, sizeOf(access), call.site)
                                        : Cell::unknown(argument.taint());
    if (!any)
      return false;
    absorb(any->taint());
    if (access.label != ContractLabel::Public)
      continue;
    path.activity.effects |= Effect::NotMemoisable; // it depends on the branches around it
    rules.checkObserved(any->taint(), name, call.site);
  }
  flow = rules.checkForged(flow, call.site, secret);
  if (contract.stateful) {
    path.activity.effects |= Effect::Stateful;
    rules.checkStateful(flow, name, call.site);
  }

  auto labelled = [&](ContractLabel label) {
    Taint taint = flow;
    if (label == ContractLabel::Public)
      taint.label = without(taint.label, AnySecret);
    else if (label != ContractLabel::Flow)
      taint.add(PerCall | (label == ContractLabel::Secret ? Secret : Forged),
                traces.origin(program.siteAt(contract.at),
                              "the contract of " + name + " says that this is " +
                                  (label == ContractLabel::Secret ? "secret" : "forged")));
    path.activity.seen.add(taint);
    return rules.checkForged(taint, call.site, secret);
  };
  for (const AccessSpec &access : contract.writes) {
    if (isNull(access))
      continue;
    if (!(access.kind.empty() ? accessor.fill(call[access.parameter], sizeOf(access),
                                              Cell::unknown(labelled(access.label)), call.site)
                              : transferKind(access, false, flow, call)))
      return false;
  }
  call.answer(labelled(contract.result));
  return true;
}

// An object that is put into storage joins its kind, and one that is found has its kind's labels.
bool Library::transferKind(const AccessSpec &access, bool reads, Taint flow, Invocation &call) {
  const auto kind = std::ranges::find(request.kinds, access.kind, &KindSpec::name);
  if (kind == request.kinds.end())
    throw GiveUp{"a contract names the unknown kind `" + access.kind + "`", call.site};
  path.activity.effects |= Effect::Stateful;
  State &state = states.kinds[access.kind];
  std::vector<Cell> cells(kind->size, Cell::of(0));
  const Value &pointer = call[access.parameter];
  if (reads) {
    if (!accessor.load(pointer, 0, kind->size, cells.data(), call.site))
      return false;
    for (Cell &cell : cells)
      cell = domain.join(cell, cell, {without(path.control.label, Forged), path.control.trace});
    states.keep(state, cells, "a stored `" + access.kind + "`", call.site);
    return true;
  }
  states.consult(state);
  for (size_t i = 0; i < state.cells.size(); i++) {
    cells[i] = domain.join(States::recall(state.cells[i], PerCall), cells[i],
                           {Label(flow.label | PerCall), flow.trace});
    cells[i].state &= Cell::Written | Cell::Known;
    path.activity.seen.add(cells[i].taint());
  }
  return accessor.store(pointer, 0, kind->size, cells.data(), call.site);
}

bool Library::declassifyBytes(Invocation &call) {
  path.activity.effects |= Effect::Declassify;
  Taint ignored;
  std::optional<std::string> why;
  if (!scan(call[2], Extent::of(~0ULL), true, call.site, ignored, why))
    return false;
  rules.noteDeclassification(call.site, why.value_or(""));
  return declassifyAt(call[0], accessor.extentOf(call[1], 1, call.site), call.site, false);
}

bool Library::declassifyAt(const Value &pointer, const Extent &extent, SiteId site, bool exported) {
  const auto spans = accessor.spansOf(pointer, extent, site);
  if (!spans || spans->empty())
    return spans.has_value();
  const Span &span = spans->front();
  if (!domain.regions[pointer.region].exact() || span.object->summary ||
      extent.most == Target::Unbounded) {
    rules.refuse(site, "the bytes that this declassifies are not known",
                 "name a fixed place, with a constant size or a length that SPLIT_LEN bounds");
    return true;
  }
  for (int64_t i = span.begin; i < span.end; i++) {
    Cell cell = accessor.viewed(accessor.loadByte(*span.object, i), pointer);
    const Label before = cell.label;
    rules.declassify(cell, site, exported);
    cell.state |= span.object->cells[i].stickiness();
    if (cell.label != before && !span.object->constant)
      memory.write(*span.object, i, cell);
  }
  return true;
}

bool Library::declassifyAfter(const Function &callee, Invocation &call) {
  for (const DeclassificationSpec &spec : request.declassifications) {
    if (spec.callee != callee.name || spec.caller != path.frame->function.name)
      continue;
    path.activity.effects |= Effect::Declassify;
    rules.noteDeclassification(call.site, spec.why);
    if (spec.parameter) {
      Value pointer = call[*spec.parameter];
      pointer.bits += pointer.region ? spec.bytes.begin : 0;
      if (!declassifyAt(pointer, Extent::of(spec.bytes.end - spec.bytes.begin), call.site,
                        spec.exported))
        return false;
      continue;
    }
    for (size_t i = 0; i < call.result.size(); i++) {
      const Slot &slot = call.shape->result[i];
      std::array<Cell, 8> cells;
      for (unsigned byte = 0; byte < bytesIn(slot.width); byte++) {
        cells[byte] = call.result[i].cell(byte);
        if (spec.bytes.begin <= slot.offset + byte && slot.offset + byte < spec.bytes.end)
          rules.declassify(cells[byte], call.site, spec.exported);
      }
      call.result[i] = Value::from(cells.data(), bytesIn(slot.width));
    }
  }
  return true;
}

// The rest is for harnesses around generated code, which state what the host and the source do.
bool Library::relabel(Invocation &call, Label drop, Taint add) {
  path.activity.effects |= Effect::Declassify | Effect::NotMemoisable;
  const auto spans = accessor.spansOf(call[0], accessor.extentOf(call[1], 1, call.site), call.site);
  for (const Span &span : spans.value_or(std::vector<Span>{}))
    for (int64_t i = span.begin; i < span.end; i++) {
      const Cell &old = memory.read(*span.object, i);
      Taint taint{without(old.label, drop), old.trace};
      taint.add(add);
      accessor.storeByte(*span.object, i, Cell::unknown(taint), call.site);
    }
  return spans.has_value();
}

bool Library::forgeBytes(Invocation &call) {
  return relabel(call, 0,
                 {Forged | PerCall, traces.origin(call.site, "the host controls these bytes")});
}

bool Library::endorseBytes(Invocation &call) { return relabel(call, Forged, {Chosen | PerCall}); }

bool Library::expectPublic(Invocation &call) {
  path.activity.effects |= Effect::Declassify | Effect::NotMemoisable;
  const auto spans = accessor.spansOf(call[0], accessor.extentOf(call[1], 1, call.site), call.site);
  for (const Span &span : spans.value_or(std::vector<Span>{}))
    for (int64_t i = span.begin; i < span.end; i++)
      rules.checkPublic(accessor.loadByte(*span.object, i).taint(), call.site);
  return spans.has_value();
}

bool Library::expectTrusted(Invocation &call) {
  path.activity.effects |= Effect::Declassify | Effect::NotMemoisable;
  const std::optional<Cell> any =
      accessor.summarise(call[0], accessor.extentOf(call[1], 1, call.site), call.site);
  if (any)
    rules.checkTrusted(any->taint(), call.site);
  return any.has_value();
}

} // namespace engine
