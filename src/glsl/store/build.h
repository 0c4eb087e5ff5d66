#pragma once

// From source to linked program. The driver, the public compiler and program binaries all come this way.

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "glsl/compile.h"
#include "glsl/store/recipe.h"

namespace lp {
class DiskCache;
}

namespace lp::glsl {

std::optional<std::string> preprocess(const Source& source, std::vector<Message>& messages);

/// Adds the named strings that a source includes to it, so that it compiles the same whatever becomes of them.
void gather_includes(Source& source, FunctionRef<std::optional<std::string>(std::string_view path)> find);

/// A shader, and what comes of compiling it. The work waits until an answer needs it, and the cache often has those of
/// `is_compiled` and `log`. Any number of threads may use one.
class Unit {
 public:
  explicit Unit(std::shared_ptr<const Source> text, const DiskCache* cache = nullptr);

  bool is_compiled() const { return verdict().is_compiled; }
  const std::string& log() const { return verdict().log; }
  const CompileResult& result() const { return outcome().result; }
  spirv::Fault spirv_fault() const { return outcome().spirv_fault; }
  /// Whether `result` would return at once.
  bool has_result() const;

  const std::shared_ptr<const Source> source;

 private:
  struct Verdict {
    bool is_compiled = false;
    std::string log;
  };
  struct Outcome {
    CompileResult result;
    spirv::Fault spirv_fault = spirv::Fault::none;
  };

  const Verdict& verdict() const;
  const Outcome& outcome() const;

  const DiskCache* const cache_;
  // Not std::call_once: an exception that passes through the C library meets another unwinder than ours, and aborts.
  mutable std::recursive_mutex mutex_;
  mutable std::optional<Verdict> verdict_;
  mutable std::optional<Outcome> outcome_;
};

using Units = std::span<const std::shared_ptr<const Unit>>;

struct Build {
  std::unique_ptr<Program> program;  ///< Null if there was an error.
  std::string log;
  Recipe recipe;
  /// The serialized program, if there is a cache and this program is worth caching. It keys what is made from it.
  std::string cached_ir;
};

/// Compiles and links the units, unless the cache has the program. If one does not compile, the log is its own.
Build build(Units units, Bindings bindings, Support support, const DiskCache* cache = nullptr);

/// Whether a program of these sources is large enough.
bool is_worth_caching(const Recipe& recipe);

/// Below this much source, a hit saves about as little as a miss costs.
inline constexpr size_t min_cached_bytes = 4096;

}  // namespace lp::glsl
