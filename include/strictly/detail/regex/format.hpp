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
    {"mail-domain", R"(<subdomain>(\.<subdomain>)*|\[(<mail-ipv4>|[Ii][Pp][Vv]6:<mail-ipv6>)\])"},
    {"email", R"((<atom>(\.<atom>)*|"([ !#-\[\]-~]|\\[ -~])*")@<mail-domain>)"},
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
    // A part of RFC 5890. Each letter is PVALID and stable under normalisation. No label has "--" as its
    // third and fourth characters, and in a name with other letters none starts with a digit, which keeps
    // the Bidi rule. The counts keep Punycode within 62 characters a label, whichever the letters are.
    {"ascii-label", "<alnum>(<ldh>{0,2}<alnum>|<ldh>(<alnum><ldh>|-<alnum>)<ldh>{0,58}<alnum>)?"},
    {"short-label", "[A-Za-z](<ldh>{0,2}<alnum>|<ldh>(<alnum><ldh>|-<alnum>)<ldh>{0,27}<alnum>)?"},
    {"letter", "[a-zß-öø-ÿāăąćčďđēėęěğģīįıķĺļľłńņňōőœŕřśşšţťūůűųźżžșțά-ώа-џґ]"},
    {"letter-or-digit", R"(<letter>|\d)"},
    {"letter-or-hyphen", "<letter-or-digit>|-"},
    {"letter-label",
     "<letter>(<letter-or-hyphen>{0,2}<letter-or-digit>|"
     "<letter-or-hyphen>(<letter-or-digit><letter-or-hyphen>|-<letter-or-digit>)"
     "<letter-or-hyphen>{0,11}<letter-or-digit>)?"},
    {"syllable", R"([a-z\u0905-\u0939\u3041-\u3096\u30A1-\u30FA\u30FC\u4E00-\u9FFF\uAC00-\uD7A3])"},
    {"syllable-label", R"(<syllable>(<syllable>|[\d\u093E-\u094D]){0,10})"},
    {"right-to-left-label", R"([\u05D0-\u05EA\u0621-\u063A\u0641-\u064A]{1,16})"},
    {"idn-label", "<short-label>|<letter-label>|<syllable-label>|<right-to-left-label>"},
    {"idn-domain", R"(<idn-label>(\.<idn-label>){0,3})"},
    {"idn-hostname", R"(<ascii-label>(\.<ascii-label>)*|<idn-domain>)"},
    // RFC 6531
    {"idn-atom", R"([\w!#$%&'*+/=?^`{|}~\x80-\u{10FFFF}-]+)"},
    {"idn-email", R"((<idn-atom>(\.<idn-atom>)*|"([ !#-\[\]-~\x80-\u{10FFFF}]|\\[ -~])*")@)"
                  "(<mail-domain>|<idn-domain>)"},
    // A part of ECMA-262 that Python's `re` takes too. Ranges and counts are in order.
    {"re-escape", R"(\\([dDsSwWfnrtv -/:-@\[-`{-~]|x<hex>{2}|u<hex>{4}))"},
    {"re-digits", "0-[0-9]|1-[1-9]|2-[2-9]|3-[3-9]|4-[4-9]|5-[5-9]|6-[6-9]|7-[7-9]|8-[8-9]|9-9"},
    // A state for each letter that starts a range would make each mask inside a class many times dearer.
    {"re-letters", "a-[a-z]|[b-h]-[h-z]|[i-n]-[n-z]|[o-z]-z|A-[A-Za-z]|[B-H]-[H-Z]|[I-N]-[N-Z]|[O-Z]-Z"},
    {"re-range", R"(<re-digits>|<re-letters>|[ !]-~|À-[Öÿ]|[Аа]-я|А-Я|一-[龥龯]|)"
                 R"(\\x(00-\\x<hex>|20-\\x7)<hex>|\\u[0-4]<hex>{3}-\\u[5-9A-Fa-f]<hex>{3})"},
    {"re-member", R"([^\[\\\]^-]|<re-escape>|<re-range>-?)"},
    {"re-class", R"(\[\^?(-|<re-member>)(\^|<re-member>)*-?\])"},
    {"re-character", R"([^$(-+?\[-^{-}]|<re-escape>|<re-class>)"},
    {"re-units", "0,[0-9]|1,[1-9]|2,[2-9]|3,[3-9]|4,[4-9]|5,[5-9]|6,[6-9]|7,[7-9]|8,[8-9]|9,9"},
    {"re-teens",
     "10,1[0-9]|11,1[1-9]|12,1[2-9]|13,1[3-9]|14,1[4-9]|15,1[5-9]|16,1[6-9]|17,1[7-9]|18,1[8-9]|19,19"},
    {"re-tens",
     R"(1\d,[2-9]\d|2\d,[3-9]\d|3\d,[4-9]\d|4\d,[5-9]\d|5\d,[6-9]\d|6\d,[7-9]\d|7\d,[8-9]\d|8\d,9\d)"},
    {"re-count",
     R"(\d{1,4},?|<re-units>|<re-teens>|<re-tens>|(\d,[1-9]\d{1,3}|\d\d,[1-9]\d{2,3}|\d{3},[1-9]\d{3}))"},
    {"re-repeat", R"(([*+?]|\{<re-count>\})\??)"},
    {"re-anchor", R"([$^|]|\\[bB])"},
    {"re-open", R"(\((\?[:=!])?)"},
    {"re-inner", "(<re-anchor>|<re-character><re-repeat>?)*"},
    {"re-middle", R"((<re-anchor>|(<re-character>|<re-open><re-inner>\))<re-repeat>?)*)"},
    {"re-outer", R"((<re-anchor>|(<re-character>|<re-open><re-middle>\))<re-repeat>?)*)"},
    {"re-lookbehind", R"(\(\?\x3C[=!]<re-character>+\))"},
    {"regex", R"((<re-anchor>|<re-lookbehind>|(<re-character>|<re-open><re-outer>\))<re-repeat>?)*)"},
};

inline constexpr std::string_view enforced_formats[] = {
    "date-time",     "date",         "time",          "duration",     "email",
    "hostname",      "ipv4",         "ipv6",          "uuid",         "uri",
    "uri-reference", "iri",          "iri-reference", "json-pointer", "relative-json-pointer",
    "uri-template",  "idn-hostname", "idn-email",     "regex"};

// The last three formats are partial: no automaton holds exactly their values, so a mask writes only some,
// and format_verdict.hpp judges the rest. They have no ready-made tables, which every user would compile.
inline constexpr std::uint32_t first_partial_format = 16;

// The index in `enforced_formats`, or `none`.
constexpr std::uint32_t format_index(std::string_view name) {
  std::uint32_t index = 0;
  for (const std::string_view known : enforced_formats) {
    if (known == name) return index;
    ++index;
  }
  return none;
}

enum class format_support : std::uint8_t { enforced, unknown };

constexpr format_support support_of_format(std::string_view name) {
  return format_index(name) != none ? format_support::enforced : format_support::unknown;
}

constexpr string_problem problem_of_format(std::string_view name) {
  if (name.empty() || format_index(name) != none) return {};
  return {string_fault::unknown_format, "JSON Schema defines no such format"};
}

// The limit that the format's pattern leaves to a counter.
constexpr length_bounds lengths_of_format(std::string_view name) {
  return {0, name.ends_with("hostname") ? 253 : unbounded};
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
