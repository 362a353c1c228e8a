#include "compiler/xml/reader.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <pugixml.hpp>
#include <utility>

#include "base/assert.hpp"
#include "chart/chart_data.hpp"
#include "compiler/input/disk.hpp"
#include "compiler/xml/grammar.hpp"
#include "compiler/xml/text_builder.hpp"

namespace strata::detail::inline compiler::inline xml {
namespace {

/// One file while it is read. pugixml parses `buffer` in place, so its pointers tell positions.
struct OpenFile {
  Index source = 0;
  std::string buffer;
  std::map<std::string_view, std::vector<std::string_view>> prefixes;  // innermost last
  bool declares_game = false;  // the namespace, in the part that has been read
  std::string base;            // the folder that xml:base has named, with its '/'

  Place place_of(const char* text) const {
    STRATA_ASSERT(text >= buffer.data() && text <= buffer.data() + buffer.size());
    return {source, static_cast<std::uint32_t>(text - buffer.data())};
  }
};

// The start tags and attributes, and whatever looks like them.
std::size_t count_nodes(const std::string& text) {
  std::size_t nodes = 0;
  for (const char* at = text.c_str(); *at != '\0'; ++at) {
    const char next =
        *at == '=' ? *std::find_if_not(at + 1, text.c_str() + text.size(), is_xml_space) : at[1];
    if (*at == '=' ? next == '"' || next == '\'' : *at == '<' && next != '/') ++nodes;
  }
  return nodes;
}

pugi::xml_parse_result parse(OpenFile& file, pugi::xml_document& document) {
  return document.load_buffer_inplace(
      file.buffer.data(), file.buffer.size() + 1,
      pugi::parse_cdata | pugi::parse_ws_pcdata | pugi::parse_fragment, pugi::encoding_utf8);
}

// Editors put these even into a <transition>, where other foreign elements are actions.
bool is_editor_metadata(const Element& element) {
  const Name& name = element.name;
  return name.xml_namespace == "http://www.qt.io/2015/02/scxml-ext" ||
         name.xml_namespace == "http://phrogz.net/visual-scxml" ||
         (element.tag == Tag::foreign &&
          (name.local() == "editorinfo" || name.local() == "metadata"));
}

// The namespaces of other standards are near ours by design, such as CCXML's.
bool is_of_another_standard(std::string_view uri) {
  return uri.starts_with("http://www.w3.org/") && uri.ends_with("xml") &&
         !uri.ends_with("/scxml") && uri.find("/2005/07/") == std::string_view::npos;
}

// An address that begins with a scheme or a '/' does not depend on any base.
std::string seen_from(std::string_view base, std::string_view reference) {
  reference = without_file_scheme(reference);
  const bool is_absolute = reference.starts_with('/') || reference.find(':') < reference.find('/');
  return join(is_absolute ? "" : base, reference);
}

std::string explain(const pugi::xml_parse_result& result) {
  switch (result.status) {
    case pugi::status_bad_attribute:
      return "malformed attribute; write name=\"value\", with a space before the next one";
    case pugi::status_unrecognized_tag:
      return "'<' starts no tag here; in text, write &lt; for it";
    case pugi::status_bad_start_element:
      return "malformed start tag; a quote or a '>' is missing, or a '<' should be &lt;";
    default:
      return join("this is not XML: ", result.description());
  }
}

/// Each name is kept once, with the number of the last element that had an attribute of that name.
using KeptNames = std::map<std::string_view, std::size_t>;

class XmlReader {
 public:
  XmlReader(Files& files, LoadReport& report, Arena& arena)
      : files_(files), report_(report), arena_(arena) {}

  std::optional<Element> read(Index source) {
    read_file(source, {source, 0});
    if (broken_ || report_.halted()) return std::nullopt;
    STRATA_ASSERT(depth_ == 0 && open_elements_ == 0 && open_files_.empty());
    if (elements_.size() != 1) {
      report_.error({source, 0}, "not-scxml", "a chart's one outermost element must be <scxml>");
      return std::nullopt;
    }
    return elements_.front();
  }

 private:
  void fail(Place place, std::string_view code, std::string message) {
    report_.error(place, code, std::move(message));
    broken_ = true;
  }

  void read_file(Index source, Place wanted_at) {
    if (!files_.use(source, wanted_at)) return;
    OpenFile file{source, std::string(files_.text(source))};
    // Refuses a flood of tags before pugixml has allocated for each.
    if (!report_.spend_nodes(wanted_at, count_nodes(file.buffer))) return;

    pugi::xml_document document;
    const pugi::xml_parse_result result = parse(file, document);
    if (!result) return report_malformed(source, result);
    const pugi::xml_node root = document.document_element();
    for (const pugi::xml_node node : document.children()) {
      const bool is_element = node.type() == pugi::node_element;
      if (node == root) continue;
      const char* const start = is_element ? node.name() - 1 : node.value();
      const Text stray(is_element ? "<" : start, file.place_of(start));
      if (!stray.blank())
        return fail(stray.place(), "malformed-xml", "this stands outside the outermost element");
    }
    if (!root) return fail({source, 0}, "malformed-xml", "the file holds no XML element");
    open_files_.push_back(source);
    read_element(root, file);
    open_files_.pop_back();
  }

  void report_malformed(Index source, const pugi::xml_parse_result& result) {
    const std::string_view text = files_.text(source);
    std::size_t at = std::min(static_cast<std::size_t>(result.offset), text.size());
    if (result.status != pugi::status_end_element_mismatch)
      return fail({source, static_cast<std::uint32_t>(at)}, "malformed-xml", explain(result));

    // A marker in place of the offending tag becomes a child of the element that is still open.
    at = at >= 2 && text.substr(at - 2).starts_with("</") ? at - 2 : text.size();
    OpenFile file{source, join(text.substr(0, at), "<marker/>")};
    pugi::xml_document document;
    parse(file, document);
    pugi::xml_node open = document;
    while (!open.last_child().last_child().empty()) open = open.last_child();
    fail({source, static_cast<std::uint32_t>(at)}, "malformed-xml",
         open == document ? "this tag closes nothing"
                          : join("<", shorten(open.name(), 100), "> of line ",
                                 std::to_string(files_.line(file.place_of(open.name()))),
                                 " is still open here; close it first"));
  }

  void read_element(pugi::xml_node node, OpenFile& file) {
    Element element;
    element.name.written = keep_name(node.name());
    element.place = file.place_of(node.name() - 1);
    if (depth_ == limits::nesting)
      return report_.halt(element.place, limits::nesting, "levels of nested elements");
    if (!report_.spend(element.place)) return;
    ++depth_;
    const std::string outer_base = file.base;
    open_tag(node, file, element);
    const bool of_xinclude = element.name.xml_namespace == include_namespace;
    if (!of_xinclude)
      read_content(node, file, element);
    else if (element.name.local() == "include")
      include(node, file, element);
    else
      fail(element.place, "bad-include", join(element.label(), " cannot stand here"));
    close_tag(file, element, outer_base);
    --depth_;
    if (of_xinclude || is_editor_metadata(element)) return;
    element.offset_in_parent = texts_[open_elements_].size();
    elements_.push_back(element);
  }

  // Between these two, the element's namespaces and its xml:base count.
  void open_tag(pugi::xml_node node, OpenFile& file, Element& element) {
    ++elements_read_;
    read_attributes(node, file, element);
    resolve_names(file, element);
    apply_base(file, element);
    element.attributes = arena_.keep<Attribute>(attributes_);
  }

  static void close_tag(OpenFile& file, const Element& element, const std::string& outer_base) {
    for (const Attribute& attribute : element.attributes)
      if (attribute.name.declares_namespace())
        file.prefixes[attribute.name.declared_prefix()].pop_back();
    file.base = outer_base;
  }

  // Rewrites each reference to a file as it would be without xml:base.
  void apply_base(OpenFile& file, const Element& element) {
    bool names_file = element.tag < Tag::unknown || element.name.xml_namespace == include_namespace;
    for (const auto& [name, place, value] : attributes_) {
      if (name.written == "type" && element.tag == Tag::invoke)
        names_file = is_scxml_invoke_type(value.trimmed().text);
      if (name.written != "xml:base") continue;
      file.base = seen_from(file.base, value.trimmed().text);
      file.base.erase(file.base.rfind('/') + 1);
      if (file.base.size() <= limits::name_bytes) continue;
      file.base.clear();
      report_.halt(place, limits::name_bytes, "bytes in a name");
    }
    if (file.base.empty() || !names_file) return;
    for (auto& [name, place, value] : attributes_) {
      if (value.blank()) continue;
      if (name.written == "src" || name.written == "href")
        value = Text(arena_.keep(seen_from(file.base, value.trimmed().text)), value.place());
      if (name.written == "srcexpr")
        report_.error(
            place, "conflicting-attributes",
            "xml:base does not reach a 'srcexpr'; put the folder in the expression instead");
    }
  }

  // Reads the content of an include's <xi:fallback>. False if it has none.
  bool read_fallback(pugi::xml_node include, OpenFile& file) {
    bool found = false;
    for (const pugi::xml_node node : include.children()) {
      if (found || node.type() != pugi::node_element) continue;
      Element element;
      element.name.written = keep_name(node.name());
      element.place = file.place_of(node.name() - 1);
      const std::string outer_base = file.base;
      open_tag(node, file, element);
      found = element.name.xml_namespace == include_namespace && element.name.local() == "fallback";
      if (found) read_children(node, file);
      close_tag(file, element, outer_base);
    }
    return found;
  }

  void read_content(pugi::xml_node node, OpenFile& file, Element& element) {
    const std::size_t first = elements_.size();
    if (++open_elements_ == texts_.size()) texts_.emplace_back();
    read_children(node, file);
    element.text = texts_[open_elements_--].finish(arena_);
    element.children = arena_.keep<Element>(std::span(elements_).subspan(first));
    elements_.resize(first);
  }

  void read_children(pugi::xml_node node, OpenFile& file) {
    for (const pugi::xml_node child : node.children()) {
      if (report_.halted()) return;
      if (child.type() == pugi::node_element)
        read_element(child, file);
      else
        texts_[open_elements_].append_xml(
            child.value(), file.place_of(child.value()),
            child.type() == pugi::node_cdata ? TextKind::cdata : TextKind::characters, report_);
    }
  }

  void read_attributes(pugi::xml_node node, const OpenFile& file, Element& element) {
    std::size_t end = element.place.offset;
    attributes_.clear();
    for (const pugi::xml_attribute written : node.attributes()) {
      const Place place = file.place_of(written.name());
      if (!report_.spend(place)) return;
      const std::string_view raw = written.value();
      const Place value_place = file.place_of(written.value());
      end = value_place.offset + raw.size();
      value_.append_xml(raw, value_place, TextKind::attribute, report_);
      const Text value = value_.finish(arena_);
      auto& [name, last_element] = *find_name(written.name());
      if (std::exchange(last_element, elements_read_) != elements_read_)
        attributes_.push_back({{name}, place, value});
      else
        report_.error(place, "malformed-xml", join("attribute ", quote(name), " is given twice"));
    }
    element.start_tag_end = static_cast<std::uint32_t>(files_.text(file.source).find('>', end) + 1);
  }

  KeptNames::iterator find_name(std::string_view name) {
    const auto known = names_.find(name);
    return known != names_.end() ? known : names_.emplace(arena_.keep(name), 0).first;
  }
  std::string_view keep_name(std::string_view name) { return find_name(name)->first; }

  void resolve_names(OpenFile& file, Element& element) {
    for (const Attribute& attribute : attributes_) {
      if (!attribute.name.declares_namespace()) continue;
      const Word uri = attribute.value.trimmed();
      if (uri.text.size() > limits::name_bytes)
        report_.halt(uri.place, limits::name_bytes, "bytes in a name");
      constexpr std::array ours{game_namespace, include_namespace, scxml_namespace};
      const bool is_ours = std::find(ours.begin(), ours.end(), uri.text) != ours.end();
      const std::string hint =
          is_ours || is_of_another_standard(uri.text) ? "" : report_.suggest(uri.text, ours);
      if (!hint.empty())
        report_.warning(uri.place, "misspelt-namespace",
                        join("whatever is in namespace ", quote(uri.text), " is ignored", hint));
      file.prefixes[attribute.name.declared_prefix()].push_back(uri.text);
      file.declares_game |= uri.text == game_namespace;
    }
    element.game_is_declared = file.declares_game;
    resolve(file, element.name, element.place);
    for (Attribute& attribute : attributes_)
      if (!attribute.name.prefix().empty()) resolve(file, attribute.name, attribute.place);
    for (const Attribute& attribute : attributes_)
      element.attribute_bits |= bit_for(attribute.name.written);
    element.tag = tag_of(element.name);
  }

  void resolve(const OpenFile& file, Name& name, Place place) {
    const std::string_view prefix = name.prefix();
    const auto known = file.prefixes.find(prefix);
    if (known != file.prefixes.end() && !known->second.empty()) {
      name.xml_namespace = known->second.back();
    } else if (!prefix.empty()) {
      // Guessing the usual namespace spares the errors that would follow from this one.
      name.xml_namespace = prefix == "game" ? game_namespace
                           : prefix == "xi" ? include_namespace
                                            : "...";
      if (prefix == "xml" || prefix == "xmlns") return;
      report_.error(
          place, "undeclared-prefix",
          join("the prefix ", quote(prefix), " is not declared; add xmlns:", shorten(prefix, 100),
               "=\"", name.xml_namespace, "\" to the file's outermost element"));
    }
  }

  void include(pugi::xml_node node, OpenFile& file, const Element& element) {
    const Word href = element.word("href");
    const Word form = element.word("parse");
    if (const Text* pointer = element.find("xpointer"))
      return fail(pointer->place(), "bad-include",
                  "xpointer is not supported; put the part to include in a file of its own");
    if (href.text.empty()) return fail(href.place, "bad-include", "an include needs an 'href'");
    if (!form.text.empty() && form.text != "xml" && form.text != "text")
      return fail(form.place, "bad-include", "'parse' must be 'xml' or 'text'");

    const std::string_view encoding = element.word("encoding").text;
    if (!files_.can_fetch(href, encoding) && read_fallback(node, file)) return;
    if (form.text != "text") return include_xml(href);
    if (const std::optional<Text> text = files_.fetch_text(href, encoding))
      texts_[open_elements_].append(text->str(), text->place_at(0));
    else
      broken_ = true;
  }

  void include_xml(Word href) {
    const std::optional<Index> source = files_.fetch(href);
    broken_ |= !source;
    if (!source) return;
    auto open = std::find(open_files_.begin(), open_files_.end(), *source);
    if (open != open_files_.end()) {
      std::string cycle;
      for (; open != open_files_.end(); ++open) cycle += join(files_.name(*open), " -> ");
      return fail(href.place, "include-cycle",
                  join("a file includes itself: ", cycle, files_.name(*source)));
    }
    if (open_files_.size() > limits::include_depth)
      return report_.halt(href.place, limits::include_depth, "levels of nested includes");
    read_file(*source, href.place);
  }

  Files& files_;
  LoadReport& report_;
  Arena& arena_;
  KeptNames names_;
  std::size_t elements_read_ = 0;
  std::vector<Attribute> attributes_;  // of the element that is being opened
  TextBuilder value_;
  std::size_t open_elements_ = 0;
  std::vector<TextBuilder> texts_{1};  // of what stands outside, then of each open element
  std::vector<Element> elements_;      // the children so far of all those

  std::vector<Index> open_files_;
  std::size_t depth_ = 0;
  bool broken_ = false;
};

}  // namespace

std::optional<Element> read_document(Index source, Files& files, LoadReport& report, Arena& arena) {
  return XmlReader(files, report, arena).read(source);
}

}  // namespace strata::detail::inline compiler::inline xml
