// The command-line compiler: a client of <lanepipe/compiler.h>.

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <exception>
#include <memory>

#include "tools/lanepipe-glslc/arguments.h"
#include "tools/lanepipe-glslc/report.h"
#include "tools/lanepipe-glslc/routine.h"

namespace lp::glslc {
namespace {

constexpr size_t max_file_bytes = size_t{64} << 20;

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, lanepipe_result (*)(Handle)>;
using File = std::unique_ptr<FILE, int (*)(FILE*)>;

/// False for errors in the shaders, which have a log.
bool succeeds(lanepipe_result result) {
  if (result != LANEPIPE_OK && result != LANEPIPE_FAILED) throw Failure{exit_errors, lanepipe_result_text(result)};
  return result == LANEPIPE_OK;
}

void apply_option(lanepipe_result result, const std::string& complaint) {
  if (result == LANEPIPE_BAD_ARGUMENT) throw Failure{exit_usage, complaint};
  succeeds(result);
}

std::string read_file(const std::string& path) {
  const File file =
      path == "-" ? File(stdin, [](FILE*) { return 0; }) : File(std::fopen(path.c_str(), "rb"), std::fclose);
  std::string text;
  char buffer[1 << 16];
  while (const size_t size = file ? std::fread(buffer, 1, sizeof buffer, file.get()) : 0) {
    if (text.append(buffer, size).size() > max_file_bytes) {
      throw Failure{exit_errors, fmt::format("'{}' is larger than the limit of {} MiB", path, max_file_bytes >> 20)};
    }
  }
  if (!file || std::ferror(file.get())) {
    throw Failure{exit_errors, fmt::format("cannot read '{}': {}", path, std::strerror(errno))};
  }
  return text;
}

void write_file(const std::string& path, std::string_view bytes) {
  const File file =
      path == "-" ? File(stdout, [](FILE*) { return 0; }) : File(std::fopen(path.c_str(), "wb"), std::fclose);
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() || std::fflush(file.get()) != 0) {
    throw Failure{exit_errors, fmt::format("cannot write '{}': {}", path, std::strerror(errno))};
  }
}

/// By its magic number, in either byte order.
bool is_spirv(std::string_view bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

void complain(const std::string& text) { std::fputs(text.c_str(), stderr); }

class Job {
 public:
  explicit Job(const Arguments& arguments) : arguments_(arguments) {}

  bool run() {
    bool sound = true;
    for (const Input& input : arguments_.inputs) sound &= compile(input);
    if (!sound) return false;
    if (arguments_.preprocess) {
      write_file(arguments_.output.value_or("-"), preprocessed_);
      return true;
    }
    const auto is_ir = [](Dump level) { return level == Dump::ir; };
    if (arguments_.link || arguments_.reflect || !std::ranges::all_of(arguments_.dumps, is_ir)) return link();
    for (size_t i = 0; !arguments_.dumps.empty() && i < compilers_.size(); ++i) {
      const char* text = nullptr;
      succeeds(lanepipe_compiler_get_ir(compilers_[i].get(), &text));
      write_file("-", text);
    }
    return true;
  }

 private:
  lanepipe_compiler new_compiler(lanepipe_stage stage) {
    lanepipe_compiler compiler = nullptr;
    succeeds(lanepipe_compiler_create(stage, &compiler));
    compilers_.emplace_back(compiler, lanepipe_compiler_destroy);
    apply_option(lanepipe_compiler_set_language(compiler, arguments_.profile, arguments_.default_version),
                 fmt::format("the profile has no GLSL version {}", arguments_.default_version));
    succeeds(lanepipe_compiler_set_strict(compiler, arguments_.strict));
    for (const auto& [name, value] : arguments_.defines) {
      apply_option(lanepipe_compiler_define(compiler, name.c_str(), value.c_str()),
                   fmt::format("-D takes a name and one line; not '{}={}'", name, value));
    }
    for (const auto& [path, file] : arguments_.includes) {
      const std::string absolute = path.starts_with('/') ? path : "/" + path;
      succeeds(lanepipe_compiler_set_include(compiler, absolute.c_str(), read_file(file).c_str()));
    }
    for (const std::string& name : arguments_.disabled_extensions) {
      apply_option(lanepipe_compiler_set_extension(compiler, name.c_str(), 0),
                   fmt::format("there is no extension '{}'", name));
    }
    for (const auto& [name, value] : arguments_.limits) {
      apply_option(lanepipe_compiler_set_limit(compiler, name.c_str(), value),
                   fmt::format("there is no limit '{}' that can be lowered to {}", name, value));
    }
    return compiler;
  }

  lanepipe_result translate(lanepipe_compiler compiler, const Input& input, const std::string& source) {
    const char* const string = source.data();
    const size_t length = source.size();
    if (arguments_.preprocess) {
      const char* expanded = "";
      const lanepipe_result result = lanepipe_compiler_preprocess(compiler, &string, &length, 1, &expanded);
      preprocessed_ += expanded;
      return result;
    }
    if (!is_spirv(source)) return lanepipe_compiler_compile(compiler, &string, &length, 1);
    return lanepipe_compiler_specialize(compiler, string, length, arguments_.entry_point.c_str(),
                                        input.constant_ids.data(), input.constant_values.data(),
                                        input.constant_ids.size());
  }

  bool compile(const Input& input) {
    const lanepipe_compiler compiler = new_compiler(input.stage);
    std::string source;
    try {
      source = read_file(input.path);
    } catch (const Failure& failure) {
      complain(format_error(failure.text, arguments_.color));
      return false;
    }
    bool sound = succeeds(translate(compiler, input, source));
    const lanepipe_message* next = nullptr;
    for (size_t i = 0; lanepipe_compiler_get_message(compiler, i, &next) == LANEPIPE_OK; ++i) {
      lanepipe_message message = *next;
      message.is_error |= arguments_.warnings_are_errors;
      sound &= message.is_error == 0;
      complain(format_message(input.path == "-" ? "<stdin>" : input.path, message, arguments_.color));
    }
    return sound;
  }

  void configure(lanepipe_linker linker) const {
    lanepipe_bindings bindings = nullptr;
    succeeds(lanepipe_bindings_create(&bindings));
    const Owned<lanepipe_bindings> owner(bindings, lanepipe_bindings_destroy);
    for (const auto& [name, slot] : arguments_.attributes) {
      succeeds(lanepipe_bindings_set(bindings, name.c_str(), static_cast<uint32_t>(slot)));
      apply_option(lanepipe_linker_set_bindings(linker, LANEPIPE_ATTRIBUTES, bindings),
                   fmt::format("'{}' cannot be bound to slot {}", name, slot));
    }
    std::vector<const char*> varyings;
    for (const std::string& name : arguments_.feedback) varyings.push_back(name.c_str());
    succeeds(lanepipe_linker_set_feedback(linker, varyings.data(), varyings.size(), 0));
    succeeds(lanepipe_linker_set_partial(linker, !arguments_.link));
  }

  bool link() {
    lanepipe_linker linker = nullptr;
    succeeds(lanepipe_linker_create(&linker));
    const Owned<lanepipe_linker> owner(linker, lanepipe_linker_destroy);
    configure(linker);
    std::vector<lanepipe_compiler> compilers;
    for (const auto& compiler : compilers_) compilers.push_back(compiler.get());
    if (!succeeds(lanepipe_linker_link(linker, compilers.data(), compilers.size(), nullptr, 0))) {
      report_link(linker);
      return false;
    }
    for (const Dump level : arguments_.dumps) dump(linker, level);
    if (arguments_.reflect) write_file("-", reflection_json(linker));
    if (arguments_.output) {
      const void* code = nullptr;
      size_t size = 0;
      succeeds(lanepipe_linker_get_object_code(linker, &code, &size));
      write_file(*arguments_.output, {static_cast<const char*>(code), size});
    }
    return true;
  }

  void report_link(lanepipe_linker linker) const {
    constexpr std::string_view prefix = "error: ";
    const char* log = nullptr;
    succeeds(lanepipe_linker_get_log(linker, &log));
    for (std::string_view rest = log; !rest.empty();) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      complain(format_error(line.substr(line.starts_with(prefix) ? prefix.size() : 0), arguments_.color));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    }
  }

  static void dump(lanepipe_linker linker, Dump level) {
    for (lanepipe_stage stage = LANEPIPE_STAGE_VERTEX; stage <= LANEPIPE_STAGE_COMPUTE; ++stage) {
      const char* text = nullptr;
      const lanepipe_result result =
          (level == Dump::ir ? lanepipe_linker_get_ir : lanepipe_linker_get_tgsi)(linker, stage, &text);
      if (result == LANEPIPE_NOT_FOUND) continue;
      succeeds(result);
      write_file("-", level == Dump::ir || level == Dump::tgsi ? text : routine_listing(text, level));
    }
  }

  const Arguments& arguments_;
  std::vector<Owned<lanepipe_compiler>> compilers_;
  std::string preprocessed_;
};

}  // namespace
}  // namespace lp::glslc

int main(int argc, char** argv) {
  using namespace lp::glslc;
  std::optional<Arguments> arguments;
  try {
    arguments = parse_arguments(argc, argv);
    return !arguments || Job(*arguments).run() ? exit_success : exit_errors;
  } catch (const Failure& failure) {
    complain(format_error(failure.text, arguments && arguments->color));
    if (failure.code == exit_usage) complain("Try 'lanepipe-glslc --help'.\n");
    return failure.code;
  } catch (const std::exception& error) {  // Such as the JIT's refusal of a routine that is too large.
    complain(format_error(error.what(), arguments && arguments->color));
    return exit_errors;
  }
}
