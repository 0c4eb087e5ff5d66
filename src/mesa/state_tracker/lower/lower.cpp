#include "mesa/state_tracker/lower/lower.h"

#include <algorithm>
#include <utility>

#include "glsl/visit.h"
#include "mesa/state_tracker/lower/expression.h"
#include "mesa/state_tracker/lower/interface.h"
#include "util/threads.h"

namespace lp::gl {
namespace lower {
namespace {

using glsl::Mode;
using glsl::Statement;
using glsl::Variable;
using tgsi::Op;

constexpr unsigned max_nesting = 512;
constexpr unsigned max_open_branches = 32;
constexpr unsigned max_statements = 1 << 20;

static_assert(int(glsl::Stage::compute) == int(tgsi::Stage::compute), "the stages are listed in one order");
tgsi::Stage stage_of(const glsl::LinkedStage& stage) { return static_cast<tgsi::Stage>(stage.shader.stage); }

/// Which variables the statements of a shader write.
class Writes {
 public:
  explicit Writes(const glsl::Shader& shader) {
    const auto visit = [this](const Statement& statement) { note(statement); };
    glsl::for_each_statement(shader.global_initializers, visit);
    for (const glsl::Function* function : shader.functions) glsl::for_each_statement(function->body, visit);
  }

  bool any(const Variable* variable) const { return constants_.contains(variable); }

  /// The one constant that a private variable ever holds, or null. Tables are often declared without `const`.
  const glsl::Constant* only_value(const Variable* variable) const {
    if (variable->mode != Mode::local && variable->mode != Mode::global) return nullptr;
    const auto found = constants_.find(variable);
    if (found == constants_.end()) return variable->initializer;
    return variable->initializer ? nullptr : found->second;
  }

 private:
  void note(const Variable* variable, const glsl::Constant* table) {
    const auto [entry, is_first] = constants_.try_emplace(variable, table);
    if (!is_first) entry->second = nullptr;
  }

  void note(const Statement& statement) {
    if (const auto* assign = statement.as<glsl::Assign>()) {
      const bool is_table = assign->target->as<glsl::VariableRef>() && assign->target->type->is_array();
      note(glsl::root_variable(assign->target), is_table ? assign->value->as<glsl::Constant>() : nullptr);
    } else if (const auto* intrinsic = statement.as<glsl::Intrinsic>()) {
      note(intrinsic->result, nullptr);
    } else if (const auto* call = statement.as<glsl::Call>()) {
      note(call->result, nullptr);
      for (size_t i = 0; const Variable* parameter : call->callee->parameters) {
        const glsl::Expr* argument = call->arguments[i++];
        if (parameter->mode != Mode::parameter_in) note(glsl::root_variable(argument), nullptr);
      }
    }
  }

  std::unordered_map<const Variable*, const glsl::Constant*> constants_;
};

/// Lowers statements, and inlines calls.
///
/// `return` and `continue` set a flag, which guards the statements that they skip. So a loop's step is reached on
/// one path only, and its counter stays uniform whichever lanes continue. The common `if (...) return;` needs no flag:
/// what follows it becomes its ELSE.
class Lowering {
 public:
  explicit Lowering(const glsl::LinkedStage& stage)
      : shader_(stage.shader),
        writes_(shader_),
        b_(stage_of(stage)),
        places_(b_),
        interface_(b_, places_, stage),
        expressions_(b_, places_) {}

  tgsi::Shader run(LowerOptions options) {
    origins_ = options.origins;
    for (const Variable* global : shader_.globals) declare_global(*global);
    Frame outside;
    block(shader_.global_initializers, outside);
    body(*shader_.main(), nullptr);
    if (shader_.stage != glsl::Stage::geometry) write_outputs();
    if (shader_.stage == glsl::Stage::vertex && options.edge_flags) interface_.pass_edge_flag();
    return b_.finish();
  }

 private:
  /// A function's body, or a loop's within it.
  struct Frame {
    const Variable* result = nullptr;
    tgsi::Dst returned;
    tgsi::Dst skipping;  ///< Set by a `continue` in a loop, and otherwise the same as `returned`.
    bool is_loop = false;
    bool has_returned = false;
  };

  tgsi::Dst new_flag() {
    const tgsi::Dst flag = b_.temp().masked(tgsi::mask_x);
    b_.mov(flag, b_.imm_int(0));
    return flag;
  }

  void declare_global(const Variable& global) {
    has_coherent_memory_ |= is_coherent(global);
    if (std::optional<Place> place = interface_.declare(global)) {
      expressions_.bind(&global, std::move(*place));
    } else if (const glsl::Constant* value = writes_.only_value(&global)) {
      expressions_.bind(&global, Place::of(*value));
    } else if (global.initializer) {
      places_.store(expressions_.place(&global), expressions_.value(*global.initializer));
    }
  }

  void write_outputs() {
    for (const Variable* global : shader_.globals) {
      if (global->mode != Mode::shader_out || !writes_.any(global)) continue;
      interface_.write_output(*global, expressions_.place(global));
    }
  }

  void body(const glsl::Function& function, const Variable* result) {
    for (const Variable* local : function.locals) {
      expressions_.unbind(local);
      if (const glsl::Constant* value = writes_.only_value(local)) expressions_.bind(local, Place::of(*value));
    }
    const tgsi::Dst returned = new_flag();
    Frame frame{result, returned, returned};
    const glsl::Function* caller = std::exchange(function_, &function);
    block(function.body, frame);
    function_ = caller;
  }

  void pass(const Variable* parameter, const glsl::Expr& argument) {
    Place place = expressions_.place(argument);
    const Variable* root = glsl::root_variable(&argument);
    const bool callee_reaches_it = root && (root->mode == Mode::global || root->mode == Mode::shader_out ||
                                            root->mode == Mode::buffer || root->mode == Mode::shared);
    if (parameter->mode == Mode::parameter_in && (writes_.any(parameter) || callee_reaches_it)) {
      Place copy = places_.temporary(parameter->type);
      places_.store(copy, places_.load(place));
      copy.sampler = place.sampler;
      copy.image = place.image;
      place = std::move(copy);
    }
    expressions_.bind(parameter, std::move(place));
  }

  void call(const glsl::Call& call) {
    for (size_t i = 0; i < call.arguments.size(); ++i) pass(call.callee->parameters[i], *call.arguments[i]);
    if (call.result) {
      // Otherwise a result that is set under conditions would seem to be carried round the caller's loops.
      places_.store(expressions_.place(call.result), Slots(glsl::register_count(call.result->type), b_.imm(0)));
    }
    body(*call.callee, call.result);
  }

  void intrinsic(const glsl::Intrinsic& call) {
    // A work group runs on one thread, and atomic operations are in order anyway.
    if (call.op != glsl::IntrinsicOp::memory_barrier || has_coherent_memory_) expressions_.intrinsic(call);
  }

  // These return whether the frame's `skipping` may have been set.

  bool branch(const glsl::If& branch, Frame& frame) {
    b_.emit(Op::begin_if, expressions_.vector(*branch.condition));
    bool skips = block(branch.then_block, frame);
    if (!branch.else_block.empty()) {
      b_.emit(Op::begin_else);
      skips |= block(branch.else_block, frame);
    }
    b_.emit(Op::end_if);
    return skips;
  }

  bool loop(const glsl::Loop& loop, Frame& frame) {
    b_.emit(Op::begin_loop);
    Frame inner{frame.result, frame.returned, new_flag(), true};
    block(loop.body, inner);
    block(loop.step, inner);
    b_.emit(Op::end_loop);
    if (!inner.has_returned) return false;
    frame.has_returned = true;
    if (!frame.is_loop) return true;
    b_.emit(Op::begin_if, frame.returned.src().x());
    b_.emit(Op::brk);
    b_.emit(Op::end_if);
    return false;
  }

  bool return_from(const glsl::Expr* value, Frame& frame) {
    if (value && frame.result) places_.store(expressions_.place(frame.result), expressions_.value(*value));
    b_.mov(frame.returned, b_.imm_int(~0U));
    frame.has_returned = true;
    if (frame.is_loop) b_.emit(Op::brk);
    return !frame.is_loop;
  }

  tgsi::Src stream_of(const glsl::Jump& jump) { return jump.value ? expressions_.vector(*jump.value) : tgsi::Src{}; }

  bool jump(const glsl::Jump& jump, Frame& frame) {
    switch (jump.jump) {
      case glsl::JumpKind::return_from: return return_from(jump.value, frame);
      case glsl::JumpKind::continue_loop: b_.mov(frame.skipping, b_.imm_int(~0U)); return true;
      case glsl::JumpKind::break_loop: b_.emit(Op::brk); break;
      case glsl::JumpKind::discard: b_.emit(Op::kill); break;
      case glsl::JumpKind::end_primitive: b_.emit(Op::end_primitive, stream_of(jump)); break;
      case glsl::JumpKind::emit_vertex:
        write_outputs();
        b_.emit(Op::emit, stream_of(jump));
        break;
    }
    return false;
  }

  bool statement(const Statement& statement, Frame& frame) {
    if (++statement_count_ > max_statements) throw TooLarge{"more than 1048576 statements"};
    places_.check_size();
    switch (statement.kind) {
      case glsl::StatementKind::branch: return branch(statement.to<glsl::If>(), frame);
      case glsl::StatementKind::loop: return loop(statement.to<glsl::Loop>(), frame);
      case glsl::StatementKind::jump: return jump(statement.to<glsl::Jump>(), frame);
      case glsl::StatementKind::call: call(statement.to<glsl::Call>()); break;
      case glsl::StatementKind::intrinsic: intrinsic(statement.to<glsl::Intrinsic>()); break;
      case glsl::StatementKind::assign: {
        const auto& assign = statement.to<glsl::Assign>();
        if (writes_.only_value(glsl::root_variable(assign.target))) break;
        expressions_.assign(*assign.target, *assign.value, assign.write_mask);
        break;
      }
    }
    return false;
  }

  uint32_t origin_of(const Statement& statement) {
    if (!origins_ || statement.location.line == 0) return 0;
    origins_->push_back({function_, statement.location});
    return uint32_t(origins_->size());
  }

  /// Whether every way through a block ends in a jump that skips the rest of the frame.
  static bool always_skips(const glsl::Block& block, const Frame& frame) {
    if (block.empty()) return false;
    if (const auto* branch = block.last->as<glsl::If>()) {
      return always_skips(branch->then_block, frame) && always_skips(branch->else_block, frame);
    }
    const auto* jump = block.last->as<glsl::Jump>();
    return jump && jump->jump == (frame.is_loop ? glsl::JumpKind::continue_loop : glsl::JumpKind::return_from);
  }

  /// If one side of a branch always skips, lowers it and opens the ELSE. Returns the other side.
  const glsl::Block* open_branch(const Statement& statement, Frame& frame) {
    const auto* branch = statement.as<glsl::If>();
    if (!branch || !statement.next || open_branches_ >= max_open_branches) return nullptr;
    const bool then_skips = always_skips(branch->then_block, frame);
    if (!then_skips && !always_skips(branch->else_block, frame)) return nullptr;
    const tgsi::Src condition = expressions_.vector(*branch->condition);
    b_.emit(Op::begin_if, then_skips ? condition : b_.op(Op::bit_not, condition).x());
    ++open_branches_;
    block(then_skips ? branch->then_block : branch->else_block, frame);
    b_.emit(Op::begin_else);
    return then_skips ? &branch->else_block : &branch->then_block;
  }

  bool block(const glsl::Block& statements, Frame& frame) {
    if (++depth_ > max_nesting) throw TooLarge{"calls, loops and branches nested more than 512 deep"};
    const unsigned outer_branches = open_branches_;
    bool skips = false;
    bool needs_guard = false;
    bool guarded = false;
    for (const Statement& next : statements) {
      if (std::exchange(needs_guard, false)) {
        if (std::exchange(guarded, true)) b_.emit(Op::end_if);
        b_.emit(Op::begin_if, b_.op(Op::bit_not, frame.skipping.src()).x());
      }
      const uint32_t outer = b_.set_origin(origin_of(next));
      const glsl::Block* other_side = guarded ? nullptr : open_branch(next, frame);
      needs_guard = other_side ? block(*other_side, frame) : statement(next, frame);
      b_.set_origin(outer);
      skips |= needs_guard || other_side;
    }
    if (guarded) b_.emit(Op::end_if);
    for (; open_branches_ > outer_branches; --open_branches_) b_.emit(Op::end_if);
    --depth_;
    return skips;
  }

  const glsl::Shader& shader_;
  const Writes writes_;
  tgsi::Builder b_;
  Places places_;
  Interface interface_;
  Expressions expressions_;
  bool has_coherent_memory_ = false;
  std::vector<Origin>* origins_ = nullptr;
  const glsl::Function* function_ = nullptr;
  unsigned depth_ = 0;
  unsigned open_branches_ = 0;
  unsigned statement_count_ = 0;
};

/// No statement can be nested in itself, since there is no recursion.
size_t deepest_nesting(const glsl::Shader& shader) {
  size_t count = 0;
  for (const glsl::Function* function : shader.functions) {
    glsl::for_each_statement(function->body, [&](const Statement& statement) {
      if (statement.kind != glsl::StatementKind::assign && statement.kind != glsl::StatementKind::jump) ++count;
    });
  }
  return std::min<size_t>(count, max_nesting);
}

}  // namespace
}  // namespace lower

tgsi::Shader lower_interface(const glsl::LinkedStage& stage, LowerOptions options) {
  tgsi::Builder b(lower::stage_of(stage));
  lower::Places places(b);
  lower::Interface interface(b, places, stage);
  for (const glsl::Variable* global : stage.shader.globals) {
    interface.declare(*global);
    if (global->mode == glsl::Mode::shader_out) interface.declare_output(*global);
  }
  if (stage.shader.stage == glsl::Stage::vertex && options.edge_flags) interface.pass_edge_flag();
  return b.shader();
}

std::optional<tgsi::Shader> lower_to_tgsi(const glsl::LinkedStage& stage, LowerOptions options, std::string& error) {
  try {
    std::optional<tgsi::Shader> lowered;
    with_stack_for(lower::deepest_nesting(stage.shader), [&] { lowered = lower::Lowering(stage).run(options); });
    return lowered;
  } catch (const lower::TooLarge& limit) {
    error = std::string("with its calls inlined, the shader has ") + limit.what;
    return std::nullopt;
  }
}

}  // namespace lp::gl
