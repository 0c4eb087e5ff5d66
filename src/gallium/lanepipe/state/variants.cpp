#include "gallium/lanepipe/state/variants.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "gallium/lanepipe/state/unit_keys.h"
#include "gallium/lanepipe/statistics.h"
#include "util/hash.h"
#include "util/threads.h"

namespace lp::driver {
namespace {

size_t bytes_held(const Variant& variant) {
  constexpr size_t bookkeeping = 1024;
  const jit::Routine* const routine = variant.best_routine();
  return bookkeeping + (routine ? routine->code_size() : 0) +
         (variant.shader ? variant.shader->source().instructions.size() * sizeof(tgsi::Instruction) : 0);
}

Variant make_or_refuse(FunctionRef<Variant()> make) {
  const Stopwatch stopwatch(Counter::compile_time);
  count(Counter::variants);
  try {
    return make();
  } catch (const std::length_error&) {
    return {.refusal = std::current_exception()};
  }
}

}  // namespace

Variant variant_of(const std::shared_ptr<const Shader>& shader, FunctionRef<std::unique_ptr<jit::Routine>()> compile) {
  Variant variant{.shader = shader};
  with_stack_for(shader->info().regions, [&] { variant.routine = compile(); });
  return variant;
}

Variant late_variant_of(const std::shared_ptr<const Shader>& shader, LateRoutine::Compile compile) {
  constexpr size_t longest = 4096;
  if (shader->source().instructions.size() > longest) return variant_of(shader, compile);
  auto late = std::make_unique<LateRoutine>(
      [shader, compile = std::move(compile)] { return variant_of(shader, compile).routine; });
  return {.late = std::move(late), .shader = shader};
}

VariantKey& VariantKey::add(const UnitKeys& units) {
  return add(std::span(units.samplers)).add(std::span(units.images));
}

size_t VariantCache::Hash::operator()(std::string_view key) const { return hash_bytes(key.data(), key.size()); }

bool VariantCache::select(std::shared_ptr<const Variant>& current, const VariantKey& key, FunctionRef<Variant()> make) {
  if (current && current->key == key.bytes()) return false;
  if (const auto found = by_key_.find(key.bytes()); found != by_key_.end()) {
    entries_.splice(entries_.begin(), entries_, found->second);
  } else {
    auto variant = std::make_shared<Variant>(make_or_refuse(make));
    variant->key = key.bytes();
    insert(std::move(variant));
  }
  if (entries_.front()->refusal) std::rethrow_exception(entries_.front()->refusal);
  current = entries_.front();
  return true;
}

/// Late routines grow after they have come in, so there is no running total.
size_t VariantCache::bytes() const {
  size_t total = 0;
  for (const std::shared_ptr<const Variant>& entry : entries_) total += bytes_held(*entry);
  return total;
}

void VariantCache::insert(std::shared_ptr<const Variant> variant) {
  Entries added{std::move(variant)};
  by_key_.emplace(added.front()->key, added.begin());
  entries_.splice(entries_.begin(), added);
  for (size_t held = bytes(); held > budget_ && entries_.size() > 1;) {
    held -= std::min(held, bytes_held(*entries_.back()));
    by_key_.erase(entries_.back()->key);
    entries_.pop_back();
  }
}

}  // namespace lp::driver
