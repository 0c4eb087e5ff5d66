#pragma once

// What is stored of a linked program. The writer and the reader both follow it. A record is stored as a number with a
// bit for each field that is not at its default, and then those fields.

#include <tuple>

#include "glsl/link/program.h"
#include "glsl/store/reflect.h"

namespace lp::glsl {

/// `Others` is how many more fields T has, which the comment beside it accounts for.
template <typename T, size_t Others = 0, typename... Members>
constexpr auto record(Members T::*... members) {
  static_assert(has_fields<T, sizeof...(members) + Others>, "every field must be stored");
  return std::tuple(members...);
}

template <typename T>
inline constexpr auto schema = nullptr;

template <typename T>
concept Record = !std::is_null_pointer_v<std::remove_const_t<decltype(schema<T>)>>;

// clang-format off
template <> inline constexpr auto schema<Location> = record<Location>(
    &Location::line, &Location::string, &Location::column);
template <> inline constexpr auto schema<Language> = record<Language>(
    &Language::version, &Language::es, &Language::compatibility);
template <> inline constexpr auto schema<SamplerShape> = record<SamplerShape>(
    &SamplerShape::dim, &SamplerShape::arrayed, &SamplerShape::shadow, &SamplerShape::result);
template <> inline constexpr auto schema<Qualifiers> = record<Qualifiers>(
    &Qualifiers::precision, &Qualifiers::interpolation, &Qualifiers::sampling, &Qualifiers::packing,
    &Qualifiers::row_major, &Qualifiers::invariant, &Qualifiers::location, &Qualifiers::index, &Qualifiers::binding,
    &Qualifiers::precise, &Qualifiers::patch, &Qualifiers::fetches, &Qualifiers::memory, &Qualifiers::format,
    &Qualifiers::stream, &Qualifiers::xfb_buffer, &Qualifiers::component, &Qualifiers::offset,
    &Qualifiers::matrix_stride, &Qualifiers::xfb_offset);
template <> inline constexpr auto schema<Field> = record<Field>(
    &Field::name, &Field::type, &Field::qualifiers, &Field::builtin);
// `layout` follows from `block`.
template <> inline constexpr auto schema<Variable> = record<Variable, 1>(
    &Variable::name, &Variable::type, &Variable::mode, &Variable::read, &Variable::written, &Variable::location,
    &Variable::qualifiers, &Variable::builtin, &Variable::is_const, &Variable::redeclared, &Variable::has_initializer,
    &Variable::initializer, &Variable::block, &Variable::block_member, &Variable::max_index,
    &Variable::member_max_index, &Variable::slot, &Variable::component, &Variable::first_sampler,
    &Variable::first_image, &Variable::subroutine_type);
// `locals` and `body` come after all signatures, so that calls can refer forward.
template <> inline constexpr auto schema<Function> = record<Function, 2>(
    &Function::name, &Function::return_type, &Function::parameters, &Function::defined, &Function::location,
    &Function::is_subroutine_type, &Function::subroutine_types, &Function::subroutine_index);
template <> inline constexpr auto schema<StageLayout> = record<StageLayout>(
    &StageLayout::input_primitive, &StageLayout::output_primitive, &StageLayout::max_vertices,
    &StageLayout::origin_upper_left, &StageLayout::pixel_center_integer, &StageLayout::all_invariant,
    &StageLayout::invocations, &StageLayout::patch_vertices, &StageLayout::spacing, &StageLayout::winding,
    &StageLayout::point_mode, &StageLayout::local_size, &StageLayout::early_fragment_tests,
    &StageLayout::post_depth_coverage, &StageLayout::depth, &StageLayout::blend_support, &StageLayout::has_xfb,
    &StageLayout::xfb_strides);
// `arena` is where it all goes. `globals`, `functions` and `global_initializers` come after the record. Only
// the linker reads `calls_ahead`.
template <> inline constexpr auto schema<Shader> = record<Shader, 5>(
    &Shader::stage, &Shader::language, &Shader::extensions, &Shader::layout);
// `shader` comes after the record.
template <> inline constexpr auto schema<LinkedStage> = record<LinkedStage, 1>(
    &LinkedStage::first_slot, &LinkedStage::slot_count, &LinkedStage::samplers, &LinkedStage::blocks,
    &LinkedStage::images, &LinkedStage::storage_blocks, &LinkedStage::counter_buffers, &LinkedStage::shared_size,
    &LinkedStage::upper_attributes, &LinkedStage::subroutines, &LinkedStage::subroutine_uniforms);

template <> inline constexpr auto schema<Resource> = record<Resource>(
    &Resource::name, &Resource::type, &Resource::array_size, &Resource::location, &Resource::stages);
template <> inline constexpr auto schema<Subroutine> = record<Subroutine>(&Subroutine::name, &Subroutine::index);
template <> inline constexpr auto schema<SubroutineUniform> = std::tuple_cat(schema<Resource>,
    record<SubroutineUniform, 1>(&SubroutineUniform::slot, &SubroutineUniform::compatible));
template <> inline constexpr auto schema<InterfaceVariable> = std::tuple_cat(schema<Resource>,
    record<InterfaceVariable, 1>(&InterfaceVariable::index, &InterfaceVariable::component, &InterfaceVariable::patch,
    &InterfaceVariable::location_stride));
template <> inline constexpr auto schema<Uniform> = std::tuple_cat(schema<Resource>, record<Uniform, 1>(
    &Uniform::is_state, &Uniform::slot, &Uniform::spare_locations, &Uniform::block, &Uniform::offset,
    &Uniform::array_stride, &Uniform::matrix_stride, &Uniform::row_major, &Uniform::is_explicit,
    &Uniform::counter_buffer, &Uniform::is_open_array, &Uniform::top_level_size, &Uniform::top_level_stride));
template <> inline constexpr auto schema<BufferBlock> = record<BufferBlock>(
    &BufferBlock::name, &BufferBlock::stages, &BufferBlock::size, &BufferBlock::binding, &BufferBlock::first_member,
    &BufferBlock::member_count);
template <> inline constexpr auto schema<OpenVarying> = record<OpenVarying>(
    &OpenVarying::name, &OpenVarying::type, &OpenVarying::qualifiers, &OpenVarying::in_block);
template <> inline constexpr auto schema<FeedbackVarying> = record<FeedbackVarying>(
    &FeedbackVarying::name, &FeedbackVarying::type, &FeedbackVarying::count, &FeedbackVarying::buffer,
    &FeedbackVarying::offset, &FeedbackVarying::is_gap);
template <> inline constexpr auto schema<FeedbackRun> = record<FeedbackRun>(
    &FeedbackRun::builtin, &FeedbackRun::first_word, &FeedbackRun::words, &FeedbackRun::buffer, &FeedbackRun::offset);
template <> inline constexpr auto schema<FeedbackBuffer> = record<FeedbackBuffer>(
    &FeedbackBuffer::stride, &FeedbackBuffer::stream);
// `stages` come after the record, and `arena` holds only layouts.
template <> inline constexpr auto schema<Program> = record<Program, 2>(
    &Program::inputs, &Program::outputs, &Program::uniforms, &Program::blocks, &Program::initial_storage,
    &Program::buffer_variables, &Program::storage_blocks, &Program::counter_buffers, &Program::idle_locations,
    &Program::feedback, &Program::feedback_runs, &Program::feedback_buffers, &Program::open_inputs,
    &Program::open_outputs);
// clang-format on

// Types and nodes are stored by hand, in switches that must name every kind. These counts guard their fields.
static_assert(has_fields<Type, 15> && has_fields<Block, 2>);
static_assert(has_fields<Expr, 5> && has_fields<Constant, 2> && has_fields<VariableRef, 2> && has_fields<Index, 1> &&
              has_fields<Member, 2> && has_fields<Swizzle, 5> && has_fields<Construct, 1> && has_fields<Operation, 3> &&
              has_fields<Texture, 2>);
static_assert(has_fields<Statement, 4> && has_fields<Assign, 4> && has_fields<Call, 4> && has_fields<If, 4> &&
              has_fields<Loop, 3> && has_fields<Jump, 3> && has_fields<Intrinsic, 4>);

/// Constants with more scalars than this are stored once, however many nodes hold them.
inline constexpr size_t max_inline_scalars = 16;

/// Round floats end in zero bits, so they are stored with their bytes reversed. This is its own inverse.
inline uint64_t stored_bits(const Type* type, uint64_t bits) {
  const auto low = static_cast<uint32_t>(bits);
  return type->contains(BaseType::float32) ? bits ^ low ^ __builtin_bswap32(low) : bits;
}

}  // namespace lp::glsl
