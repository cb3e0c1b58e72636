#include "interpret/Facts.h"

namespace engine {

namespace {

/// A cheaper statement is not worth a cut or a cache. A frame that is dropped stays whole, so this
/// affects only speed.
constexpr uint64_t StepsWorthMoving = 100;

void touch(std::map<ObjectId, Touch> &Touches, const Object &Obj, uint32_t Offset, Cell C) {
  Touch &Use = Touches.try_emplace(Obj.Id, Touch{Obj.Var, Obj.Frame}).first->second;
  Use.Size = Obj.size();
  Use.Label |= C.Label | (C.region() ? Address : 0);
  if (!Use.Ranges.empty() && Use.Ranges.back().End == Offset)
    Use.Ranges.back().End++;
  else
    Use.Ranges.push_back({Offset, Offset + 1});
}

bool worthKeeping(const StatementFacts &Statement) {
  const LabelSet Seen = Statement.Actions.Seen.Label;
  return (Statement.Actions.Effects & Effect::Host) ||
         (Statement.Steps >= StepsWorthMoving && !((Seen & AnySecret) && (Seen & PerCall)));
}

} // namespace

void StatementFacts::add(Memory &Mem, const Footprint &Touched) {
  for (const ByteRead &Read : Touched.Reads)
    if (Read.Loaded || (Read.Content.State & Cell::Written)) {
      touch(Reads, Mem[Read.Place.Obj], Read.Place.Offset, Read.Content);
      Actions.Seen.add(Read.Content.taint());
    }
  for (const BytePlace &Place : Touched.Writes) {
    const Object &Obj = Mem[Place.Obj];
    touch(Writes, Obj, Place.Offset, Obj.Cells[Place.Offset]);
  }
}

bool isUniform(std::span<const FrameFacts> Frames, uint64_t Steps) {
  constexpr uint64_t SmallestShare = 100;
  std::set<LabelSet> Kinds;
  for (const FrameFacts &Frame : Frames)
    for (const auto &[Index, Statement] : Frame.Statements)
      if (Statement.Steps > Steps / SmallestShare)
        Kinds.insert(Statement.Actions.Seen.Label & (AnySecret | PerCall));
  return Kinds.size() <= 1;
}

void pruneFrames(std::vector<FrameFacts> &Frames) {
  std::vector<bool> Keep(Frames.size());
  for (size_t I = Frames.size(); I-- > 0;) {
    for (const auto &[Index, Statement] : Frames[I].Statements)
      Keep[I] = Keep[I] || I == 0 || worthKeeping(Statement);
    if (Keep[I] && I > 0)
      Keep[Frames[I].Parent] = true;
  }
  std::vector<FrameFacts> Kept;
  std::map<int, int> Numbers{{-1, -1}};
  for (size_t I = 0; I < Frames.size(); I++) {
    if (!Keep[I])
      continue;
    Numbers[int(I)] = int(Kept.size());
    FrameFacts &Frame = Kept.emplace_back(std::move(Frames[I]));
    Frame.Parent = Numbers[Frame.Parent];
    for (auto &[Index, Statement] : Frame.Statements)
      for (auto *Touches : {&Statement.Reads, &Statement.Writes})
        for (auto &[Obj, Use] : *Touches)
          Use.Frame = Numbers[Use.Frame];
  }
  Frames = std::move(Kept);
}

} // namespace engine
