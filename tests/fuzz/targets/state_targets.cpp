// Saves and snapshots, of a machine and of a crowd. What is accepted must run on.
#include "fuzz/targets/subjects.hpp"
#include "fuzz/targets/targets.hpp"
#include "snapshot/words.hpp"
#include "strata/save.hpp"
#include "strata/snapshot.hpp"
#include "support/fixture.hpp"

namespace strata::fuzz {
namespace {

using Bytes = std::vector<std::byte>;

/// What `write(cast)` gives for each subject, early and late in its run.
template <class Write>
std::vector<std::string> states_of_subjects(Write write) {
  std::vector<std::string> seeds;
  for (const auto& [name, program] : subjects()) {
    Cast cast(program);
    for (std::size_t turn = 0; turn < turns; ++turn) {
      cast.play(turn);
      if (turn % 5 != 1) continue;
      for (const std::string& state : write(cast)) seeds.push_back((name + '\n').append(state));
    }
  }
  return seeds;
}

/// `replace()` returns whether it took the input, and changes nothing if it did not.
template <class Runner, class Replace>
bool replaced(const Runner& runner, Replace replace) {
  const std::uint64_t before = state_hash(runner);
  if (replace()) return true;
  require(state_hash(runner) == before, "what is refused changes nothing");
  return false;
}

bool feed_save(std::string_view input) {
  Cast cast(take_subject(input));
  const std::string text(input);
  const auto load_machine = [&cast](const std::string& save) {
    return accepted(load_from_text(cast.machine, cast.object, save));
  };
  const auto load_crowd = [&cast](const std::string& save) {
    return accepted(load_from_text(cast.crowd, cast.objects, save));
  };
  if (!replaced(cast.machine, [&] { return load_machine(text); }) &&
      !replaced(cast.crowd, [&] { return load_crowd(text); }))
    return false;
  cast.play_turns();
  if (const auto save = save_to_text(cast.machine, cast.object))
    require(load_machine(*save), "a machine's save loads:\n" + *save);
  if (const auto save = save_to_text(cast.crowd, cast.objects))
    require(load_crowd(*save), "a crowd's save loads:\n" + *save);
  return true;
}

std::vector<std::string> save_seeds() {
  return states_of_subjects([](const Cast& cast) {
    return std::vector{test::value_of(save_to_text(cast.machine, cast.object)),
                       test::value_of(save_to_text(cast.crowd, cast.objects))};
  });
}

Bytes snapshot_of(const auto& runner) {
  Bytes bytes;
  bytes.resize(snapshot(runner, bytes));
  return bytes;
}

/// Gives the input a header that suits the runner, or no change would get past the checksum.
Bytes sealed(std::string_view input, const auto& runner) {
  const auto header = detail::element<detail::SnapshotHeader>(snapshot_of(runner).data(), 0);
  input.remove_prefix(std::min(sizeof header, input.size()));
  Bytes bytes(sizeof header + detail::padded(input.size()));
  detail::WordWriter writer(bytes);
  writer.bytes(input.data(), input.size());
  writer.close(header.kind, header.fingerprint);
  return bytes;
}

bool restores(auto& runner, auto& objects, std::span<const std::byte> bytes) {
  return replaced(runner, [&] { return restore(runner, objects, bytes) == Outcome::ok; });
}

bool takes_snapshot(auto& runner, auto& objects, std::string_view input) {
  return restores(runner, objects, std::as_bytes(std::span(input))) ||
         restores(runner, objects, sealed(input, runner));
}

void check_own_snapshot(auto& runner, auto& objects) {
  const Bytes bytes = snapshot_of(runner);
  require(bytes.empty() || restores(runner, objects, bytes), "a snapshot can be restored");
}

bool feed_snapshot(std::string_view input) {
  Cast cast(take_subject(input));
  if (!takes_snapshot(cast.machine, cast.object, input) &&
      !takes_snapshot(cast.crowd, cast.objects, input))
    return false;
  cast.play_turns();
  check_own_snapshot(cast.machine, cast.object);
  check_own_snapshot(cast.crowd, cast.objects);
  return true;
}

std::vector<std::string> snapshot_seeds() {
  return states_of_subjects([](const Cast& cast) {
    const auto text_of = [](const Bytes& bytes) {
      return std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    };
    return std::vector{text_of(snapshot_of(cast.machine)), text_of(snapshot_of(cast.crowd))};
  });
}

}  // namespace

const Target save_target{"save", feed_save, save_seeds};
const Target snapshot_target{"snapshot", feed_snapshot, snapshot_seeds};

}  // namespace strata::fuzz
