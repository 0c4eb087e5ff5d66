#include "tools/lanepipe-glslc/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace lp::glslc {
namespace {

constexpr std::string_view bold = "1", red = "1;31", green = "1;32", magenta = "1;35";

/// Control characters in names and shaders must not act on the terminal.
std::string printable(std::string_view text) {
  std::string safe(text);
  std::ranges::replace_if(
      safe, [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7f; }, '?');
  return safe;
}

std::string paint(std::string_view text, std::string_view style, bool color) {
  return color ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
}

std::string headline(std::string_view place, bool is_error, std::string_view text, bool color) {
  return fmt::format("{} {} {}\n", paint(printable(place) + ":", bold, color),
                     is_error ? paint("error:", red, color) : paint("warning:", magenta, color), printable(text));
}

bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

/// Of a very long line, only what is near the column.
std::string excerpt(std::string_view line, size_t column, bool color) {
  constexpr size_t reach = 120;
  size_t first = column > reach ? column - reach : 0;
  size_t end = std::min(column + reach, line.size());
  while (first < column && continues_character(line[first])) ++first;
  while (end < line.size() && continues_character(line[end])) ++end;
  std::string indent;
  for (const char byte : line.substr(first, column - first)) {
    if (!continues_character(byte)) indent += byte == '\t' ? '\t' : ' ';
  }
  return fmt::format("{}\n{}{}\n", printable(line.substr(first, end - first)), indent, paint("^", green, color));
}

/// Names and types are made of identifiers, subscripts and dots, so nothing needs escaping.
std::string resource_json(const lanepipe_resource& resource, lanepipe_interface which) {
  std::string text = fmt::format(R"("name": "{}")", resource.name);
  if (*resource.type != '\0') text += fmt::format(R"(, "type": "{}")", resource.type);
  if (resource.array_size > 0) text += fmt::format(R"(, "array_size": {})", resource.array_size);
  const bool is_in_block = which != LANEPIPE_FEEDBACK_VARYINGS && resource.row_major >= 0;
  const std::pair<const char*, int32_t> numbers[] = {
      {"location", resource.location},
      {"blend_index", resource.blend_index},
      {is_in_block ? "block" : "buffer", resource.buffer},
      {"offset", resource.offset},
      {"array_stride", resource.array_stride},
      {"matrix_stride", resource.matrix_stride},
      {"size", resource.size},
      {"binding", resource.binding > 0 || which != LANEPIPE_UNIFORM_BLOCKS ? resource.binding : -1},
      {"stage", resource.stage}};
  for (const auto& [key, value] : numbers) {
    if (value >= 0) text += fmt::format(R"(, "{}": {})", key, value);
  }
  if (resource.row_major >= 0) text += fmt::format(R"(, "row_major": {})", resource.row_major != 0);
  return "{" + text + "}";
}

}  // namespace

std::string format_message(std::string_view file, const lanepipe_message& message, bool color) {
  const std::string place =
      message.line > 0 ? fmt::format("{}:{}:{}", file, message.line, message.column) : std::string(file);
  const std::string_view line = message.source_line;
  const size_t column = std::min<size_t>(std::max(message.column, 1U) - 1, line.size());
  return headline(place, message.is_error != 0, message.text, color) +
         (line.empty() ? "" : excerpt(line, column, color));
}

std::string format_error(std::string_view text, bool color) { return headline("lanepipe-glslc", true, text, color); }

std::string reflection_json(lanepipe_linker linker) {
  constexpr std::pair<const char*, lanepipe_interface> lists[] = {
      {"attributes", LANEPIPE_ATTRIBUTES},
      {"outputs", LANEPIPE_OUTPUTS},
      {"uniforms", LANEPIPE_UNIFORMS},
      {"uniform_blocks", LANEPIPE_UNIFORM_BLOCKS},
      {"feedback_varyings", LANEPIPE_FEEDBACK_VARYINGS},
      {"buffer_variables", LANEPIPE_BUFFER_VARIABLES},
      {"storage_blocks", LANEPIPE_STORAGE_BLOCKS},
      {"counter_buffers", LANEPIPE_COUNTER_BUFFERS},
      {"subroutines", LANEPIPE_SUBROUTINES},
      {"subroutine_uniforms", LANEPIPE_SUBROUTINE_UNIFORMS}};
  std::string text;
  for (const auto& [key, which] : lists) {
    const lanepipe_resource* resource = nullptr;
    const bool is_optional = which > LANEPIPE_FEEDBACK_VARYINGS;
    if (is_optional && lanepipe_linker_get_resource(linker, which, 0, &resource) != LANEPIPE_OK) continue;
    text += fmt::format("{}\n  \"{}\": [", text.empty() ? "{" : ",", key);
    for (size_t i = 0; lanepipe_linker_get_resource(linker, which, i, &resource) == LANEPIPE_OK; ++i) {
      text += fmt::format("{}\n    {}", i > 0 ? "," : "", resource_json(*resource, which));
    }
    text += resource ? "\n  ]" : "]";
  }
  return text + "\n}\n";
}

}  // namespace lp::glslc
