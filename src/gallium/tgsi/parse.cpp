#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>

#include "gallium/tgsi/spelling.h"
#include "gallium/tgsi/text.h"
#include "gallium/tgsi/validate.h"

namespace lp::tgsi {
namespace {

/// Adds one line to a shader. After the first mistake the rest of the line is dropped.
class LineParser {
 public:
  LineParser(std::string_view line, Shader& shader) : rest_(line.substr(0, line.find('#'))), shader_(shader) {}

  /// Returns what was expected in place of the first mistake; empty if there is none.
  std::string parse() {
    if (at_end()) return {};
    const std::string_view keyword = word();
    if (keyword == "SHADER") {
      read(shader_.stage);
    } else if (keyword == "PROPERTY") {
      property();
    } else if (keyword == "DCL") {
      declaration();
    } else if (keyword == "ARRAY") {
      const Register first = reg();
      shader_.arrays.push_back({first.file, first.index, get<uint32_t>()});
    } else if (keyword == "BUFFER") {
      buffer();
    } else {
      instruction(keyword);
    }
    if (!at_end()) fail("the end of the line");
    return expected_;
  }

 private:
  void fail(std::string_view expected) {
    if (expected_.empty()) expected_ = expected;
    rest_ = {};
  }

  bool at_end() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r"), rest_.size()));
    return rest_.empty();
  }

  bool accept(std::string_view text) {
    if (at_end() || !rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  void expect(std::string_view text) {
    if (!accept(text)) fail(fmt::format("'{}'", text));
  }

  std::string_view word() {
    if (at_end()) return {};
    const auto end = std::ranges::find_if(rest_, [](unsigned char c) { return !std::isalnum(c) && c != '_'; });
    const std::string_view text(rest_.begin(), end);
    rest_.remove_prefix(text.size());
    return text;
  }

  template <typename T>
  void read(T& value) {
    if constexpr (Spelled<T>) {
      const auto words = spellings(value);
      const auto found = std::ranges::find(words, word());
      if (found == words.end()) return fail(fmt::format("a word such as '{}'", words.back()));
      value = static_cast<T>(found - words.begin());
    } else {
      if (at_end()) return fail("a number");
      const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), value);
      if (error != std::errc{}) return fail("a number in range");
      rest_ = {end, rest_.end()};
    }
  }

  template <typename T>
  T get() {
    T value{};
    read(value);
    return value;
  }

  uint32_t bits() {
    if (at_end() || !rest_.substr(0, rest_.find(' ')).ends_with('u')) return std::bit_cast<uint32_t>(get<float>());
    const auto value = get<uint32_t>();
    expect("u");
    return value;
  }

  /// One to four component letters; the last fills the places that remain.
  std::array<uint8_t, 4> components() {
    const std::string_view letters = word();
    std::array<uint8_t, 4> result{};
    if (letters.empty() || letters.size() > 4 || letters.find_first_not_of(component_letters) != letters.npos) {
      fail("components");
      return result;
    }
    for (size_t i = 0; i < 4; ++i)
      result[i] = uint8_t(component_letters.find(letters[std::min(i, letters.size() - 1)]));
    return result;
  }

  Address address() {
    if (!accept("+")) return {};
    expect("TEMP[");
    const auto temp = get<uint32_t>();
    if (temp >= Address::absent) fail("a number in range");
    expect("].");
    return {temp, components()[0]};
  }

  Register reg() {
    Register result{.file = get<File>()};
    if (result.file == File::none) return result;
    expect("[");
    result.index = result.file == File::system_value ? uint32_t(get<SystemValue>()) : get<uint32_t>();
    result.address = address();
    if (result.address) {
      expect("in");
      read(result.array);
    }
    expect("]");
    if (accept("[")) {
      read(result.vertex);
      result.vertex_address = address();
      expect("]");
    }
    return result;
  }

  Src source() {
    Src result;
    result.negate = accept("-");
    result.absolute = accept("|");
    result.reg = reg();
    if (accept(".")) result.swizzle = components();
    if (result.absolute) expect("|");
    return result;
  }

  Dst destination() {
    Dst result{reg()};
    if (!accept(".")) return result;
    result.mask = 0;
    for (const unsigned component : components()) result.mask |= 1U << component;
    return result;
  }

  void property() {
    const std::string_view wanted = word();
    bool known = false;
    for_each_property([&](std::string_view name, auto field) {
      if (name != wanted) return;
      read(shader_.properties.*field);
      known = true;
    });
    if (!known) fail("a property");
  }

  Varying varying() {
    Varying result{get<Semantic>(), get<uint8_t>()};
    if (!at_end()) read(result.interpolation);
    if (!at_end()) read(result.location);
    return result;
  }

  template <typename T>
  void append(std::vector<T>& file, const Register& reg, const T& declared) {
    if (reg.index != file.size()) return fail(fmt::format("index {}", file.size()));
    file.push_back(declared);
  }

  void declaration() {
    const Register declared = reg();
    switch (declared.file) {
      case File::input: return append(shader_.inputs, declared, varying());
      case File::output: return append(shader_.outputs, declared, varying());
      case File::immediate: return append(shader_.immediates, declared, {bits(), bits(), bits(), bits()});
      case File::sampler:
        return append(shader_.samplers, declared, {get<TextureTarget>(), get<ReturnType>(), accept("shadow")});
      case File::storage: return append(shader_.storage_buffers, declared, {accept("coherent")});
      case File::image:
        return append(shader_.images, declared, {get<TextureTarget>(), get<ReturnType>(), get<format::Format>()});
      case File::temp: shader_.temp_count = declared.index + 1; return;
      case File::constant: shader_.constant_count = declared.index + 1; return;
      default: return fail("a file that can be declared");
    }
  }

  void buffer() {
    const auto index = get<uint32_t>();
    if (index >= max_constant_buffers) return fail("a number in range");
    read(shader_.buffer_sizes[index]);
  }

  void instruction(std::string_view mnemonic) {
    const bool saturate = mnemonic.ends_with(saturate_suffix);
    if (saturate) mnemonic.remove_suffix(saturate_suffix.size());
    unsigned op = 0;
    while (Op(op) != Op::count && op_info(Op(op)).mnemonic != mnemonic) ++op;
    if (Op(op) == Op::count) return fail("an instruction or a declaration");

    Instruction result{Op(op)};
    const bool has_result = op_info(result.op).has_result();
    if (has_result) result.dst = destination();
    result.dst.saturate = saturate;
    for (unsigned i = 0; i < max_sources && !at_end(); ++i) {
      if (i > 0 || has_result) expect(",");
      result.src[i] = source();
    }
    shader_.instructions.push_back(result);
  }

  std::string_view rest_;
  Shader& shader_;
  std::string expected_;
};

}  // namespace

std::optional<Shader> parse(std::string_view text, std::string& error) {
  Shader shader;
  for (unsigned line = 1; !text.empty(); ++line) {
    const size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    const std::string expected = LineParser(text.substr(0, text.find('\n')), shader).parse();
    if (!expected.empty()) {
      error = fmt::format("line {}: expected {}", line, expected);
      return std::nullopt;
    }
    text.remove_prefix(length);
  }
  error = validate(shader);
  if (!error.empty()) return std::nullopt;
  return shader;
}

}  // namespace lp::tgsi
