#include "compiler/source_lines.h"

#include <algorithm>

namespace lp::compiler {
namespace {

/// Takes `word` off the start, with any blanks before it.
bool take(std::string_view& text, std::string_view word) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  if (!text.starts_with(word)) return false;
  text.remove_prefix(word.size());
  return true;
}

bool renumbers(std::string_view line) { return take(line, "#") && take(line, "line"); }

std::vector<std::string_view> split(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    text.remove_prefix(lines.emplace_back(text.substr(0, text.find_first_of("\r\n"))).size());
    text.remove_prefix(text.starts_with("\r\n") || text.starts_with("\n\r") ? 2 : text.empty() ? 0 : 1);
  }
  return lines;
}

}  // namespace

SourceLines::SourceLines(const glsl::Source& source) {
  for (const std::string& text : source.strings) {
    if (std::ranges::any_of(strings_.emplace_back(split(text)), renumbers)) {
      strings_.clear();
      return;
    }
  }
}

std::string_view SourceLines::at(glsl::Location location) const {
  const bool exists = location.string < strings_.size() && location.line - 1 < strings_[location.string].size();
  return exists ? strings_[location.string][location.line - 1] : "";
}

}  // namespace lp::compiler
