// Raw bytes that may be unset, in groups that are set together.
//
// A secret that may be unset hides a raw byte only if it is secret whenever that byte is: if it is
// of the same group, or was computed from that group. So a key that may be unset can be mixed with
// itself, but cannot mask another. interpret/Rows.cpp says which bytes form a group.
#pragma once

#include "domain/Identity.h"
#include "domain/Linear.h"

#include <functional>
#include <map>
#include <span>
#include <unordered_map>

namespace engine {

/// A secret byte that goes into a computation.
struct Source {
  LabelSet Label;
  Identity Id;
};

class GroupTable {
public:
  using Group = uint32_t;

  explicit GroupTable(IdentityTable &Ids) : Ids(Ids) {}

  /// One that is `Lasting` was set by an earlier call, as a key is.
  Group fresh(bool Lasting) { return 2 * ++Count + Lasting; }
  /// The same group for the same key.
  Group named(const std::array<Int, 7> &Key, bool Lasting);
  /// The same number for the same index into the same element.
  uint32_t element(uint32_t Outer, uint32_t Form, Int Constant) {
    return Elements.try_emplace({Outer, Form, Constant}, Elements.size() + 1).first->second;
  }
  bool has(Identity Id) { return find(Id) != nullptr; }
  void assign(Identity Id, Group Own) { Members[Id] = {{Own}}; }

  /// Whether `Mask` is secret on every path on which the raw byte is set.
  bool hides(const Source &Mask, const Source &Byte);
  /// The marks of the raw bytes that no other hides, and the `Hiding` flags of the mixture.
  Source mix(std::span<const Source> All,
             const std::function<bool(const Source &, const Source &)> &Differ);

  /// Groups mean nothing from one call of an entry to the next.
  void forget();

  /// How often a result has depended on groups.
  uint64_t Asked = 0;

private:
  struct Member {
    /// It is raw only if one of these is set. With none, it is set on every path.
    std::vector<Group> Own;
    /// Through how many masks that may be unset it has come.
    unsigned Masks = 0;
  };

  const Member *find(Identity Id, unsigned Depth = 0);
  Member memberOf(const Source &Byte);
  bool covers(const Source &Mask, Group Each);
  LabelSet flagOf(Group Each);

  IdentityTable &Ids;
  uint32_t Count = 0;
  std::unordered_map<Identity, Member> Members;
  std::map<std::array<Int, 7>, Group> Names;
  std::map<std::array<Int, 3>, uint32_t> Elements;
  std::vector<Group> Flagged;
};

} // namespace engine
