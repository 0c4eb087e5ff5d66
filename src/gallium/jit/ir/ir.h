#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gallium/jit/routine.h"

namespace lp::jit {

/// Words are untyped: an operation decides whether it reads a float or an integer.
enum class Type : uint8_t { none, boolean, word, wide };

enum class Op : uint8_t {
#define LP_JIT_LANEWISE(name, ...) name,
#define LP_JIT_OP(name, ...) name,
#include "gallium/jit/ir/opcodes.def"
#undef LP_JIT_LANEWISE
#undef LP_JIT_OP
};

enum class Role : uint8_t { lanewise, leaf, pure, read, effect, control };
/// `commutative` speaks of the first two arguments.
enum class Law : uint8_t { none, commutative };
/// `inferred`: per-lane if any argument is.
enum class Shape : uint8_t { inferred, uniform, per_lane };

struct OpInfo {
  constexpr OpInfo(std::string_view op_name, std::string_view types, Role op_role, Law op_law, Shape op_shape)
      : name(op_name), signature(types), arity(types.size() - 2), role(op_role), law(op_law), shape(op_shape) {}

  std::string_view name;
  std::string_view signature;
  uint8_t arity;
  Role role;
  Law law;
  Shape shape;
};

inline constexpr OpInfo op_table[] = {
#define LP_JIT_LANEWISE(name, signature, law, ...) {#name, signature, Role::lanewise, Law::law, Shape::inferred},
#define LP_JIT_OP(name, signature, role, shape) {#name, signature, Role::role, Law::none, Shape::shape},
#include "gallium/jit/ir/opcodes.def"
#undef LP_JIT_LANEWISE
#undef LP_JIT_OP
};

constexpr const OpInfo& info(Op op) { return op_table[static_cast<size_t>(op)]; }

/// The type that a letter of a signature stands for.
constexpr Type type_of_letter(char letter, Type own) {
  switch (letter) {
    case 'b': return Type::boolean;
    case 'w': return Type::word;
    case 'q': return Type::wide;
    case 't': return own;
    default: return Type::none;
  }
}

constexpr uint64_t all_ones(Type type) { return type == Type::boolean ? 1 : type == Type::word ? 0xffffffff : ~0ull; }
constexpr uint64_t sign_bit(Type type) { return all_ones(type) ^ (all_ones(type) >> 1); }

/// The `mode` of fround, dround and f2i_rounded.
enum class Rounding : uint8_t { nearest, down, up, zero };
/// The bits of the `mode` of ffma and dfma.
inline constexpr uint8_t negate_addend = 1;
inline constexpr uint8_t negate_product = 2;
/// The bits of the `mode` of interleave.
inline constexpr uint8_t interleave_upper = 1;
inline constexpr uint8_t interleave_pairs = 2;

/// An instruction's position in its function, which also names its result. Zero is none.
using Id = uint32_t;

struct Instr {
  Op op = Op::constant;
  Type type = Type::none;
  uint8_t mode = 0;
  bool invariant = false;  ///< A read of memory that does not change.
  bool per_lane = false;
  std::array<Id, 4> args{};
  uint64_t imm = 0;

  std::span<const Id> arguments() const { return {args.data(), info(op).arity}; }
  std::span<Id> arguments() { return {args.data(), info(op).arity}; }
  Role role() const { return info(op).role; }
  /// Whether it may be merged with an equal one, and placed anywhere after its arguments.
  bool is_movable() const { return role() <= Role::pure || (invariant && op != Op::gather); }
  bool is_jump() const { return op == Op::break_loop || op == Op::continue_loop; }
  bool operator==(const Instr&) const = default;
};

/// Compiling a routine of this size takes seconds and most of a gigabyte.
inline constexpr size_t max_operations = size_t{1} << 21;
/// Throws std::length_error.
[[noreturn, gnu::cold]] void refuse_size();

using LaneConstant = std::array<uint32_t, max_lanes>;

struct Function {
  std::string name;
  Target target;
  std::vector<Instr> code{Instr{}};
  std::vector<LaneConstant> lane_constants;
  uint32_t local_bytes = 0;
  unsigned strands = 1;  ///< Before lowering: the most that a weave has.

  const Instr& operator[](Id id) const { return code[id]; }
  Id size() const { return code.size(); }
  uint32_t all_lanes() const { return (1u << target.lanes) - 1; }
  bool has(Op op) const;
  /// The row of `lane_constants` that holds these elements.
  uint32_t intern(const LaneConstant& elements);
};

std::string print(const Function& function);

/// Checks types, scopes and uniformity in a lowered function. Returns the first fault, or nothing.
std::string validate(const Function& function);

/// Ends the process over a fault in an emitter or in the JIT itself. No input to the driver leads here.
[[noreturn]] void fail(const Function& function, std::string_view cause);

}  // namespace lp::jit
