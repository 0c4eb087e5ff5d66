// libFuzzer's own changes to bytes would seldom leave a call that gets past its checks. These change whole calls.

#include <fmt/core.h>

#include "calls/lines.h"
#include "target.h"

namespace lp::fuzz {
namespace {

/// They use the state that the others set.
constexpr std::string_view consumers[] = {
    "glDrawArrays 5 0 4",
    "glDrawArrays 0 0 9",
    "glDrawArrays 3 0 7",
    "glDrawArrays 14 0 12",
    "glDrawElements 4 24 5125 0",
    "glDrawArraysInstanced 4 0 30 3",
    "glDispatchCompute 2 2 1",
    "glClear 0x4500",
    "glReadPixels 0 0 8 8 0x1908 0x1401 0",
    "glGenerateMipmap 0xde1",
    "glDrawPixels 8 8 0x1908 0x1401 1",
    "glBlitFramebuffer 0 0 8 8 8 8 24 24 0x4000 0x2600",
};

std::string random_variations(Values& values) { return fmt::format("vary {}", values.below(1 << 20)); }

std::string random_lines(Values& values) {
  if (values.one_in(100)) return fmt::format("program {}", values.below(32));
  if (values.one_in(12)) return std::string(values.among(consumers));
  const std::span<const Command> all = commands();
  const Command* command = &values.among(all);
  while (!values.one_in(command->variants)) command = &values.among(all);
  std::string lines = random_call(values, *command);
  // Left open, these would swallow the rest of the script.
  if (command->name == "glBegin") {
    while (!values.one_in(8))
      lines += "\n" + random_call(values, *find_command("glVertex4f")) + "\n" + random_lines(values);
    lines += "\nglEnd";
  } else if (command->name == "glNewList") {
    while (!values.one_in(20)) lines += "\n" + random_lines(values);
    lines += "\nglEndList\nglCallList " + split(lines, ' ')[1];
  } else if (values.one_in(3)) {
    lines += "\n" + random_variations(values);
  }
  return lines;
}

void mutate(Values& values, Lines& lines) {
  if (lines.empty()) lines.emplace_back();
  const auto line = lines.begin() + values.below(lines.size());
  switch (values.below(9)) {
    case 0: lines.erase(line); break;
    case 1: *line = with_another_argument(values, *line); break;
    case 2:
    case 3: lines.insert(line + 1, with_another_argument(values, values.among(lines))); break;
    case 4: lines.insert(line + 1, random_variations(values)); break;
    default: lines.insert(line + 1, random_lines(values));
  }
}

size_t write(const Lines& lines, uint8_t* data, size_t capacity) {
  size_t size = 0;
  for (const std::string& line : lines) {
    if (size + line.size() >= capacity) break;
    size += (line + "\n").copy(reinterpret_cast<char*>(data) + size, capacity - size);
  }
  return size;
}

Lines read(const uint8_t* data, size_t size) { return split({reinterpret_cast<const char*>(data), size}, '\n'); }

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  Values values(seed);
  Lines lines = read(data, size);
  // A context costs as much as hundreds of calls, so each run tries many.
  for (unsigned changes = 1U << values.below(7); changes > 0; --changes) mutate(values, lines);
  return write(lines, data, capacity);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t first_size, const uint8_t* second,
                                            size_t second_size, uint8_t* data, size_t capacity, unsigned seed) {
  Lines lines = read(first, first_size);
  const Lines others = read(second, second_size);
  lines.insert(lines.end(), others.begin() + Values(seed).below(others.size()), others.end());
  return write(lines, data, capacity);
}

}  // namespace lp::fuzz
