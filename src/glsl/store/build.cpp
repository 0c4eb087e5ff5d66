#include "glsl/store/build.h"

#include <algorithm>

#include "glsl/link/validate.h"
#include "glsl/store/serialize.h"
#include "util/disk_cache.h"
#include "util/options.h"

namespace lp::glsl {
namespace {

ByteWriter start_key(std::string_view kind, const Support& support) {
  ByteWriter key;
  key.text(kind);
  key.word(compiler_id);
  key.number(support.from_binary);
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
  const auto is_spirv = [](const auto& unit) { return unit->source->spirv.has_value(); };
  const bool from_spirv = std::ranges::any_of(units, is_spirv);
  if (from_spirv && !std::ranges::all_of(units, is_spirv)) {
    build.log = "error: GLSL and SPIR-V cannot be linked together\n";
    return;
  }
  LinkResult result = link(shaders, build.recipe.bindings, build.recipe.support, from_spirv);
  std::string fault;
  if (result.program && debug(Debug::round_trip)) result.program = round_trip(*result.program, fault);
  // A module is checked less closely than GLSL is.
  if (result.program && fault.empty() && (from_spirv || debug(Debug::validate))) fault = validate(*result.program);
  build.log = fault.empty() ? std::move(result.log) : "error: invalid linked program: " + fault + "\n";
  if (fault.empty()) build.program = std::move(result.program);
}

CompileResult read_spirv(const Source& source, spirv::Fault& fault) {
  spirv::Result read = spirv::read(source.stage, source.strings[0], source.spirv->entry_point, source.spirv->constants);
  fault = read.fault;
  CompileResult result{std::move(read.shader)};
  if (!result.shader) result.messages.push_back({Severity::error, {}, std::move(read.reason)});
  return result;
}

/// Calls `use` with the strings of a source, and with the named strings that it has.
template <typename Use>
auto with_includes(const Source& source, const Use& use) {
  const auto find = [&](std::string_view path) {
    const auto found = source.includes.find(path);
    return found == source.includes.end() ? std::nullopt : std::optional(found->second);
  };
  const Includes includes{find, source.search_paths};
  return use(std::vector<std::string_view>(source.strings.begin(), source.strings.end()), includes);
}

CompileResult compile_glsl(const Source& source) {
  return with_includes(source, [&](const auto& strings, const Includes& includes) {
    return compile(source.stage, strings, source.support, &includes);
  });
}

}  // namespace

std::optional<std::string> preprocess(const Source& source, std::vector<Message>& messages) {
  return with_includes(source, [&](const auto& strings, const Includes& includes) {
    return preprocess(source.stage, strings, source.support, messages, &includes);
  });
}

void gather_includes(Source& source, FunctionRef<std::optional<std::string>(std::string_view path)> find) {
  const auto find_and_keep = [&](std::string_view path) {
    std::optional<std::string> text = find(path);
    if (text) source.includes.try_emplace(std::string(path), *text);
    return text;
  };
  const Includes includes{find_and_keep, source.search_paths};
  const std::vector<std::string_view> strings(source.strings.begin(), source.strings.end());
  std::vector<Message> ignored;  // The compiler will meet them again.
  preprocess(source.stage, strings, source.support, ignored, &includes);
}

Unit::Unit(std::shared_ptr<const Source> text, const DiskCache* cache)
    : source(std::move(text)), cache_(is_large(source) && !source->spirv ? cache : nullptr) {}

bool Unit::has_result() const {
  const std::lock_guard lock(mutex_);
  return outcome_.has_value();
}

const Unit::Verdict& Unit::verdict() const {
  const std::lock_guard lock(mutex_);
  if (verdict_) return *verdict_;
  if (!cache_) return verdict_.emplace(Verdict{result().shader != nullptr, result().log()});
  ByteWriter key = start_key("log of a shader that compiles", source->support);
  write_source(key, *source);
  if (std::optional<std::string> log = cache_->find(key.bytes()))
    return verdict_.emplace(Verdict{true, std::move(*log)});
  Verdict found{result().shader != nullptr, result().log()};
  if (found.is_compiled) cache_->store(key.bytes(), found.log);
  return verdict_.emplace(std::move(found));
}

const Unit::Outcome& Unit::outcome() const {
  const std::lock_guard lock(mutex_);
  if (outcome_) return *outcome_;
  Outcome made;
  made.result = source->spirv ? read_spirv(*source, made.spirv_fault) : compile_glsl(*source);
  return outcome_.emplace(std::move(made));
}

bool is_worth_caching(const Recipe& recipe) { return std::ranges::any_of(recipe.sources, is_large); }

Build build(Units units, Bindings bindings, Support support, const DiskCache* cache) {
  Build result{.recipe = {.bindings = std::move(bindings), .support = std::move(support)}};
  for (const auto& unit : units) result.recipe.sources.push_back(unit->source);
  if (!cache || !is_worth_caching(result.recipe)) {
    link_units(units, result);
    return result;
  }

  ByteWriter key = start_key("program that links with an empty log", result.recipe.support);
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
