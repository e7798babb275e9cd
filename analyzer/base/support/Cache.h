// Keeps the values that were used last, up to some size.

#pragma once

#include "support/Support.h"

#include <list>
#include <memory>
#include <mutex>

namespace covpath {

/// Several threads may use it at once. `T` has a member `bytes`.
template <typename T> class Cache {
public:
  explicit Cache(size_t maxBytes) : maxBytes(maxBytes) {}

  /// Of the threads that want one key, only the first calls `load`.
  std::shared_ptr<const T> get(const std::string &key, function_ref<T()> load) {
    std::shared_ptr<Slot> slot = find(key);
    std::call_once(slot->once, [&] {
      slot->value = load();
      std::scoped_lock lock(mutex);
      slot->bytes = slot->value.bytes;
      size_t total = 0;
      slots.remove_if([&](const std::shared_ptr<Slot> &other) {
        total += other->bytes;
        return total > maxBytes && other != slot;
      });
    });
    return {slot, &slot->value};
  }

private:
  struct Slot {
    std::string key;
    std::once_flag once;
    T value;
    size_t bytes = 0;
  };

  std::shared_ptr<Slot> find(const std::string &key) {
    std::scoped_lock lock(mutex);
    auto found = llvm::find_if(slots, [&](const std::shared_ptr<Slot> &one) {
      return one->key == key;
    });
    if (found == slots.end())
      slots.emplace_front(std::make_shared<Slot>())->key = key;
    else
      slots.splice(slots.begin(), slots, found);
    return slots.front();
  }

  size_t maxBytes;
  std::mutex mutex;
  std::list<std::shared_ptr<Slot>> slots; ///< The latest first.
};

} // namespace covpath
