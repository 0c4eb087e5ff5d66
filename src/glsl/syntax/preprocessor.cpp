#include "glsl/syntax/preprocessor.h"

#include <algorithm>
#include <string>
#include <utility>

#include "glsl/bounds.h"
#include "glsl/syntax/condition.h"
#include "glsl/syntax/includes.h"
#include "grammar.h"

namespace lp::glsl {
namespace {

/// A directive about the first extension is one about the second too.
constexpr std::pair<Extension, Extension> implied_extensions[] = {
    {Extension::EXT_geometry_point_size, Extension::EXT_geometry_shader},
    {Extension::OES_geometry_point_size, Extension::OES_geometry_shader},
    {Extension::EXT_tessellation_point_size, Extension::EXT_tessellation_shader},
    {Extension::OES_tessellation_point_size, Extension::OES_tessellation_shader},
    {Extension::ANDROID_extension_pack_es31a, Extension::KHR_blend_equation_advanced},
    {Extension::ANDROID_extension_pack_es31a, Extension::OES_sample_variables},
    {Extension::ANDROID_extension_pack_es31a, Extension::OES_shader_image_atomic},
    {Extension::ANDROID_extension_pack_es31a, Extension::OES_shader_multisample_interpolation},
    {Extension::ANDROID_extension_pack_es31a, Extension::OES_texture_storage_multisample_2d_array},
    {Extension::ANDROID_extension_pack_es31a, Extension::EXT_geometry_shader},
    {Extension::ANDROID_extension_pack_es31a, Extension::EXT_gpu_shader5},
    {Extension::ANDROID_extension_pack_es31a, Extension::EXT_primitive_bounding_box},
    {Extension::ANDROID_extension_pack_es31a, Extension::EXT_shader_io_blocks},
    {Extension::ANDROID_extension_pack_es31a, Extension::EXT_tessellation_shader},
    {Extension::ANDROID_extension_pack_es31a, Extension::EXT_texture_buffer},
    {Extension::ANDROID_extension_pack_es31a, Extension::EXT_texture_cube_map_array},
};

/// Bytes outside ASCII become `?`, so that a log is always text.
std::string spell(std::span<const Token> tokens, bool with_spaces) {
  std::string text;
  for (const Token& token : tokens) {
    if (with_spaces && token.after_space && !text.empty()) text += ' ';
    text += token.text[0] >= ' ' && token.text[0] <= '~' ? token.text : "?";
  }
  return text;
}

bool same_definition(const Macro& a, const Macro& b) {
  const auto same = [&](const Token& first, const Token& second) {
    return first.text == second.text && (first.after_space == second.after_space || &first == a.body.data());
  };
  return a.kind == b.kind && std::ranges::equal(a.parameters, b.parameters) && std::ranges::equal(a.body, b.body, same);
}

}  // namespace

Token Preprocessor::next_raw() {
  const Token token = lexer().next();
  if (token.kind == TOKEN_OPEN_COMMENT) environment_.fatal(token.location, "this comment never ends");
  if (token.text.size() > max_token_length) {
    environment_.fatal(token.location, "a token is longer than {} characters", max_token_length);
  }
  return token;
}

Token Preprocessor::next_in_text() {
  for (;;) {
    const Token token = next_raw();
    if (token.kind == TOKEN_NEWLINE) {
      at_line_start_ = true;
    } else if (token.kind == TOKEN_END && !included_.empty()) {
      included_.pop_back();
      at_line_start_ = true;
    } else if (token.kind == '#' && at_line_start_) {
      run_directive(token.location);
    } else {
      at_line_start_ = false;
      if (token.kind == TOKEN_END && !conditionals_.empty()) {
        environment_.fatal(conditionals_.back().location, "this conditional has no `#endif`");
      }
      if (!active()) {
        lexer().skim_line();
        continue;
      }
      start_by_default();
      seen_code_ = true;
      open_braces_ += (token.kind == '{') - (token.kind == '}');
      return token;
    }
  }
}

void Preprocessor::run_directive(Location location) {
  line_.clear();
  for (Token token = next_raw(); token.kind != TOKEN_NEWLINE && token.kind != TOKEN_END; token = next_raw()) {
    line_.push_back(token);
  }
  if (line_.empty() || line_[0].text != "version") start_by_default();
  if (line_.empty()) return;
  const Token& name = line_[0];
  const Tokens rest = Tokens(line_).subspan(1);
  if (run_conditional(name, rest) || !active()) return;
  if (on_lasting_directive && (name.text == "version" || name.text == "extension" || name.text == "pragma")) {
    (*on_lasting_directive)(location, spell(line_, true));
  }
  if (name.text == "define") {
    if (can_change(name, rest)) define(rest);
  } else if (name.text == "undef") {
    if (!can_change(name, rest)) return;
    macros_[rest[0].text] = nullptr;
    expect_end(name, rest.subspan(1));
  } else if (name.text == "version") {
    version(location, rest);
  } else if (name.text == "extension") {
    extension(location, rest);
  } else if (name.text == "pragma") {
    pragma(location, rest);
  } else if (name.text == "line") {
    line(name, rest);
  } else if (name.text == "include") {
    include(location, rest);
  } else if (name.text == "error") {
    environment_.error(location, "#{}", spell(line_, true));
  } else {
    environment_.error(location, "`#{}` is not a directive", spell({&name, 1}, false));
  }
}

/// False if the directive is of another kind.
bool Preprocessor::run_conditional(const Token& name, Tokens rest) {
  if (name.text == "if" || name.text == "ifdef" || name.text == "ifndef") {
    const bool taken = active() && test(name, rest);
    conditionals_.push_back({name.location, taken, taken || !active()});
    return true;
  }
  if (name.text != "elif" && name.text != "else" && name.text != "endif") return false;
  if (conditionals_.empty()) environment_.fatal(name.location, "`#{}` without `#if`", name.text);
  const bool reached = conditionals_.size() == 1 || conditionals_[conditionals_.size() - 2].active;
  if (reached && name.text != "elif") expect_end(name, rest);
  if (name.text == "endif") {
    conditionals_.pop_back();
    return true;
  }
  Conditional& open = conditionals_.back();
  if (open.has_else) environment_.fatal(name.location, "`#{}` after `#else`", name.text);
  open.has_else = name.text == "else";
  open.active = !open.settled && (open.has_else || test(name, rest));
  open.settled |= open.active;
  return true;
}

bool Preprocessor::test(const Token& name, Tokens rest) {
  if (name.text.ends_with("def")) {
    if (rest.empty() || rest[0].kind != TOKEN_IDENTIFIER)
      environment_.fatal(name.location, "`#{}` needs a name", name.text);
    expect_end(name, rest.subspan(1));
    return (macros_.get(rest[0].text) != nullptr) == (name.text == "ifdef");
  }
  const std::vector<Token> expanded = expand_condition(rest);
  rest = expanded;
  const bool result = take_expression(rest, name.location, environment_) != 0;
  expect_end(name, rest);
  return result;
}

void Preprocessor::expect_end(const Token& name, Tokens rest) {
  if (rest.empty()) return;
  const std::string text = fmt::format("unexpected `{}` at the end of `#{}`", spell(rest.first(1), false), name.text);
  if (name.text == "else" || name.text == "endif") return environment_.tolerate(rest[0].location, text);
  environment_.error(rest[0].location, "{}", text);
}

/// Checks the name that a `#define` or `#undef` starts with.
bool Preprocessor::can_change(const Token& directive, Tokens rest) {
  if (rest.empty() || rest[0].kind != TOKEN_IDENTIFIER || rest[0].text == "defined") {
    environment_.error(directive.location, "`#{}` needs the name of a macro", directive.text);
    return false;
  }
  const Token& name = rest[0];
  const Macro* known = macros_.get(name.text);
  if (name.text.starts_with("GL_") && directive.text == "undef") {
    environment_.tolerate(name.location, fmt::format("the macro name `{}` is reserved", name.text));
  } else if (name.text.starts_with("GL_") || (known && known->predefined)) {
    environment_.error(name.location, "the macro name `{}` is reserved", name.text);
    return false;
  }
  return true;
}

void Preprocessor::define(Tokens line) {
  const Token& name = line[0];
  Tokens rest = line.subspan(1);
  auto* macro = arena_.make<Macro>();
  std::vector<std::string_view> parameters;
  if (!rest.empty() && rest[0].kind == '(' && !rest[0].after_space) {
    if (!take_parameters(rest, parameters))
      environment_.fatal(name.location, "macro `{}` has malformed parameters", name.text);
    macro->kind = Macro::Kind::function;
    macro->parameters = arena_.copy(std::span(parameters));
  }
  if (!rest.empty() && (rest.front().kind == TOKEN_PASTE || rest.back().kind == TOKEN_PASTE)) {
    environment_.fatal(name.location, "macro `{}` starts or ends with `##`", name.text);
  }
  if (environment_.language.es && !environment_.support.from_binary &&
      std::ranges::count(rest, TOKEN_PASTE, &Token::kind) != 0) {
    environment_.error(name.location, "macro `{}` cannot hold `##` in GLSL ES", name.text);
  }
  if (const auto hash = std::ranges::find(rest, '#', &Token::kind); hash != rest.end()) {
    environment_.fatal(hash->location, "a macro cannot hold `#`: GLSL has no strings");
  }
  const std::span<Token> body = arena_.copy(rest);
  for (Token& token : body) {
    const auto found = std::ranges::find(parameters, token.text);
    if (found != parameters.end()) token.parameter = static_cast<int16_t>(found - parameters.begin());
  }
  macro->body = body;
  Macro*& known = macros_[name.text];
  if (!known) {
    known = macro;
  } else if (!same_definition(*known, *macro)) {
    environment_.error(name.location, "macro `{}` already has another definition", name.text);
  }
}

/// Reads from `(` to `)`.
bool Preprocessor::take_parameters(Tokens& rest, std::vector<std::string_view>& names) {
  size_t at = 1;
  if (rest.size() < 2 || rest[1].kind != ')') {
    for (;; ++at) {
      if (at + 1 >= rest.size() || rest[at].kind != TOKEN_IDENTIFIER || std::ranges::count(names, rest[at].text))
        return false;
      if (names.size() == max_macro_parameters) {
        environment_.fatal(rest[at].location, "a macro has more than {} parameters", max_macro_parameters);
      }
      names.push_back(rest[at++].text);
      if (rest[at].kind != ',') break;
    }
  }
  const bool closed = rest[at].kind == ')';
  rest = rest.subspan(at + 1);
  return closed;
}

void Preprocessor::version(Location location, Tokens rest) {
  if (started_) environment_.fatal(location, "`#version` must come before everything but comments");
  const std::optional<uint64_t> number = rest.empty() ? std::nullopt : parse_integer(rest[0].text);
  if (!number || *number > 999 || rest[0].text.size() != 3 || rest.size() > 2) {
    environment_.fatal(location, "`#version` takes a number such as 330, and then perhaps a profile");
  }
  const std::string profile = spell(rest.subspan(1), false);
  const bool named_profile = *number >= 150 && (profile == "core" || profile == "compatibility" || profile == "es");
  if (!profile.empty() && !named_profile)
    environment_.fatal(location, "version {} has no profile `{}`", *number, profile);
  if (*number != 100 && profile != "es" && is_version(*number, true)) {
    environment_.fatal(location, "version {0} is written `#version {0} es`", *number);
  }
  start(language_of(location, static_cast<uint16_t>(*number), profile));
}

Language Preprocessor::language_of(Location location, uint16_t number, std::string_view profile) {
  const Support& support = environment_.support;
  Language language{.version = number, .es = number == 100 || profile == "es"};
  const unsigned newest = language.es ? support.max_es_version : support.api == Api::es ? 0 : support.max_version;
  if (!is_version(number, language.es) || number > newest) {
    environment_.fatal(location, "this context does not support {}", language.name());
  }
  if (profile == "compatibility" && support.api != Api::compatibility) {
    environment_.fatal(location, "this context does not support the compatibility profile");
  }
  language.compatibility = !language.es && (number < 140 || profile == "compatibility" ||
                                            (number == 140 && support.api == Api::compatibility));
  return language;
}

void Preprocessor::start_by_default() {
  if (started_) return;
  const Support& support = environment_.support;
  const uint16_t number = support.default_version != 0 ? support.default_version : support.api == Api::es ? 100 : 110;
  start(language_of({}, number, is_version(number, true) ? "es" : ""));
}

void Preprocessor::start(Language language) {
  using enum Macro::Kind;
  started_ = true;
  environment_.language = language;

  predefine("__LINE__", line);
  predefine("__FILE__", file);
  predefine("__VERSION__", object, language.version);
  if (language.es) predefine("GL_ES", object);
  if (language.at_least(130, 100)) predefine("GL_FRAGMENT_PRECISION_HIGH", object);
  if (language.at_least(150, 0)) predefine("GL_core_profile", object);
  if (language.at_least(150, 0) && language.compatibility) predefine("GL_compatibility_profile", object);
  for (const ExtensionInfo& extension : extension_table) {
    if (supports(extension)) predefine(extension.name, object);
  }
  // This extension is older than the `#extension` directive.
  const Extension rectangle = Extension::ARB_texture_rectangle;
  environment_.extensions.set(rectangle, supports(extension_table[static_cast<unsigned>(rectangle)]));
  for (const std::string_view definition : environment_.support.defines) define_from_outside(definition);
}

void Preprocessor::define_from_outside(std::string_view definition) {
  Lexer lexer({&definition, 1}, arena_);
  std::vector<Token> tokens;
  for (Token token = lexer.next(); token.kind != TOKEN_NEWLINE && token.kind != TOKEN_END; token = lexer.next()) {
    if (token.kind == TOKEN_OPEN_COMMENT || token.text.size() > max_token_length) {
      environment_.fatal({}, "a predefined macro is malformed");
    }
    tokens.emplace_back(token).location = {};
  }
  if (can_change({.text = "define"}, tokens)) define(tokens);
}

void Preprocessor::predefine(std::string_view name, Macro::Kind kind, unsigned value) {
  const Token* body = arena_.make<Token>(number_token(value, {}));
  macros_[name] = arena_.make<Macro>(Macro{.kind = kind, .predefined = true, .body = {body, 1}});
}

bool Preprocessor::supports(const ExtensionInfo& extension) const {
  if (extension.id == Extension::ARB_compatibility && environment_.support.api != Api::compatibility) return false;
  return environment_.support.extensions.has(extension.id) &&
         environment_.language.at_least(extension.desktop_version, extension.es_version);
}

void Preprocessor::extension(Location location, Tokens rest) {
  const std::string_view behavior = rest.size() == 3 ? rest[2].text : "";
  const bool wanted = behavior == "require" || behavior == "enable";
  if ((!wanted && behavior != "warn" && behavior != "disable") || rest[0].kind != TOKEN_IDENTIFIER ||
      rest[1].kind != ':') {
    return environment_.error(location, "expected `#extension NAME : require`, or `enable`, `warn` or `disable`");
  }
  if (seen_code_) environment_.tolerate(location, "`#extension` must come before the first declaration");
  const std::string_view name = rest[0].text;
  if (name == "all" && wanted) return environment_.error(location, "`all` takes only `warn` or `disable`");
  bool known = name == "all";
  for (const ExtensionInfo& extension : extension_table) {
    const bool is_meant = name == "all" ? extension.id != Extension::ARB_compatibility : name == extension.name;
    if (!is_meant || !supports(extension)) continue;
    set_behavior(extension.id, behavior);
    known = true;
  }
  if (known) return;
  if (behavior == "require") environment_.fatal(rest[0].location, "extension `{}` is not supported", name);
  environment_.warning(rest[0].location, "extension `{}` is not supported", name);
}

void Preprocessor::set_behavior(Extension extension, std::string_view behavior) {
  environment_.extensions.set(extension, behavior != "disable");
  environment_.warned_extensions.set(extension, behavior == "warn");
  if (extension == Extension::ARB_compatibility && behavior != "disable") environment_.language.compatibility = true;
  for (const auto& [whole, part] : implied_extensions) {
    if (whole == extension) set_behavior(part, behavior);
  }
}

void Preprocessor::include(Location location, Tokens rest) {
  if (!environment_.require(location, "`#include`", "ARB_shading_language_include")) throw Abort{};
  const bool is_macro = !rest.empty() && rest[0].kind == TOKEN_IDENTIFIER;
  const std::string quoted = is_macro ? spell(expand(rest), true) : spell(rest, true);
  const bool angled = quoted.starts_with('<');
  if (quoted.size() < 2 || !(angled || quoted.starts_with('"')) || !quoted.ends_with(angled ? '>' : '"'))
    environment_.fatal(location, "`#include` takes a path in quotes or angle brackets");
  if (included_.size() == max_include_depth)
    environment_.fatal(location, "includes nest more than {} deep", max_include_depth);

  const std::string_view beside = angled || included_.empty() ? std::string_view() : included_.back().path;
  const std::string_view path = std::string_view(quoted).substr(1, quoted.size() - 2);
  std::optional<NamedString> found =
      environment_.includes ? find_include(*environment_.includes, path, beside) : std::nullopt;
  if (!found) environment_.fatal(location, "there is no named string {}", quoted);
  included_bytes_ += std::max(found->text.size(), least_include_bytes);
  if (included_bytes_ > max_source_bytes)
    environment_.fatal(location, "the included strings are larger than {} MiB", max_source_bytes >> 20);
  const std::string_view text = found->text;
  included_.push_back({std::move(found->path), std::make_unique<Lexer>(std::span(&text, 1), arena_)});
}

void Preprocessor::pragma(Location location, Tokens rest) {
  const std::string text = spell(rest, false);
  if (open_braces_ > 0 &&
      (text == "debug(on)" || text == "debug(off)" || text == "optimize(on)" || text == "optimize(off)")) {
    environment_.error(location, "`#pragma {}` cannot be within a function", text);
  }
  if (text != "STDGLinvariant(all)" || !environment_.language.at_least(120, 100)) return;
  if (environment_.stage == Stage::fragment && environment_.language.at_least(0, 300)) {
    environment_.error(location, "a fragment shader cannot make all its outputs invariant");
  }
  environment_.all_invariant = true;
}

void Preprocessor::line(const Token& name, Tokens rest) {
  const auto quote = std::ranges::find(rest, "\"", &Token::text);
  if (quote != rest.end() && !environment_.has("ARB_shading_language_include"))
    environment_.tolerate(quote->location, "`#line` takes the number of a string, not a file name");
  const std::vector<Token> expanded = expand({rest.begin(), quote});
  rest = expanded;
  const auto number = static_cast<uint32_t>(take_expression(rest, name.location, environment_));
  if (!rest.empty()) lexer().set_string(static_cast<uint16_t>(take_expression(rest, name.location, environment_)));
  expect_end(name, rest);
  // Before GLSL 3.30 the number is that of the directive's own line.
  lexer().set_line(environment_.language.at_least(330, 100) ? number : number + 1);
}

}  // namespace lp::glsl
