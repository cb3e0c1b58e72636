// One call, with the abstract values of its arguments and its result.
#pragma once

#include "ir/Code.h"
#include "memory/Memory.h"

namespace engine {

struct Invocation {
  SiteId site = 0;
  std::vector<Value> arguments = {}; // every slot of every argument
  const Call *shape = nullptr;
  std::vector<Value> result = {};

  size_t count() const { return shape ? shape->arguments.size() : 0; }
  // The first slot of an argument. Throws GiveUp if the call has too few.
  const Value &operator[](size_t argument) const {
    if (argument >= count() || shape->arguments[argument].empty())
      throw GiveUp{"a call has fewer arguments than its function needs", site};
    size_t slot = 0;
    for (size_t before = 0; before < argument; before++)
      slot += shape->arguments[before].size();
    return arguments[slot];
  }

  // Makes the result unknown.
  void answer(Taint taint) {
    for (size_t i = 0; i < result.size(); i++)
      result[i] = Value::unknown(shape->result[i].width, taint);
  }
};

} // namespace engine
