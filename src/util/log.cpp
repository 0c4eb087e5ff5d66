#include "util/log.h"

#include <cstdio>

namespace lp {

void log(std::string_view text) {
  std::fprintf(stderr, "lanepipe: %.*s\n", static_cast<int>(text.size()), text.data());
}

}  // namespace lp
