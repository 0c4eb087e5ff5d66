#pragma once

#include <array>

#include "gallium/jit/value.h"
#include "gallium/tgsi/shader.h"
#include "util/function_ref.h"

namespace lp::driver {

/// One component of a register. A boolean stays a mask until something needs its bits.
class Word {
 public:
  Word() = default;
  Word(jit::U32 bits) : value_(bits.value()) {}
  Word(jit::I32 bits) : value_(bits.value()) {}
  Word(jit::F32 bits) : value_(bits.value()) {}
  Word(jit::Bool mask) : value_(mask.value()), is_mask_(true) {}

  jit::U32 u() const { return is_mask_ ? select(jit::Bool(value_), jit::U32(~0U), jit::U32(0U)) : jit::U32(value_); }
  jit::I32 i() const { return jit::I32(u()); }
  jit::F32 f() const { return jit::as<jit::F32>(u()); }
  jit::Bool mask() const { return is_mask_ ? jit::Bool(value_) : u() != 0U; }

  bool is_constant() const { return value_.builder == nullptr; }
  /// Whether mask() says all that there is to it.
  bool is_boolean() const { return is_mask_ || (is_constant() && (value_.payload == 0 || value_.payload == ~0U)); }

 private:
  jit::Value value_;
  bool is_mask_ = false;
};

using Words = std::array<Word, 4>;
using ReadRegister = FunctionRef<Word(const tgsi::Register&, unsigned component)>;

Word choose(jit::Bool condition, const Word& if_true, const Word& if_false);
/// `element(index)` for an index from 0 to `count` - 1 that may differ between lanes.
Word choose_element(jit::I32 index, uint32_t count, FunctionRef<Word(uint32_t)> element);

/// A component of an operand, after its swizzle and modifiers. An absent operand is zero.
Word read_source(const tgsi::Src& source, unsigned component, ReadRegister read);

/// A register that holds a 64-bit number in xy and again in zw.
Words fill_with(jit::U64 number);

}  // namespace lp::driver
