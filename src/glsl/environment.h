#pragma once

#include <fmt/core.h>

#include <array>
#include <string_view>
#include <vector>

#include "glsl/compile.h"

namespace lp::glsl {

/// Ends a compile whose reason has been logged.
struct Abort {};

/// What every phase of one compile shares: the dialect so far, and the messages.
class Environment {
 public:
  Environment(Stage stage, const Support& support, const Includes* includes = nullptr)
      : stage(stage), support(support), includes(includes) {}

  template <typename... Args>
  void error(Location location, fmt::format_string<Args...> text, Args&&... args) {
    report(Severity::error, location, text, fmt::make_format_args(args...));
  }
  template <typename... Args>
  void warning(Location location, fmt::format_string<Args...> text, Args&&... args) {
    report(Severity::warning, location, text, fmt::make_format_args(args...));
  }
  template <typename... Args>
  [[noreturn]] void fatal(Location location, fmt::format_string<Args...> text, Args&&... args) {
    report(Severity::error, location, text, fmt::make_format_args(args...));
    throw Abort{};
  }
  /// A fault that other compilers accept.
  void warn_unless_strict(Location location, std::string_view text);
  /// One that they accept only in desktop GLSL.
  void tolerate(Location location, std::string_view text);

  /// The argument is a string literal, written as builtins/availability.h explains.
  bool has(std::string_view availability) const;
  /// Logs what `feature` needs, unless the shader has it.
  bool require(Location location, std::string_view feature, std::string_view availability);
  /// Warns if the shader has the word `name` only through an extension whose behavior is `warn`.
  void note_use(Location location, std::string_view name, std::string_view availability);

  bool failed() const { return errors_ != 0; }

  const Stage stage;
  const Support& support;
  const Includes* const includes;  ///< Null: there are no named strings.
  Language language;
  ExtensionSet extensions;
  ExtensionSet warned_extensions;  ///< Those among them whose behavior is `warn`.
  bool all_invariant = false;
  std::vector<Message> messages;

 private:
  /// What `has` has said lately, in one dialect. Each use of a keyword or built-in function asks.
  struct Answers {
    struct Answer {
      const char* availability = nullptr;
      bool holds = false;
    };
    Language language;
    ExtensionSet extensions;
    std::array<Answer, 127> by_address;
  };

  void report(Severity severity, Location location, fmt::string_view text, fmt::format_args args);
  void warn_of_extension(Location location, std::string_view feature, std::string_view availability);

  mutable Answers answers_;
  Location last_error_;
  unsigned errors_ = 0;
  unsigned warnings_ = 0;
};

}  // namespace lp::glsl
