#pragma once

#include <cstddef>

#include "gallium/lanepipe/memory/storage.h"
#include "gallium/lanepipe/schedule/watchdog.h"
#include "gallium/lanepipe/shader/translate.h"
#include "gallium/lanepipe/state/stage.h"
#include "gallium/lanepipe/state/unit_keys.h"

namespace lp::driver {

/// The part of a shader's surroundings that every stage shares.
class StageIo : public ShaderIo {
 public:
  jit::Ptr constant_buffer(unsigned buffer) final {
    if (buffer == 0) return field<jit::Ptr>(data_, offsetof(StageData, constants));
    return field<jit::Ptr>(field<jit::Ptr>(data_, offsetof(StageData, buffers)), buffer * sizeof(std::byte*));
  }
  const SamplerKey& sampler_key(unsigned unit) final { return units_.samplers[unit]; }
  jit::Ptr sampler_descriptor(unsigned unit) final {
    return field<jit::Ptr>(data_, offsetof(StageData, samplers)).at(unit, sizeof(SamplerDescriptor));
  }
  const ImageKey* image_key(unsigned slot) final { return &units_.images[slot]; }
  jit::Ptr image_descriptor(unsigned slot) final {
    return field<jit::Ptr>(data_, offsetof(StageData, images)).at(slot, sizeof(ImageDescriptor));
  }
  jit::Ptr storage_descriptor(unsigned slot) final {
    return field<jit::Ptr>(data_, offsetof(StageData, storage)).at(slot, sizeof(StorageDescriptor));
  }

  /// Once the time is up the count stays where it is, so that every loop ends at once. It may start anywhere.
  void begin_iteration() final {
    constexpr uint32_t iterations_between_checks = 256;
    if (!Watchdog::is_on()) return;
    b.rarely(b.any_strand(b.load<jit::U32>(iterations_) >= iterations_between_checks), [&] {
      b.break_if(b.any_strand(b.call(Watchdog::check, {}) != 0));
      b.store(iterations_, jit::U32(0));
    });
    b.store(iterations_, b.load<jit::U32>(iterations_) + 1);
  }

 protected:
  /// `data` points to a StageData.
  StageIo(jit::Builder& builder, jit::Ptr data, const UnitKeys& units) : b(builder), data_(data), units_(units) {}
  ~StageIo() = default;

  template <typename T>
  T field(jit::Ptr object, size_t offset) {
    return b.load_invariant<T>(object + static_cast<int64_t>(offset));
  }

  jit::Builder& b;

 private:
  jit::Ptr data_;
  const UnitKeys& units_;
  jit::Ptr iterations_ = Watchdog::is_on() ? b.local(4) : jit::Ptr();
};

}  // namespace lp::driver
