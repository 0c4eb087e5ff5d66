#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "gallium/pipe/state.h"
#include "util/bits.h"

/// GL state as shader constants: for GLSL's gl_* uniforms, for assembly programs and for fixed function.
namespace lp::gl {

class Context;

enum class StateName : uint8_t {
#define LP_STATE(name, ...) name,
#include "mesa/legacy/fixed/state_variables.def"
#undef LP_STATE
};

/// The parts of the state that change apart from each other.
enum class StateGroup : uint8_t {
  modelview,
  projection,
  other_matrices,
  material,
  lights,
  texturing,
  fog,
  clip_planes,
  points,
  viewport,
  program_parameters,
};
using StateGroups = EnumSet<StateGroup>;

/// One vector of state. state_variables.def says what the fields select.
struct StateVariable {
  StateName name = StateName::modelview;
  uint16_t index = 0;
  uint8_t part = 0;
  bool inverse = false;    ///< Of a matrix.
  bool transpose = false;  ///< Of a matrix: `part` is then a row.
  int8_t component = -1;   ///< If not negative, this component is given in all four.

  bool operator==(const StateVariable&) const = default;
};

/// A slot of constant buffer 0, and the state that fills it.
struct StateLoad {
  StateVariable variable;
  uint32_t slot = 0;
};

/// The groups that have changed since the last call. Such a change also raises Dirty::constants.
StateGroups take_state_changes(Context& ctx);

/// Fills the slots whose variables follow any of `groups`. Returns whether there were any.
bool load_state(Context& ctx, std::span<const StateLoad> loads, std::span<pipe::Bits4> slots,
                StateGroups groups = StateGroups::all());

/// Appends the loads of a built-in GLSL uniform, or of a field of one, from `first_slot` on: one for a scalar or
/// vector, and one for each column of a matrix. `element` is zero unless the uniform is an array, and `field` is
/// empty unless it is a structure. False if there is no such state.
bool append_glsl_state(std::vector<StateLoad>& loads, std::string_view uniform, unsigned element,
                       std::string_view field, uint32_t first_slot);

}  // namespace lp::gl
