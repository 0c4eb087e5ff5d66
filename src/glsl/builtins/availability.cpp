#include "glsl/builtins/availability.h"

#include <fmt/core.h>

#include <array>
#include <cassert>
#include <cstdint>
#include <span>
#include <vector>

#include "util/function_ref.h"

namespace lp::glsl {
namespace {

constexpr std::string_view stage_words[stage_count] = {"vs", "tcs", "tes", "gs", "fs", "cs"};

struct Feature {
  std::string_view name;
  std::string_view availability;
};

constexpr Feature features[] = {
#define LP_GLSL_FEATURE(name, availability) {#name, availability},
#include "glsl/builtins/features.def"
#undef LP_GLSL_FEATURE
};

/// What one alternative asks for, besides a stage and a dialect.
struct Needs {
  bool compatibility = false;
  bool lenient = false;
  uint16_t version = 0;
  uint8_t extension_count = 0;
  std::array<const ExtensionInfo*, 3> extensions = {};

  std::span<const ExtensionInfo* const> all_extensions() const { return {extensions.data(), extension_count}; }
};

bool is_digit(char c) { return c >= '0' && c <= '9'; }

uint16_t version_number(std::string_view digits) {
  return (digits[0] - '0') * 100 + (digits[1] - '0') * 10 + (digits[2] - '0');
}

const ExtensionInfo* extension_named(std::string_view term) {
  static_assert(std::ranges::is_sorted(extension_table, {}, &ExtensionInfo::name));
  const ExtensionInfo* found =
      std::ranges::lower_bound(extension_table, term, {}, [](const ExtensionInfo& row) { return row.name.substr(3); });
  assert(found != std::end(extension_table) && found->name.ends_with(term));
  return found;
}

/// Finds the alternatives that a later version, another profile or an extension could satisfy.
class Search {
 public:
  /// Returns true to end the search.
  using Visitor = FunctionRef<bool(const Needs&)>;

  Search(Stage stage, Language language) : stage_(stage), language_(language) {}

  bool any(std::string_view alternatives, const Needs& so_far, Visitor visit) const {
    while (!alternatives.empty()) {
      if (all(take_until(alternatives, ' '), so_far, visit)) return true;
    }
    return false;
  }

 private:
  bool all(std::string_view terms, Needs needs, Visitor visit) const {
    while (!terms.empty()) {
      const std::string_view term = take_until(terms, '+');
      const bool is_word = term[0] >= 'a' && !is_digit(term[std::min<size_t>(2, term.size() - 1)]);
      if (const Feature* feature = is_word ? std::ranges::find(features, term, &Feature::name) : std::end(features);
          feature != std::end(features)) {
        return any(feature->availability, needs, [&](const Needs& more) { return all(terms, more, visit); });
      }
      if (!(is_word ? add_word(needs, term) : add_version_or_extension(needs, term))) return false;
    }
    return visit(needs);
  }

  // These two return whether the term is within reach.

  bool add_word(Needs& needs, std::string_view term) const {
    if (term == "compat" || term == "lenient") {
      (term == "compat" ? needs.compatibility : needs.lenient) = true;
      return term == "lenient" || !language_.es;
    }
    assert(std::ranges::count(stage_words, term) == 1);
    return term == stage_words[static_cast<unsigned>(stage_)];
  }

  bool add_version_or_extension(Needs& needs, std::string_view term) const {
    if (term[0] >= 'A' && term[0] <= 'Z') {
      const ExtensionInfo* extension = needs.extensions.at(needs.extension_count++) = extension_named(term);
      const uint16_t first = language_.es ? extension->es_version : extension->desktop_version;
      needs.version = std::max(needs.version, first);
      return first != 0;
    }
    const bool es = term[0] == 'e';
    if (es) term.remove_prefix(2);
    needs.version = std::max(needs.version, version_number(term));
    return es == language_.es && (term.size() == 3 || language_.version <= version_number(term.substr(4)));
  }

  Stage stage_;
  Language language_;
};

/// Removes the list of stages, and tells whether it has `stage`.
bool take_stages(std::string_view& availability, Stage stage) {
  if (availability.find(':') == std::string_view::npos) return true;
  std::string_view stages = take_until(availability, ':');
  availability.remove_prefix(1);
  while (!stages.empty()) {
    if (take_until(stages, ' ') == stage_words[static_cast<unsigned>(stage)]) return true;
  }
  return false;
}

std::string spell(const Needs& needs, Language language) {
  std::string text;
  for (const ExtensionInfo* extension : needs.all_extensions())
    text.append(text.empty() ? "" : " with ").append(extension->name);
  if (!text.empty() && needs.version <= language.version) return text;
  if (!text.empty()) text += " with ";
  if (needs.compatibility && !language.compatibility) return text + "the compatibility profile";
  return text + Language{.version = needs.version, .es = language.es}.name();
}

}  // namespace

bool includes_stage(std::string_view availability, Stage stage) { return take_stages(availability, stage); }

bool is_available(std::string_view availability, Stage stage, Language language, ExtensionSet enabled, bool strict) {
  if (availability == everywhere) return true;
  const auto is_met = [&](const Needs& needs) {
    return language.version >= needs.version && !(needs.lenient && strict) &&
           (!needs.compatibility || language.compatibility) &&
           std::ranges::all_of(needs.all_extensions(), [&](const ExtensionInfo* row) { return enabled.has(row->id); });
  };
  return take_stages(availability, stage) && Search(stage, language).any(availability, {}, is_met);
}

std::string explain_absence(std::string_view availability, Stage stage, Language language) {
  if (!take_stages(availability, stage)) return fmt::format("is not available in {} shaders", stage_name(stage));
  std::vector<std::string> ways;
  Search(stage, language).any(availability, {}, [&](const Needs& needs) {
    if (std::string way = spell(needs, language); !needs.lenient && std::ranges::count(ways, way) == 0)
      ways.push_back(std::move(way));
    return false;
  });
  if (ways.empty()) return fmt::format("is not available in {}", language.name());
  std::string text;
  for (const std::string& way : ways) text.append(text.empty() ? "" : " or ").append(way);
  return fmt::format("needs {}, but this shader is {}", text, language.name());
}

}  // namespace lp::glsl
