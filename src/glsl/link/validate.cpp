#include "glsl/link/validate.h"

#include <algorithm>

#include "glsl/link/linker.h"
#include "glsl/validate.h"
#include "glsl/visit.h"
#include "util/bytes.h"

namespace lp::glsl {
namespace {

constexpr Limits limits;
/// With the gaps between those that are interpolated in different ways.
constexpr int64_t varying_scalars = limits.max_varying_components + 4 * 6;

bool fits(int64_t first, int64_t count, int64_t end) { return first >= 0 && first + count <= end; }

/// How many slots a built-in input or output may have.
int64_t builtin_slots(Builtin builtin) {
  switch (builtin) {
    case Builtin::clip_distance: return limits.max_clip_distances;
    case Builtin::tex_coord: return limits.max_texture_coords;
    case Builtin::frag_data: return limits.max_draw_buffers;
    case Builtin::secondary_frag_data: return limits.max_dual_source_draw_buffers;
    default: return 1;
  }
}

bool has_builtin(Stage stage, bool is_output, Builtin builtin) {
  const auto within = [&](Builtin first, Builtin last) { return builtin >= first && builtin <= last; };
  if (stage == Stage::fragment && is_output) return within(Builtin::frag_color, Builtin::frag_stencil);
  if (stage == Stage::vertex && !is_output) {
    return within(Builtin::vertex, Builtin::multi_tex_coord7) || within(Builtin::vertex_id, Builtin::instance_id);
  }
  return within(Builtin::position, Builtin::layer) ||
         (stage == Stage::fragment && within(Builtin::frag_coord, Builtin::point_coord));
}

bool is_writable(const Variable* variable) {
  return variable->mode != Mode::uniform && variable->mode != Mode::shader_in && variable->mode != Mode::system_value;
}

bool is_parameter(const Variable& variable) { return variable.mode >= Mode::parameter_in; }

class StageChecker {
 public:
  StageChecker(const Program& program, const LinkedStage& stage)
      : program_(program), stage_(stage), shader_(stage.shader) {}

  void run() {
    check_tables();
    if (shader_.stage == Stage::geometry) check_geometry_layout();
    const Function* main = shader_.main();
    require(main && main->parameters.empty(), "a stage has no main");
    for (const Variable* global : shader_.globals) check_global(*global);
    check(shader_.global_initializers);
    for (const Function* function : shader_.functions) check(*function);
  }

 private:
  void check_tables() const {
    require(fits(stage_.first_slot, stage_.slot_count, std::ssize(program_.initial_storage)),
            "a stage's constants leave the storage");
    require(std::ssize(stage_.samplers) <= limits.max_texture_image_units, "a stage has too many samplers");
    require(stage_.blocks.size() <= link_limits.stage_uniform_blocks, "a stage has too many blocks");
    for (const uint32_t block : stage_.blocks) require(block < program_.blocks.size(), "a stage reads no such block");
  }

  void check_geometry_layout() const {
    const StageLayout& layout = shader_.layout;
    const Primitive output = layout.output_primitive;
    require(
        vertex_count(layout.input_primitive) > 0 &&
            (output == Primitive::points || output == Primitive::line_strip || output == Primitive::triangle_strip) &&
            fits(layout.max_vertices, 0, limits.max_geometry_output_vertices),
        "the geometry shader's layout is incomplete");
  }

  void check_global(const Variable& variable) const {
    if (variable.mode == Mode::uniform) return variable.block ? check_in_block(variable) : check_uniform(variable);
    require(!variable.type->has_opaque && !variable.type->contains(BaseType::block), "a global has a wrong type");
    if (variable.mode == Mode::global) return;
    require(variable.mode == Mode::shader_in || variable.mode == Mode::shader_out ||
                (variable.mode == Mode::system_value && variable.builtin != Builtin::none),
            "a global has a wrong mode");
    check_interface(variable);
  }

  void check_uniform(const Variable& variable) const {
    const Type* type = variable.type;
    require(!type->contains(BaseType::block), "a block is not marked as one");
    require(type->without_arrays()->is_opaque() || fits(variable.slot, type->slots, stage_.slot_count),
            "a uniform leaves its stage's constants");
    require(!type->has_opaque || fits(variable.first_sampler, sampler_count(type), std::ssize(stage_.samplers)),
            "a sampler has no unit");
    require(variable.builtin == Builtin::none || (variable.builtin == Builtin::state && !type->has_opaque),
            "a uniform is the wrong built-in");
  }

  void check_in_block(const Variable& variable) const {
    const Type* block = variable.block;
    const Type* type = variable.type;
    const bool is_array = is_instance(variable) && type->is_array();
    require(variable.layout && block->is_block() && !block->has_opaque && variable.builtin == Builtin::none &&
                variable.block_member < std::ssize(block->fields),
            "a uniform is in no block");
    require(is_instance(variable) ? same_shape(is_array ? type->element : type, block)
                                  : same_shape(type, block->fields[static_cast<size_t>(variable.block_member)].type),
            "a uniform differs from its block");
    require(fits(variable.slot, is_array ? type->length : 1, std::ssize(stage_.blocks)), "a block has no buffer");
  }

  void check_interface(const Variable& variable) const {
    const Stage stage = shader_.stage;
    const bool is_output = variable.mode == Mode::shader_out;
    const Type* type = variable.type;
    if (stage == Stage::geometry && !is_output && variable.builtin != Builtin::primitive_id) {
      require(type->is_array() && type->length == vertex_count(shader_.layout.input_primitive),
              "an input does not match the primitive");
      type = type->element;
    }
    bool has_place = false;
    if (variable.builtin != Builtin::none) {
      has_place = has_builtin(stage, is_output, variable.builtin) && type->slots <= builtin_slots(variable.builtin) &&
                  (variable.builtin != Builtin::clip_distance || type->element == float_type());
    } else if (stage == Stage::vertex && !is_output) {
      has_place = variable.component == 0 && fits(variable.slot, type->slots, limits.max_vertex_attribs);
    } else if (stage == Stage::fragment && is_output) {
      const int32_t end =
          variable.qualifiers.index == 1 ? limits.max_dual_source_draw_buffers : limits.max_draw_buffers;
      has_place = variable.component == 0 && fits(variable.slot, type->slots, end);
    } else {
      has_place = variable.slot >= 0 &&
                  fits(int64_t{variable.slot} * 4 + variable.component, type->components, varying_scalars);
    }
    require(has_place, "an input or output has no place");
  }

  void check(const Function& function) const {
    require(function.defined, "a function has no body");
    for (const Variable* parameter : function.parameters)
      require(is_parameter(*parameter), "a parameter has a wrong mode");
    for (const Variable* local : function.locals) {
      require(local->mode == Mode::local && (!local->initializer || local->initializer->type == local->type),
              "a local has a wrong mode or initialiser");
    }
    check(function.body);
  }

  void check(const Block& block) const {
    for_each_statement(block, [this](const Statement& statement) { check(statement); });
    for_each_expr(block, [this](Expr*& expr) { check(*expr); });
  }

  void check(const Statement& statement) const {
    if (const auto* assign = statement.as<Assign>()) {
      require(is_writable(root_variable(assign->target)), "an input or uniform is written");
    } else if (const auto* call = statement.as<Call>()) {
      require(!call->result || is_writable(call->result), "an input or uniform is written");
      for (size_t i = 0; const Variable* parameter : call->callee->parameters) {
        const Expr* argument = call->arguments[i++];
        require(parameter->mode == Mode::parameter_in || is_writable(root_variable(argument)),
                "an input or uniform is written");
      }
    } else if (const auto* jump = statement.as<Jump>(); jump && jump->jump >= JumpKind::discard) {
      require(shader_.stage == (jump->jump == JumpKind::discard ? Stage::fragment : Stage::geometry),
              "a statement is in the wrong stage");
    }
  }

  void check(const Expr& expr) const {
    if (expr.type->has_opaque || expr.type->contains(BaseType::block)) {
      const Variable* root = root_variable(&expr);
      require(root && (root->mode == Mode::uniform ||
                       (root->mode == Mode::parameter_in && !expr.type->contains(BaseType::block))),
              "a sampler or block does not come from a uniform");
    }
    const auto* operation = expr.as<Operation>();
    const auto* texture = expr.as<Texture>();
    const bool needs_neighbours = (operation && (operation->op == Op::ddx || operation->op == Op::ddy)) ||
                                  (texture && texture->op == TextureOp::bias);
    require(!needs_neighbours || shader_.stage == Stage::fragment, "a derivative is in the wrong stage");
  }

  const Program& program_;
  const LinkedStage& stage_;
  const Shader& shader_;
};

void check_resource(const Resource& resource, int64_t locations_per_element, int64_t location_count) {
  require(resource.type->is_basic() || resource.type->is_sampler(), "a resource has a wrong type");
  require(resource.location == -1 ||
              fits(resource.location, resource.element_count() * locations_per_element, location_count),
          "a location is out of range");
}

/// No two uniforms may share a slot, or setting one could put a sampler on a unit that does not exist.
void check_uniforms(const Program& program) {
  enum class Use : uint8_t { none, value, sampler };
  std::vector<Use> uses(program.initial_storage.size());
  std::vector<bool> locations(link_limits.uniform_locations);
  for (const Uniform& uniform : program.uniforms) {
    check_resource(uniform, 1, link_limits.uniform_locations);
    if (uniform.block >= 0) {
      require(uniform.block < std::ssize(program.blocks) && uniform.location == -1, "a uniform is in no block");
      continue;
    }
    const int64_t slots = int64_t{uniform.element_count()} * uniform.type->slots;
    require(fits(uniform.slot, slots, std::ssize(uses)), "a uniform leaves the storage");
    for (Use& use : std::span(uses).subspan(uniform.slot, static_cast<size_t>(slots))) {
      require(use == Use::none, "uniforms overlap");
      use = uniform.type->is_sampler() ? Use::sampler : Use::value;
    }
    if (uniform.location < 0) continue;
    require(fits(uniform.location, int64_t{uniform.element_count()} + uniform.spare_locations, std::ssize(locations)),
            "a location is out of range");
    for (uint32_t i = 0; i < uniform.location_count(); ++i) {
      require(!locations[static_cast<uint32_t>(uniform.location) + i], "uniforms share a location");
      locations[static_cast<uint32_t>(uniform.location) + i] = true;
    }
  }
  for (const auto& stage : program.stages) {
    if (!stage) continue;
    for (const uint32_t slot : stage->samplers) {
      require(slot < uses.size() && uses[slot] == Use::sampler &&
                  fits(program.initial_storage[slot][0], 1, limits.max_combined_texture_image_units),
              "a sampler has no texture unit");
    }
  }
}

void check_feedback(const Program& program) {
  const std::vector<FeedbackBuffer>& buffers = program.feedback_buffers;
  require(buffers.size() <= link_limits.feedback_buffers, "transform feedback has too many buffers");
  for (const auto [stride, stream] : buffers) {
    require(stride % 4 == 0 && stride / 4 <= link_limits.feedback_interleaved_components &&
                fits(stream, 1, limits.max_vertex_streams),
            "transform feedback has a wrong stride or stream");
  }
  int64_t total = 0;
  for (const FeedbackRun& run : program.feedback_runs) {
    const bool is_builtin = run.builtin != Builtin::none;
    total += run.words;
    require(run.words > 0 && total <= link_limits.feedback_buffers * varying_scalars &&
                (!is_builtin || has_builtin(Stage::geometry, true, run.builtin)) &&
                fits(run.first_word, run.words,
                     is_builtin ? builtin_slots(run.builtin) * (run.builtin == Builtin::clip_distance ? 1 : 4)
                                : varying_scalars),
            "transform feedback records no such output");
    require(run.buffer < buffers.size() && run.offset % 4 == 0 &&
                fits(run.offset, int64_t{4} * run.words, buffers[run.buffer].stride),
            "a recorded varying leaves its vertex");
  }
}

void check_reflection(const Program& program) {
  for (const Resource& attribute : program.inputs) {
    check_resource(attribute, attribute.type->slots, limits.max_vertex_attribs);
  }
  for (const Resource& output : program.outputs) check_resource(output, 1, limits.max_draw_buffers);
  for (const BufferBlock& block : program.blocks) {
    require(block.binding < link_limits.uniform_buffer_bindings &&
                fits(block.first_member, block.member_count, std::ssize(program.uniforms)),
            "a block has a wrong binding or members");
  }
  check_uniforms(program);
  check_feedback(program);
}

}  // namespace

std::string validate(const Program& program) try {
  for (unsigned index = 0; index < stage_count; ++index) {
    const LinkedStage* stage = program.stages[index].get();
    if (!stage) continue;
    const Stage which = stage->shader.stage;
    require(which == static_cast<Stage>(index) &&
                (which == Stage::vertex || which == Stage::fragment || which == Stage::geometry),
            "a stage is out of place");
    if (std::string fault = validate(stage->shader); !fault.empty()) return fault;
    StageChecker(program, *stage).run();
  }
  check_reflection(program);
  return {};
} catch (const Malformed& fault) {
  return fault.reason;
}

}  // namespace lp::glsl
