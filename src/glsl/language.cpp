#include "glsl/language.h"

#include <fmt/core.h>

namespace lp::glsl {

std::string_view stage_name(Stage stage) {
  constexpr std::string_view names[stage_count] = {
      "vertex", "tessellation control", "tessellation evaluation", "geometry", "fragment", "compute"};
  return names[static_cast<unsigned>(stage)];
}

std::string Language::name() const {
  return fmt::format("GLSL {}{}.{:02}", es ? "ES " : "", version / 100, version % 100);
}

std::optional<Extension> find_extension(std::string_view name) {
  for (const ExtensionInfo& extension : extension_table) {
    if (extension.name == name) return extension.id;
  }
  return std::nullopt;
}

}  // namespace lp::glsl
