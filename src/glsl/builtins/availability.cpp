#include "glsl/builtins/availability.h"

#include <fmt/core.h>

#include <cassert>
#include <cstdint>

namespace lp::glsl {
namespace {

/// The terms of one alternative.
struct Condition {
  bool desktop = true;
  bool es = true;
  bool compatibility = false;
  bool vertex_only = false;
  bool lenient = false;
  uint16_t first = 0;
  uint16_t last = UINT16_MAX;
  const ExtensionInfo* extension = nullptr;

  /// Whether a later version, another profile or an extension could satisfy it.
  bool within_reach(Stage stage, Language language) const {
    return (language.es ? es : desktop) && language.version <= last && (!vertex_only || stage == Stage::vertex);
  }
};

uint16_t version_number(std::string_view digits) {
  return (digits[0] - '0') * 100 + (digits[1] - '0') * 10 + (digits[2] - '0');
}

void add_term(Condition& condition, std::string_view term) {
  if (term == "compat") {
    condition.compatibility = true;
    condition.es = false;
  } else if (term == "lenient") {
    condition.lenient = true;
    condition.es = false;
  } else if (term == "vs") {
    condition.vertex_only = true;
  } else if (term[0] >= 'A' && term[0] <= 'Z') {
    condition.extension =
        std::ranges::find(extension_table, term, [](const ExtensionInfo& row) { return row.name.substr(3); });
    assert(condition.extension != std::end(extension_table));
    condition.desktop &= condition.extension->desktop_version != 0;
    condition.es &= condition.extension->es_version != 0;
  } else {
    const bool es = term[0] == 'e';
    if (es) term.remove_prefix(2);
    (es ? condition.desktop : condition.es) = false;
    condition.first = version_number(term);
    if (term.size() > 3) condition.last = version_number(term.substr(4));
  }
}

Condition take_condition(std::string_view& alternatives) {
  Condition condition;
  for (std::string_view terms = take_until(alternatives, ' '); !terms.empty();)
    add_term(condition, take_until(terms, '+'));
  return condition;
}

/// Removes the list of stages, and tells whether it has `stage`.
bool take_stages(std::string_view& availability, Stage stage) {
  constexpr std::string_view names[stage_count] = {"vs", "tcs", "tes", "gs", "fs", "cs"};
  if (availability.find(':') == std::string_view::npos) return true;
  std::string_view stages = take_until(availability, ':');
  availability.remove_prefix(1);
  while (!stages.empty()) {
    if (take_until(stages, ' ') == names[static_cast<unsigned>(stage)]) return true;
  }
  return false;
}

}  // namespace

bool includes_stage(std::string_view availability, Stage stage) { return take_stages(availability, stage); }

bool is_available(std::string_view availability, Stage stage, Language language, ExtensionSet enabled, bool strict) {
  if (availability == everywhere) return true;
  if (!take_stages(availability, stage)) return false;
  while (!availability.empty()) {
    const Condition condition = take_condition(availability);
    if (condition.within_reach(stage, language) && language.version >= condition.first &&
        !(condition.lenient && strict) && (!condition.compatibility || language.compatibility) &&
        (!condition.extension || enabled.has(condition.extension->id))) {
      return true;
    }
  }
  return false;
}

std::string explain_absence(std::string_view availability, Stage stage, Language language) {
  if (!take_stages(availability, stage)) return fmt::format("is not available in {} shaders", stage_name(stage));
  std::string needs;
  while (!availability.empty()) {
    const Condition condition = take_condition(availability);
    if (!condition.within_reach(stage, language) || condition.lenient) continue;
    if (!needs.empty()) needs += " or ";
    if (condition.extension) {
      needs += condition.extension->name;
    } else if (condition.compatibility && !language.compatibility) {
      needs += "the compatibility profile";
    } else {
      needs += Language{.version = condition.first, .es = language.es}.name();
    }
  }
  if (needs.empty()) return fmt::format("is not available in {}", language.name());
  return fmt::format("needs {}, but this shader is {}", needs, language.name());
}

}  // namespace lp::glsl
