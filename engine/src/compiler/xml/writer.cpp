#include "compiler/xml/writer.hpp"

#include <algorithm>
#include <map>
#include <pugixml.hpp>
#include <utility>

#include "base/text.hpp"

namespace strata::detail::inline compiler::inline xml {
namespace {

class XmlWriter : pugi::xml_writer {
 public:
  std::string write_inside(const Element& element) {
    pugi::xml_document document;
    copy_inside(element, document);
    document.print(*this, "", pugi::format_raw, pugi::encoding_utf8);
    return std::move(text_);
  }

 private:
  void write(const void* data, std::size_t size) override {
    text_.append(static_cast<const char*>(data), size);
  }

  void copy_inside(const Element& element, pugi::xml_node node) {
    const std::string text(element.text.str());
    std::size_t copied = 0;
    const auto copy_text = [&](std::size_t end) {
      end = std::min(end, text.size());
      if (end > copied)
        node.append_child(pugi::node_pcdata).set_value(text.substr(copied, end - copied).c_str());
      copied = end;
    };
    for (const Element& child : element.children) {
      copy_text(child.offset_in_parent);
      copy(child, node.append_child(std::string(child.name.written).c_str()));
    }
    copy_text(text.size());
  }

  void copy(const Element& element, pugi::xml_node node) {
    std::vector<std::pair<std::string_view, std::string_view>> outer;
    const auto declare = [&](std::string_view prefix, std::string_view uri) {
      if (declared_[prefix] == uri || prefix == "xml") return;
      outer.emplace_back(prefix, std::exchange(declared_[prefix], uri));
      node.append_attribute(join("xmlns", prefix.empty() ? "" : ":", prefix).c_str()) =
          std::string(uri).c_str();
    };
    declare(element.name.prefix(), element.name.xml_namespace);
    for (const auto& [name, place, value] : element.attributes) {
      if (name.declares_namespace()) {
        declare(name.declared_prefix(), value.trimmed().text);
        continue;
      }
      if (!name.prefix().empty()) declare(name.prefix(), name.xml_namespace);
      node.append_attribute(std::string(name.written).c_str()) = std::string(value.str()).c_str();
    }
    copy_inside(element, node);
    for (const auto& [prefix, uri] : outer) declared_[prefix] = uri;
  }

  std::map<std::string_view, std::string_view> declared_;
  std::string text_;
};

}  // namespace

std::string inner_xml(const Element& element) { return XmlWriter().write_inside(element); }

}  // namespace strata::detail::inline compiler::inline xml
