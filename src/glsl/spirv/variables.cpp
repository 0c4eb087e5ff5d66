#include "glsl/spirv/variables.h"

#include <algorithm>

#include "glsl/shapes.h"

namespace lp::glsl::spirv {
namespace {

using spv::BuiltIn;
using spv::Decoration;
using spv::StorageClass;

struct BuiltinName {
  BuiltIn id;
  std::string_view name;
};

constexpr BuiltinName builtin_names[] = {
    {BuiltIn::Position, "gl_Position"},
    {BuiltIn::PointSize, "gl_PointSize"},
    {BuiltIn::ClipDistance, "gl_ClipDistance"},
    {BuiltIn::CullDistance, "gl_CullDistance"},
    {BuiltIn::VertexId, "gl_VertexID"},
    {BuiltIn::VertexIndex, "gl_VertexID"},
    {BuiltIn::InstanceId, "gl_InstanceID"},
    {BuiltIn::PrimitiveId, "gl_PrimitiveID"},
    {BuiltIn::InvocationId, "gl_InvocationID"},
    {BuiltIn::Layer, "gl_Layer"},
    {BuiltIn::ViewportIndex, "gl_ViewportIndex"},
    {BuiltIn::TessLevelOuter, "gl_TessLevelOuter"},
    {BuiltIn::TessLevelInner, "gl_TessLevelInner"},
    {BuiltIn::TessCoord, "gl_TessCoord"},
    {BuiltIn::PatchVertices, "gl_PatchVerticesIn"},
    {BuiltIn::FragCoord, "gl_FragCoord"},
    {BuiltIn::PointCoord, "gl_PointCoord"},
    {BuiltIn::FrontFacing, "gl_FrontFacing"},
    {BuiltIn::SampleId, "gl_SampleID"},
    {BuiltIn::SamplePosition, "gl_SamplePosition"},
    {BuiltIn::SampleMask, "gl_SampleMask"},
    {BuiltIn::FragDepth, "gl_FragDepth"},
    {BuiltIn::HelperInvocation, "gl_HelperInvocation"},
    {BuiltIn::NumWorkgroups, "gl_NumWorkGroups"},
    {BuiltIn::WorkgroupId, "gl_WorkGroupID"},
    {BuiltIn::LocalInvocationId, "gl_LocalInvocationID"},
    {BuiltIn::GlobalInvocationId, "gl_GlobalInvocationID"},
    {BuiltIn::LocalInvocationIndex, "gl_LocalInvocationIndex"},
    {BuiltIn::BaseVertex, "gl_BaseVertex"},
    {BuiltIn::BaseInstance, "gl_BaseInstance"},
    {BuiltIn::DrawIndex, "gl_DrawID"},
    {BuiltIn::FragStencilRefEXT, "gl_FragStencilRefARB"},
    {BuiltIn::SubgroupSize, "gl_SubGroupSizeARB"},
    {BuiltIn::SubgroupLocalInvocationId, "gl_SubGroupInvocationARB"},
    {BuiltIn::SubgroupEqMask, "gl_SubGroupEqMaskARB"},
    {BuiltIn::SubgroupGeMask, "gl_SubGroupGeMaskARB"},
    {BuiltIn::SubgroupGtMask, "gl_SubGroupGtMaskARB"},
    {BuiltIn::SubgroupLeMask, "gl_SubGroupLeMaskARB"},
    {BuiltIn::SubgroupLtMask, "gl_SubGroupLtMaskARB"},
};

std::string_view name_of(BuiltIn id, Stage stage, Mode mode) {
  if (mode == Mode::shader_in && id == BuiltIn::SampleMask) return "gl_SampleMaskIn";
  if (mode == Mode::shader_in && id == BuiltIn::PrimitiveId && stage == Stage::geometry) return "gl_PrimitiveIDIn";
  const BuiltinName* found = std::ranges::find(builtin_names, id, &BuiltinName::id);
  require(found != std::end(builtin_names), "OpenGL has no such built-in variable");
  return found->name;
}

uint8_t memory_qualifiers(const Module& module, Target target) {
  const auto bit = [&](Decoration decoration, uint8_t value) { return module.has(target, decoration) ? value : 0; };
  return bit(Decoration::Coherent, memory::coherent) | bit(Decoration::Volatile, memory::is_volatile) |
         bit(Decoration::Restrict, memory::restrict) | bit(Decoration::NonWritable, memory::readonly) |
         bit(Decoration::NonReadable, memory::writeonly);
}

/// Adds what the decorations of an input or output say.
void qualify_varying(Reader& reader, Target target, Qualifiers& qualifiers) {
  const Module& module = reader.module;
  if (module.has(target, Decoration::Flat)) qualifiers.interpolation = Interpolation::flat;
  if (module.has(target, Decoration::NoPerspective)) qualifiers.interpolation = Interpolation::noperspective;
  if (module.has(target, Decoration::Centroid)) qualifiers.sampling = Sampling::centroid;
  if (module.has(target, Decoration::Sample)) qualifiers.sampling = Sampling::sample;
  qualifiers.invariant |= module.has(target, Decoration::Invariant);
  qualifiers.patch |= module.has(target, Decoration::Patch);
  qualifiers.location = module.number(target, Decoration::Location);
  qualifiers.component = module.number(target, Decoration::Component);
  qualifiers.index = module.number(target, Decoration::Index);
  const uint32_t stream = module.find(target, Decoration::Stream).value_or(qualifiers.stream);
  const uint32_t buffer = module.find(target, Decoration::XfbBuffer).value_or(qualifiers.xfb_buffer);
  StageLayout& layout = reader.shader.layout;
  require(qualifiers.component < 4 && qualifiers.index < 2 && stream < 4 && buffer < layout.xfb_strides.size(),
          "the number of a decoration is too high");
  qualifiers.stream = static_cast<uint8_t>(stream);
  qualifiers.xfb_buffer = static_cast<uint8_t>(buffer);
  if (!layout.has_xfb) return;
  qualifiers.xfb_offset = module.number(target, Decoration::Offset);
  if (module.has(target, Decoration::XfbStride))
    layout.xfb_strides[buffer] = module.number(target, Decoration::XfbStride);
}

/// The type that the IR gives a built-in variable which the module declares as `declared`.
const Type* builtin_type(const Reader& reader, const Type* known, Builtin builtin, const Type* declared) {
  if (!known->is_unsized()) return known;
  require(declared->is_array() && declared->element == known->element && declared->length > 0 &&
              declared->length <= static_cast<uint32_t>(reader.builtins.max_length(builtin)),
          "a built-in variable has the wrong type");
  return array_type(known->element, declared->length);
}

Expr* read_builtin(Reader& reader, std::string_view name) {
  Variable* variable = reader.builtins.find(name);
  require(variable, "this stage has no such built-in variable");
  variable->read = true;
  return variable->initializer ? reader.emit.constant(variable->type, variable->initializer->values)
                               : reader.emit.ref(variable);
}

/// A private variable that starts with a value.
Expr* computed(Reader& reader, Expr* value) {
  auto* variable = reader.shader.arena.make<Variable>(Variable{.type = value->type, .mode = Mode::global});
  reader.shader.globals.push_back(variable);
  reader.shader.global_initializers.append(reader.emit.assign(reader.emit.ref(variable), value));
  return reader.emit.ref(variable);
}

Expr* builtin_variable(Reader& reader, Target target, const Type* declared, Mode mode, const Qualifiers& inherited) {
  Emitter& emit = reader.emit;
  const auto id = static_cast<BuiltIn>(reader.module.find(target, Decoration::BuiltIn).value_or(UINT32_MAX));
  if (id == BuiltIn::InstanceIndex) {
    return computed(reader,
                    emit.operation(Op::add, int_type(),
                                   {read_builtin(reader, "gl_InstanceID"), read_builtin(reader, "gl_BaseInstance")}));
  }
  const std::string_view name = name_of(id, reader.shader.stage, mode);
  if (id == BuiltIn::SubgroupSize) return computed(reader, read_builtin(reader, name));
  if (id >= BuiltIn::SubgroupEqMask && id <= BuiltIn::SubgroupLtMask) {
    Expr* words[] = {emit.convert(read_builtin(reader, name), BaseType::uint32), emit.splat(uint_type(3), 0)};
    return computed(reader, emit.construct(uint_type(4), words));
  }
  Variable* variable = reader.builtins.find(name);
  require(variable && (variable->mode == Mode::shader_out) == (mode == Mode::shader_out),
          "this stage has no such built-in variable");
  variable->type = builtin_type(reader, variable->type, variable->builtin, declared);
  if (variable->mode == Mode::shader_out) {
    variable->qualifiers.stream = inherited.stream;
    variable->qualifiers.xfb_buffer = inherited.xfb_buffer;
    qualify_varying(reader, target, variable->qualifiers);
    variable->qualifiers.location = -1;
  }
  return emit.ref(variable);
}

/// Makes one variable at global scope.
class GlobalReader {
 public:
  GlobalReader(Reader& reader, const Instruction& in)
      : reader_(reader),
        module_(reader.module),
        in_(in),
        id_(in[1]),
        pointer_(reader.get<PointerType>(in[0])),
        record_(pointer_.pointee.innermost),
        inner_(pointer_.pointee.type->without_arrays()) {
    variable_.type = pointee_type(pointer_);
    variable_.mode = mode();
  }

  Meaning read() {
    const Mode mode = variable_.mode;
    const bool is_varying = mode == Mode::shader_in || mode == Mode::shader_out;
    if (module_.has({id_}, Decoration::BuiltIn)) return Pointer{builtin()};
    if (is_varying && module_.has({record_, 0}, Decoration::BuiltIn) && inner_->is_struct()) {
      if (!variable_.type->is_array()) return BuiltinBlock{id_, pointer_.pointee, mode};
      return Pointer{vertex_array()};
    }
    if (is_varying) {
      read_varying();
    } else if (mode == Mode::uniform || mode == Mode::buffer) {
      read_resource();
    } else {
      require(is_storable(variable_.type), "a variable has an impossible type");
    }
    Variable* made = add();
    if (in_.size() > 3) initialize(*made);
    return Pointer{reader_.emit.ref(made)};
  }

 private:
  Mode mode() const {
    switch (pointer_.storage) {
      case StorageClass::UniformConstant:
      case StorageClass::AtomicCounter: return Mode::uniform;
      case StorageClass::Uniform: return module_.has({record_}, Decoration::BufferBlock) ? Mode::buffer : Mode::uniform;
      case StorageClass::StorageBuffer: return Mode::buffer;
      case StorageClass::Input: return Mode::shader_in;
      case StorageClass::Output: return Mode::shader_out;
      case StorageClass::Private: return Mode::global;
      case StorageClass::Workgroup:
        require(reader_.shader.stage == Stage::compute, "only a compute shader has shared variables");
        return Mode::shared;
      default: throw Malformed{"OpenGL has no such storage class"};
    }
  }

  void attach(Variable& instance, std::string_view name, std::span<const Field> fields) {
    attach_block(instance, block_type(name, fields), reader_.shader.arena);
    instance.type = with_arrays_of(pointer_.pointee.type, instance.block);
  }

  /// Its mode need not be an input or output: some translators declare the size of a subgroup as a uniform.
  Expr* builtin() {
    const Stage stage = reader_.shader.stage;
    const Field* member = has_vertices(stage, variable_.mode, {}) ? per_vertex_member({id_}) : nullptr;
    if (!member) return builtin_variable(reader_, {id_}, variable_.type, variable_.mode, {});
    size_by_vertices(variable_);
    variable_.builtin = member->builtin;
    variable_.type = array_type(builtin_type(reader_, member->type, member->builtin, variable_.type->element),
                                variable_.type->length);
    return reader_.emit.ref(add());
  }

  Variable* add() { return reader_.shader.globals.emplace_back(reader_.shader.arena.make<Variable>(variable_)); }

  /// The member of gl_PerVertex that `target` is decorated as, or null.
  const Field* per_vertex_member(Target target) const {
    const auto id = static_cast<BuiltIn>(module_.find(target, Decoration::BuiltIn).value_or(UINT32_MAX));
    const BuiltinName* known = std::ranges::find(builtin_names, id, &BuiltinName::id);
    const Type* whole = reader_.builtins.per_vertex_block();
    const int position = known == std::end(builtin_names) ? -1 : whole->field_index(known->name);
    return position < 0 ? nullptr : &whole->fields[position];
  }

  /// gl_in or gl_out.
  Expr* vertex_array() {
    Variable* array = reader_.builtins.find(variable_.mode == Mode::shader_in ? "gl_in" : "gl_out");
    require(array && !array->redeclared && variable_.type->element == inner_ && !variable_.type->is_unsized(),
            "this stage has no such built-in variable");
    std::vector<Field> fields;
    for (const Field& declared : inner_->fields) {
      const Field* member = per_vertex_member({record_, static_cast<uint32_t>(fields.size())});
      require(member && std::ranges::count(fields, member->name, &Field::name) == 0, "gl_PerVertex has no such member");
      Field& field = fields.emplace_back(*member);
      field.type = builtin_type(reader_, field.type, field.builtin, declared.type);
    }
    array->redeclared = true;
    attach(*array, "gl_PerVertex", fields);
    size_by_vertices(*array);
    return reader_.emit.ref(array);
  }

  /// The inputs of a tessellation shader may be declared with any size.
  void size_by_vertices(Variable& array) {
    const unsigned vertices = reader_.builtins.vertices(array.mode);
    require(array.type->is_array() && vertices > 0, "an input or output must have an element for each vertex");
    array.type = array_type(array.type->element, vertices);
  }

  void read_varying() {
    const Stage stage = reader_.shader.stage;
    Qualifiers& qualifiers = variable_.qualifiers;
    require(is_storable(variable_.type) && !variable_.type->contains(BaseType::boolean) && stage != Stage::compute,
            "an input or output has an impossible type");
    qualify_varying(reader_, {id_}, qualifiers);
    if (inner_->is_struct() && module_.has({record_}, Decoration::Block)) read_varying_block();
    const bool is_end = stage == (variable_.mode == Mode::shader_in ? Stage::vertex : Stage::fragment);
    require(!is_end || (inner_->is_basic() && (stage == Stage::vertex || (inner_->is_column() && !inner_->is_64bit()))),
            "an input or output has an impossible type");
    if (qualifiers.location < 0 && inner_->is_struct())
      qualifiers.location = module_.number({record_, 0}, Decoration::Location);
    require(qualifiers.location >= 0, "an input or output has no location");
    if (has_vertices(stage, variable_.mode, qualifiers)) size_by_vertices(variable_);
  }

  void read_varying_block() {
    Qualifiers& shared = variable_.qualifiers;
    shared.patch |= module_.has({record_, 0}, Decoration::Patch);
    std::vector<Field> fields;
    int64_t next = shared.location;
    for (const Field& declared : inner_->fields) {
      Qualifiers own = shared;
      qualify_varying(reader_, {record_, static_cast<uint32_t>(fields.size())}, own);
      if (own.location < 0) own.location = static_cast<int32_t>(std::min<int64_t>(next, 1 << 30));
      require(own.location >= 0 && own.patch == shared.patch,
              "a member of a block has no location, or is out of place");
      next = own.location + location_span(declared.type);
      fields.push_back({"", declared.type, own});
    }
    shared.xfb_offset = -1;
    attach(variable_, "", fields);
  }

  void read_resource() {
    Qualifiers& qualifiers = variable_.qualifiers;
    const Limits& limits = reader_.support.limits;
    qualifiers.binding = module_.number({id_}, Decoration::Binding);
    qualifiers.memory = memory_qualifiers(module_, {id_});
    require(!variable_.type->is_unsized() && !inner_->is_void(), "a uniform has an impossible type");
    int64_t last = int64_t{qualifiers.binding} + variable_.type->flat_length() - 1;
    int32_t bindings = inner_->is_image() ? limits.max_image_units : limits.max_combined_texture_image_units;
    if (pointer_.storage == StorageClass::AtomicCounter) {
      last = qualifiers.binding = std::max(qualifiers.binding, 0);
      qualifiers.offset = std::max(module_.number({id_}, Decoration::Offset), 0);
      require(qualifiers.offset % 4 == 0, "the offset of an atomic counter is not a multiple of 4");
      bindings = limits.max_atomic_counter_bindings;
    } else if (pointer_.storage == StorageClass::UniformConstant) {
      require(inner_->has_opaque ? inner_->is_image() || !inner_->contains(BaseType::image) : is_storable(inner_),
              "a uniform has an impossible type");
      qualifiers.location = module_.number({id_}, Decoration::Location);
      qualifiers.format = pointer_.pointee.format;
      if (!inner_->is_opaque()) qualifiers.binding = -1;
      if (inner_->is_sampler()) follow_lookups();
    } else {
      read_buffer_block();
      bindings = variable_.mode == Mode::buffer ? limits.max_shader_storage_buffer_bindings
                                                : limits.max_uniform_buffer_bindings;
    }
    require(qualifiers.binding < 0 || last < bindings, "a binding is too high");
  }

  /// It is the instruction that says whether a lookup compares, and not the `Depth` of the image's type.
  void follow_lookups() {
    SamplerShape shape = inner_->sampler;
    shape.shadow = can_compare(shape) && module_.compares(id_).value_or(shape.shadow);
    variable_.type = with_arrays_of(variable_.type, sampler_type(shape));
  }

  void read_buffer_block() {
    Qualifiers& qualifiers = variable_.qualifiers;
    require(inner_->is_struct() && !inner_->has_opaque && (variable_.mode == Mode::buffer || is_storable(inner_)),
            "a block has an impossible type");
    qualifiers.packing = variable_.mode == Mode::buffer ? Packing::std430 : Packing::std140;
    std::vector<Field> fields(inner_->fields.begin(), inner_->fields.end());
    for (uint32_t i = 0; i < fields.size(); ++i) {
      fields[i].qualifiers.packing = qualifiers.packing;
      fields[i].qualifiers.memory = qualifiers.memory | memory_qualifiers(module_, {record_, i});
    }
    attach(variable_, "", fields);
  }

  void initialize(Variable& variable) {
    Expr* value = reader_.fit(reader_.value(in_[3]), variable.type);
    require(value->as<Constant>() && !variable.block, "a variable has an impossible initializer");
    if (variable.mode == Mode::uniform || variable.mode == Mode::global) {
      variable.initializer = value->as<Constant>();
      variable.has_initializer = true;
    } else if (variable.mode == Mode::shader_out) {
      variable.written = true;
      reader_.shader.global_initializers.append(reader_.emit.assign(reader_.emit.ref(&variable), value));
    }
  }

  Reader& reader_;
  const Module& module_;
  const Instruction& in_;
  const Id id_;
  const PointerType pointer_;
  const Id record_;          ///< The id of `inner_`.
  const Type* const inner_;  ///< The declared type without its arrays.
  Variable variable_;
};

}  // namespace

Qualifiers buffer_member_qualifiers(const Module& module, Target member) {
  const Qualifiers qualifiers{.row_major = module.has(member, Decoration::RowMajor),
                              .offset = module.number(member, Decoration::Offset),
                              .matrix_stride = module.number(member, Decoration::MatrixStride)};
  require(std::max(qualifiers.offset, 0) % 4 == 0 && std::max(qualifiers.matrix_stride, 0) % 4 == 0,
          "an offset or stride is not a multiple of 4");
  return qualifiers;
}

const Type* pointee_type(const PointerType& pointer) {
  const Type* type = pointer.pointee.type;
  return pointer.storage == StorageClass::AtomicCounter ? with_arrays_of(type, counter_type()) : type;
}

void make_global(Reader& reader, Id id) {
  if (const auto* later = reader.find<LaterVariable>(id))
    reader.define(id, GlobalReader(reader, *later->instruction).read());
}

void make_interface_variable(Reader& reader, Id id) {
  const Module& module = reader.module;
  const auto* later = reader.find<LaterVariable>(id);
  if (!later) return;
  const auto storage = static_cast<StorageClass>((*later->instruction)[2]);
  if (storage != StorageClass::Input && storage != StorageClass::Output) return;
  if (module.has({id}, Decoration::BuiltIn) && !module.has({id}, Decoration::Offset)) return;
  make_global(reader, id);
  const auto* block = reader.find<BuiltinBlock>(id);
  for (uint32_t i = 0; block && i < block->type.type->fields.size(); ++i) {
    if (module.has({block->type.innermost, i}, Decoration::Offset)) builtin_member(reader, *block, i);
  }
}

Expr* builtin_member(Reader& reader, const BuiltinBlock& block, uint32_t member) {
  const std::span<const Field> fields = block.type.type->fields;
  require(member < fields.size(), "an index is out of range");
  Qualifiers shared;
  qualify_varying(reader, {block.variable}, shared);
  return builtin_variable(reader, {block.type.innermost, member}, fields[member].type, block.mode, shared);
}

}  // namespace lp::glsl::spirv
