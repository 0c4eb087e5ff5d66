#include "compiler/handles.h"

#include <mutex>
#include <new>
#include <stdexcept>
#include <unordered_map>

namespace lp::compiler {
namespace {

struct Table {
  std::mutex mutex;
  std::unordered_map<uintptr_t, std::shared_ptr<Object>> objects;
  uintptr_t last = UINTPTR_MAX / 3;  ///< Far from small numbers and from addresses.
};

Table& table() {
  // Never destroyed: other threads may still compile while the process exits.
  static Table& instance = *new Table;
  return instance;
}

}  // namespace

lanepipe_result guarded(FunctionRef<void()> body) {
  try {
    body();
    return LANEPIPE_OK;
  } catch (const Refusal& refusal) {
    return refusal.result;
  } catch (const std::bad_alloc&) {
    return LANEPIPE_OUT_OF_MEMORY;
  } catch (const std::length_error&) {
    return LANEPIPE_OUT_OF_MEMORY;
  }
}

uintptr_t add_object(std::shared_ptr<Object> object) {
  const std::lock_guard lock(table().mutex);
  return table().objects.emplace(++table().last, std::move(object)).first->first;
}

std::shared_ptr<Object> find_object(uintptr_t number) {
  const std::lock_guard lock(table().mutex);
  const auto found = table().objects.find(number);
  return found == table().objects.end() ? nullptr : found->second;
}

void remove_object(uintptr_t number) {
  const std::lock_guard lock(table().mutex);
  table().objects.erase(number);
}

glsl::Stage stage_of(lanepipe_stage stage) {
  static_assert(LANEPIPE_STAGE_TESS_CONTROL == static_cast<int>(glsl::Stage::tess_control) &&
                LANEPIPE_STAGE_COMPUTE == static_cast<int>(glsl::Stage::compute));
  expect(stage >= LANEPIPE_STAGE_VERTEX && stage <= LANEPIPE_STAGE_COMPUTE);
  return static_cast<glsl::Stage>(stage);
}

}  // namespace lp::compiler

const char* lanepipe_result_text(lanepipe_result result) {
  switch (result) {
    case LANEPIPE_OK: return "success";
    case LANEPIPE_FAILED: return "the shaders have errors";
    case LANEPIPE_BAD_HANDLE: return "the handle is null, destroyed or of another kind";
    case LANEPIPE_BAD_ARGUMENT: return "an argument is null, unknown or out of range";
    case LANEPIPE_NOT_READY: return "nothing has been compiled or linked successfully";
    case LANEPIPE_NOT_FOUND: return "there is no such name, index or stage";
    case LANEPIPE_OUT_OF_MEMORY: return "out of memory";
    default: return "unknown result";
  }
}
