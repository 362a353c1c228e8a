// Loading and reloading a crowd. Its members are drafted into new chunks, which then replace the
// old ones.
#include <deque>

#include "chart/text.hpp"
#include "crowd/mail.hpp"
#include "runtime/operations.hpp"
#include "snapshot/draft.hpp"
#include "strata/reload.hpp"

namespace strata::detail {
namespace {

// `visit(Chunk&, Seat)` may run user code, and so add or remove members.
template <class Visitor>
void for_each_member(const CrowdData& crowd, const Visitor& visit) {
  for (std::size_t at = 0, count = crowd.chunks.size(); at < count; ++at)
    for (Seat seat = 0; seat < crowd.chunks[at]->extent && !crowd.doomed; ++seat)
      if (crowd.chunks[at]->occupied(seat)) visit(*crowd.chunks[at], seat);
}

void* object_at(Objects objects, const Chunk& chunk, Seat seat) {
  return static_cast<std::byte*>(objects.data) + (chunk.first + seat) * chunk.object_bytes;
}

std::vector<std::uint32_t> generations_of(const CrowdData& crowd) {
  std::vector<std::uint32_t> generations;
  for (const Chunk* chunk : crowd.chunks) {
    generations.resize(chunk->first);
    generations.insert(generations.end(), chunk->generations.begin(),
                       chunk->generations.begin() + chunk->extent);
  }
  return generations;
}

// Sets a flag of the crowd for as long as it lives, which is less long than the CrowdCall.
class Raised {
 public:
  explicit Raised(bool& flag) : flag_(flag) { flag = true; }
  Raised(const Raised&) = delete;
  Raised& operator=(const Raised&) = delete;
  ~Raised() { flag_ = false; }

 private:
  bool& flag_;
};

class CrowdDraft {
 public:
  CrowdDraft(std::shared_ptr<const ProgramData> program, std::int64_t now, std::uint64_t seed,
             std::span<const std::uint32_t> generations, Purpose purpose, Notes& notes)
      : next_(std::move(program)), purpose_(purpose), notes_(notes) {
    next_.seed = seed;
    next_.grow(1);
    next_.chunks[0]->now = next_.chunks[0]->before = now;
    next_.grow((generations.size() + chunk_size - 1) / chunk_size);
    for (std::size_t index = 0; index < generations.size(); ++index) {
      Chunk& chunk = next_.chunk_of(index);
      chunk.generations[CrowdData::seat_of(index)] = generations[index];
      chunk.extent = CrowdData::seat_of(index) + 1U;
    }
  }

  // A member that is in both crowds keeps its observers. One that cannot be drafted is stopped.
  void add(std::size_t index, const Image& image, const CrowdData& old) {
    Chunk& chunk = next_.chunk_of(index);
    const Seat seat = CrowdData::seat_of(index);
    const Member member = chunk.member_at(seat);
    Core core(next_.program);
    core.instance.now = chunk.now;
    Arrival arrival = draft(image, core, purpose_, notes_);
    if (notes_.failed()) {
      core = Core(next_.program);
      core.instance.node = next_.program->cache->stopped;
      arrival = {};
    }
    arrivals_.emplace_back(member, std::move(arrival));
    const Layout& layout = next_.program->layout;
    if (!image.random && layout.random != no_index)
      core.instance.block[layout.random] = default_seed(next_, member);
    if (index / chunk_size < old.chunks.size() &&
        old.chunk_of(index).generations[seat] == member.generation)
      pass_observers(old.chunk_of(index).peek(seat), core.instance);
    std::copy_n(core.instance.block, layout.initial.size(), chunk.block_of(seat));
    chunk.put(seat, core.instance);
    core.instance.extras = nullptr;
  }

  // `thrown` came from a callback of the first half of a reload.
  Outcome replace(CrowdData& crowd, Objects objects, const std::exception_ptr& thrown = {}) {
    std::swap(crowd.program, next_.program);
    std::swap(crowd.chunks, next_.chunks);
    crowd.first_with_room = 0;
    crowd.seed = next_.seed;
    CrowdCall call(crowd, objects);
    call.thrown = thrown;
    Outcome outcome = Outcome::ok;
    {
      const Raised moving(crowd.moving);
      const auto on_member = [&](Member member, const auto& work) {
        if (!crowd.doomed)
          outcome = worse(outcome, call.attempt([&] { return visit(crowd, member, work); }));
      };
      for (const auto& next : arrivals_)
        on_member(next.first, [&](Run& run) { arrive(run, next.second, notes_); });
      for (auto& starts = crowd.late_starts; !starts.empty(); starts.pop_front())
        on_member(starts.front().member, [&](Run& run) { begin(run, &starts.front().values); });
    }
    return call.close(outcome);
  }

 private:
  template <class Work>
  static Outcome visit(CrowdData& crowd, Member member, const Work& work) {
    Chunk& chunk = crowd.chunk_of(member.index);
    const Seat seat = CrowdData::seat_of(member.index);
    if (chunk.generations[seat] != member.generation) return Outcome::ok;
    point_at(chunk, crowd.objects);
    Visit visit(chunk, seat);
    return perform(visit.instance, chunk.object_of(seat), work);
  }

  CrowdData next_;
  Purpose purpose_;
  Notes& notes_;
  std::deque<std::pair<Member, Arrival>> arrivals_;
};

// What the first half of a reload leaves, by the index of the member.
struct Departures {
  std::map<std::size_t, Image> images;  // of those that lost something, from before they did
  std::multimap<std::size_t, EventImage> letters;
  Objects objects;
  bool destroyed = false;
  std::exception_ptr thrown;
};

// Letters wait for the new chart, since the old configurations are no longer whole.
Departures depart_all(CrowdData& crowd, Objects objects, const ProgramData& next, Camera& camera) {
  Departures departures;
  CrowdCall call(crowd, objects);
  const Raised moving(crowd.moving);
  const Raised leaving(crowd.leaving);
  for_each_member(crowd, [&](Chunk& chunk, Seat seat) {
    point_at(chunk, crowd.objects);
    call.attempt([&] {
      Visit visit(chunk, seat);
      return perform(visit.instance, chunk.object_of(seat), [&](Run& run) {
        Image image = camera.capture(*run.instance, run.object);
        if (depart(run, image, next)) departures.images[chunk.first + seat] = std::move(image);
      });
    });
  });
  for (Chunk* const chunk : crowd.chunks)
    for_each_recipient(*chunk, chunk->inbox, crowd.broadcasts, [&](Seat seat, auto letters) {
      for (const Letter* letter : letters)
        departures.letters.emplace(chunk->first + seat,
                                   capture_event(*crowd.program->chart, letter->message));
      return true;
    });
  departures.thrown = call.thrown;
  departures.objects = crowd.objects;
  departures.destroyed = crowd.doomed;
  return departures;
}

}  // namespace

const ProgramData& program_of(const CrowdCore& core) { return *core.data().program; }

const char* obstacle(const CrowdCore& core, Objects objects) {
  if (const char* why = obstacle(core)) return why;
  for (const Chunk* chunk : core.data().chunks) {
    if (!covers(objects, *chunk)) return "the array of objects ends before the index of a member";
    if (chunk->now != core.data().chunks[0]->now) return "only some parts have been stepped";
  }
  return nullptr;
}

CrowdImage capture_crowd(const CrowdData& crowd, Objects objects, Camera& camera) {
  CrowdImage image{.generations = generations_of(crowd), .seed = crowd.seed};
  for_each_member(crowd, [&](const Chunk& chunk, Seat seat) {
    image.members.push_back({static_cast<std::uint32_t>(chunk.first + seat),
                             camera.capture(chunk.peek(seat), object_at(objects, chunk, seat))});
  });
  return image;
}

Outcome load_image(CrowdData& crowd, Objects objects, const CrowdImage& image, Duration time,
                   Notes& notes) {
  CrowdDraft next(crowd.program, time.nanoseconds(), image.seed, image.generations, Purpose::save,
                  notes);
  std::size_t lowest = 0;
  for (const auto& [index, machine] : image.members) {
    const std::string name = "member " + std::to_string(index);
    if (index < lowest || index >= image.generations.size())
      notes.fail(name + " is out of order, or has no generation");
    if (machine.status == MachineStatus::unstarted) notes.fail(name + " has not started");
    if (index >= objects.count) notes.fail(name + " is past the end of the array of objects");
    if (notes.failed()) break;
    next.add(index, machine, crowd);
    lowest = index + std::size_t{1};
  }
  return notes.failed() ? Outcome::refused : next.replace(crowd, objects);
}

Result<AnyProgram> reload(CrowdCore& core, Objects objects, const Result<AnyProgram>& program) {
  if (!program) return program;
  CrowdData& crowd = core.data();
  const std::shared_ptr<const ProgramData>& target = program->shared_data();
  Camera camera(Purpose::reload);
  Notes notes(program->chart().sources()[0].name);
  if (const char* why = obstacle(core, objects)) notes.fail(join("reload was refused: ", why));
  if (*target->memory != *crowd.program->memory)
    notes.fail("reload was refused: a crowd cannot move to another memory resource");
  if (!notes.failed())
    for_each_member(crowd, [&](const Chunk& chunk, Seat seat) {
      would_fail(chunk.peek(seat), object_at(objects, chunk, seat), target, notes);
    });
  if (notes.failed()) return report_reload(program, camera, notes);

  Departures departures = depart_all(crowd, objects, *target, camera);
  if (departures.destroyed) return report_reload(program, camera, notes);
  CrowdDraft next(target, crowd.chunks[0]->now, crowd.seed, generations_of(crowd), Purpose::reload,
                  notes);
  for_each_member(crowd, [&](const Chunk& chunk, Seat seat) {
    const std::size_t index = chunk.first + seat;
    auto before = departures.images.extract(index);
    Image image = before.empty() ? Image() : std::move(before.mapped());
    recapture(image, camera, chunk.peek(seat), object_at(departures.objects, chunk, seat));
    for (auto [letter, end] = departures.letters.equal_range(index); letter != end; ++letter)
      image.queued.push_back(std::move(letter->second));
    next.add(index, image, crowd);
  });
  next.replace(crowd, departures.objects, departures.thrown);
  return report_reload(program, camera, notes);
}

}  // namespace strata::detail
