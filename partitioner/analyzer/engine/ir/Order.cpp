// A weak topological order (Bourdoncle, 1993), which also covers loops made with goto.
#include "ir/Code.h"

#include <algorithm>

namespace engine {

namespace {

using BlockList = std::vector<BlockId>;

Edge edgeTo(const CodeBlock &Block, BlockId Successor) {
  Edge E{{}, Successor == Block.Otherwise};
  for (auto [Case, To] : Block.Cases)
    if ((To == Successor) != E.Complement)
      E.Values.push_back(Case);
  return E;
}

class Orderer {
public:
  explicit Orderer(Function &Fn) : Fn(Fn), Blocks(Fn.Blocks) {
    Predecessors.resize(Blocks.size());
    for (BlockId Id = 0; Id < Blocks.size(); Id++) {
      CodeBlock &Block = Blocks[Id];
      std::set<BlockId> Next;
      for (auto [Case, To] : Block.Cases)
        Next.insert(To);
      if (Block.Otherwise != NoBlock)
        Next.insert(Block.Otherwise);
      Block.Successors.assign(Next.begin(), Next.end());
      for (BlockId Successor : Next) {
        Predecessors[Successor].push_back(Id);
        Block.Edges.push_back(edgeTo(Block, Successor));
      }
    }
  }

  void run() {
    place({0}, std::vector<bool>(Blocks.size(), true), NoBlock);
    findJoins();
    findRepeatingStatements();
  }

private:
  // Visits what `Open` allows, closing it, and appends it to `Order` in post-order.
  template <typename EdgesOf>
  static void visit(BlockId Root, std::vector<bool> &Open, BlockList &Order, EdgesOf Edges) {
    if (!Open[Root])
      return;
    Open[Root] = false;
    for (std::vector<std::pair<BlockId, size_t>> Path{{Root, 0}}; !Path.empty();) {
      auto &[At, Taken] = Path.back();
      const BlockList &Next = Edges(At);
      if (Taken == Next.size()) {
        Order.push_back(At);
        Path.pop_back();
      } else if (BlockId To = Next[Next.size() - ++Taken]; Open[To]) {
        Open[To] = false;
        Path.emplace_back(To, 0);
      }
    }
  }

  void forwards(BlockId Root, std::vector<bool> &Open, BlockList &Order) const {
    visit(Root, Open, Order,
          [&](BlockId Id) -> const BlockList & { return Blocks[Id].Successors; });
  }
  void backwards(BlockId Root, std::vector<bool> &Open, BlockList &Order) const {
    visit(Root, Open, Order, [&](BlockId Id) -> const BlockList & { return Predecessors[Id]; });
  }

  std::vector<bool> only(const BlockList &Members) const {
    std::vector<bool> Set(Blocks.size());
    for (BlockId Id : Members)
      Set[Id] = true;
    return Set;
  }

  // Kosaraju's components come in topological order; each cycle is opened at its first block.
  void place(const BlockList &Roots, std::vector<bool> Open, BlockId Loop) {
    BlockList Order;
    for (BlockId Root : Roots)
      forwards(Root, Open, Order);
    Open = only(Order);
    std::ranges::reverse(Order);
    for (BlockId First : Order) {
      BlockList Component;
      backwards(First, Open, Component);
      if (Component.empty())
        continue;
      CodeBlock &Block = Blocks[First];
      Block.Position = ++Positions;
      Block.Loop = Loop;
      if (Component.size() == 1 && !std::ranges::binary_search(Block.Successors, First))
        continue;
      Block.Loop = First;
      Block.OuterLoop = Loop;
      std::vector<bool> Body = only(Component);
      Body[First] = false;
      place(Block.Successors, Body, First);
      Block.LoopEnd = ++Positions;
      Block.Endless = std::ranges::all_of(Component, [&](BlockId Id) {
        return std::ranges::all_of(Blocks[Id].Successors,
                                   [&](BlockId To) { return To == First || Body[To]; });
      });
    }
  }

  // Cooper, Harvey and Kennedy's algorithm on the reversed graph. Paths that never return
  // take no part in it.
  void findJoins() {
    auto Exit = std::ranges::find(Blocks, CodeBlock::Terminator::Return, &CodeBlock::End);
    if (Exit == Blocks.end())
      return;
    const auto Root = BlockId(Exit - Blocks.begin());
    BlockList Order;
    std::vector<bool> Open(Blocks.size(), true);
    backwards(Root, Open, Order);
    std::vector<size_t> Rank(Blocks.size());
    for (size_t I = 0; I < Order.size(); I++)
      Rank[Order[I]] = I;
    Order.pop_back();
    std::ranges::reverse(Order);
    Blocks[Root].Join = Root;
    for (bool Changed = true; Changed;) {
      Changed = false;
      for (BlockId Id : Order) {
        BlockId Common = NoBlock;
        for (BlockId Other : Blocks[Id].Successors) {
          if (Blocks[Other].Join == NoBlock)
            continue;
          while (Common != NoBlock && Common != Other) {
            BlockId &Lower = Rank[Common] < Rank[Other] ? Common : Other;
            Lower = Blocks[Lower].Join;
          }
          Common = Other;
        }
        Changed |= Blocks[Id].Join != Common;
        Blocks[Id].Join = Common;
      }
    }
  }

  void findRepeatingStatements() {
    std::map<BlockId, std::set<int>> InOutermostLoop;
    for (const CodeBlock &Block : Blocks) {
      BlockId Loop = Block.Loop;
      while (Loop != NoBlock && Blocks[Loop].OuterLoop != NoBlock)
        Loop = Blocks[Loop].OuterLoop;
      for (const Operation &Op : Block.Ops)
        if (Loop != NoBlock && Op.Code == Opcode::Statement)
          InOutermostLoop[Loop].insert(int(Op.Constant));
    }
    for (const auto &[Header, Statements] : InOutermostLoop)
      if (Statements.size() > 1)
        Fn.RepeatingStatements.insert(Statements.begin(), Statements.end());
  }

  Function &Fn;
  std::vector<CodeBlock> &Blocks;
  std::vector<BlockList> Predecessors;
  unsigned Positions = 0;
};

} // namespace

void orderBlocks(Function &Fn) { Orderer(Fn).run(); }

} // namespace engine
