#include "ecmascript/dom.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <pugixml.hpp>
#include <unordered_map>

#include "ecmascript/meter.hpp"

namespace strata::detail::ecmascript {
namespace {

/// Above QuickJS's own classes. The two QuickJS branches differ in how they hand out ids.
constexpr JSClassID node_class = 127;

/// Shared by the script objects of its nodes.
struct Document {
  explicit Document(JSRuntime* owner) : runtime(owner) {}
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;
  ~Document() { js_free_rt(runtime, buffer); }

  JSRuntime* runtime;
  /// Holds the text, and is as large as the tree, so that the tree counts against the memory limit.
  void* buffer = nullptr;
  pugi::xml_document tree;
  /// Not references: an object leaves when it is finalized.
  std::unordered_map<const void*, JSValue> objects;
};

struct DomNode {
  std::shared_ptr<Document> document;
  pugi::xml_node xml;
};

DomNode* node_of(JSValue value) { return static_cast<DomNode*>(JS_GetOpaque(value, node_class)); }

Js wrap(JSContext* context, const std::shared_ptr<Document>& document, pugi::xml_node xml) {
  if (!xml) return {context, JS_NULL};
  const auto known = document->objects.find(xml.internal_object());
  if (known != document->objects.end()) return Js::borrow(context, known->second);
  Js object(context, JS_NewObjectClass(context, node_class));
  if (object.failed()) return object;
  JS_SetOpaque(object.raw(), new DomNode{document, xml});
  JS_PreventExtensions(context, object.raw());
  document->objects.emplace(xml.internal_object(), object.raw());
  return object;
}

void finalize(JSRuntime* /*runtime*/, JSValue object) {
  const std::unique_ptr<DomNode> node(node_of(object));
  if (node) node->document->objects.erase(node->xml.internal_object());
}

bool is_element(pugi::xml_node xml) { return xml.type() == pugi::node_element; }
bool is_document(pugi::xml_node xml) { return xml.type() == pugi::node_document; }
bool is_text(pugi::xml_node xml) { return !is_element(xml) && !is_document(xml); }

/// A call of a member of a node.
struct DomAccess {
  const NativeCall& call;
  const DomNode& node;
  pugi::xml_node xml;
  std::string name;  // the first argument
  double& cost;      // one instruction for each node or attribute that is visited

  Js null() const { return {call.context, JS_NULL}; }
  Js string(std::string_view text) const {
    cost += static_cast<double>(text.size()) * scan_cost;
    return Js::string(call.context, text);
  }
  Js boolean(bool truth) const { return {call.context, JS_NewBool(call.context, truth)}; }
  Js other(pugi::xml_node found) const { return wrap(call.context, node.document, found); }

  template <class Test>
  Js children(Test test) const {
    Js list = Js::array(call.context);
    for (const pugi::xml_node child : xml.children()) {
      ++cost;
      if (test(child) && !list.push(other(child))) return Js::failure(call.context);
    }
    return list;
  }

  template <class Test>
  pugi::xml_node find_descendant(Test test) const {
    return xml.find_node([&](pugi::xml_node descendant) {
      ++cost;
      return test(descendant);
    });
  }
};

Js node_name(const DomAccess& at) {
  return at.string(is_element(at.xml) ? at.xml.name() : is_text(at.xml) ? "#text" : "#document");
}

Js node_type(const DomAccess& at) {
  return Js::number(at.call.context, is_element(at.xml) ? 1 : is_text(at.xml) ? 3 : 9);
}

Js text_content(const DomAccess& at) {
  std::string text = at.xml.value();
  at.find_descendant([&](pugi::xml_node descendant) {
    text += descendant.value();
    return false;
  });
  return at.string(text);
}

Js attributes(const DomAccess& at) {
  Js list = Js::array(at.call.context);
  for (const pugi::xml_attribute attribute : at.xml.attributes()) {
    ++at.cost;
    const Js entry = Js::object(at.call.context);
    if (!entry.define("name", at.string(attribute.name())) ||
        !entry.define("value", at.string(attribute.value())) || !list.push(entry))
      return Js::failure(at.call.context);
  }
  return list;
}

Js get_attribute(const DomAccess& at) {
  const pugi::xml_attribute attribute = at.xml.attribute(at.name.c_str());
  return attribute ? at.string(attribute.value()) : at.null();
}

Js elements_by_tag_name(const DomAccess& at) {
  const Js list = Js::array(at.call.context);
  const pugi::xml_node failed = at.find_descendant([&](pugi::xml_node found) {
    return is_element(found) && (at.name == "*" || at.name == found.name()) &&
           !list.push(at.other(found));
  });
  return failed ? Js::failure(at.call.context) : list;
}

Js element_by_id(const DomAccess& at) {
  return at.other(at.find_descendant([&](pugi::xml_node found) {
    return found.attribute("id") && at.name == found.attribute("id").value();
  }));
}

struct DomMember {
  std::string_view name;
  Js (*run)(const DomAccess&);
  bool is_method = false;
};

constexpr auto members = std::to_array<DomMember>({
    {"nodeType", node_type},
    {"nodeName", node_name},
    {"tagName", [](const DomAccess& at) { return is_element(at.xml) ? node_name(at) : Js(); }},
    {"nodeValue",
     [](const DomAccess& at) { return is_text(at.xml) ? text_content(at) : at.null(); }},
    {"textContent", text_content},
    {"attributes", attributes},
    {"documentElement",
     [](const DomAccess& at) { return at.other(at.xml.find_child(is_element)); }},
    {"parentNode", [](const DomAccess& at) { return at.other(at.xml.parent()); }},
    {"firstChild", [](const DomAccess& at) { return at.other(at.xml.first_child()); }},
    {"lastChild", [](const DomAccess& at) { return at.other(at.xml.last_child()); }},
    {"nextSibling", [](const DomAccess& at) { return at.other(at.xml.next_sibling()); }},
    {"previousSibling", [](const DomAccess& at) { return at.other(at.xml.previous_sibling()); }},
    {"childNodes", [](const DomAccess& at) { return at.children([](auto) { return true; }); }},
    {"children", [](const DomAccess& at) { return at.children(is_element); }},
    {"getAttribute", get_attribute, true},
    {"hasAttribute",
     [](const DomAccess& at) { return at.boolean(!at.xml.attribute(at.name.c_str()).empty()); },
     true},
    {"getElementsByTagName", elements_by_tag_name, true},
    {"getElementById", element_by_id, true},
});

Js run_member(const NativeCall& call) {
  const DomNode* node = node_of(call.self);
  if (!node) return Js::error(call.context, "not an XML node");
  std::optional<std::string> name = call.argument(0).text();
  if (!name) return Js::failure(call.context);
  double cost = 0;
  Js result = members[call.index()].run({call, *node, node->xml, *std::move(name), cost});
  return pay_for(call, std::move(result), cost);
}

Js refuse_change(const NativeCall& call) {
  return Js::error(call.context, "XML nodes are read-only");
}

/// Only charts that meet XML pay for the class.
bool register_node_class(JSContext* context) {
  JSRuntime* const runtime = JS_GetRuntime(context);
  if (JS_IsRegisteredClass(runtime, node_class)) return true;
  Js prototype = Js::object(context);
  const Js setter = native<refuse_change>(context);
  for (Index i = 0; i < members.size(); ++i) {
    const Js function = native<run_member>(context, i);
    if (members[i].is_method ? !prototype.define(members[i].name, function, 0)
                             : !prototype.define(members[i].name, function, setter))
      return false;
  }
  const JSClassDef definition{"Node", finalize};
  if (JS_NewClass(runtime, node_class, &definition) < 0) return false;
  JS_SetClassProto(context, node_class, prototype.release());
  return true;
}

/// About what pugixml needs: pages of 32 KiB, with up to two nodes for each tag.
std::size_t tree_bytes(std::string_view xml) {
  const auto count = [&](char mark) {
    return static_cast<std::size_t>(std::count(xml.begin(), xml.end(), mark));
  };
  return (std::size_t{32} << 10) + 128 * count('<') + 40 * count('=');
}

struct TextWriter : pugi::xml_writer {
  void write(const void* data, std::size_t size) override {
    text.append(static_cast<const char*>(data), size);
  }
  std::string text;
};

}  // namespace

bool is_well_formed(std::string_view xml) {
  return pugi::xml_document().load_buffer(xml.data(), xml.size(), pugi::parse_default,
                                          pugi::encoding_utf8);
}

Js parse_xml(JSContext* context, std::string_view xml) {
  const auto document = std::make_shared<Document>(JS_GetRuntime(context));
  document->buffer = js_malloc(context, xml.size() + tree_bytes(xml));
  if (!document->buffer || !register_node_class(context)) return Js::failure(context);
  xml.copy(static_cast<char*>(document->buffer), xml.size());
  const pugi::xml_parse_result parsed = document->tree.load_buffer_inplace(
      document->buffer, xml.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed) return Js::error(context, std::string("bad XML: ") + parsed.description());
  return wrap(context, document, document->tree);
}

bool is_node(const Js& value) { return node_of(value.raw()) != nullptr; }

std::string xml_text(const Js& node) {
  TextWriter writer;
  node_of(node.raw())->xml.print(writer, "", pugi::format_raw, pugi::encoding_utf8);
  return std::move(writer.text);
}

}  // namespace strata::detail::ecmascript
