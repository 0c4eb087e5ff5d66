#include <fmt/core.h>

#include <string>
#include <vector>

#include "gallium/jit/back_end.h"
#include "gallium/jit/native_routine.h"
#include "gallium/jit/x86/passes.h"
#include "util/log.h"
#include "util/options.h"

namespace lp::jit {

std::unique_ptr<Routine> compile_native(const Function& function) {
  using namespace x86;
  Selected selected = x86::select(function);
  Allocated allocated = allocate(selected);
  allocated.suspends = function.has(Op::barrier);
  if (allocated.suspends) allocated.slot_bytes += 64;
  const std::vector<BlockId> order = lay_out(allocated.blocks);
  std::string listing;
  const std::vector<std::byte> image = encode(selected, allocated, order, debug(Debug::code) ? &listing : nullptr);
  if (debug(Debug::code))
    log(fmt::format("code of {}, with {} bytes of slots\n{}", function.name, allocated.slot_bytes, listing));
  return load_routine({.name = function.name,
                       .bytes = image,
                       .entry = selected.pool.size(),
                       .frame_size = allocated.slot_bytes + function.local_bytes,
                       .lanes = function.target.lanes,
                       .suspends = allocated.suspends});
}

}  // namespace lp::jit
