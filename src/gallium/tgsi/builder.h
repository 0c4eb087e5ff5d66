#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <unordered_map>
#include <utility>

#include "gallium/tgsi/shader.h"

namespace lp::tgsi {

/// The operands of a texture instruction, as TextureSource describes them. Leave out those that do not apply.
struct TextureOperands {
  Src sampler;
  Src coordinates;
  Src reference;
  Src offset;
  Src level;
  Src gradient_y;
};

/// Writes a shader:
///
///     Builder b(Stage::fragment);
///     const Src uv = b.input(Semantic::texcoord, 0);
///     const Src texel = b.texture(Op::tex, {b.sampler(0, {TextureTarget::tex_2d}), uv});
///     b.mov(b.output(Semantic::color), b.mul(texel, b.constant(0)));
///     Shader shader = b.finish();
///
/// Temporaries are free, and so are the components that nothing reads: `finish` removes them.
class Builder {
 public:
  explicit Builder(Stage stage) { shader_.stage = stage; }

  Properties& properties() { return shader_.properties; }
  const Shader& shader() const { return shader_; }

  // Registers. Asking again for a semantic or a value gives the same register.
  Src input(Semantic semantic, unsigned index = 0, Interpolation interpolation = Interpolation::perspective,
            Location location = Location::center);
  Src attribute(unsigned slot) { return input(Semantic::attribute, slot); }
  Dst output(Semantic semantic, unsigned index = 0);
  static Src system_value(SystemValue value) { return {{.file = File::system_value, .index = uint32_t(value)}}; }
  Src constant(unsigned slot);
  /// Lets Op::ldc read at least `size` bytes of a constant buffer.
  void declare_buffer(unsigned buffer, uint32_t size);
  Src sampler(unsigned unit, Sampler declaration);
  Src storage_buffer(unsigned slot, StorageBuffer declaration = {});
  Src image(unsigned slot, Image declaration);
  static Src shared_memory() { return {{.file = File::shared}}; }
  /// The first of `count` consecutive new temporaries.
  Dst temp(unsigned count = 1);
  Src immediate(const Immediate& bits);
  Src imm(float x, float y, float z, float w);
  Src imm(float value) { return imm(value, value, value, value); }
  Src imm_int(uint32_t value) { return immediate({value, value, value, value}); }
  /// The first of consecutive new immediates.
  Src immediates(std::span<const Immediate> table);

  /// Declares that `count` registers from `first` on may be addressed indirectly, and returns the array's number.
  uint16_t array(const Register& first, unsigned count);
  /// `base` moved by the integer `offset.x` at run time, and kept inside `array`.
  Register indirect(Register base, uint16_t array, const Src& offset);
  /// `offset.x` in a form that can be added to an index.
  Address address(const Src& offset);

  /// For the instructions that follow. Returns the one before.
  uint32_t set_origin(uint32_t origin) { return std::exchange(origin_, origin); }
  /// Appends an instruction.
  void emit(Op op, const Dst& dst, std::span<const Src> sources);
  void emit(Op op, const Dst& dst, std::initializer_list<Src> sources) { emit(op, dst, std::span(sources)); }
  /// Appends an instruction that has no result.
  void emit(Op op, const Src& source = {}) { emit(op, {}, {source}); }
  /// Appends an instruction whose result goes to a new temporary.
  Src op(Op op, const Src& a, const Src& b = {}, const Src& c = {});
  Src texture(Op op, const TextureOperands& operands);

  void mov(const Dst& dst, const Src& value) { emit(Op::mov, dst, {value}); }
  Src add(const Src& a, const Src& b) { return op(Op::add, a, b); }
  Src sub(const Src& a, const Src& b) { return op(Op::add, a, -b); }
  Src mul(const Src& a, const Src& b) { return op(Op::mul, a, b); }
  Src mad(const Src& a, const Src& b, const Src& c) { return op(Op::mad, a, b, c); }
  Src div(const Src& a, const Src& b) { return op(Op::div, a, b); }
  Src min(const Src& a, const Src& b) { return op(Op::min, a, b); }
  Src max(const Src& a, const Src& b) { return op(Op::max, a, b); }
  /// weight * a + (1 - weight) * b
  Src lrp(const Src& weight, const Src& a, const Src& b) { return op(Op::lrp, weight, a, b); }
  Src dp3(const Src& a, const Src& b) { return op(Op::dp3, a, b).x(); }
  Src dp4(const Src& a, const Src& b) { return op(Op::dp4, a, b).x(); }
  Src saturate(const Src& value);
  /// The value without modifiers, for an instruction that takes bits.
  Src plain(const Src& value) { return value.absolute || value.negate ? op(Op::mov, value) : value; }
  /// The components of `over` that `mask` names, and the others of `under`.
  Src merge(const Src& under, const Src& over, ComponentMask mask);
  /// A matrix times a vector. Every such product is made here, so that equal inputs give equal bits everywhere.
  Src transform(std::span<const Src> columns, const Src& vector);

  /// Drops the work that no output or effect needs, and hands the shader over.
  Shader finish();

 private:
  struct ImmediateHash {
    size_t operator()(const Immediate& bits) const;
  };

  Shader shader_;
  uint32_t origin_ = 0;
  std::unordered_map<Immediate, uint32_t, ImmediateHash> immediate_indices_;
};

}  // namespace lp::tgsi
