#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "gallium/jit/routine.h"

namespace lp::jit::x86 {

enum class Bank : uint8_t { general, vector, mask };
inline constexpr std::array all_banks{Bank::general, Bank::vector, Bank::mask};

/// Zero is none. Physical registers come next, and then virtual ones, each of which is set in one place.
using Reg = uint32_t;
/// Physical registers, a bit for each.
using RegSet = uint64_t;

inline constexpr Reg first_mask = 8;
inline constexpr Reg first_general = 16;
inline constexpr Reg first_vector = 32;
inline constexpr Reg first_virtual = 64;

constexpr bool is_physical(Reg reg) { return reg < first_virtual; }
constexpr RegSet bit(Reg physical) { return RegSet{1} << physical; }
constexpr Bank bank_of(Reg physical) {
  return physical >= first_vector ? Bank::vector : physical >= first_general ? Bank::general : Bank::mask;
}
/// As the CPU numbers it within its bank.
constexpr int number_of(Reg physical) {
  return static_cast<int>(physical & (physical >= first_vector ? 31 : physical >= first_general ? 15 : 7));
}

/// The System V calling convention.
namespace abi {
inline constexpr Reg result = first_general + 0;
inline constexpr Reg callee = result;
inline constexpr Reg frame = first_general + 3;
inline constexpr Reg stack = first_general + 4;
inline constexpr std::array<Reg, 5> arguments{first_general + 7, first_general + 6, first_general + 2,
                                              first_general + 1, first_general + 8};
inline constexpr RegSet preserved = RegSet{0xf028} << first_general;
}  // namespace abi

RegSet allocatable(Bank bank, Isa isa);

/// Neighbours are each other's opposites.
enum class Condition : uint8_t { e, ne, l, ge, g, le, b, ae, a, be };
constexpr Condition operator!(Condition condition) { return static_cast<Condition>(static_cast<int>(condition) ^ 1); }

enum class Mnemonic : uint8_t {
#define LP_X86(name, ...) name,
#include "gallium/jit/x86/instructions.def"
#undef LP_X86
};

enum Trait : uint8_t {
  folds = 1,          ///< b may be memory.
  broadcasts_32 = 2,  ///< With AVX-512, that memory may be one element for all lanes.
  broadcasts_64 = 4,  ///< Likewise.
  maskable = 8,       ///< With AVX-512, a mask may choose the words that it writes.
  immediate = 16,     ///< b may be a signed 32-bit constant.
  commutes = 32,      ///< b may change places with a, or with `old` if there is no a.
  effect = 64,        ///< It is needed even if nothing uses its result.
  sets_flags = 128,   ///< For the next instruction, and nothing else.
  words = broadcasts_32 | maskable,
};

inline constexpr uint8_t trait_table[] = {
#define LP_X86(name, traits, ...) traits,
#include "gallium/jit/x86/instructions.def"
#undef LP_X86
};

constexpr bool has(Mnemonic op, Trait trait) { return (trait_table[static_cast<size_t>(op)] & trait) != 0; }

struct Address {
  enum class Space : uint8_t {
    none,
    memory,
    frame,  ///< Locals lie above the frame register, and slots below it.
    pool,
    slot,  ///< Where the virtual register `offset` is spilled.
  };

  Space space = Space::none;
  uint8_t scale = 1;
  bool broadcast = false;
  Reg base = 0;
  Reg index = 0;
  int32_t offset = 0;

  explicit operator bool() const { return space != Space::none; }
  static Address slot_of(Reg value) { return {.space = Space::slot, .offset = static_cast<int32_t>(value)}; }
  Address operator+(int32_t bytes) const { return {space, scale, broadcast, base, index, offset + bytes}; }
};

/// The operands that may change places.
enum class Operand : uint8_t { old, a, b };

struct MachineInstr {
  Mnemonic op;
  uint8_t variant = 0;
  bool wide = false;   ///< General registers and elements have 64 bits.
  uint8_t shrink = 0;  ///< How many times the vectors are halved.
  Reg dst = 0;
  Reg old = 0;  ///< What dst holds beforehand.
  Reg a = 0;
  Reg b = 0;
  Reg c = 0;
  Reg mask = 0;  ///< Of AVX-512. Lanes outside it keep `old`, or else become zero.
  Address address;
  int64_t imm = 0;

  std::array<Reg, 7> sources() const { return {old, a, b, c, mask, address.base, address.index}; }
  Reg& operator[](Operand operand) { return operand == Operand::old ? old : operand == Operand::a ? a : b; }
  /// Swaps two registers, the earlier operand named first, if some form of the instruction then does the same.
  bool exchange(Operand first, Operand second);
};

/// Structured code on virtual registers.
struct Selected {
  Isa isa;
  std::vector<MachineInstr> code;
  std::vector<Bank> banks;  ///< Of every register.
  std::vector<std::byte> pool;
};

using BlockId = uint32_t;
inline constexpr BlockId no_block = ~0u;

/// Straight code on physical registers.
struct Block {
  std::vector<MachineInstr> code;
  Condition condition = Condition::e;
  BlockId taken = no_block;  ///< Where control goes if the condition holds.
  BlockId next = no_block;
  bool aside = false;  ///< It goes after all the others.
};

struct Allocated {
  std::vector<Block> blocks;
  uint32_t slot_bytes = 0;
  bool suspends = false;  ///< The lowest slot is for the address at which to resume.
};

constexpr unsigned vector_bytes(Isa isa) { return isa == Isa::avx512 ? 64 : 32; }

std::string print(const MachineInstr& instr);

}  // namespace lp::jit::x86
