// A selection becomes an `if`, and a loop a Loop whose step is the continue construct. A switch becomes a Loop that
// picks one case and runs it; to fall through is to pick the next and continue.

#include "glsl/spirv/flow.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "glsl/bounds.h"
#include "glsl/spirv/memory.h"
#include "glsl/spirv/variables.h"

namespace lp::glsl::spirv {
namespace {

/// A pointer to a variable is passed by copying in and out. One to an opaque value is passed as that value.
Variable* make_parameter(Reader& reader, Id type_id) {
  const auto* pointer = reader.find<PointerType>(type_id);
  const Type* type = pointer ? pointee_type(*pointer) : reader.type(type_id);
  require(is_storable(type) || (type->has_opaque && !type->is_unsized()), "a parameter has an impossible type");
  const Mode mode = pointer && !type->has_opaque ? Mode::parameter_inout : Mode::parameter_in;
  return reader.shader.arena.make<Variable>(Variable{.type = type, .mode = mode});
}

/// Makes the signature when the function is first called.
Function& declare(Reader& reader, Id id) {
  auto& code = reader.get<FunctionCode>(id);
  if (code.function) return *code.function;
  Arena& arena = reader.shader.arena;
  std::vector<Variable*> parameters;
  for (const Instruction& in : code.instructions.subspan(1)) {
    if (in.code != Code::OpFunctionParameter) break;
    Variable* parameter = parameters.emplace_back(make_parameter(reader, in[0]));
    Expr* reference = reader.emit.ref(parameter);
    reader.define(in[1], reader.find<PointerType>(in[0]) ? Meaning(Pointer{reference}) : Value{reference});
  }
  const Type* result = reader.type(code.instructions[0][0]);
  require(result->is_void() || is_storable(result), "a function returns an impossible type");
  code.function = arena.make<Function>(Function{.name = arena.copy(fmt::format("f{}", id)),
                                                .return_type = result,
                                                .parameters = arena.copy(std::span(parameters))});
  reader.shader.functions.push_back(code.function);
  reader.unread_functions.push_back(id);
  return *code.function;
}

void read_call(Reader& reader, const Instruction& in) {
  Emitter& emit = reader.emit;
  auto* call = emit.statement<Call>({});
  call->callee = &declare(reader, in[2]);
  const std::span<Variable*> parameters = call->callee->parameters;
  const std::span<const uint32_t> given = in.from(3);
  require(given.size() == parameters.size(), "a call has the wrong number of arguments");
  call->arguments = reader.shader.arena.raw_array<Expr*>(given.size());
  for (size_t i = 0; i < given.size(); ++i) {
    Expr* value = reader.find<Value>(given[i]) ? reader.value(given[i]) : place_of(reader, given[i]);
    value = reader.fit(value, parameters[i]->type);
    call->arguments[i] = parameters[i]->mode == Mode::parameter_in ? value : emit.copy(value);
  }
  Expr* result = call->callee->return_type->is_void() ? nullptr : emit.temporary(call->callee->return_type);
  if (result) call->result = result->to<VariableRef>().variable;
  emit.emit(call);
  for (size_t i = 0; i < given.size(); ++i) {
    if (parameters[i]->mode != Mode::parameter_in) store(reader, given[i], call->arguments[i]);
  }
  if (result) reader.set_result(in, result);
}

struct BasicBlock {
  std::span<const Instruction> phis;
  std::span<const Instruction> body;
  const Instruction* merge = nullptr;  ///< OpSelectionMerge or OpLoopMerge.
  const Instruction* end = nullptr;
  std::vector<Expr*> incoming;  ///< For each phi, the temporary that the edges into the block write.
  bool is_reached = false;
  bool is_read = false;
};

/// Reads the body of one function. No label is 0, which stands for none.
class BodyReader {
 public:
  BodyReader(Reader& reader, const Function& function) : reader_(reader), emit_(reader.emit), function_(function) {}

  void read(std::span<const Instruction> code) {
    require(!code.empty(), "a function has no body");
    const Id first = code[0][0];
    while (!code.empty()) take_block(code);
    read_chain(first, 0);
  }

 private:
  /// A Loop of the IR that is being read.
  struct Scope {
    Id merge;
    Id continuation = 0;        ///< Of a loop, while its body is read.
    std::vector<Id> cases;      ///< Of a switch, sorted.
    Expr* choice = nullptr;     ///< Of a switch: the label of the case to run.
    std::vector<Id> passed_on;  ///< Targets further out that were left for from within.

    bool catches(Id target) const {
      return target == merge || target == continuation || std::ranges::binary_search(cases, target);
    }
  };

  static bool ends_block(const Instruction& in) {
    return (in.code >= Code::OpBranch && in.code <= Code::OpUnreachable) || in.code == Code::OpTerminateInvocation;
  }

  void take_block(std::span<const Instruction>& code) {
    const auto end = std::ranges::find_if(code, ends_block);
    require(code[0].code == Code::OpLabel && code[0][0] != 0 && end != code.end(), "a block has no label or no end");
    const auto [entry, is_new] = blocks_.try_emplace(code[0][0]);
    require(is_new, "an id is defined twice");
    BasicBlock& block = entry->second;
    block.end = &*end;
    block.body = {code.begin() + 1, end};
    code = {end + 1, code.end()};
    if (const Code last = (end - 1)->code; last == Code::OpSelectionMerge || last == Code::OpLoopMerge) {
      block.merge = &block.body.back();
      block.body = block.body.first(block.body.size() - 1);
    }
    block.phis = {block.body.begin(),
                  std::ranges::find_if(block.body, [](const Instruction& in) { return in.code != Code::OpPhi; })};
    block.body = block.body.subspan(block.phis.size());
  }

  BasicBlock& block_at(Id label) {
    const auto found = blocks_.find(label);
    require(found != blocks_.end(), "a branch leads to no block of the function");
    return found->second;
  }

  /// Reads blocks from `label` for as long as they follow each other. What is emitted next belongs to `then`.
  void read_chain(Id label, Id then) {
    require(++depth_ <= max_nesting, "control flow nests too deeply");
    while (label != 0) {
      const Instruction* merge = block_at(label).merge;
      label = merge && merge->code == Code::OpLoopMerge ? read_loop(label, then) : read_block(label, then);
    }
    --depth_;
  }

  // From here on, a method that returns a label has left it to its caller to read that block next.

  Id read_block(Id label, Id then) {
    BasicBlock& block = block_at(label);
    require(!std::exchange(block.is_read, true), "control flow is not structured");
    require(block.incoming.size() == block.phis.size(), "the first block has a phi");
    for (size_t i = 0; i < block.phis.size(); ++i) reader_.set_result(block.phis[i], block.incoming[i]);
    for (const Instruction& in : block.body) read_instruction(in);
    const Instruction& end = *(reader_.current = block.end);
    const Id merge = block.merge && block.merge->code == Code::OpSelectionMerge ? (*block.merge)[0] : 0;
    switch (end.code) {
      case Code::OpBranch: return follow(label, end[0], then);
      case Code::OpBranchConditional:
        return merge ? read_selection(label, end, merge, then) : read_exit(label, end, then);
      case Code::OpSwitch: return read_switch(label, end, merge, then);
      default: leave(end); return 0;
    }
  }

  void read_instruction(const Instruction& in) {
    reader_.current = &in;
    reader_.spend(1);
    if (in.code == Code::OpFunctionCall) return read_call(reader_, in);
    require(read_memory_access(reader_, in) || read_arithmetic(reader_, in) || read_image_access(reader_, in) ||
                read_library_call(reader_, in),
            "OpenGL has no such instruction here");
  }

  void leave(const Instruction& end) {
    if (end.code == Code::OpUnreachable) return;
    const bool returns = end.code == Code::OpReturn || end.code == Code::OpReturnValue;
    require(returns || reader_.shader.stage == Stage::fragment, "only a fragment can be discarded");
    Jump* jump = emit_.jump(returns ? JumpKind::return_from : JumpKind::discard);
    if (end.code == Code::OpReturnValue) jump->value = reader_.fit(reader_.value(end[0]), function_.return_type);
    emit_.emit(jump);
  }

  /// Gives the phis of `to` the values that they have when coming from `from`.
  void cross_edge(Id from, Id to) {
    BasicBlock& block = block_at(to);
    block.is_reached = true;
    for (size_t i = 0; i < block.phis.size(); ++i) {
      const Instruction& phi = block.phis[i];
      const Type* type = reader_.type(phi[0]);
      require(is_storable(type), "a phi has an impossible type");
      if (i == block.incoming.size()) block.incoming.push_back(emit_.temporary(type));
      size_t at = 2;
      while (phi[at + 1] != from) at += 2;
      reader_.spend(at);
      emit_.store(block.incoming[i], reader_.fit(reader_.value(phi[at]), type));
    }
  }

  bool is_jump(Id target) const {
    return std::ranges::any_of(scopes_, [&](const Scope& scope) { return scope.catches(target); });
  }

  Id go_to(Id target, Id then) {
    if (target == then) return 0;
    if (!is_jump(target)) return target;
    jump_to(target);
    return 0;
  }

  Id follow(Id from, Id to, Id then) {
    cross_edge(from, to);
    return go_to(to, then);
  }

  Expr* label_value(Id label) { return emit_.splat(uint_type(), label); }
  Expr* holds(Expr* variable, Id label) {
    return emit_.operation(Op::equal, bool_type(), {variable, label_value(label)});
  }

  void jump_to(Id target) {
    Scope& scope = scopes_.back();
    if (!scope.catches(target)) {
      if (!pending_) pending_ = emit_.temporary(uint_type());
      emit_.store(pending_, label_value(target));
      reader_.spend(scope.passed_on.size());
      if (std::ranges::count(scope.passed_on, target) == 0) scope.passed_on.push_back(target);
    } else if (target != scope.merge) {
      if (scope.choice) emit_.store(scope.choice, label_value(target));
      return emit_.emit_jump(JumpKind::continue_loop);
    }
    emit_.emit_jump(JumpKind::break_loop);
  }

  /// Emits the Loop of the innermost scope, and after it the jumps that left it for somewhere further out.
  Id close_scope(Block body, Block step, Id then) {
    const Scope scope = std::move(scopes_.back());
    scopes_.pop_back();
    if (!scope.passed_on.empty()) emit_.store(pending_, label_value(0));
    emit_.emit_loop(body, step);
    for (const Id target : scope.passed_on)
      emit_.emit_if(holds(pending_, target), emit_.capture([&] { jump_to(target); }));
    return after(scope.merge, then);
  }

  Id after(Id merge, Id then) { return block_at(merge).is_reached ? go_to(merge, then) : 0; }

  Id read_loop(Id header, Id then) {
    const Instruction& declaration = *block_at(header).merge;
    const Id continuation = declaration[1];
    scopes_.push_back({declaration[0], continuation});
    const Block body = emit_.capture([&] {
      require(++depth_ <= max_nesting, "control flow nests too deeply");
      read_chain(read_block(header, continuation), continuation);
      --depth_;
    });
    scopes_.back().continuation = 0;
    const bool has_step = continuation != header && block_at(continuation).is_reached;
    return close_scope(body, emit_.capture([&] { read_chain(has_step ? continuation : 0, header); }), then);
  }

  Block read_arm(Id from, Id to, Id then) {
    return emit_.capture([&] { read_chain(follow(from, to, then), then); });
  }

  Expr* condition_of(const Instruction& branch) { return reader_.fit(reader_.value(branch[0]), bool_type()); }

  Id read_selection(Id label, const Instruction& branch, Id merge, Id then) {
    if (branch[1] == branch[2]) {
      emit_.emit(read_arm(label, branch[1], merge));
    } else {
      const Block yes = read_arm(label, branch[1], merge);
      emit_.emit_if(condition_of(branch), yes, read_arm(label, branch[2], merge));
    }
    return after(merge, then);
  }

  /// A conditional branch without a merge: at least one side leaves the construct.
  Id read_exit(Id label, const Instruction& branch, Id then) {
    if (branch[1] == branch[2]) return follow(label, branch[1], then);
    for (const size_t side : {1, 2}) {
      if (branch[side] == then || !is_jump(branch[side])) continue;
      Expr* condition = condition_of(branch);
      emit_.emit_if(side == 1 ? condition : emit_.logical_not(condition), read_arm(label, branch[side], then));
      return follow(label, branch[3 - side], then);
    }
    const Block yes = read_arm(label, branch[1], then);
    emit_.emit_if(condition_of(branch), yes, read_arm(label, branch[2], then));
    return 0;
  }

  /// Sets `choice` to the label that the selector leads to, and gives all such labels.
  std::vector<Id> choose_case(const Instruction& in, Expr* choice) {
    Expr* selector = reader_.with_sign(reader_.value(in[0]), false);
    require(selector->type->is_scalar(), "a selector must be a scalar");
    const size_t words = selector->type->is_64bit() ? 2 : 1;
    std::vector<Id> targets{in[1]};
    for (size_t at = 2; at < in.size(); at += words + 1) {
      const Scalar value{.bits = in[at] | (words == 2 ? uint64_t{in[at + 1]} << 32 : 0)};
      Expr* literal = emit_.constant(selector->type, reader_.shader.arena.copy(std::span(&value, 1)));
      Expr* matches = emit_.operation(Op::equal, bool_type(), {selector, literal});
      targets.push_back(in[at + words]);
      emit_.store(choice, emit_.operation(Op::select, uint_type(), {matches, label_value(targets.back()), choice}));
    }
    std::ranges::sort(targets);
    targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
    return targets;
  }

  Id read_switch(Id label, const Instruction& in, Id merge, Id then) {
    require(merge != 0, "a switch has no merge");
    Expr* choice = emit_.copy(label_value(in[1]));
    const std::vector<Id> targets = choose_case(in, choice);
    // Each edge writes phis of its own, so all can be crossed beforehand.
    Scope scope{.merge = merge, .choice = choice};
    for (const Id target : targets) {
      cross_edge(label, target);
      if (target != merge && !is_jump(target)) scope.cases.push_back(target);
    }
    scopes_.push_back(std::move(scope));
    const Block body = emit_.capture([&] {
      for (const Id target : targets) {
        const bool is_case = std::ranges::binary_search(scopes_.back().cases, target);
        const Block code = emit_.capture([&] { read_chain(is_case ? target : go_to(target, merge), merge); });
        if (!code.empty()) emit_.emit_if(holds(choice, target), code);
      }
      emit_.emit_jump(JumpKind::break_loop);
    });
    return close_scope(body, {}, then);
  }

  Reader& reader_;
  Emitter& emit_;
  const Function& function_;
  std::unordered_map<Id, BasicBlock> blocks_;
  std::vector<Scope> scopes_;
  Expr* pending_ = nullptr;  ///< The label that a jump out of several Loops is on its way to.
  unsigned depth_ = 0;
};

}  // namespace

void read_functions(Reader& reader, Id entry) {
  Function& main = declare(reader, entry);
  require(main.return_type->is_void() && main.parameters.empty(), "an entry point takes and returns nothing");
  main.name = "main";
  while (!reader.unread_functions.empty()) {
    const FunctionCode code = reader.get<FunctionCode>(reader.unread_functions.back());
    reader.unread_functions.pop_back();
    Function& function = *code.function;
    reader.emit.define(function, [&] {
      BodyReader(reader, function).read(code.instructions.subspan(1 + function.parameters.size()));
    });
  }
}

}  // namespace lp::glsl::spirv
