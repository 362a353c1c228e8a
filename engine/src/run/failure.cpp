#include "run/failure.hpp"

#include "run/run.hpp"

namespace strata::detail::inline run {

void fail(Run& run, Place place, std::string_view cause, std::string_view event) {
  if (run.aborted()) return;
  FailureDetails& details = run.scratch().failure;
  details.cause = cause;
  details.place = place;
  details.event = event;
  details.send_id.clear();
  run.failure.details_ = &details;
}

void raise_failure(Run& run) {
  const PendingFailure failure = run.failure.take();
  if (!failure || run.halted()) return;
  PackedEvent message(&run.extras().memory);
  message.reset(run.chart(), failure->event, Origin::platform);
  message.add(PartKind::error, std::string_view(failure->cause));
  add_place(message, failure->place);
  if (!failure->send_id.empty()) message.add(PartKind::send_id, std::string_view(failure->send_id));
  enqueue(run, run.extras().internal, message);
}

}  // namespace strata::detail::inline run
