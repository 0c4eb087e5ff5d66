#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "glsl/ir.h"
#include "glsl/language.h"
#include "util/function_ref.h"

namespace lp::glsl {

enum class Severity : uint8_t { warning, error };

struct Message {
  Severity severity;
  Location location;
  std::string text;
};

struct CompileResult {
  std::shared_ptr<const Shader> shader;  ///< Null if there was an error. It does not refer to the sources.
  std::vector<Message> messages;

  /// One line for each message, as in "0:12(5): error: ...", which is string, line and column.
  std::string log() const;
};

/// Where `#include` looks (ARB_shading_language_include).
struct Includes {
  /// The named string at an absolute path that has no `.`, `..` or `//`; or nothing.
  FunctionRef<std::optional<std::string>(std::string_view path)> find;
  std::span<const std::string> search_paths;  ///< Absolute.
};

/// Compiles the concatenation of `sources`. Any number of threads may do so at once.
CompileResult compile(Stage stage, std::span<const std::string_view> sources, const Support& support,
                      const Includes* includes = nullptr);

/// The text with its macros and includes expanded, and with only the directives that still matter. Nothing if there is
/// an error.
std::optional<std::string> preprocess(Stage stage, std::span<const std::string_view> sources, const Support& support,
                                      std::vector<Message>& messages, const Includes* includes = nullptr);

}  // namespace lp::glsl
