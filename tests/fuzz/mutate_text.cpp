// Few of libFuzzer's own changes to bytes leave text that parses. Most of these change a whole token or statement.

#include <cctype>
#include <random>
#include <vector>

#include "target.h"

namespace lp::fuzz {
namespace {

enum class Kind { name, number, operation, other };

constexpr std::string_view numbers[] = {"0",  "1",   "2",   "3",    "4",    "7",     "16",         "31",
                                        "32", "33",  "255", "256",  "1024", "65536", "2147483647", "4294967295",
                                        "1u", "0.0", "0.5", "1e38", "1lf",  "-1",    "0x80000000", "1073741824"};

Kind kind_of(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  if (std::isdigit(byte)) return Kind::number;
  if (std::isalpha(byte) || letter == '_') return Kind::name;
  return std::string_view("+-*/%<>=!&|^~").find(letter) != std::string_view::npos ? Kind::operation : Kind::other;
}

/// The names, the numbers or the operators of a text.
std::vector<std::string_view> tokens_of(std::string_view text, Kind wanted) {
  std::vector<std::string_view> tokens;
  for (size_t start = 0, end = 0; start < text.size(); start = end) {
    const Kind kind = kind_of(text[start]);
    const auto goes_on = [&](char letter) {
      if (kind == Kind::name) return kind_of(letter) <= Kind::number;
      return kind == Kind::number ? kind_of(letter) <= Kind::number || letter == '.' : kind_of(letter) == kind;
    };
    for (++end; end < text.size() && goes_on(text[end]);) ++end;
    if (kind == wanted) tokens.push_back(text.substr(start, end - start));
  }
  return tokens;
}

class Mutator {
 public:
  Mutator(std::string_view text, unsigned seed) : text_(text), random_(seed) {}

  /// Takes what it adds from `source`, which may be the text itself.
  std::string mutated(std::string_view source) {
    switch (below(8)) {
      case 0: return replaced(token(text_, Kind::number), numbers[below(std::size(numbers))]);
      case 1: return replaced(token(text_, Kind::operation), token(source, Kind::operation));
      case 2: return replaced(statement(text_), {});
      case 3: return replaced(token(text_, Kind::number), token(source, Kind::name));
      case 4:
      case 5: return replaced(statement(text_).substr(0, 0), statement(source));
      default: return replaced(token(text_, Kind::name), token(source, Kind::name));
    }
  }

 private:
  size_t below(size_t end) { return end == 0 ? 0 : random_() % end; }

  std::string_view token(std::string_view text, Kind kind) {
    const std::vector<std::string_view> tokens = tokens_of(text, kind);
    return tokens.empty() ? text.substr(text.size()) : tokens[below(tokens.size())];
  }

  /// From where one may start, to the end of a line or a statement, with the blocks that it opens.
  std::string_view statement(std::string_view text) {
    text.remove_prefix(text.find_last_of(";{}\n", below(text.size())) + 1);
    size_t length = 0;
    for (int depth = 0; length < text.size() && (depth > 0 || text[length] != '}');) {
      const char letter = text[length++];
      depth += (letter == '{' || letter == '(') - (letter == '}' || letter == ')');
      if (depth <= 0 && (letter == ';' || letter == '}' || (letter == '\n' && length > 1))) break;
    }
    return text.substr(0, length);
  }

  std::string replaced(std::string_view part, std::string_view by) const {
    return std::string(text_).replace(part.data() - text_.data(), part.size(), by);
  }

  std::string_view text_;
  std::minstd_rand random_;
};

size_t write(const std::string& text, uint8_t* data, size_t capacity) {
  return text.copy(reinterpret_cast<char*>(data), capacity);
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  if (seed % 3 == 0) return LLVMFuzzerMutate(data, size, capacity);
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  return write(Mutator(text, seed).mutated(text), data, capacity);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t first_size, const uint8_t* second,
                                            size_t second_size, uint8_t* data, size_t capacity, unsigned seed) {
  Mutator mutator({reinterpret_cast<const char*>(first), first_size}, seed);
  return write(mutator.mutated({reinterpret_cast<const char*>(second), second_size}), data, capacity);
}

}  // namespace lp::fuzz
