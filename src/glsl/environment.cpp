#include "glsl/environment.h"

#include "glsl/bounds.h"
#include "glsl/builtins/availability.h"

namespace lp::glsl {
namespace {

bool same_place(Location a, Location b) { return a.line == b.line && a.string == b.string && a.column == b.column; }

}  // namespace

void Environment::report(Severity severity, Location location, fmt::string_view text, fmt::format_args args) {
  // Two errors at one place are two views of one mistake.
  if (severity == Severity::error && failed() && same_place(last_error_, location)) return;
  if (severity == Severity::error) last_error_ = location;
  if (severity == Severity::warning && ++warnings_ > max_messages) return;
  if (severity == Severity::error && ++errors_ > max_messages) {
    messages.push_back({severity, location, "too many errors"});
    throw Abort{};
  }
  messages.push_back({severity, location, fmt::vformat(text, args)});
}

void Environment::warn_unless_strict(Location location, std::string_view text) {
  report(support.strict ? Severity::error : Severity::warning, location, "{}", fmt::make_format_args(text));
}

void Environment::tolerate(Location location, std::string_view text) {
  if (language.es) return error(location, "{}", text);
  warn_unless_strict(location, text);
}

bool Environment::has(std::string_view availability) const {
  if (answers_.language != language || answers_.extensions != extensions) answers_ = {language, extensions};
  Answers::Answer& answer =
      answers_.by_address[reinterpret_cast<uintptr_t>(availability.data()) % answers_.by_address.size()];
  if (answer.availability != availability.data())
    answer = {availability.data(), is_available(availability, stage, language, extensions, support.strict)};
  return answer.holds;
}

bool Environment::require(Location location, std::string_view feature, std::string_view availability) {
  if (!has(availability)) {
    error(location, "{} {}", feature, explain_absence(availability, stage, language));
    return false;
  }
  if (warned_extensions.any()) warn_of_extension(location, feature, availability);
  return true;
}

void Environment::note_use(Location location, std::string_view name, std::string_view availability) {
  if (warned_extensions.any()) warn_of_extension(location, fmt::format("`{}`", name), availability);
}

void Environment::warn_of_extension(Location location, std::string_view feature, std::string_view availability) {
  ExtensionSet enabled = extensions;
  for (const ExtensionInfo& extension : extension_table) {
    if (warned_extensions.has(extension.id)) enabled.set(extension.id, false);
  }
  if (is_available(availability, stage, language, enabled, support.strict)) return;
  for (const ExtensionInfo& extension : extension_table) {
    if (warned_extensions.has(extension.id) &&
        is_available(availability, stage, language, enabled | ExtensionSet{extension.id}, support.strict)) {
      return warning(location, "{} uses the extension {}", feature, extension.name);
    }
  }
}

}  // namespace lp::glsl
