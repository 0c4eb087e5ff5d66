#include "gallium/lanepipe/shader/translate.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "gallium/lanepipe/shader/lookup.h"
#include "gallium/lanepipe/shader/registers.h"
#include "gallium/lanepipe/shader/unroll.h"

namespace lp::driver {

using jit::Bool;
using jit::F32;
using jit::I32;
using jit::U32;
using tgsi::File;
using tgsi::Instruction;
using tgsi::Op;

namespace {

constexpr unsigned slot_bytes = 16;
constexpr unsigned right_neighbour = 1;  // As bits of a lane's index.
constexpr unsigned upper_neighbour = 4;

/// In units of cost_of. Below it, running both sides of an IF is cheaper than a branch that is hard to predict.
constexpr unsigned flatten_budget = 20;
/// The same for a branch that all lanes take alike, every time.
constexpr unsigned uniform_flatten_budget = 4;

class Translator {
 public:
  Translator(jit::Builder& b, const tgsi::Shader& shader, const tgsi::ShaderInfo& info, ShaderIo& io, Bool live)
      : b_(b),
        shader_(shader),
        info_(info),
        io_(io),
        outline_(shader),
        registers_(b, outline_),
        covered_(live),
        killed_(b, false) {}

  ShaderResult translate() {
    run({0, uint32_t(shader_.instructions.size())}, 0);
    return {outputs(), live()};
  }

 private:
  /// How a range of instructions ended, for all lanes that entered it.
  enum class Exit : uint8_t { end, break_loop, continue_loop };

  // Operands

  Word read(const tgsi::Register& reg, unsigned component) {
    switch (reg.file) {
      case File::input: return read_input(reg, component);
      case File::constant:
      case File::immediate: return read_table(reg, component);
      case File::system_value: {
        const auto value = tgsi::SystemValue(reg.index);
        return value == tgsi::SystemValue::front_facing ? Word(io_.front_facing()) : io_.system_value(value, component);
      }
      default: return registers_.read(reg, component);
    }
  }

  auto reader() {
    return [this](const tgsi::Register& reg, unsigned component) { return read(reg, component); };
  }
  Word operand(const tgsi::Src& source, unsigned component = 0) { return read_source(source, component, reader()); }

  I32 element(const tgsi::Register& reg) { return reg.address ? registers_.element(reg) : 0; }

  Word read_input(const tgsi::Register& reg, unsigned component) {
    const tgsi::Array array = tgsi::reach(shader_, reg);
    const unsigned vertices = tgsi::vertex_count(shader_.properties.input_primitive);
    const I32 vertex = clamp(registers_.offset(reg.vertex_address) + reg.vertex, I32(0), I32(vertices - 1));
    return choose_element(element(reg), array.count, [&](uint32_t i) {
      return choose_element(vertex, vertices,
                            [&](uint32_t v) { return Word(io_.input(array.first + i, component, v)); });
    });
  }

  static bool is_table(const tgsi::Register& reg) { return reg.file == File::constant || reg.file == File::immediate; }

  /// The first slot that a constant or immediate operand can reach.
  jit::Ptr table_of(const tgsi::Register& reg) {
    const jit::Ptr file = reg.file == File::constant ? io_.constant_buffer(0) : jit::Ptr(shader_.immediates.data());
    return file + int64_t{tgsi::reach(shader_, reg).first} * slot_bytes;
  }

  Word load_word(jit::Ptr base, I32 offset, unsigned component) {
    const int64_t within = int64_t{4} * component;
    if (const std::optional<int32_t> known = offset.constant()) return b_.load_invariant<U32>(base + (*known + within));
    return b_.gather_invariant<U32>(base + within, offset);
  }

  Words load_words(jit::Ptr base, I32 offset, tgsi::ComponentMask components, bool scattered) {
    if (scattered && !offset.constant() && std::popcount(components) > 1) {
      const auto [x, y, z, w] = b_.gather_quad(base, offset);
      return {x, y, z, w};
    }
    Words words;
    for (const unsigned component : SetBits(components)) words[component] = load_word(base, offset, component);
    return words;
  }

  Word read_table(const tgsi::Register& reg, unsigned component) {
    const I32 index = element(reg);
    if (reg.file == File::constant || !index.constant()) return load_word(table_of(reg), index * slot_bytes, component);
    return U32(shader_.immediates[tgsi::reach(shader_, reg).first + uint32_t(*index.constant())][component]);
  }

  std::vector<RegisterValue> outputs() {
    std::vector<RegisterValue> values(shader_.outputs.size());
    for (uint32_t i = 0; i < values.size(); ++i) {
      for (unsigned c = 0; c < 4; ++c) values[i][c] = registers_[outline_.cell(File::output, i, c)].f();
    }
    return values;
  }

  // Instructions with results

  Words load_constants(const Instruction& instruction) {
    const U32 wanted = operand(instruction.src[0]).u();
    const U32 start = operand(instruction.src[1]).u() & ~3U;
    Words words;
    for (const unsigned buffer : SetBits(info_.constant_buffers & ~1U)) {
      const Bool chosen = wanted == buffer;
      if (chosen.constant() == false) continue;
      const I32 offset(min(start, U32(shader_.buffer_sizes[buffer])));
      const Words loaded = load_words(io_.constant_buffer(buffer), offset, instruction.dst.mask,
                                      outline_.varies(instruction.src[1].reg));
      for (const unsigned i : SetBits(instruction.dst.mask)) words[i] = choose(chosen, loaded[i], words[i]);
    }
    return words;
  }

  /// Where each lane indexes a table on its own, as in skinning, the vectors are loaded whole.
  Words arithmetic(const Instruction& instruction) {
    std::array<std::optional<Words>, tgsi::max_sources> loaded;
    for (unsigned i = 0; i < tgsi::max_sources; ++i) {
      const tgsi::Register& reg = instruction.src[i].reg;
      if (!is_table(reg) || !outline_.varies(reg) || element(reg).constant()) continue;
      loaded[i] = load_words(table_of(reg), element(reg) * slot_bytes,
                             tgsi::components_read(shader_, instruction, i, instruction.dst.mask), true);
    }
    return compute(instruction, [&](const tgsi::Register& reg, unsigned component) {
      for (unsigned i = 0; i < tgsi::max_sources; ++i) {
        if (loaded[i] && &reg == &instruction.src[i].reg) return (*loaded[i])[component];
      }
      return read(reg, component);
    });
  }

  Words differentiate(const Instruction& instruction, unsigned neighbour) {
    const I32 high = b_.per_lane<I32>([&](unsigned lane) { return int32_t(lane | neighbour); });
    const I32 low = b_.per_lane<I32>([&](unsigned lane) { return int32_t(lane & ~neighbour); });
    Words words;
    for (const unsigned component : SetBits(instruction.dst.mask)) {
      const F32 value = operand(instruction.src[0], component).f();
      words[component] = permute(value, high) - permute(value, low);
    }
    return words;
  }

  Words result_of(const Instruction& instruction) {
    switch (instruction.op) {
      case Op::ddx: return differentiate(instruction, right_neighbour);
      case Op::ddy: return differentiate(instruction, upper_neighbour);
      case Op::ldc: return load_constants(instruction);
      default:
        return is_arithmetic(instruction.op) ? arithmetic(instruction)
                                             : emit_lookup(b_, shader_, instruction, io_, reader());
    }
  }

  // Kills

  Bool live() const { return has_killed_ ? covered_ & !killed_.get() : covered_; }

  void kill(Bool condition) {
    killed_ |= condition;
    has_killed_ = true;
    kill_is_news_ = true;
  }

  Bool any_negative(const tgsi::Src& source) {
    Bool negative = false;
    for (unsigned component = 0; component < 4; ++component) negative |= operand(source, component).f() < 0.0F;
    return negative;
  }

  /// True in every lane of a quad if it is true in any.
  Bool spread_over_quads(Bool mask) {
    const auto spread = [](U32 bits, unsigned neighbour, uint32_t low_lanes) {
      return bits | (bits & low_lanes) << neighbour | (bits >> neighbour & low_lanes);
    };
    return b_.from_bits(spread(spread(b_.to_bits(mask), right_neighbour, 0x5555), upper_neighbour, 0x0f0f));
  }

  /// Lanes whose results nobody needs may never meet a loop's own condition.
  void leave_loop_if_unneeded(uint32_t opener) {
    has_killed_ |= std::ranges::any_of(outline_.instructions(outline_.body(opener)), [](const Instruction& inner) {
      return inner.op == Op::kill || inner.op == Op::kill_if;
    });
    Bool needed = live();
    if (needed.constant() == true) return;
    if (info_.uses_derivatives) {
      // How long a killed lane goes on helping must not depend on the other quads of the vector.
      if (has_killed_) b_.break_if(killed_.get() & !spread_over_quads(b_.active() & needed));
      needed = spread_over_quads(needed);
    }
    b_.break_if(none(b_.active() & needed));
  }

  // Control flow

  void jump(Exit exit, Bool condition = true) {
    registers_.flush();
    if (exit == Exit::break_loop) b_.break_if(condition);
    if (exit == Exit::continue_loop) b_.continue_if(condition);
  }

  bool should_flatten(uint32_t opener) const {
    const bool diverges = outline_.varies(shader_.instructions[opener].src[0].reg);
    unsigned cost = 0;
    unsigned cost_per_lane = 0;  // The rest is hoisted, if it is flattened.
    for (const Instruction& instruction : outline_.instructions(outline_.interior(opener))) {
      const Op op = instruction.op;
      if (op == Op::begin_if || op == Op::begin_else || op == Op::end_if) continue;
      cost += std::max(cost_of(instruction), 1U);
      if (!is_arithmetic(op) || registers_.in_memory(instruction.dst.reg) || cost > flatten_budget) return false;
      if (outline_.varies(instruction.dst.reg)) cost_per_lane += cost_of(instruction);
    }
    return diverges || cost_per_lane <= uniform_flatten_budget;
  }

  void flatten_if(uint32_t opener, Bool condition, unsigned depth) {
    const Registers::Region region = registers_.written_in(outline_.interior(opener));
    run(outline_.body(opener), depth);
    std::vector<Word> if_true;
    for (const Cell cell : region.cells) if_true.push_back(registers_[cell]);
    registers_.restore(region);
    run(outline_.otherwise(opener), depth);
    for (size_t i = 0; const Cell cell : region.cells) {
      registers_.set(cell, choose(condition, if_true[i++], registers_[cell]));
    }
  }

  void branch(uint32_t opener, Bool condition, unsigned depth) {
    Registers::Region region = registers_.written_in(outline_.interior(opener));
    registers_.enter(region, depth);
    ++open_regions_;
    b_.begin_if(condition);
    jump(run(outline_.body(opener), depth));
    if (const InstructionRange otherwise = outline_.otherwise(opener); otherwise.begin != otherwise.end) {
      b_.begin_else();
      registers_.restore(region);
      jump(run(otherwise, depth));
    }
    b_.end_if();
    --open_regions_;
    registers_.leave(region);
  }

  Exit run_if(uint32_t opener, unsigned depth) {
    const Bool condition = operand(shader_.instructions[opener].src[0]).mask();
    if (const std::optional<bool> known = condition.constant()) {
      return run(*known ? outline_.body(opener) : outline_.otherwise(opener), depth);
    }
    const std::span<const Instruction> interior = outline_.instructions(outline_.interior(opener));
    const Op only = interior.size() == 1 ? interior[0].op : Op::count;
    if (only == Op::brk) {
      jump(Exit::break_loop, condition);
    } else if (only == Op::kill) {
      kill(condition);
    } else if (should_flatten(opener)) {
      flatten_if(opener, condition, depth);
    } else {
      branch(opener, condition, depth);
    }
    return Exit::end;
  }

  void run_loop(uint32_t opener, unsigned depth) {
    const InstructionRange body = outline_.body(opener);
    if (should_unroll(outline_, registers_, opener)) {
      while (run(body, depth) != Exit::break_loop) {
      }
      return;
    }
    Registers::Region region = registers_.written_in(body);
    registers_.enter(region, depth);
    ++open_regions_;
    b_.begin_loop(jit::Uniformity::optional);
    io_.begin_iteration();
    leave_loop_if_unneeded(opener);
    registers_.reload(region);
    jump(run(body, depth));
    b_.end_loop();
    --open_regions_;
    registers_.leave(region);
  }

  Exit run(InstructionRange range, unsigned depth) {
    for (uint32_t i = range.begin; i < range.end; ++i) {
      const Instruction& instruction = shader_.instructions[i];
      switch (instruction.op) {
        case Op::begin_if:
          if (const Exit exit = run_if(i, depth + 1); exit != Exit::end) return exit;
          i = outline_.closer(i);
          break;
        case Op::begin_loop:
          run_loop(i, depth + 1);
          i = outline_.closer(i);
          break;
        case Op::brk: return Exit::break_loop;
        case Op::cont: return Exit::continue_loop;
        case Op::kill: kill(true); break;
        case Op::kill_if: kill(any_negative(instruction.src[0])); break;
        case Op::emit: io_.emit_vertex(outputs(), tgsi::immediate_value(shader_, instruction.src[0])); break;
        case Op::end_primitive: io_.end_primitive(tgsi::immediate_value(shader_, instruction.src[0])); break;
        default: registers_.write(instruction.dst, result_of(instruction)); break;
      }
      if (open_regions_ == 0 && std::exchange(kill_is_news_, false)) io_.after_kill(live());
    }
    return Exit::end;
  }

  jit::Builder& b_;
  const tgsi::Shader& shader_;
  const tgsi::ShaderInfo& info_;
  ShaderIo& io_;
  const Outline outline_;
  Registers registers_;
  unsigned open_regions_ = 0;  ///< The real branches and loops around the instruction.

  const Bool covered_;
  jit::Var<Bool> killed_;
  bool has_killed_ = false;    ///< Whether a kill can have run by now.
  bool kill_is_news_ = false;  ///< To `io_`.
};

}  // namespace

ShaderResult emit_shader(jit::Builder& b, const tgsi::Shader& shader, const tgsi::ShaderInfo& info, ShaderIo& io,
                         Bool live) {
  return Translator(b, shader, info, io, live).translate();
}

}  // namespace lp::driver
