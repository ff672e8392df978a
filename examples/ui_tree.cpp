// A recursive tree, rendered to HTML. Tags come from an enum and the rest is escaped, so the model's text
// stays text.
// Usage: ui_tree [MODEL], with OPENAI_API_KEY or OPENAI_BASE_URL set.

#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include <strictly/curl.hpp>

BOOST_DEFINE_ENUM_CLASS(Tag, section, form, h1, p, label, textarea, button)

struct Element {
  Tag tag{};
  std::string text;
  std::vector<Element> children;
};
BOOST_DESCRIBE_STRUCT(Element, (), (tag, text, children))

std::string escaped(const std::string& text) {
  std::string html;
  for (const char c : text) {
    switch (c) {
      case '&': html += "&amp;"; break;
      case '<': html += "&lt;"; break;
      case '>': html += "&gt;"; break;
      default: html += c;
    }
  }
  return html;
}

void render(const Element& element, const std::string& indent = "") {
  const char* tag = boost::describe::enum_to_string(element.tag, "");
  std::cout << indent << '<' << tag << '>' << escaped(element.text) << '\n';
  for (const Element& child : element.children) render(child, indent + "  ");
  std::cout << indent << "</" << tag << ">\n";
}

int main(int argc, char** argv) try {
  const strictly::client client;
  render(*client.ask<Element>({.model = argc > 1 ? argv[1] : "gpt-4o-mini",
                               .messages = {strictly::user_message("Design a small feedback form.")},
                               .max_tokens = 1000}));
} catch (const std::exception& problem) {
  std::cerr << problem.what() << '\n';
  return 1;
}
