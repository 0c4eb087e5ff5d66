// The reader of SPIR-V, the linker and all that follows. An input is a module, which is tried as each stage.

#include <algorithm>
#include <cstring>
#include <random>

#include "program.h"
#include "target.h"

namespace lp::fuzz {
namespace {

using Words = std::vector<uint32_t>;
constexpr size_t header_words = 5;

/// Changes an operand or an opcode, or removes, repeats or resizes an instruction. Every length stays right.
void mutate(Words& words, std::minstd_rand random) {
  const auto length_at = [&](size_t start) { return std::clamp<size_t>(words[start] >> 16, 1, words.size() - start); };
  std::vector<size_t> starts;
  for (size_t start = header_words; start < words.size(); start += length_at(start)) starts.push_back(start);
  const size_t start = starts[random() % starts.size()], other = starts[random() % starts.size()];
  const size_t length = length_at(start);
  Words instruction(&words[start], &words[start] + length);
  uint32_t& operand = instruction[length == 1 ? 0 : 1 + random() % (length - 1)];
  constexpr uint32_t extremes[] = {0, 1, 255, 256, 65536, 1 << 30, INT32_MAX, 1U << 31, UINT32_MAX};
  switch (random() % 12) {
    case 0: instruction.clear(); break;
    case 1: words.insert(words.begin() + other, instruction.begin(), instruction.end()); return;
    case 2: instruction[0] += random() % 17 - 8; break;
    case 3: instruction[0] = random() % 400; break;
    case 4: instruction.pop_back(); break;
    case 5: instruction.push_back(random() % 64); break;
    case 6: operand = extremes[random() % std::size(extremes)]; break;
    case 7:
    case 8: operand += random() % 7 - 3; break;
    case 9: operand = random() % 64; break;
    default: operand = words[other + random() % length_at(other)];
  }
  if (!instruction.empty()) instruction[0] = (instruction[0] & 0xFFFF) | instruction.size() << 16;
  const auto place = words.erase(words.begin() + start, words.begin() + start + length);
  words.insert(place, instruction.begin(), instruction.end());
}

}  // namespace

void test(std::string_view input) {
  for (unsigned stage = 0; stage < glsl::stage_count; ++stage) {
    check_sources({{.stage = static_cast<glsl::Stage>(stage),
                    .strings = {std::string(input)},
                    .spirv = glsl::Specialized{"main"}}},
                  {.partial = true});
  }
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  if (seed % 8 == 0 || size / 4 <= header_words) return LLVMFuzzerMutate(data, size, capacity);
  Words words(size / 4);
  std::memcpy(words.data(), data, 4 * words.size());
  mutate(words, std::minstd_rand(seed));
  size = std::min(4 * words.size(), capacity);
  std::memcpy(data, words.data(), size);
  return size;
}

}  // namespace lp::fuzz
