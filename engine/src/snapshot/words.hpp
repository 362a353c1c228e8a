// A snapshot is a run of 64-bit words: a header, then the state. It need not be aligned.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace strata::detail::inline snapshot {

using Word64 = std::uint64_t;
inline constexpr std::size_t word_bytes = sizeof(Word64);

/// The first word, which changes with the format.
enum class SnapshotKind : Word64 { machine = 0x324d'6174'6172'7453, crowd = 0x3243'6174'6172'7453 };

struct SnapshotHeader {
  SnapshotKind kind;
  Word64 fingerprint;
  Word64 bytes;  // with the header
  Word64 sum;    // of the words that follow it
};

constexpr std::size_t padded(std::size_t bytes) {
  return (bytes + word_bytes - 1) / word_bytes * word_bytes;
}

/// Element `index` of an array that may not be aligned.
template <class T>
T element(const std::byte* array, std::size_t index) {
  T value;
  std::memcpy(&value, array + index * sizeof value, sizeof value);
  return value;
}

/// Past the end of its buffer it only counts.
class WordWriter {
 public:
  explicit WordWriter(std::span<std::byte> buffer = {}) : buffer_(buffer) {}

  void word(Word64 word) {
    if (size_ + word_bytes <= buffer_.size())
      std::memcpy(buffer_.data() + size_, &word, word_bytes);
    size_ += word_bytes;
    sum_ += word;
  }

  /// `give(index)` gives each. The sum is taken on the way, which costs next to nothing.
  template <class Give>
  void words(std::size_t count, const Give& give) {
    if (size_ + count * word_bytes <= buffer_.size()) {
      std::byte* const to = buffer_.data() + size_;
      Word64 sum = 0;
#pragma GCC unroll 4
      for (std::size_t at = 0; at < count; ++at) {
        const Word64 next = give(at);
        std::memcpy(to + at * word_bytes, &next, word_bytes);
        sum += next;
      }
      sum_ += sum;
    }
    size_ += count * word_bytes;
  }

  /// Pads with zeros.
  void bytes(const void* data, std::size_t count) {
    const auto* const from = static_cast<const std::byte*>(data);
    const std::size_t whole = count / word_bytes;
    words(whole, [from](std::size_t at) { return element<Word64>(from, at); });
    if (count % word_bytes == 0) return;
    Word64 last = 0;
    auto* const part = reinterpret_cast<std::byte*>(&last);
    for (std::size_t at = 0; at < count % word_bytes; ++at)
      part[at] = from[whole * word_bytes + at];
    word(last);
  }

  void text(std::string_view text) {
    word(text.size());
    bytes(text.data(), text.size());
  }

  std::size_t size() const { return size_; }

  /// Writes the header. False if the buffer was too small.
  bool close(SnapshotKind kind, Word64 fingerprint) {
    if (size_ > buffer_.size()) return false;
    const SnapshotHeader header{kind, fingerprint, size_, sum_};
    std::memcpy(buffer_.data(), &header, sizeof header);
    return true;
  }

 private:
  std::span<std::byte> buffer_;
  std::size_t size_ = sizeof(SnapshotHeader);
  Word64 sum_ = 0;
};

/// Keeps the first fault that is found, and from then on reads nothing but zeros.
class WordReader {
 public:
  /// Checks the header.
  WordReader(std::span<const std::byte> bytes, SnapshotKind kind, Word64 fingerprint) {
    if (!check(bytes.size() >= sizeof(SnapshotHeader), "it is cut short")) return;
    const auto header = element<SnapshotHeader>(bytes.data(), 0);
    if (!check(header.kind == kind, kind == SnapshotKind::machine
                                        ? "it is not a snapshot of a machine"
                                        : "it is not a snapshot of a crowd") ||
        !check(header.fingerprint == fingerprint, "it is of another chart, or other bindings") ||
        !check(header.bytes <= bytes.size(), "it is cut short") ||
        !check(header.bytes >= sizeof header && header.bytes % word_bytes == 0, "it is damaged"))
      return;
    rest_ = bytes.subspan(sizeof header, static_cast<std::size_t>(header.bytes) - sizeof header);
    Word64 sum = 0;
    const std::size_t words = rest_.size() / word_bytes;
#pragma GCC unroll 4
    for (std::size_t at = 0; at < words; ++at) sum += element<Word64>(rest_.data(), at);
    check(sum == header.sum, "it is damaged: its checksum is wrong");
  }

  bool ok() const { return fault_ == nullptr; }
  const char* fault() const { return fault_; }

  /// Returns whether there has been no fault, this one included.
  bool check(bool condition, const char* fault) {
    if (!condition && ok()) [[unlikely]] {
      fault_ = fault;
      rest_ = {};
    }
    return ok();
  }
  bool check_end() { return check(rest_.empty(), "it goes on past its end"); }

  /// Null if there are not so many.
  const std::byte* bytes(Word64 count) {
    if (!check(count <= rest_.size(), "it ends in the middle of the state")) return nullptr;
    const std::byte* const first = rest_.data();
    rest_ = rest_.subspan(padded(static_cast<std::size_t>(count)));
    return first;
  }

  Word64 word() {
    const std::byte* const first = bytes(word_bytes);
    return first == nullptr ? 0 : element<Word64>(first, 0);
  }
  std::size_t at_most(std::size_t most, const char* fault) {
    const Word64 value = word();
    return check(value <= most, fault) ? static_cast<std::size_t>(value) : 0;
  }
  bool flag() { return at_most(1, "a flag is neither set nor clear") == 1; }

  std::string_view text() {
    const Word64 size = word();
    const std::byte* const first = bytes(size);
    if (first == nullptr) return {};
    return {reinterpret_cast<const char*>(first), static_cast<std::size_t>(size)};
  }

 private:
  std::span<const std::byte> rest_;
  const char* fault_ = nullptr;
};

}  // namespace strata::detail::inline snapshot
