// One call, with the abstract values of its arguments and its result.
#pragma once

#include "ir/Code.h"
#include "memory/Memory.h"

namespace engine {

struct Invocation {
  SiteId Site = 0;
  std::vector<Value> Arguments = {}; // every slot of every argument
  const CallShape *Shape = nullptr;
  std::vector<Value> Result = {};

  /// These three count arguments as the source does.
  size_t count() const { return Shape ? Shape->Arguments.size() - hidden() : 0; }
  /// The first slot of an argument. Throws GiveUp if the call has too few.
  const Value &operator[](size_t Argument) const {
    if (Argument >= count() || Shape->Arguments[Argument + hidden()].empty())
      throw GiveUp{"a call has fewer arguments than its function needs", Site};
    size_t S = 0;
    for (size_t Before = 0; Before < Argument + hidden(); Before++)
      S += Shape->Arguments[Before].size();
    return Arguments[S];
  }
  unsigned widthOf(size_t Argument) const {
    (*this)[Argument];
    return Shape->Arguments[Argument + hidden()][0].Width;
  }
  size_t hidden() const { return Shape && Shape->ResultInMemory != 0; }

  /// Makes the result unknown.
  void answer(Taint T) {
    for (size_t I = 0; I < Result.size(); I++)
      Result[I] = Value::unknown(Shape->Result[I].Width, T);
  }
};

} // namespace engine
