#pragma once

#include <map>
#include <span>
#include <vector>

#include "gallium/tgsi/builder.h"
#include "glsl/ir.h"
#include "glsl/link/buffer_layout.h"
#include "util/function_ref.h"

namespace lp::gl::lower {

/// Thrown when a shader passes one of the limits of the lowering.
struct TooLarge {
  const char* what;
};

/// A value: one operand for each scalar, vector, column and opaque value in it. A 64-bit component takes two words, the
/// low one first, so a vector of more than two takes two operands.
using Slots = std::vector<tgsi::Src>;

/// What one operand of a value holds.
struct SlotShape {
  const glsl::Type* type;  ///< Of the whole scalar, vector or column.
  unsigned first_word;
  unsigned words;
};
std::vector<SlotShape> slot_shapes(const glsl::Type* type);

constexpr tgsi::ComponentMask mask_of(unsigned count) { return tgsi::ComponentMask((1U << count) - 1); }
inline unsigned scalar_words(const glsl::Type* type) { return type->is_64bit() ? 2 : 1; }

/// Has component `from` of `source` at `to`, and the others in their order around it.
tgsi::Src shifted(const tgsi::Src& source, unsigned from, unsigned to);

/// A number, part of which may be known only at run time.
struct Offset {
  uint32_t fixed = 0;
  tgsi::Src moving;  ///< Absent, or a temporary that is never written again.
};

/// An Offset for what instructions can name only by a constant.
struct Choice : Offset {
  std::vector<uint32_t> distances;  ///< What `moving` can be besides 0.
};

/// How an input or output lies in the registers of its semantic.
struct Wiring {
  enum class Spacing : uint8_t {
    packed,      ///< Words lie end to end.
    registers,   ///< Each operand of the value has a register.
    attributes,  ///< Each vector has a register, and words past the fourth are in one of `upper_attributes`.
  };

  tgsi::File file = tgsi::File::input;
  tgsi::Varying varying;  ///< But for its index.
  Spacing spacing = Spacing::packed;
  std::span<const int32_t> upper_attributes;
  bool spans_vertices = false;  ///< The place is an array over them.
  Offset vertex;
};

/// Where a variable, a constant or a part of one lives.
struct Place {
  enum class Kind : uint8_t { registers, constant, varying, constant_buffer, storage_buffer, shared_memory };

  Kind kind = Kind::registers;
  const glsl::Type* type = nullptr;
  Offset offset;  ///< Registers from `first`, scalars from `scalars`, or bytes from the start of the memory.

  tgsi::Src first;  ///< Of the whole variable, whose registers number `register_count`.
  uint32_t register_count = 0;
  const glsl::Scalar* scalars = nullptr;
  Choice where;                                ///< The buffer; or the first word of a varying, counted from register 0.
  const glsl::BufferLayout* layout = nullptr;  ///< Within a matrix, that of the matrix. Atomic counters have none.
  Wiring wiring;

  Choice sampler;  ///< The units of the first sampler and the first image within.
  Choice image;

  static Place in_registers(const glsl::Type* type, const tgsi::Src& first);
  static Place of(const glsl::Constant& constant) {
    return {.kind = Kind::constant, .type = constant.type, .scalars = constant.values.data()};
  }

  bool is_in_memory() const { return kind >= Kind::constant_buffer; }
  /// Whether it is a column, or a component of one, whose components lie a row apart.
  bool is_strided() const { return type->columns == 1 && layout && layout->row_major && layout->stride != 0; }
};

/// Emits the instructions that reach into places.
class Places {
 public:
  explicit Places(tgsi::Builder& b) : b_(b) {}

  Place temporary(const glsl::Type* type);
  static Place member(Place place, uint32_t field);
  /// An element of an array, or a column. In memory, also a component.
  static Place element(Place place, uint32_t index);
  Place element(Place place, const tgsi::Src& index);

  Slots load(const Place& place);
  /// `mask` has a bit for each component of a vector. A varying is left alone where an operand is absent.
  void store(const Place& place, std::span<const tgsi::Src> value, tgsi::ComponentMask mask = tgsi::mask_xyzw);

  /// Runs the code of `act` for the number that is chosen, and gives what that gives.
  tgsi::Src choose(const Choice& choice, FunctionRef<tgsi::Src(uint32_t)> act);
  /// Any instruction on a storage buffer or shared memory, at the start of a place.
  tgsi::Src access(tgsi::Op op, const Place& place, const tgsi::Src& value = {}, const tgsi::Src& expected = {});

  /// Declares every register of a varying.
  void declare(const Place& varying);
  /// A vector of a fragment input, by an instruction of tgsi::Shape::interpolate.
  tgsi::Src interpolate(const Place& input, tgsi::Op op, const tgsi::Src& point);

  /// Whether anything has been stored in a temporary so far.
  bool was_stored(const tgsi::Register& temp) const { return temp.index < stored_.size() && stored_[temp.index]; }
  /// Throws TooLarge once the shader is.
  void check_size() const;

 private:
  /// Visits the operands of a value, each with the place of its whole scalar, vector or column.
  void for_each_slot(const Place& place, FunctionRef<void(const Place&, const SlotShape&)> visit);
  tgsi::Src load_slot(const Place& place, const SlotShape& shape);
  tgsi::Src operand(const Place& place, uint32_t slot);
  void store_in_registers(const Place& place, std::span<const tgsi::Src> value, tgsi::ComponentMask mask);
  tgsi::Src sum(const Offset& offset, uint32_t more = 0);
  void advance(Offset& offset, const tgsi::Src& index, uint32_t stride);
  void widen(Choice& choice, const tgsi::Src& index, uint32_t stride, uint32_t count);
  Place as_immediates(const Place& constant);

  // buffer.cpp
  tgsi::Src on_memory(const Place& place, FunctionRef<tgsi::Src(const tgsi::Src& resource)> act);
  tgsi::Src load_words(const Place& place, uint32_t byte);
  tgsi::Src load_from_memory(const Place& place, const SlotShape& shape);
  void store_in_memory(const Place& place, const SlotShape& shape, tgsi::Src value, tgsi::ComponentMask words);

  // varying.cpp
  using VisitPiece = FunctionRef<void(const tgsi::Register&, unsigned component, unsigned word, unsigned count)>;
  void for_each_piece(const Place& place, uint32_t first_word, const SlotShape& shape, VisitPiece visit);
  tgsi::Src load_varying(const Place& place, const SlotShape& shape, tgsi::Op op = tgsi::Op::mov,
                         const tgsi::Src& point = {});
  void store_varying(const Place& place, const SlotShape& shape, const tgsi::Src& value, tgsi::ComponentMask words);

  tgsi::Builder& b_;
  std::map<std::pair<const glsl::Scalar*, const glsl::Type*>, tgsi::Src> tables_;
  std::vector<bool> stored_;
};

}  // namespace lp::gl::lower
