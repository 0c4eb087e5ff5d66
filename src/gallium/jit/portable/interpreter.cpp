#include "gallium/jit/portable/interpreter.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <tuple>
#include <utility>
#include <vector>

#include "gallium/jit/builder.h"
#include "gallium/jit/ir/evaluate.h"

namespace lp::jit {
namespace {

/// A value. A uniform one is repeated in every lane.
using Lanes = std::array<uint64_t, max_lanes>;

Element element_of(const Instr& instr) {
  return instr.op == Op::load_quad || instr.op == Op::store_quad ? Element::word : static_cast<Element>(instr.mode);
}

unsigned access_size(const Instr& instr, Type type) { return type == Type::wide ? 8 : size_of(element_of(instr)); }

template <typename T>
T read(uint64_t address) {
  T value;
  std::memcpy(&value, reinterpret_cast<const void*>(address), sizeof value);
  return value;
}

uint64_t read_element(const Instr& instr, uint64_t address) {
  if (instr.type == Type::wide) return read<uint64_t>(address);
  switch (element_of(instr)) {
    case Element::u8: return read<uint8_t>(address);
    case Element::s8: return static_cast<uint32_t>(read<int8_t>(address));
    case Element::u16: return read<uint16_t>(address);
    case Element::s16: return static_cast<uint32_t>(read<int16_t>(address));
    case Element::word: break;
  }
  return read<uint32_t>(address);
}

/// One run of a function.
class Execution {
 public:
  Execution(const Function& function, std::span<const uint64_t> arguments, std::byte* frame)
      : function_(function),
        lanes_(function.target.lanes),
        arguments_(arguments),
        locals_(frame),
        values_(reinterpret_cast<Lanes*>(frame + function.local_bytes)) {
    values_[0] = {};
  }

  uint32_t run() {
    for (Id id = 1;; ++id) {
      const Instr& instr = function_[id];
      const auto [a, b, c, d] = instr.args;
      switch (instr.role()) {
        case Role::lanewise:
          evaluate(instr, instr.per_lane ? lanes_ : 1, values_[a].data(), values_[b].data(), values_[c].data(),
                   values_[id].data());
          if (!instr.per_lane) values_[id].fill(uint64_t{values_[id][0]});
          break;
        case Role::effect: perform(instr, values_[id]); break;
        case Role::control:
          if (instr.op == Op::finish) return values_[a][0];
          id = follow(id);
          break;
        default: compute_all(instr, values_[id]);
      }
    }
  }

 private:
  [[gnu::flatten]] void compute_all(const Instr& original, Lanes& result) const {
    const Instr instr = original;  // A copy, which the stores cannot change, is decoded once for all lanes.
    if (!instr.per_lane) return result.fill(compute(instr, 0));
    for (unsigned lane = 0; lane < lanes_; ++lane) result[lane] = compute(instr, lane);
  }

  /// Returns the instruction after which execution goes on.
  Id follow(Id id) {
    const Instr& instr = function_[id];
    switch (instr.op) {
      case Op::pass: {  // All values are read before any phi is written.
        Id end = id;
        for (; function_[end].op == Op::pass; ++end) values_[end] = values_[function_[end].args[1]];
        for (; id < end; ++id) values_[function_[id].args[0]] = values_[id];
        return end - 1;
      }
      case Op::begin_if: return values_[instr.args[0]][0] ? id : instr.imm;
      case Op::begin_else:
      case Op::continue_loop: return instr.imm;
      case Op::break_loop: return function_[instr.imm].imm;
      default: return id;
    }
  }

  uint64_t compute(const Instr& instr, unsigned lane) const {
    const Lanes& a = values_[instr.args[0]];
    const Lanes& b = values_[instr.args[1]];
    const Lanes& c = values_[instr.args[2]];
    const uint64_t address = a[0] + instr.imm;
    switch (instr.op) {
      case Op::lane_constant: return function_.lane_constants[instr.imm][lane];
      case Op::argument: return arguments_[instr.imm];
      case Op::local: return reinterpret_cast<uintptr_t>(locals_ + instr.imm);
      case Op::permute:
      case Op::extract: return a[b[lane] % lanes_];
      case Op::permute2: return (c[lane] & lanes_ ? b : a)[c[lane] % lanes_];
      case Op::compress: return compressed(a, b, lane);
      case Op::interleave: {
        const unsigned first = (lane & ~3u) + (instr.mode & interleave_upper ? 2 : 0);
        if (instr.mode & interleave_pairs) return (lane & 2 ? b : a)[first + (lane & 1)];
        return (lane & 1 ? b : a)[first + (lane >> 1 & 1)];
      }
      case Op::to_bits: return bits_of(a);
      case Op::from_bits: return a[0] >> lane & 1;
      case Op::load:
      case Op::load_lanes: return read_element(instr, address + lane * access_size(instr, instr.type));
      case Op::load_masked: return b[lane] ? read_element(instr, address + 4 * lane) : 0;
      case Op::load_quad:
        return instr.mode == 0 || instr.mode == lane / 4 ? read_element(instr, address + 4 * (lane % 4)) : b[lane];
      case Op::gather: return c[lane] ? read_element(instr, address + static_cast<int32_t>(b[lane])) : 0;
      default: return instr.imm;
    }
  }

  uint64_t compressed(const Lanes& values, const Lanes& mask, unsigned position) const {
    for (unsigned lane = 0; lane < lanes_; ++lane) {
      if (mask[lane] && position-- == 0) return values[lane];
    }
    return 0;
  }

  uint32_t bits_of(const Lanes& mask) const {
    uint32_t bits = 0;
    for (unsigned lane = 0; lane < lanes_; ++lane) bits |= mask[lane] << lane;
    return bits;
  }

  void perform(const Instr& instr, Lanes& result) {
    const auto [a, b, c, d] = instr.args;
    const unsigned size = access_size(instr, function_[b].type);
    const uint64_t address = values_[a][0] + instr.imm;
    const auto write = [&](int64_t offset, const uint64_t& bits) {
      void* const place = reinterpret_cast<void*>(address + offset);
      size == 4 ? std::memcpy(place, &bits, 4) : std::memcpy(place, &bits, size);  // The first needs no call.
    };
    switch (instr.op) {
      case Op::store: write(0, values_[b][0]); break;
      case Op::store_lanes:
        for (unsigned lane = 0; lane < lanes_; ++lane) {
          if (values_[c][lane]) write(int64_t{lane} * size, values_[b][lane]);
        }
        break;
      case Op::store_quad:
        for (unsigned i = 0; i < 4; ++i) write(4 * i, values_[b][4 * instr.mode + i]);
        break;
      case Op::scatter:
        for (unsigned lane = 0; lane < lanes_; ++lane) {
          if (values_[d][lane]) write(static_cast<int32_t>(values_[b][lane]), values_[c][lane]);
        }
        break;
      case Op::call_argument: outgoing_[instr.imm] = values_[a][0]; break;
      case Op::call: {
        const auto callee =
            reinterpret_cast<uint32_t (*)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t)>(values_[a][0]);
        result.fill(std::apply(callee, outgoing_));
        break;
      }
      default: break;
    }
  }

  const Function& function_;
  unsigned lanes_;
  std::span<const uint64_t> arguments_;
  std::byte* locals_;
  Lanes* values_;
  std::array<uint64_t, Builder::max_call_arguments> outgoing_{};
};

class InterpretedRoutine final : public Routine {
 public:
  explicit InterpretedRoutine(Function function)
      : Routine(enter, function.local_bytes + function.size() * sizeof(Lanes), function.target.lanes),
        function_(std::move(function)) {
    link_regions();
  }

  size_t code_size() const override { return function_.size() * sizeof(Instr); }

 private:
  static uint32_t enter(uint64_t a, uint64_t b, uint64_t c, uint64_t d, std::byte* frame, const Routine* self) {
    const std::array arguments{a, b, c, d};
    return Execution(static_cast<const InterpretedRoutine*>(self)->function_, arguments, frame).run();
  }

  /// Points the `imm` of each opener at its closer, and that of each jump at its begin_loop.
  void link_regions() {
    std::vector<Id> arms;
    std::vector<Id> loops;
    const auto close = [&](std::vector<Id>& openers, Id closer) {
      function_.code[openers.back()].imm = closer;
      openers.pop_back();
    };
    for (Id id = 1; id < function_.size(); ++id) {
      const Op op = function_[id].op;
      if (op == Op::begin_else || op == Op::end_if) close(arms, id);
      if (op == Op::begin_if || op == Op::begin_else) arms.push_back(id);
      if (op == Op::begin_loop) loops.push_back(id);
      if (op == Op::end_loop) close(loops, id);
      if (function_[id].is_jump()) function_.code[id].imm = loops.back();
    }
  }

  Function function_;
};

}  // namespace

std::unique_ptr<Routine> interpret(Function function) {
  return std::make_unique<InterpretedRoutine>(std::move(function));
}

}  // namespace lp::jit
