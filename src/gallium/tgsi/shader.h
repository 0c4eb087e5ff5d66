#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "gallium/format/format.h"
#include "gallium/tgsi/enums.def"
#include "gallium/tgsi/opcode.h"

/// The form in which shaders cross the pipe interface. docs/tgsi.md describes it.
namespace lp::tgsi {

#define LP_TGSI_ENUMERATOR(name) name,
enum class Stage : uint8_t { LP_TGSI_STAGES(LP_TGSI_ENUMERATOR) };
enum class Semantic : uint8_t { LP_TGSI_SEMANTICS(LP_TGSI_ENUMERATOR) };
enum class SystemValue : uint8_t { LP_TGSI_SYSTEM_VALUES(LP_TGSI_ENUMERATOR) };
enum class Interpolation : uint8_t { LP_TGSI_INTERPOLATIONS(LP_TGSI_ENUMERATOR) };
enum class Location : uint8_t { LP_TGSI_LOCATIONS(LP_TGSI_ENUMERATOR) };
enum class TextureTarget : uint8_t { LP_TGSI_TEXTURE_TARGETS(LP_TGSI_ENUMERATOR) };
enum class ReturnType : uint8_t { LP_TGSI_RETURN_TYPES(LP_TGSI_ENUMERATOR) };
enum class Primitive : uint8_t { LP_TGSI_PRIMITIVES(LP_TGSI_ENUMERATOR) };
enum class TessDomain : uint8_t { LP_TGSI_TESS_DOMAINS(LP_TGSI_ENUMERATOR) };
enum class TessSpacing : uint8_t { LP_TGSI_TESS_SPACINGS(LP_TGSI_ENUMERATOR) };
#undef LP_TGSI_ENUMERATOR

constexpr unsigned stage_count = 6;
constexpr unsigned max_samplers = 32;          ///< In one shader.
constexpr unsigned max_constant_buffers = 16;  ///< In one shader, the default block included.
constexpr unsigned max_storage_buffers = 32;   ///< In one shader. Atomic counters lie in storage buffers too.
constexpr unsigned max_images = 32;            ///< In one shader.
constexpr unsigned max_patch_vertices = 32;
constexpr unsigned max_streams = 4;
constexpr unsigned max_draw_buffers = 8;
constexpr unsigned subgroup_size = 4;  ///< Consecutive invocations, or a quad of fragments.

/// Every register holds four 32-bit components.
enum class File : uint8_t {
  none,          ///< An absent operand.
  temp,          ///< Zero until written.
  input,         ///< The index selects from Shader::inputs.
  output,        ///< The index selects from Shader::outputs. Zero until written, and readable.
  system_value,  ///< The index is a SystemValue.
  constant,      ///< A slot of constant buffer 0. Op::ldc reads the other buffers.
  immediate,     ///< The index selects from Shader::immediates.
  sampler,       ///< The index is the stage's sampler unit, and selects from Shader::samplers.
  storage,       ///< The index is the stage's slot, and selects from Shader::storage_buffers.
  image,         ///< The index is the stage's slot, and selects from Shader::images.
  shared,        ///< The memory of a work group. The index is 0.
};

/// A set of components: bit 0 is x.
using ComponentMask = uint8_t;
constexpr ComponentMask mask_x = 1, mask_y = 2, mask_z = 4, mask_w = 8, mask_xy = 3, mask_xyz = 7, mask_xyzw = 15;

/// One component of a temporary, whose signed integer value is added to an index at run time.
struct Address {
  static constexpr uint32_t absent = (1U << 30) - 1;

  uint32_t temp : 30 = absent;
  uint32_t component : 2 = 0;

  explicit operator bool() const { return temp != absent; }
  bool operator==(const Address&) const = default;
};

struct Register {
  File file = File::none;
  uint8_t vertex = 0;  ///< Of the primitive or patch, where `has_vertices` holds.
  uint16_t array = 0;  ///< With `address`: the one of Shader::arrays that the sum is clamped to.
  uint32_t index = 0;
  Address address;         ///< Added to `index`.
  Address vertex_address;  ///< Added to `vertex`; the sum is clamped to the primitive or patch.

  bool operator==(const Register&) const = default;
};

struct Src {
  Register reg;
  std::array<uint8_t, 4> swizzle{0, 1, 2, 3};
  bool absolute = false;  ///< The modifiers are for float operands only. This one comes first.
  bool negate = false;

  explicit operator bool() const { return reg.file != File::none; }
  bool operator==(const Src&) const = default;

  /// Swizzles the swizzled value.
  Src swizzled(unsigned x, unsigned y, unsigned z, unsigned w) const {
    return {reg, {swizzle[x], swizzle[y], swizzle[z], swizzle[w]}, absolute, negate};
  }
  Src splat(unsigned component) const { return swizzled(component, component, component, component); }
  Src x() const { return splat(0); }
  Src y() const { return splat(1); }
  Src z() const { return splat(2); }
  Src w() const { return splat(3); }
  Src abs() const { return {reg, swizzle, true, false}; }
  Src operator-() const { return {reg, swizzle, absolute, !negate}; }
};

struct Dst {
  Register reg;
  ComponentMask mask = mask_xyzw;
  bool saturate = false;  ///< Clamps a float result to [0, 1]; NaN becomes 0.

  bool operator==(const Dst&) const = default;

  Dst masked(ComponentMask components) const { return {reg, components, saturate}; }
  Dst saturated() const { return {reg, mask, true}; }
  /// The whole register, to read.
  Src src() const { return {reg}; }
};

/// Where a texture instruction keeps each of its operands.
enum TextureSource : uint8_t {
  tex_sampler,
  tex_coordinates,  ///< With the layer last.
  tex_reference,    ///< x; only for shadow samplers, whose result is in x, before the view's swizzle.
  tex_offset,       ///< Integer texels.
  tex_level,        ///< x: bias, level of detail, level, sample or projector. For TXD, the gradient along x.
  tex_gradient_y,
};

/// Where a load, store or atomic instruction keeps each of its operands.
enum MemorySource : uint8_t {
  mem_resource,
  mem_address,  ///< x: a byte offset, a multiple of 4. For an image, coordinates with the layer last.
  mem_sample,   ///< x; only for multisample images.
  mem_value,
  mem_expected,
};

/// All sources are read before the result is written.
struct Instruction {
  Op op = Op::mov;
  Dst dst;
  std::array<Src, max_sources> src;
  uint32_t origin =
      0;  ///< Only in shaders that are made for a listing: their maker's number for a place in the source.

  bool operator==(const Instruction&) const = default;
};

/// An input or output register.
struct Varying {
  Semantic semantic = Semantic::generic;
  uint8_t index = 0;
  Interpolation interpolation = Interpolation::perspective;  ///< Of fragment inputs.
  Location location = Location::center;

  bool operator==(const Varying&) const = default;
};

struct Sampler {
  TextureTarget target = TextureTarget::tex_2d;
  ReturnType type = ReturnType::real;
  bool shadow = false;

  bool operator==(const Sampler&) const = default;
};

struct StorageBuffer {
  bool coherent = false;  ///< Loads must see what other invocations store while the shader runs.

  bool operator==(const StorageBuffer&) const = default;
};

/// A cube, or an array of them, is addressed as an array of its faces.
struct Image {
  TextureTarget target = TextureTarget::tex_2d;
  ReturnType type = ReturnType::real;
  format::Format format = format::Format::none;  ///< `none`: that of the view.

  bool operator==(const Image&) const = default;
};

/// Consecutive registers that an operand addresses indirectly. Arrays of temporaries do not overlap.
/// Samplers, images and storage buffers have none: a shader chooses among them with IF.
struct Array {
  File file = File::temp;
  uint32_t first = 0;
  uint32_t count = 0;

  bool operator==(const Array&) const = default;
};

struct Properties {
  // Stages before the rasteriser
  uint8_t clip_distances = 0;  ///< How many the shader declares.
  uint8_t cull_distances = 0;
  // Tessellation control
  uint8_t patch_vertices = 0;  ///< Of the output patch: one for each invocation.
  // Tessellation evaluation
  TessDomain domain = TessDomain::triangles;
  TessSpacing spacing = TessSpacing::equal;
  bool clockwise = false;
  bool point_mode = false;
  // Geometry
  Primitive input_primitive = Primitive::triangles;
  Primitive output_primitive = Primitive::triangle_strip;
  uint16_t max_vertices = 0;
  uint8_t invocations = 1;
  // Fragment
  bool origin_upper_left = false;     ///< frag_coord.y counts down from the top of the framebuffer.
  bool pixel_center_integer = false;  ///< frag_coord.xy is whole at pixel centres.
  bool color0_writes_all = false;     ///< Colour 0 goes to every draw buffer.
  bool early_fragment_tests = false;
  bool post_depth_coverage = false;  ///< The sample mask that is read lacks the samples that failed those tests.
  // Compute
  uint16_t group_width = 1;
  uint16_t group_height = 1;
  uint16_t group_depth = 1;
  uint32_t shared_size = 0;  ///< In bytes; a multiple of 4.

  bool operator==(const Properties&) const = default;
};

/// The bits of an immediate's components.
using Immediate = std::array<uint32_t, 4>;

struct Shader {
  Stage stage = Stage::vertex;
  Properties properties;
  std::vector<Varying> inputs;
  std::vector<Varying> outputs;
  std::vector<Sampler> samplers;               ///< By unit. ShaderInfo says which of them are used.
  std::vector<StorageBuffer> storage_buffers;  ///< By slot, like the next.
  std::vector<Image> images;
  std::vector<Immediate> immediates;
  std::vector<Array> arrays;
  uint32_t temp_count = 0;
  uint32_t constant_count = 0;                                ///< Constant buffer 0 must hold this many 16-byte slots.
  std::array<uint32_t, max_constant_buffers> buffer_sizes{};  ///< The bytes that Op::ldc may read of the other buffers.
  std::vector<Instruction> instructions;

  bool operator==(const Shader&) const = default;
};

/// How many coordinates address a texture, the layer included.
unsigned coordinate_count(TextureTarget target);

/// How many components its gradients and offsets have.
unsigned dimension_count(TextureTarget target);

/// How many vertices a geometry shader's input primitive has.
unsigned vertex_count(Primitive primitive);

/// How many coordinates address an image, the layer or face included.
unsigned coordinate_count(const Image& image);

constexpr bool is_per_patch(Semantic semantic) {
  return semantic == Semantic::patch || semantic == Semantic::tess_outer || semantic == Semantic::tess_inner;
}

/// Whether an input or output exists once for each vertex of a primitive or patch.
bool has_vertices(Stage stage, File file, Semantic semantic);

}  // namespace lp::tgsi
