// A call, remembered by the abstract values that it read, so that it need not run again.
#pragma once

#include "facts.h"

struct Memo {
  struct Byte {
    // Relative to an argument's place if `anchor` is not negative, else within `object`.
    int anchor = -1;
    ObjectId object = 0;
    int64_t offset = 0;
    Cell cell;
    bool loaded = false;
  };

  std::vector<Byte> inputs, outputs;
  std::vector<Value> result;
  Activity activity;
  uint64_t steps = 0;
  Identity identities = 0;     // how many new ones it makes; they are numbered from FirstSecret
  std::vector<int64_t> bounds; // of the arguments, which matter only if it guessed
  bool anyKnownBytes = false;  // it ran with known inputs forgotten, so it covers all of them
};

// The arguments of a call, with pointers into the stack made relative.
struct Signature {
  std::string key;
  std::vector<std::pair<ObjectId, int64_t>> anchors;
  std::vector<int64_t> bounds;
};

struct Memos {
  struct Bucket {
    std::deque<Memo> memos; // the most recently used first
    bool forgettingFailed = false;
  };
  std::unordered_map<std::string, Bucket> buckets;
  size_t bytes = 0;
};
