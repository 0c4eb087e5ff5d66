#include "util/options.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "util/log.h"

namespace lp {
namespace {

struct DebugWord {
  Debug flag;
  std::string_view name;
  std::string_view description;
};

constexpr DebugWord debug_words[] = {
#define LP_DEBUG_FLAG(name, description) {Debug::name, #name, description},
#include "util/debug_flags.def"
#undef LP_DEBUG_FLAG
};

std::string_view variable(const char* name) {
  const char* value = secure_getenv(name);
  return value ? value : "";
}

unsigned number(const char* name) {
  const std::string_view text = variable(name);
  unsigned value = 0;
  if (text.empty() || std::from_chars(text.begin(), text.end(), value).ptr == text.end()) return value;
  log(fmt::format("ignoring {}={}: not a whole number", name, text));
  return 0;
}

std::string cache_folder() {
  if (const std::string_view chosen = variable("LANEPIPE_CACHE"); !chosen.empty()) {
    return std::string(chosen == "off" ? "" : chosen);
  }
  if (const std::string_view root = variable("XDG_CACHE_HOME"); root.starts_with('/')) {
    return fmt::format("{}/lanepipe", root);
  }
  const std::string_view home = variable("HOME");
  return home.empty() ? "" : fmt::format("{}/.cache/lanepipe", home);
}

Options read_options() {
  Options result{.debug = parse_debug_flags(variable("LANEPIPE_DEBUG")),
                 .isa = variable("LANEPIPE_ISA"),
                 .threads = number("LANEPIPE_THREADS"),
                 .timeout_ms = number("LANEPIPE_TIMEOUT_MS"),
                 .cache = cache_folder()};
  if (result.debug.has(Debug::help)) {
    for (const DebugWord& word : debug_words) log(fmt::format("{:16}{}", word.name, word.description));
  }
  return result;
}

}  // namespace

DebugFlags parse_debug_flags(std::string_view list) {
  DebugFlags flags;
  while (!list.empty()) {
    const std::string_view name = list.substr(0, list.find_first_of(", "));
    list.remove_prefix(std::min(name.size() + 1, list.size()));
    const DebugWord* word = std::ranges::find(debug_words, name, &DebugWord::name);
    if (word != std::end(debug_words)) {
      flags.set(word->flag);
    } else if (!name.empty()) {
      log(fmt::format("ignoring '{}' in LANEPIPE_DEBUG; 'help' lists the words", name));
    }
  }
  return flags;
}

Options& options() {
  static Options& instance = *new Options(read_options());  // Programs compile and draw in their exit handlers.
  return instance;
}

}  // namespace lp
