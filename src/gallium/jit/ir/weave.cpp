// A CPU looks about a hundred instructions ahead, which is less than one chain of dependent operations in a small
// shader. Short turns put work from another chain within its sight. A branch or loop is never split.

#include "gallium/jit/ir/weave.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace lp::jit {
namespace {

constexpr Id turn_length = 12;

int depth_change(Op op) {
  return (op == Op::begin_if || op == Op::begin_loop) - (op == Op::end_if || op == Op::end_loop);
}

class Weaver {
 public:
  explicit Weaver(const Function& function) : function_(function), new_ids_(function.size()) {
    code_.reserve(function.size());
  }

  std::vector<Instr> run() && {
    for (Id id = 1; id < function_.size(); ++id) {
      if (function_[id].op != Op::strand) {
        emit(id);
      } else if (std::vector<Strand> strands = strands_from(id); !strands.empty()) {
        id = strands.back().end;
        weave(strands);
      }
    }
    for (Instr& instr : code_) {
      for (Id& argument : instr.arguments()) argument = new_ids_[argument];
    }
    return std::move(code_);
  }

 private:
  struct Strand {
    Id next;
    Id end;
  };

  void emit(Id id) {
    new_ids_[id] = code_.size();
    code_.push_back(function_[id]);
  }

  /// Nothing, if control cannot get through them all.
  std::vector<Strand> strands_from(Id marker) const {
    std::vector<Strand> strands;
    int depth = 0;
    for (Id id = marker + 1; id < function_.size() && function_[marker].mode != last_strand_ends; ++id) {
      const Op op = function_[id].op;
      depth += depth_change(op);
      if (depth < 0 || (depth == 0 && op == Op::begin_else) || (depth > 0 && op == Op::strand)) break;
      if (op == Op::strand) strands.push_back({std::exchange(marker, id) + 1, id});
    }
    if (function_[marker].mode != last_strand_ends) strands.clear();
    return strands;
  }

  /// Turns end where the back ends are unlikely to fuse the instructions on either side.
  bool may_start_turn(Id id) const {
    const Instr& instr = function_[id];
    const Instr& previous = function_[id - 1];
    if (instr.role() == Role::control || instr.role() == Role::effect) return false;
    return previous.role() == Role::control || (previous.per_lane && instr.per_lane && previous.type != Type::boolean);
  }

  Id end_of_turn(const Strand& strand) const {
    int depth = 0;
    for (Id id = strand.next; id < strand.end; ++id) {
      if (depth == 0 && id - strand.next >= turn_length && may_start_turn(id)) return id;
      depth += depth_change(function_[id].op);
    }
    return strand.end;
  }

  /// Value numbering may have made a strand use a value of an earlier one.
  bool is_ready(Id begin, Id end) const {
    const auto exists = [&](Id argument) { return argument >= begin || new_ids_[argument] != 0; };
    return std::all_of(&function_[begin], &function_[end],
                       [&](const Instr& instr) { return std::ranges::all_of(instr.arguments(), exists); });
  }

  void weave(std::vector<Strand>& strands) {
    while (!strands.empty()) {
      for (Strand& strand : strands) {
        const Id end = end_of_turn(strand);
        if (!is_ready(strand.next, end)) continue;
        while (strand.next < end) emit(strand.next++);
      }
      std::erase_if(strands, [](const Strand& strand) { return strand.next == strand.end; });
    }
  }

  const Function& function_;
  std::vector<Instr> code_{Instr{}};
  std::vector<Id> new_ids_;
};

}  // namespace

void weave_strands(Function& function) {
  if (function.has(Op::strand)) function.code = Weaver(function).run();
}

}  // namespace lp::jit
