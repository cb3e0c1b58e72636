#include "interpret/Facts.h"

namespace engine {

namespace {

// A cheaper statement is not worth a cut or a cache. A frame that is dropped stays whole, so this
// affects only speed.
constexpr uint64_t StepsWorthMoving = 100;

void touch(std::map<ObjectId, Touch> &touches, const Object &object, uint32_t offset, Cell cell) {
  Touch &touch = touches.try_emplace(object.id, Touch{object.variable, object.frame}).first->second;
  touch.size = object.size();
  touch.label |= cell.label | (cell.region() ? Address : 0);
  if (!touch.ranges.empty() && touch.ranges.back().end == offset)
    touch.ranges.back().end++;
  else
    touch.ranges.push_back({offset, offset + 1});
}

bool worthKeeping(const StatementFacts &statement) {
  const Label seen = statement.activity.seen.label;
  return (statement.activity.effects & Effect::Host) ||
         (statement.steps >= StepsWorthMoving && !((seen & AnySecret) && (seen & PerCall)));
}

} // namespace

void StatementFacts::add(Memory &memory, const Footprint &footprint) {
  for (const Read &read : footprint.reads)
    if (read.loaded || (read.cell.state & Cell::Written)) {
      touch(reads, memory[read.place.object], read.place.offset, read.cell);
      activity.seen.add(read.cell.taint());
    }
  for (const Place &place : footprint.writes) {
    const Object &object = memory[place.object];
    touch(writes, object, place.offset, object.cells[place.offset]);
  }
}

void pruneFrames(std::vector<FrameFacts> &frames) {
  std::vector<bool> keep(frames.size());
  for (size_t i = frames.size(); i-- > 0;) {
    for (const auto &[index, statement] : frames[i].statements)
      keep[i] = keep[i] || i == 0 || worthKeeping(statement);
    if (keep[i] && i > 0)
      keep[frames[i].parent] = true;
  }
  std::vector<FrameFacts> kept;
  std::map<int, int> numbers{{-1, -1}};
  for (size_t i = 0; i < frames.size(); i++) {
    if (!keep[i])
      continue;
    numbers[int(i)] = int(kept.size());
    FrameFacts &frame = kept.emplace_back(std::move(frames[i]));
    frame.parent = numbers[frame.parent];
    for (auto &[index, statement] : frame.statements)
      for (auto *touches : {&statement.reads, &statement.writes})
        for (auto &[object, touch] : *touches)
          touch.frame = numbers[touch.frame];
  }
  frames = std::move(kept);
}

} // namespace engine
