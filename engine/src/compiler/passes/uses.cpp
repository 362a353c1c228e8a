#include "compiler/passes/uses.hpp"

#include "compiler/expr/scopes.hpp"
#include "compiler/xml/grammar.hpp"
#include "compiler/xml/reader.hpp"

namespace strata::detail::inline compiler::inline passes {

const Element* UseReader::read(const Element& holder, Index state) {
  const Element& use = *holder.child(Tag::use);
  const Word reference = use.word("src");
  if (use.find("src") == nullptr || !check_holder(holder)) return nullptr;
  const std::optional<Index> file = files_.fetch_original(reference);
  if (!file || !check_depth(*file, reference)) return nullptr;
  const std::optional<Index> copy =
      files_.copy(*file, {&chart_, state, use.place},
                  join(id_prefix(chart_, holder.place), holder.word("id").text));
  const std::optional<Element> root =
      copy ? read_document(*copy, files_, report_, arena_) : std::nullopt;
  if (!root || !check_root(*root, use.place)) return nullptr;
  check_grammar(*root, report_, chart_.silences);
  return arena_.keep(std::span(&*root, 1)).data();
}

bool UseReader::check_holder(const Element& holder) {
  const auto refuse = [&](std::string_view code, std::string why) {
    report_.error(holder.child(Tag::use)->place, code, std::move(why));
    return false;
  };
  if (chart_.model >= DataModel::ecmascript)
    return refuse("needs-game-datamodel",
                  "game:use needs datamodel=\"game\", since the variables of scripts are global; "
                  "use <invoke> instead");
  if (holder.filled("id") == nullptr)
    return refuse("bad-use",
                  "the state of a game:use needs an 'id', after which its parts are named");
  bool has_own = holder.filled("initial") != nullptr;
  for (const Tag tag : {Tag::state, Tag::parallel, Tag::final, Tag::initial})
    has_own |= holder.child(tag) != nullptr;
  return !has_own ||
         refuse("bad-use",
                "a state with a game:use takes its child states and its initial one from "
                "that chart; put the game:use in a state of its own");
}

bool UseReader::check_depth(Index file, Word reference) {
  const SourceSet& sources = *chart_.sources;
  std::string chain(files_.name(file));
  std::size_t depth = 0;
  for (Place place = reference.place;; place = sources.use_of(place.source).place) {
    chain.insert(0, join(files_.name(place.source), " -> "));
    if (sources.original(place.source) == file) {
      report_.error(reference.place, "use-cycle", join("a chart uses itself: ", chain));
      return false;
    }
    if (sources.use_of(place.source).chart == nullptr) return true;
    if (++depth == limits::use_depth) {
      report_.halt(reference.place, limits::use_depth, "levels of nested uses");
      return false;
    }
  }
}

bool UseReader::check_root(const Element& root, Place use) {
  const std::string_view model = root.word("datamodel").text;
  const std::string name = quote(files_.name(root.place.source));
  if (root.tag != Tag::scxml)
    report_.error(use, "not-scxml", join(name, " is no chart, as it starts with ", root.label()));
  else if (!model.empty() && model != "game" && model != "null")
    report_.error(
        use, "needs-game-datamodel",
        join(name, " has the data model ", quote(model), ", so it can be invoked but not used"));
  else if (root.word("binding").text == "late")
    report_.error(
        use, "bad-use",
        join(name,
             " has binding=\"late\", but a use gives all its variables their values on entry"));
  else
    return true;
  return false;
}

}  // namespace strata::detail::inline compiler::inline passes
