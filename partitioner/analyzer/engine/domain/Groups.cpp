#include "domain/Groups.h"

#include <bit>

namespace engine {

namespace {

/// A byte is followed through this many masks that may be unset. It must end somewhere, or it would
/// come out of every hash whose input has a length that varies.
constexpr unsigned MostUnsetMasks = 8;
/// The last flags wait for keys, since buffers come and go. One is never given, so that no mixture
/// has them all, and the groups that come too late share another.
constexpr size_t MostFlags = std::popcount(Hiding) - 2, FlagsForBuffers = 6;
constexpr LabelSet SpareFlag = 1U << std::countr_zero(Hiding);
constexpr unsigned DeepestUnion = 2048, DeepestMerge = 64;

void tidy(std::vector<GroupTable::Group> &All) {
  std::ranges::sort(All);
  All.erase(std::unique(All.begin(), All.end()), All.end());
}

} // namespace

GroupTable::Group GroupTable::named(std::vector<Int> Key, Group Own) {
  Key.push_back(Own);
  Group &Found = Names[std::move(Key)];
  return Found = Found ? Found : fresh(Own);
}

GroupTable::Group GroupTable::within(Group Row) {
  const Group Own = fresh(Row & Traits);
  Rows[Own] = Row;
  return Own;
}

GroupTable::Group GroupTable::rowOf(Identity Id) {
  const Member *Found = find(Id);
  return Found && Found->Own.size() == 1 && (Found->Own[0] & Loose) ? Rows[Found->Own[0]] : 0;
}

/// A byte that is one of several is in their group, if they are all in the same.
const GroupTable::Member *GroupTable::find(Identity Id, unsigned Depth) {
  if (const auto Found = Members.find(Id); Found != Members.end())
    return &Found->second;
  if (!IdentityTable::isUnion(Id) || Ids.isMasked(Id) || Depth > DeepestUnion)
    return nullptr;
  const auto [Whole, One, Other] = Ids.parts(Id);
  const Member *First = find(One, Depth + 1);
  const Member *Second = First && Other >= IdentityTable::First ? find(Other, Depth + 1) : First;
  if (!Second || First->Own != Second->Own)
    return nullptr;
  return &(Members[Id] = {First->Own, std::min(First->Masks, Second->Masks)});
}

GroupTable::Group GroupTable::standing(const Source &Byte) {
  if (!mayBeUnset(Byte.Label))
    return surelySecret(Byte.Label) ? Set : Unset;
  const Member *Found = Byte.Label & Unmasked ? nullptr : find(Byte.Id);
  return Found && Found->Own.size() == 1 && !(Found->Own[0] & Loose) ? Found->Own[0] : Loose;
}

Identity GroupTable::regrouped(const Source &Joined, std::vector<Int> Cause, Group One,
                               Group Other) {
  if (!(Joined.Label & Raw) || (Joined.Label & Unmasked) || surelySecret(Joined.Label) ||
      Joined.Id < IdentityTable::First || Ids.unmasked(Joined.Id) != Joined.Id ||
      (One == Other && One > Loose))
    return Joined.Id;
  if (Cause.empty() || One == Loose || Other == Loose)
    return standing(Joined) > Loose ? Ids.either(Joined.Id, Ids.fresh()) : Joined.Id;
  Cause.insert(Cause.end(), {One, Other});
  const Identity Id = Ids.apart(Joined.Id);
  assign(Id, named(std::move(Cause), std::max(One, Other) > Loose ? (One | Other) & Lasting : 0));
  return Id;
}

/// A mixture that is made of others, or is one of them, is raw only if one of those is.
const GroupTable::Member *GroupTable::merged(Identity Id, unsigned Depth) {
  if (const Member *Found = find(Id); Found || !IdentityTable::isUnion(Id) || Depth > DeepestMerge)
    return Found;
  Member Both{{}, MostUnsetMasks};
  const auto [Whole, One, Other] = Ids.parts(Id);
  for (const Identity Part : {One, Other}) {
    if (Part < IdentityTable::First)
      continue;
    const Member *Each = merged(Part, Depth + 1);
    if (!Each)
      return nullptr;
    Both.Own.insert(Both.Own.end(), Each->Own.begin(), Each->Own.end());
    Both.Masks = std::clamp(Each->Masks, 1U, Both.Masks);
  }
  tidy(Both.Own);
  return &(Members[Id] = std::move(Both));
}

GroupTable::Member GroupTable::memberOf(const Source &Byte) {
  Asked += !surelySecret(Byte.Label);
  const Member *Found = Byte.Label & Unmasked ? merged(Byte.Id) : find(Byte.Id);
  Member Own = Found ? *Found : Member();
  if (surelySecret(Byte.Label)) {
    Own.Own.clear();
  } else if (Own.Own.empty()) {
    Own.Own = {fresh(0)};
    if (Byte.Id >= IdentityTable::First)
      Members[Byte.Id] = Own;
  }
  return Own;
}

LabelSet GroupTable::flagOf(Group Each) {
  Each = Each & Loose ? Rows[Each] : Each;
  const auto Index = size_t(std::ranges::find(Flagged, Each) - Flagged.begin());
  if (Index == Flagged.size() && Index >= (Each & Lasting ? MostFlags : FlagsForBuffers))
    return SpareFlag;
  if (Index == Flagged.size())
    Flagged.push_back(Each);
  return SpareFlag << (Index + 1);
}

bool GroupTable::isShared(Group Each) { return (Each & Loose) || flagOf(Each) == SpareFlag; }

/// A flag that several groups share tells of one only after that has been hashed.
bool GroupTable::covers(const Source &Mask, Group Each) {
  return ((!isShared(Each) || Hashed.contains(Each)) && (Mask.Label & flagOf(Each))) ||
         (!(Each & Loose) && standing(Mask) == Each);
}

bool GroupTable::hides(const Source &Mask, const Source &Byte) {
  if (surelySecret(Mask.Label) || surelySecret(Byte.Label))
    return surelySecret(Mask.Label);
  return std::ranges::all_of(memberOf(Byte).Own, [&](Group Each) { return covers(Mask, Each); });
}

Source GroupTable::mix(std::span<const Source> All,
                       const std::function<bool(const Source &, const Source &)> &Differ) {
  Source Mixed{};
  Member Left;
  for (const Source &Byte : All) {
    const auto IsMask = [&](const Source &Each) { return &Each != &Byte && Differ(Each, Byte); };
    if (!(Byte.Label & Filled) || std::ranges::any_of(All, [&](const Source &Each) {
          return surelySecret(Each.Label) && IsMask(Each);
        }))
      continue;
    Member Own = memberOf(Byte);
    for (const Group Each : Own.Own) {
      const bool IsHashed = Own.Masks >= MostUnsetMasks;
      if (IsHashed)
        Hashed.insert(Each);
      // A mixture has its flags already, unless a join has taken them off.
      Mixed.Label |= (isShared(Each) ? IsHashed : !Own.Masks) ? flagOf(Each) : 0;
    }
    const size_t Hidden = std::erase_if(Own.Own, [&](Group Each) {
      return std::ranges::any_of(
          All, [&](const Source &Mask) { return covers(Mask, Each) && IsMask(Mask); });
    });
    if ((Hidden && Own.Own.empty()) || Own.Masks >= MostUnsetMasks)
      continue;
    Mixed = {Mixed.Label | (Byte.Label & Copied) | Unmasked, Ids.either(Mixed.Id, Byte.Id)};
    Left.Own.insert(Left.Own.end(), Own.Own.begin(), Own.Own.end());
    Left.Masks = std::max(Left.Masks, Own.Masks + 1);
  }
  if (!(Mixed.Label & Unmasked))
    return Mixed;
  tidy(Left.Own);
  Mixed.Id = Ids.mixture(Mixed.Id);
  Members[Mixed.Id] = std::move(Left);
  return Mixed;
}

void GroupTable::forget() {
  Era++;
  Count = 0;
  Members.clear();
  Names.clear();
  Flagged.clear();
  Rows.clear();
  Hashed.clear();
}

} // namespace engine
