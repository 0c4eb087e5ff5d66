#include "glsl/semantic/spelling.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace lp::glsl {
namespace {

constexpr size_t max_length = 64;
constexpr size_t max_distance = 3;

/// The fewest insertions, deletions, replacements and swaps of neighbours, or any number above `most` if it is more.
size_t edit_distance(std::string_view a, std::string_view b, size_t most) {
  if (std::max(a.size(), b.size()) > std::min(max_length, std::min(a.size(), b.size()) + most)) return most + 1;
  std::array<size_t, max_length + 1> rows[3];
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i - 1) % 3];
    size_t least = row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], rows[(i - 2) % 3][j - 2] + 1);
      }
      least = std::min(least, row[j]);
    }
    if (least > most) return least;
  }
  return rows[a.size() % 3][b.size()];
}

}  // namespace

Speller::Speller(std::string_view wrong) : wrong_(wrong), distance_(std::min(wrong.size() / 3, max_distance)) {}

void Speller::consider(std::string_view name) {
  const size_t distance = edit_distance(wrong_, name, distance_);
  // Ties go by the alphabet, so that the order of the names does not matter.
  if (distance == 0 || distance > distance_ || (distance == distance_ && !best_.empty() && best_ < name)) return;
  best_ = name;
  distance_ = distance;
}

std::string Speller::suggestion() const { return best_.empty() ? "" : fmt::format("; did you mean `{}`?", best_); }

}  // namespace lp::glsl
