// What each statement on the way down from an entry did: the input of placement.
#pragma once

#include "rules/Path.h"

namespace engine {

struct Touch {
  const Variable *Var = nullptr;
  int Frame = -1;
  int64_t Size = 0;
  std::vector<ByteRange> Ranges = {}; // may overlap
  LabelSet Label = 0;
};

struct StatementFacts {
  uint64_t Steps = 0;
  Activity Actions;
  LabelSet Control = 0;
  std::map<ObjectId, Touch> Reads, Writes;
  std::set<std::string> Calls;

  void add(Memory &Mem, const Footprint &Touched);
};

struct FrameFacts {
  const Function *Fn = nullptr;
  int Parent = -1, Statement = -1;
  SiteId Call = 0;
  bool Repeats = false;
  std::map<int, StatementFacts> Statements = {};
};

/// Whether the costly statements of a call of so many steps all have one secrecy and one stage.
bool isUniform(std::span<const FrameFacts> Frames, uint64_t Steps);

/// Drops the frames in which there is nothing to cut or to cache, and renumbers the others.
void pruneFrames(std::vector<FrameFacts> &Frames);

} // namespace engine
