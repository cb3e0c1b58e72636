// Functions that have no body because an annotation or a spec says what they do.
#include "interpreter.h"

bool Interpreter::drawRandom(const Function &function, Invocation &call) {
  activity.effects |= Effect::Random;
  const Taint secret{
      Secret | PerCall,
      traces.origin(call.site, "`" + function.name + "` is SPLIT_RANDOM, so its bytes are secret")};
  activity.seen.add(secret);
  answer(call, {PerCall});
  return fill(call[0], extent(call[1], 1, call.site), Cell::unknown(secret), call.site);
}

bool Interpreter::applyContract(const Function &function, const Contract &contract,
                                Invocation &call) {
  const std::string name = "`" + function.name + "`";
  auto extentOf = [&](const AccessSpec &access) {
    if (access.count)
      return extent(call[*access.count], access.size.value_or(1), call.site);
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
    const std::optional<Cell> any = argument.region || access.label != "public"
                                        ? summarise(argument, extentOf(access), call.site)
                                        : Cell::unknown(argument.taint());
    if (!any)
      return false;
    absorb(any->taint());
    if (access.label != "public")
      continue;
    activity.effects |= Effect::Particular; // it depends on the branches around it
    if (const Taint shown = any->label & Secret ? any->taint() : control; shown.label & Secret)
      report("secret-leak", shown, call.site,
             "secret reaches " + name + ", which the host can observe", "give it only public data");
  }
  flow = meet(flow, call.site, secret);
  if (contract.stateful) {
    activity.effects |= Effect::Stateful;
    if (const Taint cause = flow.label & Forged ? flow : control; cause.label & Forged)
      report("forged-input", cause, call.site,
             "untrusted host data influences the state behind " + name, EndorseFix);
  }

  auto labelled = [&](const std::string &label) {
    Taint taint = flow;
    if (label == "public")
      taint.label = without(taint.label, AnySecret);
    else if (label != "flow")
      taint.add(PerCall | (label == "secret" ? Secret : Forged),
                traces.origin(world.program.siteAt(contract.at),
                              "the contract of " + name + " says that this is " + label));
    activity.seen.add(taint);
    return meet(taint, call.site, secret);
  };
  for (const AccessSpec &access : contract.writes) {
    if (isNull(access))
      continue;
    if (!(access.kind.empty() ? fill(call[access.parameter], extentOf(access),
                                     Cell::unknown(labelled(access.label)), call.site)
                              : transferKind(access, false, flow, call)))
      return false;
  }
  answer(call, labelled(contract.result));
  return true;
}

// An object that is put into storage joins its kind, and one that is found has its kind's labels.
bool Interpreter::transferKind(const AccessSpec &access, bool reads, Taint flow, Invocation &call) {
  const auto kind = std::ranges::find(world.request.kinds, access.kind, &KindSpec::name);
  if (kind == world.request.kinds.end())
    throw GiveUp{"a contract names the unknown kind `" + access.kind + "`", call.site};
  activity.effects |= Effect::Stateful;
  State &state = world.kinds[access.kind];
  std::vector<Cell> cells(kind->size, Cell::of(0));
  const Value &pointer = call[access.parameter];
  if (reads) {
    if (!gather(pointer, 0, kind->size, cells.data(), call.site))
      return false;
    for (Cell &cell : cells)
      cell = domain.join(cell, cell, {without(control.label, Forged), control.trace});
    world.keep(state, cells, "a stored `" + access.kind + "`", call.site);
    return true;
  }
  world.consulted.emplace(&state, state.version);
  for (size_t i = 0; i < state.cells.size(); i++) {
    cells[i] = domain.join(World::recall(state.cells[i], PerCall), cells[i],
                           {Label(flow.label | PerCall), flow.trace});
    cells[i].state &= Cell::Written | Cell::Known;
    activity.seen.add(cells[i].taint());
  }
  return scatter(pointer, 0, kind->size, cells.data(), call.site);
}

bool Interpreter::declassifyBytes(Invocation &call) {
  activity.effects |= Effect::Declassify;
  Taint ignored;
  std::optional<std::string> why;
  if (!scan(call[2], Extent::of(~0ULL), true, call.site, ignored, why))
    return false;
  findings.declassified.emplace(call.site, why.value_or(""));
  return declassifyAt(call[0], extent(call[1], 1, call.site), call.site, false);
}

bool Interpreter::declassifyAt(const Value &pointer, const Extent &extent, SiteId site,
                               bool exported) {
  const auto spans = reach(pointer, extent, site);
  if (!spans || spans->empty())
    return spans.has_value();
  const Span &span = spans->front();
  if (!domain.regions[pointer.region].exact() || span.object->many ||
      extent.most == Target::Unbounded) {
    refuse(site, "the bytes that this declassifies are not known",
           "name a fixed place, with a constant size or a length that SPLIT_LEN bounds");
    return true;
  }
  for (int64_t i = span.begin; i < span.end; i++) {
    Cell cell = viewed(fetch(*span.object, i), pointer);
    const Label before = cell.label;
    declassify(cell, site, exported);
    cell.state |= span.object->cells[i].stickiness();
    if (cell.label != before && !span.object->constant)
      memory.write(*span.object, i, cell);
  }
  return true;
}

// The rest is for harnesses around generated code, which state what the host and the source do.
bool Interpreter::relabel(Invocation &call, Label drop, Taint add) {
  activity.effects |= Effect::Declassify | Effect::Particular;
  const auto spans = reach(call[0], extent(call[1], 1, call.site), call.site);
  for (const Span &span : spans.value_or(std::vector<Span>{}))
    for (int64_t i = span.begin; i < span.end; i++) {
      const Cell &old = memory.read(*span.object, i);
      Taint taint{without(old.label, drop), old.trace};
      taint.add(add);
      put(*span.object, i, Cell::unknown(taint), call.site);
    }
  return spans.has_value();
}

bool Interpreter::forgeBytes(Invocation &call) {
  return relabel(call, 0,
                 {Forged | PerCall, traces.origin(call.site, "the host controls these bytes")});
}

bool Interpreter::endorseBytes(Invocation &call) {
  return relabel(call, Forged, {Chosen | PerCall});
}

bool Interpreter::classifyBytes(Invocation &call) {
  return relabel(call, 0, {Secret | PerCall, traces.origin(call.site, "these bytes are secret")});
}

bool Interpreter::expectPublic(Invocation &call) {
  activity.effects |= Effect::Declassify | Effect::Particular;
  const auto spans = reach(call[0], extent(call[1], 1, call.site), call.site);
  for (const Span &span : spans.value_or(std::vector<Span>{}))
    for (int64_t i = span.begin; i < span.end; i++)
      if (const Cell cell = fetch(*span.object, i); cell.label & Secret)
        world.blame("secret-leak", cell.trace, call.site, "secret reaches the host",
                    "copy out only declared outputs", "must be public here");
  return spans.has_value();
}

bool Interpreter::expectTrusted(Invocation &call) {
  activity.effects |= Effect::Declassify | Effect::Particular;
  const std::optional<Cell> any = summarise(call[0], extent(call[1], 1, call.site), call.site);
  if (any && (any->label & Forged))
    world.blame("forged-input", any->trace, call.site, "untrusted host data is used unchecked",
                "copy it into private memory once, and check the copy", "must be trusted here");
  return any.has_value();
}
