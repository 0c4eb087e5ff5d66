// Hands inputs to a target: those of libFuzzer, or else the files on the command line.

#include <fstream>
#include <iterator>

#include "target.h"
#include "util/options.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  lp::options().debug.set(lp::Debug::validate);
  lp::options().cache.clear();
  lp::options().timeout_ms = 100;
  lp::fuzz::test({reinterpret_cast<const char*>(data), size});
  return 0;
}

#ifndef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
int main(int count, char** arguments) {
  for (int i = 1; i < count; ++i) {
    std::fprintf(stderr, "%s\n", arguments[i]);
    std::ifstream file(arguments[i], std::ios::binary);
    if (!file) return EXIT_FAILURE;
    const std::string input(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(input.data()), input.size());
  }
  return count > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
#endif
