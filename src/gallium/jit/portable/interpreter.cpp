#include "gallium/jit/portable/interpreter.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <tuple>
#include <utility>
#include <vector>

#include "gallium/jit/builder.h"
#include "gallium/jit/ir/evaluate.h"
#include "util/bits.h"

namespace lp::jit {
namespace {

// A value is one of these, by its type. A uniform one is repeated in every lane.
using Words = std::array<uint32_t, max_lanes>;
using Wides = std::array<uint64_t, max_lanes>;

/// A frame holds where to resume, then the locals, then the values.
constexpr size_t locals_offset = 64;

/// An instruction, prepared.
struct Step {
  Kernel kernel = nullptr;  ///< If it is lanewise and per-lane.
  uint32_t result = 0;      ///< This and the next are offsets in the frame.
  std::array<uint32_t, 4> arguments{};
};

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

/// As in native code, an aligned word is read whole, and before whatever is read next. Routines count on that for words
/// that other threads change atomically.
uint64_t read_in_order(const Instr& instr, uint64_t address) {
  const bool is_word = instr.type != Type::wide && element_of(instr) == Element::word && address % 4 == 0;
  if (!is_word) return read_element(instr, address);
  return std::atomic_ref(*reinterpret_cast<uint32_t*>(address)).load(std::memory_order_acquire);
}

void write_element(unsigned size, uint64_t address, uint64_t bits) {
  void* const place = reinterpret_cast<void*>(address);
  size == 4 ? std::memcpy(place, &bits, 4) : std::memcpy(place, &bits, size);  // The first needs no call.
}

/// One call of a function: from its start or a barrier, to its end or the next.
class Execution {
 public:
  Execution(const Function& function, const std::vector<Step>& steps, std::span<const uint64_t> arguments,
            std::byte* frame)
      : function_(function), steps_(steps), lanes_(function.target.lanes), arguments_(arguments), frame_(frame) {}

  uint32_t run(bool suspends) {
    auto& resume_point = *reinterpret_cast<uint64_t*>(frame_);
    for (Id id = suspends ? std::exchange(resume_point, 0) + 1 : 1;; ++id) {
      const Instr& instr = function_[id];
      if (const Step& step = steps_[id]; step.kernel) {
        const auto [a, b, c, d] = step.arguments;
        step.kernel(instr, frame_ + a, frame_ + b, frame_ + c, frame_ + step.result);
      } else if (instr.op == Op::finish) {
        return words(instr.args[0])[0];
      } else if (instr.op == Op::barrier) {
        resume_point = id;
        return 0;
      } else if (instr.role() == Role::control) {
        id = follow(id);
      } else if (instr.role() == Role::effect) {
        perform(id);
      } else if (instr.role() == Role::read && instr.per_lane) {
        read_lanes(id);
      } else if (instr.per_lane) {
        words(id) = arrange_lanes(instr);
      } else {
        fill(id, compute_uniform(instr));
      }
    }
  }

 private:
  bool is_wide(Id id) const { return function_[id].type == Type::wide; }
  Words& words(Id id) const { return *reinterpret_cast<Words*>(frame_ + steps_[id].result); }
  Wides& wides(Id id) const { return *reinterpret_cast<Wides*>(frame_ + steps_[id].result); }
  uint64_t element(Id id, unsigned lane = 0) const { return is_wide(id) ? wides(id)[lane] : words(id)[lane]; }
  void fill(Id id, uint64_t bits) const { is_wide(id) ? wides(id).fill(bits) : words(id).fill(bits); }
  void copy(Id to, Id from, bool wide) const { wide ? void(wides(to) = wides(from)) : void(words(to) = words(from)); }
  uint64_t address(const Instr& access) const { return wides(access.args[0])[0] + access.imm; }

  /// Returns the instruction after which execution goes on.
  Id follow(Id id) const {
    const Instr& instr = function_[id];
    switch (instr.op) {
      case Op::pass: {  // All values are read before any phi is written.
        Id end = id;
        for (; function_[end].op == Op::pass; ++end) copy(end, function_[end].args[1], is_wide(function_[end].args[1]));
        for (; id < end; ++id) copy(function_[id].args[0], id, is_wide(function_[id].args[0]));
        return end - 1;
      }
      case Op::begin_if: return words(instr.args[0])[0] ? id : instr.imm;
      case Op::begin_else:
      case Op::continue_loop: return instr.imm;
      case Op::break_loop: return function_[instr.imm].imm;
      default: return id;
    }
  }

  uint64_t compute_uniform(const Instr& instr) const {
    const auto [a, b, c, d] = instr.args;
    switch (instr.op) {
      case Op::constant: return instr.imm;
      case Op::argument: return arguments_[instr.imm];
      case Op::local: return reinterpret_cast<uintptr_t>(frame_ + locals_offset + instr.imm);
      case Op::load: return read_in_order(instr, address(instr));
      case Op::to_bits: return bits_of(words(a));
      case Op::extract: return words(a)[words(b)[0] & (lanes_ - 1)];
      case Op::permute2: return words(words(c)[0] & lanes_ ? b : a)[0];
      default: return evaluate(instr, element(a), b ? element(b) : 0, c ? element(c) : 0);
    }
  }

  uint32_t bits_of(const Words& mask) const {
    uint32_t bits = 0;
    for (unsigned lane = 0; lane < lanes_; ++lane) bits |= mask[lane] << lane;
    return bits;
  }

  template <typename Lanes = Words>
  Lanes each_lane(auto element_of) const {
    Lanes result{};
    for (unsigned lane = 0; lane < lanes_; ++lane) result[lane] = element_of(lane);
    return result;
  }

  Words arrange_lanes(const Instr& instr) const {
    const Words& a = words(instr.args[0]);
    const Words& b = words(instr.args[1]);
    const Words& c = words(instr.args[2]);
    const unsigned last = lanes_ - 1;
    switch (instr.op) {
      case Op::lane_constant: return function_.lane_constants[instr.imm];
      case Op::from_bits: return each_lane([&](unsigned lane) { return a[0] >> lane & 1; });
      case Op::permute: return each_lane([&](unsigned lane) { return a[b[lane] & last]; });
      case Op::permute2: return each_lane([&](unsigned lane) { return (c[lane] & lanes_ ? b : a)[c[lane] & last]; });
      case Op::compress: return compressed(a, b);
      default:
        return each_lane([&](unsigned lane) {
          const unsigned first = (lane & ~3u) + (instr.mode & interleave_upper ? 2 : 0);
          if (instr.mode & interleave_pairs) return (lane & 2 ? b : a)[first + (lane & 1)];
          return (lane & 1 ? b : a)[first + (lane >> 1 & 1)];
        });
    }
  }

  Words compressed(const Words& values, const Words& mask) const {
    Words result{};
    unsigned count = 0;
    for (const unsigned lane : SetBits(bits_of(mask))) result[count++] = values[lane];
    return result;
  }

  [[gnu::flatten]] void read_lanes(Id id) const {
    const Instr instr = function_[id];  // A copy, which the stores cannot change, is decoded once for all lanes.
    const Words& b = words(instr.args[1]);
    const Words& c = words(instr.args[2]);
    const uint64_t start = address(instr);
    const unsigned size = access_size(instr, instr.type);
    const auto at = [&](int32_t offset) { return read_element(instr, start + offset); };
    const auto read_each = [&](auto element_of) {
      is_wide(id) ? void(wides(id) = each_lane<Wides>(element_of)) : void(words(id) = each_lane(element_of));
    };
    switch (instr.op) {
      case Op::load_lanes: return read_each([&](unsigned lane) { return at(lane * size); });
      case Op::load_masked: return read_each([&](unsigned lane) { return b[lane] ? at(4 * lane) : 0; });
      case Op::gather:
        return read_each([&](unsigned lane) { return c[lane] ? read_in_order(instr, start + int32_t(b[lane])) : 0; });
      default:
        return read_each(
            [&](unsigned lane) { return instr.mode == 0 || instr.mode == lane / 4 ? at(4 * (lane % 4)) : b[lane]; });
    }
  }

  void perform(Id id) {
    const Instr instr = function_[id];
    const auto [a, b, c, d] = instr.args;
    const unsigned size = access_size(instr, function_[b].type);
    const auto write = [&](int32_t offset, uint64_t bits) { write_element(size, address(instr) + offset, bits); };
    switch (instr.op) {
      case Op::store: return write(0, element(b));
      case Op::store_lanes:
        for (const unsigned lane : SetBits(bits_of(words(c)))) write(lane * size, element(b, lane));
        return;
      case Op::store_quad:
        for (unsigned i = 0; i < 4; ++i) write(4 * i, words(b)[4 * instr.mode + i]);
        return;
      case Op::scatter:
        for (const unsigned lane : SetBits(bits_of(words(d)))) write(words(b)[lane], words(c)[lane]);
        return;
      case Op::call_argument: outgoing_[instr.imm] = element(a); return;
      case Op::call: {
        using Callee = uint32_t (*)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);
        return fill(id, std::apply(reinterpret_cast<Callee>(element(a)), outgoing_));
      }
      default: return;
    }
  }

  const Function& function_;
  const std::vector<Step>& steps_;
  const unsigned lanes_;
  std::span<const uint64_t> arguments_;
  std::byte* const frame_;
  std::array<uint64_t, Builder::max_call_arguments> outgoing_{};
};

/// One step more than there are instructions: its result lies at the end of the frame.
std::vector<Step> prepare(const Function& function) {
  std::vector<Step> steps(function.size() + 1);
  steps[0].result = locals_offset + function.local_bytes;
  for (Id id = 0; id < function.size(); ++id) {
    const Instr& instr = function[id];
    const Type held = instr.op == Op::pass ? function[instr.args[0]].type : instr.type;
    steps[id + 1].result = steps[id].result + (held == Type::none   ? 0
                                               : held == Type::wide ? sizeof(Wides)
                                                                    : sizeof(Words));
    if (instr.role() != Role::lanewise || !instr.per_lane) continue;
    steps[id].kernel = kernel_of(instr, !function[instr.args[1]].per_lane);
    for (unsigned position = 0; position < instr.args.size(); ++position)
      steps[id].arguments[position] = steps[instr.args[position]].result;
  }
  return steps;
}

class InterpretedRoutine final : public Routine {
 public:
  InterpretedRoutine(Function function, std::vector<Step> steps, bool suspends)
      : Routine(suspends ? enter<true> : enter<false>, steps.back().result, function.target.lanes, suspends),
        function_(std::move(function)),
        steps_(std::move(steps)) {
    link_regions();
  }

  size_t code_size() const override { return function_.size() * (sizeof(Instr) + sizeof(Step)); }

 private:
  template <bool suspends>
  static uint32_t enter(uint64_t a, uint64_t b, uint64_t c, uint64_t d, std::byte* frame, const Routine* self) {
    const std::array arguments{a, b, c, d};
    const auto& routine = *static_cast<const InterpretedRoutine*>(self);
    return Execution(routine.function_, routine.steps_, arguments, frame).run(suspends);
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
  std::vector<Step> steps_;
};

}  // namespace

std::unique_ptr<Routine> interpret(Function function) {
  std::vector<Step> steps = prepare(function);
  const bool suspends = function.has(Op::barrier);
  return std::make_unique<InterpretedRoutine>(std::move(function), std::move(steps), suspends);
}

}  // namespace lp::jit
