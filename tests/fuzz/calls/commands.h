#pragma once

// An input of this target is a script. Each line is a command and a number for each argument, as in
// "glBindTexture 0xde1 2". The number for a pointer chooses what it points to. Three commands are not GL's: `context`
// starts a new context, `program` links and uses a ready-made program, and `vary` repeats the call before it many times
// with other arguments.

#include <cstdint>
#include <span>
#include <string_view>

#include "mesa/frontend.h"
#include "mesa/gl.h"

namespace lp::fuzz {

/// What an argument is, which decides the values that are likely and those that the application may pass.
enum class Role : uint8_t {
  enumerant,
  bits,
  name,
  integer,
  real,
  amount,  ///< Of memory or work, so it is small.
  bytes,   ///< The size of memory behind a pointer.
  extent,  ///< Small, or too large to be accepted.
  vertex,  ///< Small if it could index the application's memory.
  // The rest are pointers.
  integers,
  amounts,
  reals,
  data,
  output,
  unpacked,  ///< From here to `indirect`, they are offsets while a buffer is bound.
  packed,
  vertices,
  indices,
  index_lists,
  indirect,
  word,
  words,
  shaders,
  assembly,
  sync,
  null,
};

struct Parameter {
  Role role;
  uint8_t element_bytes;  ///< Of what a pointer points to.
  /// A pointer has `factor` elements, times the argument at `counter` unless that is negative. Zero: unknown.
  uint8_t factor;
  int8_t counter;
  bool may_be_null;
  uint16_t group;  ///< Of likely enumerants.
};

struct Argument {
  int64_t integer = 0;
  double real = 0;
  void* pointer = nullptr;
};

struct Command {
  std::string_view name;
  std::span<const Parameter> parameters;
  void* (*call)(gl::Proc proc, const Argument* arguments);  ///< Returns the result only if it is a GLsync.
  unsigned variants;  ///< How many commands differ from it only in the number and type of their values.
};

/// All that the driver implements, sorted by name.
std::span<const Command> commands();
const Command* find_command(std::string_view name);
/// Group 0 has every enumerant that the driver knows.
std::span<const uint32_t> enumerants(unsigned group);

inline constexpr int64_t max_amount = 70;

}  // namespace lp::fuzz
