// The frame of every call that the game makes on a crowd, and what its callbacks may do meanwhile:
// move the objects, add and remove members, or destroy the crowd.
#pragma once

#include <exception>

#include "crowd/crowd_data.hpp"

namespace strata::detail::inline crowd {

/// Tells a chunk, and the members that it is running, where the objects are now.
void point_at(Chunk& chunk, Objects objects);
/// Inside a callback, notes where the objects are now. Every call does, even one that is refused.
void follow(CrowdData& crowd, Objects objects);
/// Whether every member of a chunk has an object.
bool covers(Objects objects, const Chunk& chunk);
/// Notes that a chunk has something to forget when the call ends.
void touch(CrowdData& crowd, Chunk& chunk);
/// Notes that a callback added or removed a member.
void skip_member(CrowdData& crowd, Chunk& chunk, MemberSlot slot);
/// Frees a crowd, or if it is running, has its call run no more user code and then free it.
void dispose(CrowdData* crowd);
/// Holds a crowd, or one part of it, for the length of a call.
class CrowdCall {
 public:
  /// For the whole crowd. Inside a callback it only notes where the objects are now.
  CrowdCall(CrowdData& crowd, Objects objects);
  CrowdCall(CrowdData& crowd, Objects objects, Chunk& part);
  CrowdCall(const CrowdCall&) = delete;
  CrowdCall& operator=(const CrowdCall&) = delete;
  ~CrowdCall();

  /// Runs user code for one member. If that throws, the other members are still seen to, and
  /// `close` throws the first such exception again.
  template <class Work>
  [[gnu::always_inline]] Outcome attempt(const Work& work) {
#ifdef __cpp_exceptions
    try {
      return work();
    } catch (...) {
      if (!thrown) thrown = std::current_exception();
      return Outcome::refused;
    }
#else
    return work();
#endif
  }

  /// Delivers what callbacks sent, unless this call is itself inside one.
  Outcome close(Outcome outcome);

  CrowdData& crowd() const { return crowd_; }

  std::exception_ptr thrown;

 private:
  CrowdData& crowd_;
  Chunk* part_ = nullptr;
  bool outermost_ = true;
};

}  // namespace strata::detail::inline crowd
