#pragma once

#include <span>
#include <string_view>

#include "gallium/tgsi/shader.h"

/// The words of the text form, for the printer and the parser.
namespace lp::tgsi {

#define LP_TGSI_SPELLING(name) #name,
#define LP_TGSI_SPELLINGS(Type, LIST)                                     \
  inline std::span<const std::string_view> spellings(Type) {              \
    static constexpr std::string_view words[] = {LIST(LP_TGSI_SPELLING)}; \
    return words;                                                         \
  }
#define LP_TGSI_FILES(X) X(_) X(TEMP) X(IN) X(OUT) X(SV) X(CONST) X(IMM) X(SAMP)
#define LP_TGSI_BOOLEANS(X) X(no) X(yes)
LP_TGSI_SPELLINGS(File, LP_TGSI_FILES)
LP_TGSI_SPELLINGS(bool, LP_TGSI_BOOLEANS)
LP_TGSI_SPELLINGS(Stage, LP_TGSI_STAGES)
LP_TGSI_SPELLINGS(Semantic, LP_TGSI_SEMANTICS)
LP_TGSI_SPELLINGS(SystemValue, LP_TGSI_SYSTEM_VALUES)
LP_TGSI_SPELLINGS(Interpolation, LP_TGSI_INTERPOLATIONS)
LP_TGSI_SPELLINGS(Location, LP_TGSI_LOCATIONS)
LP_TGSI_SPELLINGS(TextureTarget, LP_TGSI_TEXTURE_TARGETS)
LP_TGSI_SPELLINGS(ReturnType, LP_TGSI_RETURN_TYPES)
LP_TGSI_SPELLINGS(Primitive, LP_TGSI_PRIMITIVES)
#undef LP_TGSI_BOOLEANS
#undef LP_TGSI_FILES
#undef LP_TGSI_SPELLINGS
#undef LP_TGSI_SPELLING

/// A type whose values are written as words, not as numbers.
template <typename T>
concept Spelled = std::is_enum_v<T> || std::is_same_v<T, bool>;

constexpr std::string_view component_letters = "xyzw";
constexpr std::string_view saturate_suffix = "_SAT";

/// Calls `visit(name, member pointer)` for each field of Properties.
void for_each_property(const auto& visit) {
  visit("clip_distances", &Properties::clip_distances);
  visit("input_primitive", &Properties::input_primitive);
  visit("output_primitive", &Properties::output_primitive);
  visit("max_vertices", &Properties::max_vertices);
  visit("invocations", &Properties::invocations);
  visit("origin_upper_left", &Properties::origin_upper_left);
  visit("pixel_center_integer", &Properties::pixel_center_integer);
  visit("color0_writes_all", &Properties::color0_writes_all);
  visit("early_fragment_tests", &Properties::early_fragment_tests);
}

}  // namespace lp::tgsi
