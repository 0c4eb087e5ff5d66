#include "gallium/lanepipe/shader/translate.h"

#include <algorithm>
#include <utility>

#include "gallium/lanepipe/shader/access.h"
#include "gallium/lanepipe/shader/lookup.h"
#include "gallium/lanepipe/shader/operands.h"
#include "gallium/lanepipe/shader/subgroup.h"
#include "gallium/lanepipe/shader/unroll.h"
#include "gallium/lanepipe/texel/sampler.h"
#include "gallium/pipe/limits.h"

namespace lp::driver {

using jit::Bool;
using tgsi::File;
using tgsi::Instruction;
using tgsi::Op;
using tgsi::Shape;

namespace {

static_assert(tgsi::max_streams == pipe::max_streams && tgsi::max_patch_vertices == pipe::max_patch_vertices &&
              tgsi::max_draw_buffers == pipe::max_color_buffers);

/// In units of cost_of. Below it, running both sides of an IF is cheaper than a branch that is hard to predict.
constexpr unsigned flatten_budget = 20;
/// The same for a branch that all lanes take alike, every time.
constexpr unsigned uniform_flatten_budget = 4;

bool is_kill(const Instruction& instruction) { return instruction.op == Op::kill || instruction.op == Op::kill_if; }
bool is_atomic(const Instruction& instruction) { return tgsi::op_info(instruction.op).shape == Shape::atomic; }

class Translator {
 public:
  Translator(jit::Builder& b, const tgsi::Shader& shader, const tgsi::ShaderInfo& info, ShaderIo& io, Bool live)
      : b_(b),
        shader_(shader),
        info_(info),
        io_(io),
        outline_(shader),
        registers_(b, outline_),
        operands_(b, outline_, registers_, io),
        subgroups_(b, shader.stage),
        covered_(live),
        killed_(b, false) {}

  ShaderResult translate() {
    for (const unsigned unit : SetBits(info_.samplers))
      prepare_sampler(b_, io_.sampler_key(unit), io_.sampler_descriptor(unit));
    run({0, uint32_t(shader_.instructions.size())}, 0);
    return {outputs(), live()};
  }

 private:
  /// How a range of instructions ended, for all lanes that entered it.
  enum class Exit : uint8_t { end, break_loop, continue_loop };

  // Operands

  Word system_value(tgsi::SystemValue value, unsigned component) {
    switch (value) {
      case tgsi::SystemValue::front_facing: return io_.front_facing();
      case tgsi::SystemValue::helper_invocation: return !live();
      case tgsi::SystemValue::subgroup_lane: return subgroups_.position();
      default: return io_.system_value(value, component);
    }
  }

  Word read(const tgsi::Register& reg, unsigned component) {
    return reg.file == File::system_value ? system_value(tgsi::SystemValue(reg.index), component)
                                          : operands_.read(reg, component);
  }

  auto reader() {
    return [this](const tgsi::Register& reg, unsigned component) { return read(reg, component); };
  }
  Word operand(const tgsi::Src& source, unsigned component = 0) { return read_source(source, component, reader()); }

  std::vector<RegisterValue> outputs() {
    std::vector<RegisterValue> values(shader_.outputs.size());
    for (uint32_t i = 0; i < values.size(); ++i) {
      for (unsigned c = 0; c < 4; ++c) values[i][c] = registers_[outline_.cell(File::output, i, c)].f();
    }
    return values;
  }

  // Instructions with results

  Word across_lanes(const Instruction& instruction, unsigned component) {
    const Word value = operand(instruction.src[0], component);
    switch (instruction.op) {
      case Op::ddx: return subgroups_.difference_along_x(value.f());
      case Op::ddy: return subgroups_.difference_along_y(value.f());
      case Op::ballot: return subgroups_.ballot(value.mask() & b_.active() & live());
      default: return subgroups_.read(value.u(), operand(instruction.src[1], component).u());
    }
  }

  Words load(const Instruction& instruction) {
    if (instruction.op == Op::ldc) return operands_.load_constants(instruction, info_.constant_buffers & ~1U, reader());
    if (instruction.op == Op::clock) return fill_with(b_.clock());
    const auto [x, y, z, w] = io_.framebuffer(tgsi::immediate_value(shader_, instruction.src[0]));
    return {x, y, z, w};
  }

  Words result_of(const Instruction& instruction) {
    if (is_arithmetic(instruction.op)) return operands_.arithmetic(instruction, reader());
    switch (tgsi::op_info(instruction.op).shape) {
      case Shape::texture: return emit_lookup(b_, outline_, instruction, io_, reader(), subgroups_.spread(live()));
      case Shape::memory:
      case Shape::atomic: return emit_access(b_, shader_, info_, instruction, io_, reader(), live());
      case Shape::interpolate: return operands_.interpolate(instruction, reader());
      case Shape::load: return load(instruction);
      default: break;
    }
    Words words;
    for (const unsigned component : SetBits(instruction.dst.mask))
      words[component] = across_lanes(instruction, component);
    return words;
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

  /// Lanes whose results nobody needs may never meet a loop's own condition.
  void leave_loop_if_unneeded(uint32_t opener) {
    const std::span<const Instruction> body = outline_.instructions(outline_.body(opener));
    has_killed_ |= std::ranges::any_of(body, is_kill);
    Bool needed = live();
    if (needed.constant() == true) return;
    if (info_.uses_derivatives) {
      // Killed lanes may go on for ever, and so may all helpers where they wait for an atomic operation to succeed.
      // How long they help must not depend on the other quads of the vector.
      const Bool hopeless = std::ranges::any_of(body, is_atomic) ? !needed : has_killed_ ? killed_.get() : false;
      if (hopeless.constant() != false) b_.break_if(hopeless & !subgroups_.spread(b_.active() & needed));
      needed = subgroups_.spread(needed);
    }
    b_.break_if(!b_.any_strand(b_.active() & needed));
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
        case Op::barrier: io_.barrier(); break;
        case Op::membar: b_.fence(); break;
        case Op::store: result_of(instruction); break;
        default: operands_.write(instruction.dst, result_of(instruction)); break;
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
  Operands operands_;
  const Subgroups subgroups_;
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
