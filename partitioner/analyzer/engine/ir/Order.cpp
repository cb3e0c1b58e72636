// A weak topological order (Bourdoncle, 1993), which also covers loops made with goto.
#include "ir/Code.h"

#include <algorithm>

namespace engine {

namespace {

using Blocks = std::vector<BlockId>;

Edge edgeTo(const Block &block, BlockId successor) {
  Edge edge{{}, successor == block.otherwise};
  for (auto [value, target] : block.cases)
    if ((target == successor) != edge.complement)
      edge.values.push_back(value);
  return edge;
}

class Orderer {
public:
  explicit Orderer(Function &function) : function(function), blocks(function.blocks) {
    predecessors.resize(blocks.size());
    for (BlockId id = 0; id < blocks.size(); id++) {
      Block &block = blocks[id];
      std::set<BlockId> next;
      for (auto [value, target] : block.cases)
        next.insert(target);
      if (block.otherwise != NoBlock)
        next.insert(block.otherwise);
      block.successors.assign(next.begin(), next.end());
      for (BlockId successor : next) {
        predecessors[successor].push_back(id);
        block.edges.push_back(edgeTo(block, successor));
      }
    }
  }

  void run() {
    place({0}, std::vector<bool>(blocks.size(), true), NoBlock);
    findJoins();
    findRepeatingStatements();
  }

private:
  // Visits what `open` allows, closing it, and appends it to `order` in post-order.
  template <typename Edges>
  static void visit(BlockId root, std::vector<bool> &open, Blocks &order, Edges edges) {
    if (!open[root])
      return;
    open[root] = false;
    for (std::vector<std::pair<BlockId, size_t>> path{{root, 0}}; !path.empty();) {
      auto &[at, taken] = path.back();
      const Blocks &next = edges(at);
      if (taken == next.size()) {
        order.push_back(at);
        path.pop_back();
      } else if (BlockId to = next[next.size() - ++taken]; open[to]) {
        open[to] = false;
        path.emplace_back(to, 0);
      }
    }
  }

  void forwards(BlockId root, std::vector<bool> &open, Blocks &order) const {
    visit(root, open, order, [&](BlockId id) -> const Blocks & { return blocks[id].successors; });
  }
  void backwards(BlockId root, std::vector<bool> &open, Blocks &order) const {
    visit(root, open, order, [&](BlockId id) -> const Blocks & { return predecessors[id]; });
  }

  std::vector<bool> only(const Blocks &members) const {
    std::vector<bool> set(blocks.size());
    for (BlockId id : members)
      set[id] = true;
    return set;
  }

  // Kosaraju's components come in topological order; each cycle is opened at its first block.
  void place(const Blocks &roots, std::vector<bool> open, BlockId loop) {
    Blocks order;
    for (BlockId root : roots)
      forwards(root, open, order);
    open = only(order);
    std::ranges::reverse(order);
    for (BlockId first : order) {
      Blocks component;
      backwards(first, open, component);
      if (component.empty())
        continue;
      Block &block = blocks[first];
      block.position = ++positions;
      block.loop = loop;
      if (component.size() == 1 && !std::ranges::binary_search(block.successors, first))
        continue;
      block.loop = first;
      block.outerLoop = loop;
      std::vector<bool> body = only(component);
      body[first] = false;
      place(block.successors, body, first);
      block.loopEnd = ++positions;
    }
  }

  // Cooper, Harvey and Kennedy's algorithm on the reversed graph. Paths that never return
  // take no part in it.
  void findJoins() {
    auto exit = std::ranges::find(blocks, Block::End::Return, &Block::end);
    if (exit == blocks.end())
      return;
    const auto root = BlockId(exit - blocks.begin());
    Blocks order;
    std::vector<bool> open(blocks.size(), true);
    backwards(root, open, order);
    std::vector<size_t> rank(blocks.size());
    for (size_t i = 0; i < order.size(); i++)
      rank[order[i]] = i;
    order.pop_back();
    std::ranges::reverse(order);
    blocks[root].join = root;
    for (bool changed = true; changed;) {
      changed = false;
      for (BlockId id : order) {
        BlockId common = NoBlock;
        for (BlockId other : blocks[id].successors) {
          if (blocks[other].join == NoBlock)
            continue;
          while (common != NoBlock && common != other) {
            BlockId &lower = rank[common] < rank[other] ? common : other;
            lower = blocks[lower].join;
          }
          common = other;
        }
        changed |= blocks[id].join != common;
        blocks[id].join = common;
      }
    }
  }

  void findRepeatingStatements() {
    std::map<BlockId, std::set<int>> inOutermostLoop;
    for (const Block &block : blocks) {
      BlockId loop = block.loop;
      while (loop != NoBlock && blocks[loop].outerLoop != NoBlock)
        loop = blocks[loop].outerLoop;
      for (const Op &op : block.ops)
        if (loop != NoBlock && op.code == Code::Statement)
          inOutermostLoop[loop].insert(int(op.constant));
    }
    for (const auto &[loop, statements] : inOutermostLoop)
      if (statements.size() > 1)
        function.repeatingStatements.insert(statements.begin(), statements.end());
  }

  Function &function;
  std::vector<Block> &blocks;
  std::vector<Blocks> predecessors;
  unsigned positions = 0;
};

} // namespace

void orderBlocks(Function &function) { Orderer(function).run(); }

} // namespace engine
