#include "glsl/link/validate.h"

#include <algorithm>

#include "glsl/link/linker.h"
#include "glsl/validate.h"
#include "glsl/visit.h"
#include "util/bytes.h"

namespace lp::glsl {
namespace {

constexpr Limits limits;
/// Those with locations, and then the others, with gaps between those that are interpolated in different ways.
constexpr int64_t varying_words = 2 * limits.max_varying_components + 4 * 7;

bool fits(int64_t first, int64_t count, int64_t end) { return first >= 0 && first + count <= end; }

/// How many slots a built-in input or output may have.
int64_t builtin_slots(Builtin builtin) {
  switch (builtin) {
    case Builtin::clip_distance:
    case Builtin::cull_distance: return limits.max_clip_distances;
    case Builtin::tex_coord: return limits.max_texture_coords;
    case Builtin::tess_level_outer: return 4;
    case Builtin::tess_level_inner: return 2;
    case Builtin::last_frag_data:
    case Builtin::frag_data: return limits.max_draw_buffers;
    case Builtin::secondary_frag_data: return limits.max_dual_source_draw_buffers;
    default: return 1;
  }
}

/// Whether it is an array of floats that lie four to a register.
bool is_packed(Builtin builtin) {
  return builtin == Builtin::clip_distance || builtin == Builtin::cull_distance ||
         builtin == Builtin::tess_level_outer || builtin == Builtin::tess_level_inner;
}

bool has_builtin(Stage stage, bool is_output, Builtin builtin) {
  const auto within = [&](Builtin first, Builtin last) { return builtin >= first && builtin <= last; };
  const bool is_varying = within(Builtin::position, Builtin::viewport_index);
  const bool is_level = within(Builtin::tess_level_outer, Builtin::tess_level_inner);
  if (is_output) {
    if (stage == Stage::fragment) return within(Builtin::frag_color, Builtin::sample_mask);
    return stage != Stage::compute && (is_varying || (is_level && stage == Stage::tess_control));
  }
  if (builtin == Builtin::subgroup_invocation) return true;
  switch (stage) {
    case Stage::vertex:
      return within(Builtin::vertex, Builtin::multi_tex_coord7) || within(Builtin::vertex_id, Builtin::draw_id);
    case Stage::tess_control: return is_varying || within(Builtin::invocation_id, Builtin::patch_vertices);
    case Stage::tess_evaluation: return is_varying || is_level || within(Builtin::patch_vertices, Builtin::tess_coord);
    case Stage::geometry: return is_varying || builtin == Builtin::invocation_id;
    case Stage::fragment: return is_varying || within(Builtin::frag_coord, Builtin::last_frag_data);
    case Stage::compute: return within(Builtin::work_group_count, Builtin::local_invocation_index);
  }
  return false;
}

bool has_layout(const Shader& shader) {
  const StageLayout& layout = shader.layout;
  const Primitive input = layout.input_primitive;
  const Primitive output = layout.output_primitive;
  const auto [x, y, z] = layout.local_size;
  switch (shader.stage) {
    case Stage::tess_control: return fits(layout.patch_vertices - int64_t{1}, 1, limits.max_patch_vertices);
    case Stage::tess_evaluation:
      return input == Primitive::triangles || input == Primitive::quads || input == Primitive::isolines;
    case Stage::geometry:
      return input >= Primitive::points && input <= Primitive::triangles_adjacency &&
             (output == Primitive::points || output == Primitive::line_strip || output == Primitive::triangle_strip) &&
             fits(layout.max_vertices, 0, limits.max_geometry_output_vertices) &&
             fits(layout.invocations - int64_t{1}, 1, limits.max_geometry_shader_invocations);
    case Stage::compute:
      return std::min({x, y, z}) > 0 && std::max({x, y, z}) <= limits.max_compute_work_group_size &&
             x * y * z <= limits.max_compute_work_group_invocations;
    default: return true;
  }
}

bool is_writable(const Variable* variable) {
  return variable->mode != Mode::uniform && variable->mode != Mode::shader_in && variable->mode != Mode::system_value;
}

bool is_parameter(const Variable& variable) { return variable.mode >= Mode::parameter_in; }

bool needs_fragments(Op op) {
  return (op >= Op::ddx && op <= Op::ddy_coarse) || info(op).shape == OpShape::interpolate;
}

class StageChecker {
 public:
  StageChecker(const Program& program, const LinkedStage& stage)
      : program_(program), stage_(stage), shader_(stage.shader) {}

  void run() {
    check_tables();
    check_subroutines();
    require(has_layout(shader_), "a stage's layout is incomplete");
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
    const StageLimits most = limits_of(limits, shader_.stage);
    require(std::ssize(stage_.samplers) <= most.samplers, "a stage has too many samplers");
    require(std::ssize(stage_.images) <= most.images, "a stage has too many images");
    const auto check_blocks = [](std::span<const uint32_t> used, std::span<const BufferBlock> blocks, int64_t limit) {
      require(std::ssize(used) <= limit, "a stage has too many blocks");
      for (const uint32_t block : used) require(block < blocks.size(), "a stage reads no such block");
    };
    check_blocks(stage_.blocks, program_.blocks, link_limits.stage_uniform_blocks);
    check_blocks(stage_.storage_blocks, program_.storage_blocks, link_limits.stage_storage_blocks);
    check_blocks(stage_.counter_buffers, program_.counter_buffers, most.counter_buffers);
    require(stage_.shared_size <= link_limits.shared_bytes && stage_.shared_size % 4 == 0,
            "there is too much shared memory");
    const std::vector<int32_t>& uppers = stage_.upper_attributes;
    require((uppers.empty() || std::ssize(uppers) == limits.max_vertex_attribs) &&
                std::ranges::all_of(uppers, [](int32_t upper) { return upper < limits.max_vertex_attribs; }),
            "there is no such attribute");
  }

  void check_subroutines() const {
    for (const SubroutineUniform& uniform : stage_.subroutine_uniforms) {
      require(fits(uniform.location, uniform.element_count(), limits.max_subroutine_uniform_locations) &&
                  (uniform.slot < 0 || fits(uniform.slot, uniform.element_count(), stage_.slot_count)) &&
                  !uniform.compatible.empty(),
              "a subroutine uniform has no place");
    }
  }

  void check_global(const Variable& variable) const {
    const Type* type = variable.type;
    if (variable.mode == Mode::buffer) return check_in_block(variable, stage_.storage_blocks);
    if (variable.mode == Mode::uniform && variable.block) return check_in_block(variable, stage_.blocks);
    require(!type->contains(BaseType::block) && !type->is_unsized(), "a global has a wrong type");
    if (variable.mode == Mode::uniform)
      return type->contains(BaseType::counter) ? check_counter(variable) : check_uniform(variable);
    require(!type->has_opaque, "a global has a wrong type");
    if (variable.mode == Mode::global) return;
    if (variable.mode == Mode::shared) {
      return require(shader_.stage == Stage::compute && variable.layout && variable.slot % 4 == 0 &&
                         fits(variable.slot, variable.layout->size, stage_.shared_size),
                     "a shared variable has no place");
    }
    require(variable.mode == Mode::shader_in || variable.mode == Mode::shader_out ||
                (variable.mode == Mode::system_value && variable.builtin != Builtin::none),
            "a global has a wrong mode");
    check_interface(variable);
  }

  void check_uniform(const Variable& variable) const {
    const Type* type = variable.type;
    require(type->without_arrays()->is_opaque() || fits(variable.slot, register_count(type), stage_.slot_count),
            "a uniform leaves its stage's constants");
    require(!type->has_opaque || (fits(variable.first_sampler, sampler_count(type), std::ssize(stage_.samplers)) &&
                                  fits(variable.first_image, image_count(type), std::ssize(stage_.images))),
            "a sampler has no unit");
    require(variable.builtin == Builtin::none || (variable.builtin == Builtin::state && !type->has_opaque),
            "a uniform is the wrong built-in");
  }

  void check_counter(const Variable& variable) const {
    require(variable.type->without_arrays()->is_counter() &&
                fits(variable.slot - std::ssize(stage_.storage_blocks), 1, std::ssize(stage_.counter_buffers)) &&
                fits(variable.qualifiers.offset, int64_t{4} * variable.type->flat_length(),
                     limits.max_atomic_counter_buffer_size),
            "an atomic counter has no place");
  }

  static void check_in_block(const Variable& variable, std::span<const uint32_t> buffers) {
    const Type* block = variable.block;
    const Type* type = variable.type;
    require(variable.layout && block->is_block() && !block->has_opaque && variable.builtin == Builtin::none &&
                variable.block_member < std::ssize(block->fields),
            "a uniform is in no block");
    require(is_instance(variable) ? same_shape(type->without_arrays(), block) && !type->is_unsized()
                                  : same_shape(type, block->fields[static_cast<size_t>(variable.block_member)].type),
            "a uniform differs from its block");
    require(fits(variable.slot, is_instance(variable) ? type->flat_length() : 1, std::ssize(buffers)),
            "a block has no buffer");
  }

  /// Returns what one vertex has.
  const Type* check_vertices(const Variable& variable) const {
    const Stage stage = shader_.stage;
    const bool is_level =
        variable.builtin == Builtin::tess_level_outer || variable.builtin == Builtin::tess_level_inner;
    const bool is_single = variable.builtin >= Builtin::tess_level_outer || variable.builtin == Builtin::primitive_id;
    const bool may_be_patch =
        (variable.builtin == Builtin::none || is_level) &&
        stage == (variable.mode == Mode::shader_out ? Stage::tess_control : Stage::tess_evaluation);
    require(variable.qualifiers.patch ? may_be_patch : !is_level, "a variable of a patch is in the wrong place");
    if (is_single || !has_vertices(stage, variable.mode, variable.qualifiers)) return variable.type;
    const uint32_t length = variable.type->length;
    require(is_per_vertex(stage, variable) &&
                (stage == Stage::geometry            ? length == vertex_count(shader_.layout.input_primitive)
                 : variable.mode == Mode::shader_out ? length == static_cast<uint32_t>(shader_.layout.patch_vertices)
                                                     : fits(0, length, limits.max_patch_vertices)),
            "an input does not match the primitive");
    return variable.type->element;
  }

  bool has_upper_halves(const Variable& attribute) const {
    const Type* type = attribute.type;
    if (register_count(type) == type->slots) return true;
    const std::span<const int32_t> uppers = stage_.upper_attributes;
    return !uppers.empty() && std::ranges::min(uppers.subspan(static_cast<size_t>(attribute.slot), type->slots)) >= 0;
  }

  void check_interface(const Variable& variable) const {
    const Stage stage = shader_.stage;
    const bool is_output = variable.mode == Mode::shader_out;
    require(!variable.qualifiers.fetches || (stage == Stage::fragment && is_output), "only a colour can be fetched");
    const Type* type = check_vertices(variable);
    const Type* inner = type->without_arrays();
    const bool fits_register =
        variable.component == 0 || (inner->is_basic() && variable.component + word_count(inner) / inner->columns <= 4);
    bool has_place = false;
    if (variable.builtin != Builtin::none) {
      has_place = has_builtin(stage, is_output, variable.builtin) && type->slots <= builtin_slots(variable.builtin) &&
                  !type->contains_64bit() &&
                  (!is_packed(variable.builtin) || (type->is_array() && type->element == float_type()));
    } else if (stage == Stage::vertex && !is_output) {
      has_place =
          fits_register && fits(variable.slot, type->slots, limits.max_vertex_attribs) && has_upper_halves(variable);
    } else if (stage == Stage::fragment && is_output) {
      const int32_t end =
          variable.qualifiers.index == 1 ? limits.max_dual_source_draw_buffers : limits.max_draw_buffers;
      has_place = fits_register && !type->contains_64bit() && fits(variable.slot, type->slots, end);
    } else if (variable.qualifiers.location >= 0) {
      has_place = fits_register && fits(variable.slot, register_count(type), limits.max_varying_components / 4);
    } else {
      has_place = variable.slot >= 0 && variable.component < 4 &&
                  fits(int64_t{variable.slot} * 4 + variable.component, word_count(type), varying_words);
    }
    require(has_place && (stage != Stage::compute || variable.builtin != Builtin::none),
            "an input or output has no place");
  }

  void check(const Function& function) const {
    require(function.defined, "a function has no body");
    for (const Variable* parameter : function.parameters)
      require(is_parameter(*parameter), "a parameter has a wrong mode");
    for (const Variable* local : function.locals) {
      require(local->mode == Mode::local && !local->type->is_unsized() &&
                  (!local->initializer || local->initializer->type == local->type),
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
      const Constant* stream = jump->value ? jump->value->as<Constant>() : nullptr;
      require(!jump->value || (stream && fits(stream->values[0].u, 1, limits.max_vertex_streams)),
              "there is no such stream");
    } else if (const auto* intrinsic = statement.as<Intrinsic>()) {
      require(!intrinsic->result || is_writable(intrinsic->result), "an input or uniform is written");
      require(intrinsic->op != IntrinsicOp::barrier || shader_.stage == Stage::compute ||
                  shader_.stage == Stage::tess_control,
              "a statement is in the wrong stage");
    }
  }

  void check(const Expr& expr) const {
    if (expr.type->has_opaque || expr.type->contains(BaseType::block)) {
      const Variable* root = root_variable(&expr);
      require(root && (root->mode == Mode::uniform || root->mode == Mode::buffer ||
                       (root->mode == Mode::parameter_in && !expr.type->contains(BaseType::block))),
              "a sampler or block does not come from a uniform");
    }
    const auto* operation = expr.as<Operation>();
    const auto* texture = expr.as<Texture>();
    const bool needs_neighbours =
        (operation && needs_fragments(operation->op)) || (texture && texture->op == TextureOp::bias);
    require(!needs_neighbours || shader_.stage == Stage::fragment, "a derivative is in the wrong stage");
  }

  const Program& program_;
  const LinkedStage& stage_;
  const Shader& shader_;
};

void check_resource(const Resource& resource, int64_t locations_per_element, int64_t location_count) {
  require(resource.type->is_basic() || resource.type->is_opaque(), "a resource has a wrong type");
  require(resource.location == -1 ||
              fits(resource.location, resource.element_count() * locations_per_element, location_count),
          "a location is out of range");
}

/// No two uniforms may share a slot, or setting one could put a sampler on a unit that does not exist.
void check_uniforms(const Program& program) {
  enum class Use : uint8_t { none, value, sampler, image };
  std::vector<Use> uses(program.initial_storage.size());
  std::vector<bool> locations(max_uniform_locations);
  for (const Uniform& uniform : program.uniforms) {
    check_resource(uniform, 1, max_uniform_locations);
    if (uniform.block >= 0 || uniform.counter_buffer >= 0) {
      require(uniform.block < std::ssize(program.blocks) &&
                  uniform.counter_buffer < std::ssize(program.counter_buffers) && uniform.location == -1,
              "a uniform is in no block");
      continue;
    }
    const int64_t slots = int64_t{uniform.element_count()} * register_count(uniform.type);
    require(fits(uniform.slot, slots, std::ssize(uses)), "a uniform leaves the storage");
    for (Use& use : std::span(uses).subspan(uniform.slot, static_cast<size_t>(slots))) {
      require(use == Use::none, "uniforms overlap");
      use = uniform.type->is_sampler() ? Use::sampler : uniform.type->is_image() ? Use::image : Use::value;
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
    for (const uint32_t slot : stage->images) {
      require(slot < uses.size() && uses[slot] == Use::image &&
                  fits(program.initial_storage[slot][0], 1, limits.max_image_units),
              "an image has no unit");
    }
  }
  for (const uint32_t location : program.idle_locations) {
    require(location < locations.size() && !locations[location], "uniforms share a location");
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
    require(run.words > 0 && total <= link_limits.feedback_buffers * varying_words &&
                (!is_builtin || has_builtin(Stage::tess_control, true, run.builtin)) &&
                fits(run.first_word, run.words,
                     is_builtin ? builtin_slots(run.builtin) * (is_packed(run.builtin) ? 1 : 4) : varying_words),
            "transform feedback records no such output");
    require(run.buffer < buffers.size() && run.offset % 4 == 0 &&
                fits(run.offset, int64_t{4} * run.words, buffers[run.buffer].stride),
            "a recorded varying leaves its vertex");
  }
}

void check_reflection(const Program& program) {
  for (const auto* list : {&program.inputs, &program.outputs}) {
    for (const InterfaceVariable& variable : *list) {
      check_resource(variable, variable.location_stride, INT32_MAX);
    }
  }
  for (const Resource& variable : program.buffer_variables) check_resource(variable, 0, 0);
  for (const FeedbackVarying& varying : program.feedback)
    require(varying.type->is_basic(), "a resource has a wrong type");
  const auto check_blocks = [](std::span<const BufferBlock> blocks, std::span<const Uniform> members,
                               int32_t bindings) {
    for (const BufferBlock& block : blocks) {
      require(fits(block.binding, 1, bindings) && fits(block.first_member, block.member_count, std::ssize(members)),
              "a block has a wrong binding or members");
    }
  };
  check_blocks(program.blocks, program.uniforms, limits.max_uniform_buffer_bindings);
  check_blocks(program.storage_blocks, program.buffer_variables, limits.max_shader_storage_buffer_bindings);
  check_blocks(program.counter_buffers, program.uniforms, limits.max_atomic_counter_bindings);
  check_uniforms(program);
  check_feedback(program);
}

}  // namespace

std::string validate(const Program& program) try {
  for (unsigned index = 0; index < stage_count; ++index) {
    const LinkedStage* stage = program.stages[index].get();
    if (!stage) continue;
    require(stage->shader.stage == static_cast<Stage>(index), "a stage is out of place");
    if (std::string fault = validate(stage->shader); !fault.empty()) return fault;
    StageChecker(program, *stage).run();
  }
  check_reflection(program);
  return {};
} catch (const Malformed& fault) {
  return fault.reason;
}

}  // namespace lp::glsl
