#include "glsl/language.h"

#include <fmt/core.h>

#include <algorithm>

namespace lp::glsl {

std::string_view stage_name(Stage stage) {
  constexpr std::string_view names[stage_count] = {
      "vertex", "tessellation control", "tessellation evaluation", "geometry", "fragment", "compute"};
  return names[static_cast<unsigned>(stage)];
}

std::string Language::name() const {
  return fmt::format("GLSL {}{}.{:02}", es ? "ES " : "", version / 100, version % 100);
}

bool is_version(uint64_t number, bool es) {
  constexpr uint16_t desktop_versions[] = {110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460};
  constexpr uint16_t es_versions[] = {100, 300, 310, 320};
  return (es ? std::ranges::count(es_versions, number) : std::ranges::count(desktop_versions, number)) != 0;
}

std::optional<Extension> find_extension(std::string_view name) {
  for (const ExtensionInfo& extension : extension_table) {
    if (extension.name == name) return extension.id;
  }
  return std::nullopt;
}

}  // namespace lp::glsl
