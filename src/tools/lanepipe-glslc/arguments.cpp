#include "tools/lanepipe-glslc/arguments.h"

#include <sys/stat.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <string_view>

#include "util/version.h"

namespace lp::glslc {
namespace {

using Words = std::vector<std::string>;

template <typename T>
using Choices = std::vector<std::pair<std::string_view, T>>;

const Choices<lanepipe_stage> stages{{"vertex", LANEPIPE_STAGE_VERTEX},
                                     {"vert", LANEPIPE_STAGE_VERTEX},
                                     {"vs", LANEPIPE_STAGE_VERTEX},
                                     {"vsh", LANEPIPE_STAGE_VERTEX},
                                     {"control", LANEPIPE_STAGE_TESS_CONTROL},
                                     {"tesc", LANEPIPE_STAGE_TESS_CONTROL},
                                     {"tcs", LANEPIPE_STAGE_TESS_CONTROL},
                                     {"evaluation", LANEPIPE_STAGE_TESS_EVALUATION},
                                     {"tese", LANEPIPE_STAGE_TESS_EVALUATION},
                                     {"tes", LANEPIPE_STAGE_TESS_EVALUATION},
                                     {"geometry", LANEPIPE_STAGE_GEOMETRY},
                                     {"geom", LANEPIPE_STAGE_GEOMETRY},
                                     {"gs", LANEPIPE_STAGE_GEOMETRY},
                                     {"gsh", LANEPIPE_STAGE_GEOMETRY},
                                     {"fragment", LANEPIPE_STAGE_FRAGMENT},
                                     {"frag", LANEPIPE_STAGE_FRAGMENT},
                                     {"fs", LANEPIPE_STAGE_FRAGMENT},
                                     {"fsh", LANEPIPE_STAGE_FRAGMENT},
                                     {"compute", LANEPIPE_STAGE_COMPUTE},
                                     {"comp", LANEPIPE_STAGE_COMPUTE},
                                     {"cs", LANEPIPE_STAGE_COMPUTE}};
const Choices<lanepipe_profile> profiles{
    {"compatibility", LANEPIPE_PROFILE_COMPATIBILITY}, {"core", LANEPIPE_PROFILE_CORE}, {"es", LANEPIPE_PROFILE_ES}};
const Choices<Dump> dumps{{"ir", Dump::ir}, {"tgsi", Dump::tgsi}, {"lanes", Dump::lanes}, {"code", Dump::code}};

template <typename T>
T choose(const Choices<T>& choices, const std::string& word, const std::string& option) {
  std::string names;
  for (const auto& [name, value] : choices) {
    if (name == word) return value;
    names.append(names.empty() ? "" : ", ").append(name);
  }
  throw Failure{exit_usage, option + " takes one of " + names + "; not '" + word + "'"};
}

lanepipe_stage stage_by_suffix(const std::string& path) {
  std::string lower_case = path;
  for (char& letter : lower_case) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  std::string_view stem = lower_case;
  if (stem.ends_with(".glsl") || stem.ends_with(".spv")) stem = stem.substr(0, stem.rfind('.'));
  for (const auto& [suffix, stage] : stages) {
    if (stem.ends_with("." + std::string(suffix))) return stage;
  }
  const std::string subject = path == "-" ? "standard input" : "'" + path + "'";
  throw Failure{exit_usage, "the stage of " + subject + " is not known: give --stage, or a suffix such as .frag"};
}

std::pair<std::string, std::string> split(const std::string& word, const std::string& default_value) {
  const size_t sign = word.find('=');
  return {word.substr(0, sign), sign == word.npos ? default_value : word.substr(sign + 1)};
}

Arguments::Numbers to_numbers(const Words& words, const std::string& option) {
  Arguments::Numbers numbers;
  for (const std::string& word : words) {
    const auto [name, digits] = split(word, "");
    int32_t& value = numbers.emplace_back(name, 0).second;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || *end != '\0')
      throw Failure{exit_usage, option + " takes NAME=NUMBER; not '" + word + "'"};
  }
  return numbers;
}

bool terminal_has_color() {
  const char* unwanted = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) && !(unwanted && *unwanted) && !(terminal && std::string_view(terminal) == "dumb");
}

/// The options as they were typed.
struct Typed {
  Words files, stage, profile, defines, includes, constants, limits, warnings, attributes, output, dumps, color;
};

void declare(CLI::App& app, Typed& typed, Arguments& arguments) {
  const auto option = [&](const char* names, Words& values, const char* value_name, const char* help) {
    return app.add_option(names, values, help)->option_text(value_name)->allow_extra_args(false);
  };
  app.set_version_flag("--version", "lanepipe-glslc " LP_VERSION);
  app.add_option("FILE", typed.files, "Shaders, such as a.vert, a.geom and a.frag; - or none is standard input")
      ->type_name("");
  option("-S,--stage", typed.stage, "STAGE",
         "vertex, control, evaluation, geometry, fragment or compute; by default, as the suffix says");
  option("--profile", typed.profile, "PROFILE", "The context to compile for: compatibility (default), core or es");
  app.add_option("--std", arguments.default_version, "The version of shaders without #version, such as 330")
      ->option_text("VERSION");
  option("-D", typed.defines, "NAME[=VALUE]", "Define a macro; by default as 1");
  option("--include", typed.includes, "PATH[=FILE]", "Let shaders #include a file by this path");
  app.add_option("--entry", arguments.entry_point, "The entry point of SPIR-V modules; by default main")
      ->option_text("NAME");
  option("--constant", typed.constants, "[STAGE:]ID=NUMBER", "Give a specialisation constant of SPIR-V these bits");
  option("--disable", arguments.disabled_extensions, "EXTENSION", "Do not offer this extension, or all of them");
  option("--limit", typed.limits, "NAME=NUMBER", "Lower a limit, such as gl_MaxDrawBuffers=4");
  app.add_flag("--strict", arguments.strict, "Refuse the mistakes that desktop drivers commonly accept");
  option("-W", typed.warnings, "error", "Treat warnings as errors");
  CLI::Option* preprocess = app.add_flag("-E", arguments.preprocess, "Only preprocess");
  const auto of_link = {
      app.add_flag("--link", arguments.link, "Link the shaders as one program"),
      option("--bind", typed.attributes, "NAME=SLOT", "Link, and bind a vertex attribute"),
      option("--feedback", arguments.feedback, "NAME", "Link, and record a varying with transform feedback"),
      app.add_flag("--reflect", arguments.reflect, "Print the attributes, outputs, uniforms, blocks and so on as JSON"),
      option("--dump", typed.dumps, "LEVEL",
             "Print GLSL IR (ir), TGSI (tgsi), lane IR (lanes) or machine code (code)")};
  app.callback([=, of_link = std::vector(of_link)] {
    for (const CLI::Option* other : of_link) {
      if (*preprocess && *other) throw Failure{exit_usage, "-E cannot go with " + other->get_name()};
    }
  });
  option("-o,--output", typed.output, "FILE", "Link, and write the program binary here; with -E, the text");
  option("--color", typed.color, "WHEN", "Colour the messages: auto (default), always or never");
  app.footer("Exit status: 0 for success, 1 for errors in shaders or files, 2 for a wrong command line.");
}

bool is_same_file(const std::string& a, const std::string& b) {
  struct stat first {};
  struct stat second {};
  return stat(a.c_str(), &first) == 0 && stat(b.c_str(), &second) == 0 && S_ISREG(first.st_mode) &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

void add_constants(Input& input, const Words& words) {
  for (const auto& [name, value] : to_numbers(words, "--constant")) {
    const size_t colon = name.find(':');
    const bool has_stage = colon != name.npos;
    if (has_stage && choose(stages, name.substr(0, colon), "--constant") != input.stage) continue;
    uint32_t& id = input.constant_ids.emplace_back();
    const auto [end, error] = std::from_chars(name.data() + (has_stage ? colon + 1 : 0), name.data() + name.size(), id);
    if (error != std::errc() || *end != '\0')
      throw Failure{exit_usage, "'" + name + "' is not the number of a constant"};
    input.constant_values.push_back(static_cast<uint32_t>(value));
  }
}

void interpret(const Typed& typed, Arguments& arguments) {
  for (const std::string& word : typed.profile) arguments.profile = choose(profiles, word, "--profile");
  for (const std::string& word : typed.defines) arguments.defines.push_back(split(word, "1"));
  for (const std::string& word : typed.warnings)
    arguments.warnings_are_errors = choose<bool>({{"error", true}}, word, "-W");
  for (const std::string& word : typed.dumps) arguments.dumps.push_back(choose(dumps, word, "--dump"));
  for (const std::string& word : typed.includes) arguments.includes.push_back(split(word, word));
  arguments.limits = to_numbers(typed.limits, "--limit");
  arguments.attributes = to_numbers(typed.attributes, "--bind");
  if (!typed.output.empty()) arguments.output = typed.output.back();
  arguments.link |=
      (arguments.output && !arguments.preprocess) || !typed.attributes.empty() || !arguments.feedback.empty();
  arguments.color = choose<bool>({{"auto", terminal_has_color()}, {"always", true}, {"never", false}},
                                 typed.color.empty() ? "auto" : typed.color.back(), "--color");
  if (arguments.output == "-" && (arguments.reflect || !arguments.dumps.empty())) {
    throw Failure{exit_usage, "the program binary and text cannot both go to standard output"};
  }
  for (const std::string& path : typed.files.empty() ? Words{"-"} : typed.files) {
    const lanepipe_stage stage =
        typed.stage.empty() ? stage_by_suffix(path) : choose(stages, typed.stage.back(), "--stage");
    if (arguments.output && is_same_file(path, *arguments.output)) {
      throw Failure{exit_usage, "the output would overwrite the shader '" + path + "'"};
    }
    add_constants(arguments.inputs.emplace_back(Input{path, stage}), typed.constants);
  }
}

}  // namespace

std::optional<Arguments> parse_arguments(int argc, char** argv) {
  CLI::App app("Checks, compiles and links GLSL shaders as the lanepipe driver does.", "lanepipe-glslc");
  Typed typed;
  Arguments arguments;
  declare(app, typed, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw Failure{exit_usage, error.what()};
  }
  interpret(typed, arguments);
  return arguments;
}

}  // namespace lp::glslc
