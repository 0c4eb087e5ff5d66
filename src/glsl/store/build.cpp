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
  if (read.log.starts_with("error: ")) read.log.erase(0, read.log.find(' ') + 1);
  if (read.log.ends_with('\n')) read.log.pop_back();
  if (!result.shader) result.messages.push_back({Severity::error, {}, std::move(read.log)});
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

Unit::Unit(std::shared_ptr<const Source> text, const DiskCache* cache) : source(std::move(text)) {
  if (!is_large(source) || source->spirv) cache = nullptr;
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
    result_ = source->spirv ? read_spirv(*source, spirv_fault_) : compile_glsl(*source);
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
