// Compilers and libraries.

#include "compiler/compiler.h"

#include <fmt/core.h>

#include "compiler/source_lines.h"
#include "glsl/print.h"

using namespace lp;
using namespace lp::compiler;

namespace {

static_assert(LANEPIPE_PROFILE_CORE == static_cast<int>(glsl::Api::core) &&
              LANEPIPE_PROFILE_ES == static_cast<int>(glsl::Api::es));

const char* keep(Compiler& compiler, std::string_view text) { return compiler.texts.make<std::string>(text)->c_str(); }

void forget_last(Compiler& compiler) {
  compiler.unit = nullptr;
  compiler.log.clear();
  compiler.messages.clear();
  compiler.texts.reset();
}

/// Also forgets the last compile, once the arguments are known to be sound.
std::shared_ptr<const glsl::Source> start(Compiler& compiler, const char* const* strings, const size_t* lengths,
                                          size_t count) {
  auto source = std::make_shared<glsl::Source>(glsl::Source{compiler.stage, {}, compiler.support});
  for (size_t i = 0; i < count; ++i) {
    expect(strings && strings[i]);
    source->strings.emplace_back(lengths ? std::string_view(strings[i], lengths[i]) : std::string_view(strings[i]));
  }
  for (const auto& [name, definition] : compiler.defines) source->support.defines.push_back(definition);
  if (!compiler.includes.empty()) {
    source->search_paths = {"/"};
    glsl::gather_includes(*source, [&](std::string_view path) {
      const auto found = compiler.includes.find(path);
      return found == compiler.includes.end() ? std::nullopt : std::optional(found->second);
    });
  }
  forget_last(compiler);
  return source;
}

void report(Compiler& compiler, const glsl::Source& source, const glsl::CompileResult& result) {
  compiler.log = result.log();
  if (result.messages.empty()) return;
  const SourceLines lines(source);
  for (const auto& [severity, place, text] : result.messages) {
    const lanepipe_message* last = compiler.messages.empty() ? nullptr : &compiler.messages.back();
    const bool is_same_line = last && last->string == place.string && last->line == place.line;
    compiler.messages.push_back({severity == glsl::Severity::error, place.string, place.line, place.column,
                                 keep(compiler, text),
                                 is_same_line ? last->source_line : keep(compiler, lines.at(place))});
  }
}

void compile(Compiler& compiler, std::shared_ptr<const glsl::Source> source) {
  auto unit = std::make_shared<glsl::Unit>(std::move(source));
  report(compiler, *unit->source, unit->result());
  expect(unit->is_compiled(), LANEPIPE_FAILED);
  compiler.unit = std::move(unit);
}

const glsl::Shader& compiled(const Compiler& compiler) {
  expect(compiler.unit != nullptr, LANEPIPE_NOT_READY);
  return *compiler.unit->result().shader;
}

bool has_version(glsl::Api api, int32_t version) {
  const glsl::Support most;
  const bool is_es = glsl::is_version(static_cast<unsigned>(version), true);
  return version == 0 ||
         (glsl::is_version(static_cast<unsigned>(version), is_es) &&
          (is_es ? version <= most.max_es_version : api != glsl::Api::es && version <= most.max_version));
}

}  // namespace

lanepipe_result lanepipe_compiler_create(lanepipe_stage stage, lanepipe_compiler* compiler) {
  return guarded([&] { create<Compiler>(compiler, stage_of(stage)); });
}

lanepipe_result lanepipe_compiler_destroy(lanepipe_compiler compiler) { return destroy<Compiler>(compiler); }

lanepipe_result lanepipe_compiler_set_language(lanepipe_compiler compiler, lanepipe_profile profile, int32_t version) {
  return with<Compiler>(compiler, [&](Compiler& self) {
    const auto api = static_cast<glsl::Api>(profile);
    expect(profile >= 0 && profile <= LANEPIPE_PROFILE_ES && has_version(api, version));
    self.support.api = api;
    self.support.default_version = static_cast<uint16_t>(version);
  });
}

lanepipe_result lanepipe_compiler_set_strict(lanepipe_compiler compiler, int strict) {
  return with<Compiler>(compiler, [&](Compiler& self) { self.support.strict = strict != 0; });
}

lanepipe_result lanepipe_compiler_set_extension(lanepipe_compiler compiler, const char* name, int enabled) {
  return with<Compiler>(compiler, [&](Compiler& self) {
    const std::string_view wanted = &target(name);
    expect(wanted == "all" || glsl::find_extension(wanted));
    for (const glsl::ExtensionInfo& extension : glsl::extension_table) {
      if (wanted == "all" || wanted == extension.name) self.support.extensions.set(extension.id, enabled != 0);
    }
  });
}

lanepipe_result lanepipe_compiler_set_limit(lanepipe_compiler compiler, const char* name, int32_t value) {
  return with<Compiler>(compiler,
                        [&](Compiler& self) { expect(name && glsl::set_limit(self.support.limits, name, value)); });
}

lanepipe_result lanepipe_compiler_define(lanepipe_compiler compiler, const char* name, const char* value) {
  return with<Compiler>(compiler, [&](Compiler& self) {
    const std::string_view head = &target(name);
    const std::string bare_name(head.substr(0, head.find('(')));
    const std::string definition = fmt::format("{} {}", head, value ? value : "");
    expect(!bare_name.empty() && bare_name.find_first_of(" \t") == std::string::npos &&
           definition.find_first_of("\r\n") == std::string::npos);
    if (value) {
      self.defines[bare_name] = definition;
    } else {
      self.defines.erase(bare_name);
    }
  });
}

lanepipe_result lanepipe_compiler_set_include(lanepipe_compiler compiler, const char* path, const char* text) {
  return with<Compiler>(compiler, [&](Compiler& self) {
    expect(path && *path == '/');
    if (text) {
      self.includes[path] = text;
    } else {
      self.includes.erase(path);
    }
  });
}

lanepipe_result lanepipe_compiler_compile(lanepipe_compiler compiler, const char* const* strings, const size_t* lengths,
                                          size_t count) {
  return with<Compiler>(compiler, [&](Compiler& self) { compile(self, start(self, strings, lengths, count)); });
}

lanepipe_result lanepipe_compiler_specialize(lanepipe_compiler compiler, const void* module, size_t size,
                                             const char* entry_point, const uint32_t* ids, const uint32_t* values,
                                             size_t count) {
  return with<Compiler>(compiler, [&](Compiler& self) {
    expect(module && entry_point && (count == 0 || (ids && values)));
    auto source =
        std::make_shared<glsl::Source>(glsl::Source{self.stage, {std::string(static_cast<const char*>(module), size)}});
    source->spirv = {entry_point};
    for (size_t i = 0; i < count; ++i) source->spirv->constants.push_back({ids[i], values[i]});
    forget_last(self);
    compile(self, std::move(source));
  });
}

lanepipe_result lanepipe_compiler_preprocess(lanepipe_compiler compiler, const char* const* strings,
                                             const size_t* lengths, size_t count, const char** text) {
  return with<Compiler>(compiler, [&](Compiler& self) {
    expect(text);
    const auto source = start(self, strings, lengths, count);
    glsl::CompileResult result;
    const std::optional<std::string> expanded = glsl::preprocess(*source, result.messages);
    report(self, *source, result);
    expect(expanded.has_value(), LANEPIPE_FAILED);
    *text = keep(self, *expanded);
  });
}

lanepipe_result lanepipe_compiler_is_linkable(lanepipe_compiler compiler, int* linkable) {
  return with<Compiler>(compiler, [&](Compiler& self) { target(linkable) = self.unit != nullptr; });
}

lanepipe_result lanepipe_compiler_get_log(lanepipe_compiler compiler, const char** log) {
  return with<Compiler>(compiler, [&](Compiler& self) { target(log) = self.log.c_str(); });
}

lanepipe_result lanepipe_compiler_get_message(lanepipe_compiler compiler, size_t index,
                                              const lanepipe_message** message) {
  return with<Compiler>(compiler, [&](Compiler& self) {
    expect(index < self.messages.size(), LANEPIPE_NOT_FOUND);
    target(message) = &self.messages[index];
  });
}

lanepipe_result lanepipe_compiler_get_ir(lanepipe_compiler compiler, const char** text) {
  return with<Compiler>(compiler, [&](Compiler& self) { target(text) = keep(self, glsl::print(compiled(self))); });
}

lanepipe_result lanepipe_library_create(lanepipe_compiler compiler, lanepipe_library* library) {
  return with<Compiler>(compiler, [&](Compiler& self) {
    expect(!compiled(self).main());
    create<Library>(library, self.unit);
  });
}

lanepipe_result lanepipe_library_destroy(lanepipe_library library) { return destroy<Library>(library); }
