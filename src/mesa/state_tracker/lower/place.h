#pragma once

#include <map>
#include <span>
#include <vector>

#include "gallium/tgsi/builder.h"
#include "glsl/ir.h"
#include "glsl/link/buffer_layout.h"

namespace lp::gl::lower {

/// Thrown when a shader passes one of the limits of the lowering.
struct TooLarge {
  const char* what;
};

/// A value: one operand for each scalar, vector, column and sampler in it.
using Slots = std::vector<tgsi::Src>;

/// A number, part of which may be known only at run time.
struct Offset {
  uint32_t fixed = 0;
  tgsi::Src moving;  ///< Absent, or a temporary that is never written again.
};

/// Where a variable, a constant or a part of one lives.
struct Place {
  enum class Kind : uint8_t { registers, constant, buffer };

  Kind kind = Kind::registers;
  const glsl::Type* type = nullptr;
  Offset offset;  ///< Registers from `first`, scalars from `scalars`, or bytes from the start of the buffer.

  tgsi::Src first;  ///< Of the whole variable, whose registers number `register_count`.
  uint32_t register_count = 0;
  const glsl::Scalar* scalars = nullptr;
  Offset buffer;
  const glsl::BufferLayout* layout = nullptr;  ///< For a column, that of its matrix.

  /// The first sampler within has one of these units. `unit_shift` says how far that is past the first of them.
  std::vector<uint32_t> units;
  tgsi::Src unit_shift;

  static Place in_registers(const glsl::Type* type, const tgsi::Src& first) {
    return {.type = type, .first = first, .register_count = type->slots};
  }
  static Place of(const glsl::Constant& constant) {
    return {.kind = Kind::constant, .type = constant.type, .scalars = constant.values.data()};
  }
};

constexpr tgsi::ComponentMask mask_of(unsigned rows) { return tgsi::ComponentMask((1U << rows) - 1); }

/// The type of each slot of a value.
std::vector<const glsl::Type*> slot_types(const glsl::Type* type);

/// Emits the instructions that reach into places.
class Places {
 public:
  explicit Places(tgsi::Builder& b) : b_(b) {}

  Place temporary(const glsl::Type* type);
  Place member(Place place, uint32_t field) const;
  /// An element of an array, or a column.
  Place element(Place place, uint32_t index) const;
  Place element(Place place, const tgsi::Src& index);

  Slots load(const Place& place);
  void store(const Place& place, std::span<const tgsi::Src> value, tgsi::ComponentMask mask = tgsi::mask_xyzw);

  /// Whether anything has been stored in a temporary so far.
  bool was_stored(const tgsi::Register& temp) const { return temp.index < stored_.size() && stored_[temp.index]; }
  /// Throws TooLarge once the shader is.
  void check_size() const;

 private:
  void load_into(Slots& slots, const Place& place);
  tgsi::Src load_from_buffer(const Place& place);
  tgsi::Src operand(const Place& place, uint32_t slot);
  tgsi::Src sum(const Offset& offset);
  void advance(tgsi::Src& moving, const tgsi::Src& index, uint32_t stride);
  Place as_immediates(const Place& constant);

  tgsi::Builder& b_;
  std::map<std::pair<const glsl::Scalar*, const glsl::Type*>, tgsi::Src> tables_;
  std::vector<bool> stored_;
};

}  // namespace lp::gl::lower
