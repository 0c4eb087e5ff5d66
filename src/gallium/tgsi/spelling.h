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
#define LP_TGSI_FILES(X) X(_) X(TEMP) X(IN) X(OUT) X(SV) X(CONST) X(IMM) X(SAMP) X(BUF) X(IMG) X(SHARED)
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
LP_TGSI_SPELLINGS(TessDomain, LP_TGSI_TESS_DOMAINS)
LP_TGSI_SPELLINGS(TessSpacing, LP_TGSI_TESS_SPACINGS)
#undef LP_TGSI_BOOLEANS
#undef LP_TGSI_FILES
#undef LP_TGSI_SPELLINGS
#undef LP_TGSI_SPELLING

inline std::span<const std::string_view> spellings(format::Format /*format*/) {
  static constexpr std::string_view words[] = {
      "none",
#define LP_FORMAT(name, ...) #name,
#define LP_COMPRESSED_FORMAT LP_FORMAT
#include "gallium/format/formats.def"
#undef LP_COMPRESSED_FORMAT
#undef LP_FORMAT
  };
  return words;
}

/// A type whose values are written as words, not as numbers.
template <typename T>
concept Spelled = std::is_enum_v<T> || std::is_same_v<T, bool>;

constexpr std::string_view component_letters = "xyzw";
constexpr std::string_view saturate_suffix = "_SAT";

/// Calls `visit(name, member pointer)` for each field of Properties.
void for_each_property(const auto& visit) {
  visit("clip_distances", &Properties::clip_distances);
  visit("cull_distances", &Properties::cull_distances);
  visit("patch_vertices", &Properties::patch_vertices);
  visit("domain", &Properties::domain);
  visit("spacing", &Properties::spacing);
  visit("clockwise", &Properties::clockwise);
  visit("point_mode", &Properties::point_mode);
  visit("input_primitive", &Properties::input_primitive);
  visit("output_primitive", &Properties::output_primitive);
  visit("max_vertices", &Properties::max_vertices);
  visit("invocations", &Properties::invocations);
  visit("origin_upper_left", &Properties::origin_upper_left);
  visit("pixel_center_integer", &Properties::pixel_center_integer);
  visit("color0_writes_all", &Properties::color0_writes_all);
  visit("early_fragment_tests", &Properties::early_fragment_tests);
  visit("post_depth_coverage", &Properties::post_depth_coverage);
  visit("group_width", &Properties::group_width);
  visit("group_height", &Properties::group_height);
  visit("group_depth", &Properties::group_depth);
  visit("shared_size", &Properties::shared_size);
}

}  // namespace lp::tgsi
