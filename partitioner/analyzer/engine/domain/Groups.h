// Raw bytes that may be unset, in groups that are set together.
//
// A secret that may be unset hides a raw byte only if it is secret whenever that byte is: if it is
// of the same group, or was computed from that group. So a key that may be unset can be mixed with
// itself, but cannot mask another.
//
// Bytes form a group where one join or one store makes them doubtful, and stay in it for as long as
// every state that is kept sets all or none of them. A byte of which that is not known, as in a key
// of varying length, is a loose group by itself. A hash of its row hides it, if it has been hashed.
#pragma once

#include "domain/Identity.h"
#include "domain/Linear.h"

#include <functional>
#include <map>
#include <span>
#include <unordered_map>

namespace engine {

class GroupTable {
public:
  using Group = uint32_t;

  explicit GroupTable(IdentityTable &Ids) : Ids(Ids) {}

  /// The traits of a group. One that is `Lasting` was set by an earlier call, as a key is.
  static constexpr Group Lasting = 1, Loose = 2, Traits = Lasting | Loose;
  /// What `standing` gives for a byte that is in no group. `Loose` says that nothing is known.
  static constexpr Group Unset = 0, Set = 1;

  Group fresh(Group Own) { return (Traits + 1) * ++Count + Own; }
  /// The same group for the same key.
  Group named(std::vector<Int> Key, Group Own);
  /// A loose group for one byte of a row.
  Group within(Group Row);
  /// The row of a byte that is loose, or else zero.
  Group rowOf(Identity Id);
  /// The same number for the same index into the same element.
  uint32_t element(uint32_t Outer, uint32_t Form, Int Constant) {
    return Elements.try_emplace({Outer, Form, Constant}, Elements.size() + 1).first->second;
  }
  bool has(Identity Id) { return find(Id) != nullptr; }
  void assign(Identity Id, Group Own) { Members[Id] = {{Own}}; }
  /// Two bytes with the same answer are set together, unless it is `Loose`.
  Group standing(const Source &Byte);
  /// The identity of a joined byte, which is set together with those that one `Cause` has joined
  /// from the same standings. Without a cause it is in no group.
  Identity regrouped(const Source &Joined, std::vector<Int> Cause, Group One, Group Other);

  /// Whether `Mask` is secret on every path on which the raw byte is set.
  bool hides(const Source &Mask, const Source &Byte);
  /// The marks of the raw bytes that no other hides, and the `Hiding` flags of the mixture.
  Source mix(std::span<const Source> All,
             const std::function<bool(const Source &, const Source &)> &Differ);

  /// Groups mean nothing from one call of an entry to the next.
  void forget();

  /// How often a result has depended on groups.
  uint64_t Asked = 0;
  /// It rises whenever they are forgotten.
  uint64_t Era = 1;

private:
  struct Member {
    /// It is raw only if one of these is set. With none, it is set on every path.
    std::vector<Group> Own;
    /// Through how many masks that may be unset it has come.
    unsigned Masks = 0;
  };

  const Member *find(Identity Id, unsigned Depth = 0);
  const Member *merged(Identity Id, unsigned Depth = 0);
  Member memberOf(const Source &Byte);
  bool covers(const Source &Mask, Group Each);
  LabelSet flagOf(Group Each);
  bool isShared(Group Each);

  IdentityTable &Ids;
  uint32_t Count = 0;
  std::unordered_map<Identity, Member> Members;
  std::map<std::vector<Int>, Group> Names;
  std::map<std::array<Int, 3>, uint32_t> Elements;
  std::vector<Group> Flagged;
  std::unordered_map<Group, Group> Rows;
  std::unordered_set<Group> Hashed;
};

} // namespace engine
