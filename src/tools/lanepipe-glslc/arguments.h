#pragma once

#include <lanepipe/compiler.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace lp::glslc {

enum ExitCode : int { exit_success = 0, exit_errors = 1, exit_usage = 2 };

/// Ends the program with a message.
struct Failure {
  ExitCode code;
  std::string text;
};

enum class Dump { ir, tgsi, lanes, code };

struct Input {
  std::string path;  ///< "-" for standard input.
  lanepipe_stage stage;
  std::vector<uint32_t> constant_ids;  ///< For SPIR-V, like the next.
  std::vector<uint32_t> constant_values;
};

struct Arguments {
  using Numbers = std::vector<std::pair<std::string, int32_t>>;

  std::vector<Input> inputs;
  lanepipe_profile profile = LANEPIPE_PROFILE_COMPATIBILITY;
  int32_t default_version = 0;
  std::vector<std::pair<std::string, std::string>> defines;
  std::vector<std::pair<std::string, std::string>> includes;  ///< Paths for shaders, and files.
  std::string entry_point = "main";
  std::vector<std::string> disabled_extensions;
  Numbers limits;
  bool strict = false;
  bool warnings_are_errors = false;

  bool preprocess = false;
  bool link = false;
  Numbers attributes;
  std::vector<std::string> feedback;
  std::optional<std::string> output;
  bool reflect = false;
  std::vector<Dump> dumps;
  bool color = false;
};

/// Nothing if all that was asked for was the help or the version, which has then been printed.
std::optional<Arguments> parse_arguments(int argc, char** argv);

}  // namespace lp::glslc
