#pragma once

// Every table of the language says where a row exists with a string such as "fs: 110 es300 OES_standard_derivatives".
//
// Before an optional colon come the stages: vs, tcs, tes, gs, fs, cs. After it come alternatives, of which one must
// hold. Each is one term, or several joined by `+`:
//   130, es300           from that version on        110-130, es100-100   within those versions
//   compat               the compatibility profile   ARB_draw_instanced   the shader has enabled the extension
//   vs, gs, ...          a shader of that stage      lenient              unless strict
//   doubles              a name from features.def
// The empty string holds nowhere.

#include <algorithm>
#include <string>
#include <string_view>

#include "glsl/language.h"

namespace lp::glsl {

inline constexpr std::string_view everywhere = "110 es100";

bool is_available(std::string_view availability, Stage stage, Language language, ExtensionSet enabled, bool strict);
bool includes_stage(std::string_view availability, Stage stage);

/// Finishes a sentence about something that is not available, as in "needs GLSL 1.30".
std::string explain_absence(std::string_view availability, Stage stage, Language language);

/// Removes and returns the text before the first `separator`, or all of it.
inline std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

}  // namespace lp::glsl
