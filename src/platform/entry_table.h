#pragma once

#include <algorithm>
#include <span>
#include <string_view>

namespace lp::platform {

/// An entry point of a window-system API, as GLVND asks for it.
struct Entry {
  std::string_view name;
  void* function = nullptr;
  void* stub = nullptr;  ///< For the extensions that the loader cannot dispatch: it finds the vendor and calls it.
  int* index = nullptr;  ///< Where the stub keeps the number that the loader gave the entry point.
};

/// An empty entry if there is none of that name.
inline Entry find_entry(std::span<const Entry> entries, std::string_view name) {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? Entry{} : *found;
}

}  // namespace lp::platform
