// Drops dead code, sinks values into the branches that use them, and numbers what is left in order.

#include <utility>
#include <vector>

#include "gallium/jit/ir/graph.h"

namespace lp::jit {

class Scheduler {
 public:
  explicit Scheduler(Graph& graph) : graph_(graph), nodes_(graph.function_.size()), first_sunk_(graph.regions_.size()) {
    for (Id id = graph.links_[0].next; id; id = graph.links_[id].next) order_.push_back(id);
  }

  Function run() {
    mark_live();
    if (graph_.optimise_) sink();
    std::vector<Instr> code{Instr{}};
    code.reserve(order_.size());
    for (Id id = 1; id < nodes_.size(); ++id) {
      if (nodes_[id].live && graph_[id].role() == Role::leaf) emit(code, id);
    }
    for (const Id id : order_) {
      if (is_kept(id) && !nodes_[id].sunk) emit(code, id);
      if (!opens_arm(id)) continue;
      for (Id sunk = first_sunk_[region_of(id)]; sunk; sunk = nodes_[sunk].next_sunk) emit(code, sunk);
    }
    for (Instr& instr : code) {
      for (Id& argument : instr.arguments()) argument = nodes_[argument].new_id;
      if (instr.role() == Role::control) instr.imm = 0;
    }
    graph_.function_.code = std::move(code);
    return std::move(graph_.function_);
  }

 private:
  static constexpr uint32_t no_region = ~0u;

  struct Node {
    bool live = false;
    bool sunk = false;
    uint32_t used_in = no_region;  ///< The innermost region around all uses.
    Id next_sunk = 0;
    Id new_id = 0;
  };

  uint32_t region_of(Id id) const { return graph_.links_[id].region; }
  const Graph::Region& region(uint32_t index) const { return graph_.regions_[index]; }
  bool opens_arm(Id id) const { return graph_[id].op == Op::begin_if || graph_[id].op == Op::begin_else; }

  /// The `imm` of begin_else and end_if names their begin_if, which lives if anything under it does.
  bool is_kept(Id id) const {
    const Instr& instr = graph_[id];
    return nodes_[instr.op == Op::begin_else || instr.op == Op::end_if ? instr.imm : id].live;
  }

  void emit(std::vector<Instr>& code, Id id) {
    nodes_[id].new_id = code.size();
    code.push_back(graph_[id]);
  }

  void mark_live() {
    std::vector<Id> work;
    const auto mark = [&](Id id) {
      if (id && !std::exchange(nodes_[id].live, true)) work.push_back(id);
    };
    for (const Id id : order_) {
      const Instr& instr = graph_[id];
      if (instr.role() == Role::effect || instr.is_jump() || instr.op == Op::end_loop || instr.op == Op::finish)
        mark(id);
    }
    while (!work.empty()) {
      const Id id = work.back();
      work.pop_back();
      const Instr& instr = graph_[id];
      for (const Id argument : instr.arguments()) mark(argument);
      if (instr.op == Op::phi || instr.op == Op::pass) mark(instr.imm);
      const Graph::Region& own = region(region_of(id));
      mark(own.opener == id ? region(own.parent).opener : own.opener);
    }
  }

  uint32_t common_region(uint32_t a, uint32_t b) const {
    if (a == no_region) return b;
    while (a != b) {
      if (region(a).depth < region(b).depth) std::swap(a, b);
      a = region(a).parent;
    }
    return a;
  }

  /// The innermost region on the way from `home` to `use` that no loop lies before.
  uint32_t sinking_target(uint32_t home, uint32_t use) const {
    uint32_t target = use;
    for (uint32_t step = use; step != home; step = region(step).parent) {
      if (region(step).kind == Graph::RegionKind::loop) target = region(step).parent;
    }
    return target;
  }

  void sink() {
    for (auto position = order_.rbegin(); position != order_.rend(); ++position) {
      const Id id = *position;
      Node& node = nodes_[id];
      if (!node.live) continue;
      const Instr& instr = graph_[id];
      uint32_t home = instr.op == Op::begin_if ? region(region_of(id)).parent : region_of(id);
      if (instr.is_movable() && node.used_in != home) {
        const uint32_t target = sinking_target(home, node.used_in);
        node.sunk = target != home;
        if (node.sunk) node.next_sunk = std::exchange(first_sunk_[target], id);
        home = target;
      }
      for (const Id argument : instr.arguments()) {
        if (graph_[argument].role() == Role::leaf) continue;
        nodes_[argument].used_in = common_region(nodes_[argument].used_in, home);
      }
    }
  }

  Graph& graph_;
  std::vector<Id> order_;
  std::vector<Node> nodes_;
  std::vector<Id> first_sunk_;  ///< For each region, the list of what moves to its start.
};

Function Graph::schedule() && { return Scheduler(*this).run(); }

}  // namespace lp::jit
