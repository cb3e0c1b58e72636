#include "interpret/Memoiser.h"

#include <utility>

namespace engine {

namespace {

// These trade time for memory. Soundness depends on none of them, since a call that is not
// remembered is run.

// A shorter call runs faster than its inputs can be compared.
constexpr uint64_t StepsWorthRemembering = 400;
// A function is no longer recorded once its misses pass an allowance that each hit adds to.
constexpr uint64_t MissesBeforeJudging = 200, MissesPerHit = 8;
// A function this heavy repays its record even if it is rarely met again.
constexpr uint64_t StepsAlwaysRemembered = 100 * StepsWorthRemembering;
// A bucket is searched in order, so it is kept short.
constexpr size_t MemosPerSignature = 48;
// A trial with known bytes forgotten costs a whole run, so it waits until calls have differed.
constexpr size_t MemosBeforeForgetting = 3;
// Each takes a Memo::Byte, so this is about 300 MB.
constexpr size_t MostBytesRemembered = 6'000'000;

template <typename T> void append(std::string &key, const T &part) {
  key.append(reinterpret_cast<const char *>(&part), sizeof part);
}

bool hasKnownOutput(const Memo &memo) {
  return std::ranges::any_of(memo.outputs, [](const auto &byte) { return byte.cell.known(); }) ||
         std::ranges::any_of(memo.result, [](const Value &value) { return value.known(0); });
}

Cell forgotten(Cell cell) {
  cell.state &= uint8_t(~Cell::Known);
  cell.byte = 0;
  return cell;
}

// Replaces each identity by what `change` makes of it.
template <typename Map> void renumber(Cell &cell, Map change) {
  if (const Identity identity = cell.payload.identity())
    cell.payload = Payload::ofIdentity(change(identity));
}

template <typename Map> void renumber(Value &value, Map change) {
  for (Payload::Packed &packed : value.payloads)
    if (const Identity identity = Payload(packed).identity())
      packed = Payload::ofIdentity(change(identity)).packed();
}

} // namespace

std::optional<Signature> Memoiser::signatureOf(const Function &function, const Invocation &call) {
  Signature signature;
  append(signature.key, reinterpret_cast<uintptr_t>(&function));
  for (const Value &argument : call.arguments) {
    append(signature.key, argument.labels);
    append(signature.key, argument.knownBytes);
    if (!onStack(argument.region)) {
      append(signature.key, argument.region);
      append(signature.key, argument.bits);
      // Which secret a byte is does not matter, but whether it has an identity does.
      for (const Payload::Packed packed : argument.payloads)
        append(signature.key, Payload(packed).identity()
                                  ? Payload::ofIdentity(Identities::First).packed()
                                  : packed);
      continue;
    }
    const Region &region = domain.regions[argument.region];
    if (!region.exact() || region.nullable)
      return std::nullopt;
    const Target &target = region.targets[0];
    const auto offset = int64_t(argument.bits);
    auto anchor =
        std::ranges::find(signature.anchors, target.object, &std::pair<ObjectId, int64_t>::first);
    if (anchor == signature.anchors.end())
      anchor = signature.anchors.insert(anchor, {target.object, offset});
    append(signature.key, RegionId(~0U - (anchor - signature.anchors.begin())));
    append(signature.key, offset - anchor->second);
    append(signature.key, uint64_t(0));
    const Object &object = memory[target.object];
    // In optimised IR, the scalar members around an array bound an unknown index into it.
    append(signature.key, object.variable->scalars.size());
    for (const Range scalar : object.variable->scalars)
      append(signature.key, std::array{scalar.begin - offset, scalar.end - offset});
    signature.bounds.push_back({target.low - offset, target.high - offset, -offset,
                                object.size() - offset, object.unsized, object.mayBeSmaller});
  }
  return signature;
}

std::pair<Object *, int64_t> Memoiser::locate(const Memo::Byte &byte, const Signature &signature) {
  const auto [id, base] =
      byte.anchor < 0 ? std::pair{byte.object, int64_t(0)} : signature.anchors[byte.anchor];
  Object &object = memory[id];
  const int64_t offset = base + byte.offset;
  return {offset >= 0 && offset < object.size() ? &object : nullptr, offset};
}

Memoiser::Match Memoiser::match(const Memo &memo, const Signature &signature) {
  if (memo.activity.imprecise &&
      !std::ranges::equal(memo.bounds, signature.bounds, &ArgumentBounds::reachesSame))
    return Match::No;
  // Under a branch that the host can forge, a declassification is a finding.
  if ((memo.activity.effects & Effect::Declassify) && (path.control.label & Forged))
    return Match::No;
  Match answer = Match::Yes;
  for (const Memo::Byte &input : memo.inputs) {
    const auto [object, offset] = locate(input, signature);
    if (!object)
      return Match::No;
    const Cell &cell = object->cells[offset];
    // Such an input got an identity when it was stored, so the run does not show what is a copy.
    if (!cell.payload.empty() && needsIdentity(input.cell.label, input.cell.payload))
      return Match::No;
    if (cell.equivalent(input.cell) ||
        (memo.anyKnownBytes && forgotten(cell).equivalent(input.cell)))
      continue;
    if (!cell.known() || !forgotten(cell).equivalent(forgotten(input.cell)))
      return Match::No;
    answer = Match::ButForKnownBytes;
  }
  for (const Memo::Byte &output : memo.outputs) {
    const auto [object, offset] = locate(output, signature);
    if (!object || object->cells[offset].stickiness() != output.cell.stickiness())
      return Match::No;
  }
  return answer;
}

// Runs the call. It is remembered only if its effect follows from what it read.
std::optional<Memo> Memoiser::record(Function &function, Invocation &call,
                                     const Signature &signature, const Runner &run,
                                     bool &returned) {
  const Memory::Scope scope = memory.openScope();
  const Activity outer = std::exchange(path.activity, {});
  const Identity firstIdentity = domain.identities.next();
  const uint64_t stepsAtStart = budget.steps, refusals = findings.refusals;
  const size_t firstDeclassified = rules.declassified.size();
  returned = run(function, call);
  const Footprint footprint = memory.closeScope(scope);
  Memo memo{{}, {}, call.result, path.activity, budget.steps - stepsAtStart, 0, signature.bounds};
  path.activity.add(outer);
  budget.work += (footprint.reads.size() + footprint.writes.size()) / 2;
  if (!returned || (memo.activity.effects & ~(Effect::Random | Effect::Declassify)) ||
      refusals != findings.refusals || memo.steps < StepsWorthRemembering)
    return std::nullopt;

  bool portable = true;
  auto relative = [&](Place place, const Cell &cell, bool loaded) {
    Memo::Byte byte{-1, place.object, place.offset, cell, loaded};
    for (size_t i = 0; i < signature.anchors.size(); i++)
      if (signature.anchors[i].first == place.object)
        byte = {int(i), 0, place.offset - signature.anchors[i].second, cell, loaded};
    portable &= !(byte.object & Memory::StackBit) && !onStack(cell.region());
    return byte;
  };
  // A copy of one of the caller's secrets would have another identity next time.
  std::unordered_map<Identity, Identity> renumbered;
  auto fromFirst = [&](Identity identity) {
    portable &= identity >= firstIdentity && !Identities::isUnion(identity);
    return renumbered.try_emplace(identity, Identities::First + renumbered.size()).first->second;
  };
  for (const Read &read : footprint.reads)
    memo.inputs.push_back(relative(read.place, read.cell, read.loaded));
  for (const Place &place : footprint.writes)
    if (const Cell &cell = memory[place.object].cells[place.offset]; cell.stamp >= scope.start) {
      memo.outputs.push_back(relative(place, cell, false));
      renumber(memo.outputs.back().cell, fromFirst);
    }
  for (Value &value : memo.result) {
    portable &= !onStack(value.region);
    renumber(value, fromFirst);
  }
  memo.identities = Identity(renumbered.size());

  // What it declassified must be its own and end with it. Then no copy can stay secret.
  std::unordered_set<Identity> shown;
  for (size_t i = firstDeclassified; portable && i < rules.declassified.size(); i++)
    domain.identities.collect(rules.declassified[i].identity, shown);
  for (const Identity identity : shown)
    portable &= identity >= firstIdentity && !renumbered.contains(identity);
  if (!portable)
    return std::nullopt;
  rules.declassified.resize(firstDeclassified);
  return memo;
}

// Hashes differ from call to call in counter bytes that decide nothing. This tries the call with
// its known input bytes forgotten, leaving no mark, and accepts that if it loses no precision.
std::optional<Memo> Memoiser::generalise(Function &function, const Invocation &call,
                                         const Signature &signature, const Memo &similar,
                                         const Runner &run) {
  const Memory::Epoch epoch = memory.beginEpoch();
  const Memory::Scope unseen = memory.openScope();
  for (const Memo::Byte &input : similar.inputs)
    if (const auto [object, offset] = locate(input, signature); object->cells[offset].known())
      memory.write(*object, offset, forgotten(object->cells[offset]));
  const Activity outer = path.activity;
  const uint64_t stepsAtStart = budget.steps, attempts = findings.attempts;
  const bool muted = std::exchange(findings.muted, true);
  Invocation trial = call;
  bool returned = false;
  std::optional<Memo> memo = record(function, trial, signature, run, returned);
  findings.muted = muted;
  path.activity = outer;
  budget.steps = stepsAtStart;
  memory.discardScope(unseen);
  memory.endEpoch(epoch);

  auto sameByte = [](const Memo::Byte &a, const Memo::Byte &b) {
    return a.anchor == b.anchor && a.offset == b.offset && a.cell.equivalent(b.cell);
  };
  if (!memo || memo->activity.imprecise || std::exchange(findings.attempts, attempts) != attempts ||
      !std::ranges::equal(memo->outputs, similar.outputs, sameByte) ||
      !std::ranges::equal(memo->result, similar.result, {}, &Value::labels, &Value::labels))
    return std::nullopt;
  memo->anyKnownBytes = true;
  return memo;
}

void Memoiser::replay(const Memo &memo, const Signature &signature, Invocation &call) {
  if (!std::ranges::equal(signature.bounds, memo.bounds, &ArgumentBounds::covers))
    obligations.record(call.site, Obligation::Cause::SmallerMember);
  TraceId secret = 0, forged = 0;
  auto note = [&](Taint taint) {
    TraceId &source = taint.label & Forged ? forged : secret;
    if (!source && Taint::urgency(taint.label))
      source = taint.trace;
  };
  for (const Value &argument : call.arguments)
    note(argument.taint());
  for (const Memo::Byte &input : memo.inputs) {
    const auto [object, offset] = locate(input, signature);
    const Cell &cell = memory.read(*object, offset, input.loaded);
    object->variable->partlyWritten |= input.loaded && (cell.state & Cell::Unwritten);
    note(cell.taint());
  }
  for (TraceId *source : {&secret, &forged})
    if (*source)
      *source = traces.extend(*source, Traces::Kind::Call, path.context(), call.site);

  auto retrace = [&](Label label, TraceId &trace) {
    if (const TraceId source = label & Forged ? forged : secret; source && Taint::urgency(label))
      trace = source;
  };
  const Identity shift = domain.identities.fresh(memo.identities) - Identities::First;
  auto afresh = [&](Identity identity) { return identity + shift; };
  for (const Memo::Byte &output : memo.outputs) {
    const auto [object, offset] = locate(output, signature);
    Cell cell = output.cell;
    retrace(cell.label, cell.trace);
    renumber(cell, afresh);
    memory.write(*object, offset, cell);
  }
  call.result = memo.result;
  for (Value &value : call.result) {
    retrace(value.label, value.trace);
    renumber(value, afresh);
  }
  Activity done = memo.activity;
  retrace(done.seen.label, done.seen.trace);
  path.activity.add(done);
  budget.steps += memo.steps;
  budget.work += (memo.inputs.size() + memo.outputs.size()) / 2;
}

bool Memoiser::runOrReplay(Function &function, Invocation &call, const Runner &run) {
  const bool cheap = function.cost && *function.cost < StepsWorthRemembering;
  const bool hopeless = function.misses > MissesBeforeJudging + MissesPerHit * function.hits &&
                        function.cost.value_or(0) < StepsAlwaysRemembered;
  const std::optional<Signature> signature =
      cheap || hopeless || !enabled ? std::nullopt : signatureOf(function, call);
  if (!signature)
    return run(function, call);

  std::optional<Memo> fresh, similar;
  if (const auto found = buckets.find(signature->key); found != buckets.end()) {
    Bucket &bucket = found->second;
    for (auto memo = bucket.memos.begin(); memo != bucket.memos.end(); ++memo) {
      const Match answer = match(*memo, *signature);
      if (answer == Match::Yes && memo->result.size() == call.result.size()) {
        function.hits++;
        replay(*memo, *signature, call);
        std::rotate(bucket.memos.begin(), memo, memo + 1);
        return true;
      }
      if (answer == Match::ButForKnownBytes && !similar && !bucket.forgettingFailed &&
          bucket.memos.size() >= MemosBeforeForgetting && !memo->activity.imprecise &&
          !hasKnownOutput(*memo))
        similar = *memo;
    }
  }
  function.misses++;
  if (similar) {
    fresh = generalise(function, call, *signature, *similar, run);
    if (fresh && match(*fresh, *signature) == Match::Yes)
      replay(*fresh, *signature, call);
    else
      fresh.reset();
    buckets[signature->key].forgettingFailed = !fresh;
  }
  bool returned = true;
  if (!fresh)
    fresh = record(function, call, *signature, run, returned);
  // A trial reports nothing, so what it learns must not stand in for a real run.
  if (!fresh || findings.muted)
    return returned;

  bytes += fresh->inputs.size() + fresh->outputs.size();
  if (bytes > MostBytesRemembered)
    forget();
  std::deque<Memo> &bucket = buckets[signature->key].memos;
  bucket.push_front(std::move(*fresh));
  if (bucket.size() > MemosPerSignature)
    bucket.pop_back();
  return true;
}

} // namespace engine
