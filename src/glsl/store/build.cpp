#include "glsl/store/build.h"

#include <algorithm>

#include "glsl/link/validate.h"
#include "glsl/store/serialize.h"
#include "util/disk_cache.h"
#include "util/options.h"

namespace lp::glsl {
namespace {

ByteWriter start_key(std::string_view kind) {
  ByteWriter key;
  key.text(kind);
  key.word(compiler_id);
  return key;
}

bool is_large(const std::shared_ptr<const Source>& source) { return source->size() >= min_cached_bytes; }

std::unique_ptr<Program> round_trip(const Program& program, std::string& fault) {
  const std::string bytes = serialize(program);
  std::unique_ptr<Program> copy = deserialize(bytes, fault);
  if (copy && serialize(*copy) != bytes) fault = "it changes when it is read back";
  return copy;
}

void link_units(Units units, Build& build) {
  std::vector<const Shader*> shaders;
  for (const auto& unit : units) {
    if (!shaders.emplace_back(unit->result().shader.get())) {
      build.log = unit->result().log();
      return;
    }
  }
  LinkResult result = link(shaders, build.recipe.bindings, build.recipe.support);
  std::string fault;
  if (result.program && debug(Debug::round_trip)) result.program = round_trip(*result.program, fault);
  if (result.program && fault.empty() && debug(Debug::validate)) fault = validate(*result.program);
  build.log = fault.empty() ? std::move(result.log) : "error: invalid linked program: " + fault + "\n";
  if (fault.empty()) build.program = std::move(result.program);
}

}  // namespace

Unit::Unit(std::shared_ptr<const Source> text, const DiskCache* cache) : source(std::move(text)) {
  if (!is_large(source)) cache = nullptr;
  ByteWriter key = start_key("log of a shader that compiles");
  if (cache) write_source(key, *source);
  const std::optional<std::string> known = cache ? cache->find(key.bytes()) : std::nullopt;
  is_compiled_ = known || result().shader;
  log_ = known ? *known : result().log();
  if (cache && !known && is_compiled_) cache->store(key.bytes(), log_);
}

const CompileResult& Unit::result() const {
  // Not std::call_once: an exception that passes through the C library meets another unwinder than ours, and aborts.
  const std::lock_guard lock(mutex_);
  if (!has_result_) {
    const std::vector<std::string_view> strings(source->strings.begin(), source->strings.end());
    result_ = compile(source->stage, strings, source->support);
    has_result_ = true;
  }
  return result_;
}

bool is_worth_caching(const Recipe& recipe) { return std::ranges::any_of(recipe.sources, is_large); }

Build build(Units units, Bindings bindings, Support support, const DiskCache* cache) {
  Build result{.recipe = {.bindings = std::move(bindings), .support = std::move(support)}};
  for (const auto& unit : units) result.recipe.sources.push_back(unit->source);
  if (!cache || !is_worth_caching(result.recipe)) {
    link_units(units, result);
    return result;
  }

  ByteWriter key = start_key("program that links with an empty log");
  write_recipe(key, result.recipe);
  if (std::optional<std::string> bytes = cache->find(key.bytes())) {
    std::string fault;
    result.program = deserialize(*bytes, fault);
    if (result.program) {
      result.cached_ir = std::move(*bytes);
      return result;
    }
  }
  link_units(units, result);
  if (!result.program) return result;
  result.cached_ir = serialize(*result.program);
  if (result.log.empty()) cache->store(key.bytes(), result.cached_ir);
  return result;
}

}  // namespace lp::glsl
