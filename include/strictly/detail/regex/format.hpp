#pragma once

#include <cstdint>
#include <string_view>

#include <strictly/detail/core/table.hpp>
#include <strictly/detail/regex/code_point_set.hpp>
#include <strictly/detail/regex/pattern_parser.hpp>

namespace strictly::detail {

// A named piece of the formats' grammar. In its patterns, <name> stands for another part.
struct format_part {
  std::string_view name;
  std::string_view pattern;  // what a mask may write
  // Further values that can be valid, and that a mask leaves out: common validators wrongly reject them, or
  // they need a large automaton. Leap seconds have one more rule, in `automaton_of_possible_seconds`.
  std::string_view rare{};
};

// Each format follows the ABNF of the RFC that JSON Schema 2020-12 cites.
inline constexpr format_part format_parts[] = {
    {"hex", "[0-9A-Fa-f]"},
    {"uuid", "<hex>{8}(-<hex>{4}){3}-<hex>{12}"},
    // RFC 3339
    {"year", R"([1-9]\d{3}|0([1-9]\d\d|0([1-9]\d|0[1-9])))"},
    {"by-four", "0[48]|[2468][048]|[13579][26]"},
    {"day", R"((0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)"},
    {"date", R"(<year>-<day>|(\d\d<by-four>|<by-four>00)-02-29)", "0000-(<day>|02-29)"},
    {"clock", R"(([01]\d|2[0-3]):[0-5]\d)"},
    {"time", R"(<clock>:[0-5]\d(\.\d+)?([Zz]|[+-]<clock>))",
     R"(23:59:60(\.\d+)?[Zz]|<clock>:60(\.\d+)?[+-]<clock>)"},
    {"date-time", "<date>[Tt]<time>"},
    {"hours", R"(T\d+(H(\d+M(\d+S)?)?|M(\d+S)?|S))"},
    {"duration", R"(P(\d+(Y(\d+M(\d+D)?)?|M(\d+D)?|D)<hours>?|<hours>|\d+W))"},
    // RFC 1123. A label has up to 63 characters. One that starts with xn-- holds Punycode.
    {"alnum", "[A-Za-z0-9]"},
    {"ldh", "[A-Za-z0-9-]"},
    {"label",
     "[A-WYZa-wyz0-9](<ldh>{0,61}<alnum>)?|[Xx](<alnum>|[A-MO-Za-mo-z0-9-]<ldh>{0,60}<alnum>|"
     "[Nn](-?<alnum>|(<alnum><ldh>|-<alnum>)<ldh>{0,58}<alnum>|<alnum>{2}))?",
     "[Xx][Nn]--<ldh>{0,58}<alnum>"},
    {"hostname", R"(<label>(\.<label>)*)"},
    // RFC 3986 and RFC 4291
    {"octet", R"(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"},
    {"ipv4", R"(<octet>(\.<octet>){3})"},
    {"h16", "<hex>{1,4}"},
    {"h16c", "<h16>:"},
    {"ls32", "<h16c><h16>|<ipv4>"},
    {"ipv6",
     "(<h16c>{6}|::<h16c>{5}|<h16>?::<h16c>{4}|(<h16c>?<h16>)?::<h16c>{3}|(<h16c>{0,2}<h16>)?::<h16c>{2}|"
     "(<h16c>{0,3}<h16>)?::<h16c>|(<h16c>{0,4}<h16>)?::)<ls32>|(<h16c>{0,5}<h16>)?::<h16>|(<h16c>{0,6}<h16>)?"
     "::"},
    {"escaped", "%<hex>{2}"},
    {"scheme", "[A-Za-z][A-Za-z0-9+.-]*:"},
    {"version", "v", "V"},
    {"ip-literal", R"(\[(<ipv6>|<version><hex>+\.[\w.~!$&'()*+,;=:-]+)\])"},
    {"plain", R"([\w.~!$&'()*+,;=-]|<escaped>)"},
    {"pchar", R"([\w.~!$&'()*+,;=:@-]|<escaped>)"},
    {"path", "(/<pchar>*)*"},
    {"rooted", R"(//((<plain>|:)*@)?(<ip-literal>|<plain>*)(:\d*)?<path>|/(<pchar>+<path>)?)"},
    {"suffix", R"((\?(<pchar>|[/?])*)?(#(<pchar>|[/?])*)?)"},
    {"uri", "<scheme>(<rooted>|<pchar>+<path>)?<suffix>"},
    {"uri-reference", "<uri>|(<rooted>|(<plain>|@)+<path>)?<suffix>"},
    // RFC 3987
    {"ucs",
     R"([\xA0-\uD7FF\uF900-\uFDCF\uFDF0-\uFFEF\u{10000}-\u{1FFFD}\u{20000}-\u{2FFFD}\u{30000}-\u{3FFFD})"
     R"(\u{40000}-\u{4FFFD}\u{50000}-\u{5FFFD}\u{60000}-\u{6FFFD}\u{70000}-\u{7FFFD}\u{80000}-\u{8FFFD})"
     R"(\u{90000}-\u{9FFFD}\u{A0000}-\u{AFFFD}\u{B0000}-\u{BFFFD}\u{C0000}-\u{CFFFD}\u{D0000}-\u{DFFFD})"
     R"(\u{E1000}-\u{EFFFD}])"},
    {"private", R"([\uE000-\uF8FF\u{F0000}-\u{FFFFD}\u{100000}-\u{10FFFD}])"},
    {"iplain", "<plain>|<ucs>"},
    {"ipchar", "<pchar>|<ucs>"},
    {"ipath", "(/<ipchar>*)*"},
    {"irooted", R"(//((<iplain>|:)*@)?(<ip-literal>|<iplain>*)(:\d*)?<ipath>|/(<ipchar>+<ipath>)?)"},
    {"isuffix", R"((\?(<ipchar>|<private>|[/?])*)?(#(<ipchar>|[/?])*)?)"},
    {"iri", "<scheme>(<irooted>|<ipchar>+<ipath>)?<isuffix>"},
    {"iri-reference", "<iri>|(<irooted>|(<iplain>|@)+<ipath>)?<isuffix>"},
    // RFC 5321, in whose address literals "::" stands for at least two groups
    {"atom", R"([\w!#$%&'*+/=?^`{|}~-]+)"},
    {"subdomain", "<alnum>(<ldh>*<alnum>)?"},
    {"snum", R"(25[0-5]|2[0-4]\d|[01]?\d?\d)"},
    {"mail-ipv4", R"(<snum>(\.<snum>){3})"},
    {"mail-ipv6",
     "<h16c>{7}<h16>|::(<h16c>{0,5}<h16>)?|<h16c>:(<h16c>{0,4}<h16>)?|<h16c>{2}:(<h16c>{0,3}<h16>)?|"
     "<h16c>{3}:(<h16c>{0,2}<h16>)?|<h16c>{4}:(<h16c>?<h16>)?|<h16c>{5}:<h16>?|<h16c>{6}:|"
     "(<h16c>{6}|::<h16c>{0,4}|<h16c>:<h16c>{0,3}|<h16c>{2}:<h16c>{0,2}|<h16c>{3}:<h16c>?|<h16c>{4}:)<mail-"
     "ipv4>"},
    {"email", R"((<atom>(\.<atom>)*|"([ !#-\[\]-~]|\\[ -~])*")@)"
              R"((<subdomain>(\.<subdomain>)*|\[(<mail-ipv4>|[Ii][Pp][Vv]6:<mail-ipv6>)\]))"},
    // RFC 6901, and the draft on relative pointers
    {"json-pointer", "(/([^/~]|~[01])*)*"},
    {"origin", "0|[1-9]+0?", R"((0|[1-9]\d*)([+-](0|[1-9]\d*))?)"},
    {"relative-json-pointer", "<origin>(#|<json-pointer>)"},
    // RFC 6570
    {"initial", R"(\w)", "<escaped>"},
    {"modifier", R"(:[1-9]\d{0,2}|\*)", R"(:[1-9]\d{3})"},
    {"variable", R"(<initial>(\.?(\w|<escaped>))*<modifier>?)"},
    {"literal", R"([!#$&-;=?-\[\]_a-z~]|<ucs>|<private>|<escaped>)"},
    {"uri-template", R"((<literal>|\{[+#./;?&]?<variable>(,<variable>)*\})*)"},
};

inline constexpr std::string_view enforced_formats[] = {
    "date-time",     "date", "time",          "duration",     "email",
    "hostname",      "ipv4", "ipv6",          "uuid",         "uri",
    "uri-reference", "iri",  "iri-reference", "json-pointer", "relative-json-pointer",
    "uri-template"};

// The index in `enforced_formats`, or `none`.
constexpr std::uint32_t format_index(std::string_view name) {
  std::uint32_t index = 0;
  for (const std::string_view known : enforced_formats) {
    if (known == name) return index;
    ++index;
  }
  return none;
}

enum class format_support : std::uint8_t { enforced, refused, unknown };

constexpr format_support support_of_format(std::string_view name) {
  if (format_index(name) != none) return format_support::enforced;
  // These need nesting or IDNA's tables.
  return is_listed("regex|idn-hostname|idn-email", name) ? format_support::refused : format_support::unknown;
}

constexpr string_problem problem_of_format(std::string_view name) {
  if (name.empty() || format_index(name) != none) return {};
  if (support_of_format(name) == format_support::refused) {
    return {string_fault::refused_format, "the formats regex, idn-hostname and idn-email are not supported"};
  }
  return {string_fault::unknown_format, "JSON Schema defines no such format"};
}

// The limit that the format's pattern leaves to a counter.
constexpr length_bounds lengths_of_format(std::string_view name) {
  return {0, name == "hostname" ? 253 : unbounded};
}

constexpr std::uint32_t format_part_index(std::string_view name) {
  std::uint32_t index = 0;
  while (format_parts[index].name != name) ++index;
  return index;
}

// Calls `on_text` with each character of a part's pattern, and `on_part` with the index of each part named.
template <class OnText, class OnPart>
constexpr void scan_format_part(std::string_view text, OnText on_text, OnPart on_part) {
  for (const char *at = text.data(), *const end = at + text.size(); at != end; ++at) {
    if (*at == '<') {
      const char* const first = ++at;
      while (*at != '>') ++at;
      on_part(format_part_index({first, at}));
    } else {
      on_text(*at);
    }
  }
}

}  // namespace strictly::detail
