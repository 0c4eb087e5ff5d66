#include "glsl/syntax/includes.h"

#include <utility>

#include "glsl/builtins/availability.h"

namespace lp::glsl {
namespace {

/// Goes from the folder `start` along `path`. Nothing if the path is malformed.
std::optional<std::string> follow(std::string start, std::string_view path) {
  while (!path.empty()) {
    const std::string_view step = take_until(path, '/');
    if (step.empty()) return std::nullopt;
    if (step == "..") {
      if (!start.empty()) start.erase(start.rfind('/'));
    } else if (step != ".") {
      start.append("/").append(step);
    }
  }
  return start;
}

std::optional<NamedString> find_from(const Includes& includes, std::string_view folder, std::string_view path) {
  if (folder.starts_with('/')) folder.remove_prefix(1);
  const std::optional<std::string> start = follow("", folder);
  std::optional<std::string> whole = start ? follow(*start, path) : std::nullopt;
  std::optional<std::string> text = whole ? includes.find(*whole) : std::nullopt;
  if (!whole || !text) return std::nullopt;
  return NamedString{std::move(*whole), std::move(*text)};
}

}  // namespace

std::optional<NamedString> find_include(const Includes& includes, std::string_view path, std::string_view beside) {
  if (path.empty() || path.ends_with('/')) return std::nullopt;
  if (path.starts_with('/')) return find_from(includes, "", path.substr(1));
  if (!beside.empty()) {
    if (auto found = find_from(includes, beside.substr(0, beside.rfind('/')), path)) return found;
  }
  for (const std::string_view folder : includes.search_paths) {
    if (auto found = find_from(includes, folder, path)) return found;
  }
  return std::nullopt;
}

}  // namespace lp::glsl
