// The reader of program binaries, and the use of what it accepts. An input is a binary, or only its IR.

#include "glsl/store/binary.h"

#include "glsl/store/serialize.h"
#include "program.h"
#include "target.h"

namespace lp::fuzz {
namespace {

constexpr size_t magic_and_version = 9, word = 8;

/// With this build's compiler hash and the right checksum, or nothing would reach the reader of IR.
std::string mended(std::string_view binary) {
  ByteWriter out;
  out.raw(binary.substr(0, magic_and_version));
  out.word(glsl::compiler_id);
  out.raw(binary.substr(magic_and_version + word, binary.size() - magic_and_version - 2 * word));
  out.seal();
  return out.take();
}

}  // namespace

void test(std::string_view input) {
  const bool is_whole = input.starts_with("lanepipe") && input.size() >= magic_and_version + 2 * word;
  std::string error;
  const auto program = is_whole ? glsl::read_binary(mended(input)).program : glsl::deserialize(input, error);
  if (program) check_program(*program);
}

}  // namespace lp::fuzz
