#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <deque>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include <strictly/annotate.hpp>

// Varied types for the tests of every layer. `sample<T>()` is a valid value of each of `sample_types`.

namespace strictly::test {

template <class T>
T sample();

struct Step {
  std::string explanation, output;
  bool operator==(const Step&) const = default;
};
BOOST_DESCRIBE_STRUCT(Step, (), (explanation, output))

struct Solution {
  std::vector<Step> steps;
  std::string answer;
  int confidence = 0;
  bool operator==(const Solution&) const = default;
};
BOOST_DESCRIBE_STRUCT(Solution, (), (steps, answer, confidence))
STRICTLY_ANNOTATE(Solution, about{.description = "A worked solution"},
                  field<&Solution::answer>{.max_length = 80},
                  field<&Solution::confidence>{.description = "In percent", .minimum = 0, .maximum = 100})

template <>
inline Solution sample() {
  return {{{"Take 7 from \"both\" sides", "8x = -30"}, {"Divide\nby 8", "x = -3.75"}}, "x = -3.75 雪", 95};
}

struct Widths {
  bool flag = false;
  std::int8_t i8 = 0;
  std::uint8_t u8 = 0;
  std::int16_t i16 = 0;
  std::uint32_t u32 = 0;
  std::int64_t i64 = 0;
  std::uint64_t u64 = 0;
  float single = 0;
  double real = 0;
  bool operator==(const Widths&) const = default;
};
BOOST_DESCRIBE_STRUCT(Widths, (), (flag, i8, u8, i16, u32, i64, u64, single, real))

template <>
inline Widths sample() {
  return {true,
          -128,
          255,
          -300,
          4'000'000'000,
          9'007'199'254'740'993,
          std::numeric_limits<std::uint64_t>::max(),
          0.1F,
          -2.5e-300};
}

enum class Colour { red, green, dark_blue };
BOOST_DESCRIBE_ENUM(Colour, red, green, dark_blue)
STRICTLY_ANNOTATE(Colour, enumerator<Colour::red>{.description = "Warm"},
                  enumerator<Colour::dark_blue>{.name = "dark blue"})

struct Profile {
  std::optional<int> age;
  std::optional<Colour> tint;
  std::optional<std::string> nickname;
  bool operator==(const Profile&) const = default;
};
BOOST_DESCRIBE_STRUCT(Profile, (), (age, tint, nickname))
STRICTLY_ANNOTATE(Profile, field<&Profile::age>{.minimum = 0, .maximum = 130},
                  field<&Profile::nickname>{.min_length = 2, .max_length = 8})

template <>
inline Profile sample() {
  return {std::nullopt, Colour::dark_blue, "Zoë"};
}

struct Contact {
  std::string code, email, id, host, address, motto;
  bool operator==(const Contact&) const = default;
};
BOOST_DESCRIBE_STRUCT(Contact, (), (code, email, id, host, address, motto))
STRICTLY_ANNOTATE(Contact, field<&Contact::code>{.pattern = R"(^[A-Z]{2}-\d{3,5}$)"},
                  field<&Contact::email>{.format = "email", .max_length = 40},
                  field<&Contact::id>{.format = "uuid"}, field<&Contact::host>{.format = "hostname"},
                  field<&Contact::address>{.format = "ipv4"}, field<&Contact::motto>{.min_length = 12})

template <>
inline Contact sample() {
  return {"AB-1234",     "ada@example.com", "123e4567-e89b-12d3-a456-426614174000",
          "example.com", "192.0.2.1",       "Measure twice, cut once"};
}

struct Reading {
  double level = 0;
  int offset = -3;
  double price = 0;
  float share = 0;
  std::vector<int> scores;
  bool operator==(const Reading&) const = default;
};
BOOST_DESCRIBE_STRUCT(Reading, (), (level, offset, price, share, scores))
STRICTLY_ANNOTATE(Reading, field<&Reading::level>{.minimum = -2.5, .exclusive_maximum = 0.75},
                  field<&Reading::offset>{.minimum = -12, .maximum = -3},
                  field<&Reading::price>{.minimum = 0, .maximum = 1000, .multiple_of = 0.01},
                  field<&Reading::share>{.exclusive_minimum = 0, .exclusive_maximum = 1},
                  field<&Reading::scores>{.min_items = 2,
                                          .max_items = 4,
                                          .items = {.minimum = 5, .maximum = 50, .multiple_of = 5}})

template <>
inline Reading sample() {
  return {-0.25, -10, 0.07, 0.5F, {5, 50, 25}};
}

struct Tree {
  std::string label;
  std::vector<Tree> children;
  bool operator==(const Tree&) const = default;
};
BOOST_DESCRIBE_STRUCT(Tree, (), (label, children))

template <>
inline Tree sample() {
  return {"root", {{"left", {{"leaf", {}}}}, {"right", {}}}};
}

struct Folder;

struct Entry {
  std::string name;
  std::unique_ptr<Folder> folder;
};

struct Folder {
  std::vector<Entry> entries;
};

inline bool operator==(const Folder& a, const Folder& b);
inline bool operator==(const Entry& a, const Entry& b) {
  return a.name == b.name && (a.folder && b.folder ? *a.folder == *b.folder : a.folder == b.folder);
}
inline bool operator==(const Folder& a, const Folder& b) { return a.entries == b.entries; }

BOOST_DESCRIBE_STRUCT(Entry, (), (name, folder))
STRICTLY_ANNOTATE(Entry, field<&Entry::folder>{.description = "Null for a file"})
BOOST_DESCRIBE_STRUCT(Folder, (), (entries))
STRICTLY_ANNOTATE(Folder, field<&Folder::entries>{.max_items = 3})

template <>
inline Folder sample() {
  Folder top;
  top.entries.push_back({"docs", std::make_unique<Folder>()});
  top.entries[0].folder->entries.push_back({"notes.txt", nullptr});
  return top;
}

struct Circle {
  double radius = 0;
  bool operator==(const Circle&) const = default;
};
BOOST_DESCRIBE_STRUCT(Circle, (), (radius))

struct Ring {
  double radius = 0, width = 0;
  bool operator==(const Ring&) const = default;
};
BOOST_DESCRIBE_STRUCT(Ring, (), (radius, width))

// JSON tells all these alternatives apart, though two share a prefix.
struct Drawing {
  std::vector<std::variant<Circle, Ring>> figures;
  std::variant<std::monostate, int, std::string, bool> note;
  bool operator==(const Drawing&) const = default;
};
BOOST_DESCRIBE_STRUCT(Drawing, (), (figures, note))

template <>
inline Drawing sample() {
  return {{Ring{2, 0.5}, Circle{1.5}}, std::string{"draft"}};
}

struct Cat {
  std::string name;
  bool operator==(const Cat&) const = default;
};
BOOST_DESCRIBE_STRUCT(Cat, (), (name))

struct Dog {
  std::string name;
  bool operator==(const Dog&) const = default;
};
BOOST_DESCRIBE_STRUCT(Dog, (), (name))

// Both variants need tags.
struct Household {
  std::variant<Cat, Dog> pet;
  std::variant<int, double> size;
  bool operator==(const Household&) const = default;
};
BOOST_DESCRIBE_STRUCT(Household, (), (pet, size))

template <>
inline Household sample() {
  return {Dog{"Rex"}, 2.0};
}

// A mask keeps all of these from repeating.
struct Palette {
  std::set<Colour> used;
  std::map<Colour, int> counts;
  std::array<std::uint8_t, 3> rgb{};
  std::pair<std::string, bool> label;
  std::tuple<int, std::string, Colour> entry;
  std::deque<bool> flags;
  std::list<std::vector<int>> rows;
  bool operator==(const Palette&) const = default;
};
BOOST_DESCRIBE_STRUCT(Palette, (), (used, counts, rgb, label, entry, flags, rows))

template <>
inline Palette sample() {
  return {{Colour::red, Colour::dark_blue}, {{Colour::green, 2}}, {1, 2, 255}, {"warm", true},
          {7, "seven", Colour::green},      {true, false},        {{1, 2}, {}}};
}

// A mask lets these repeat, and `finish` then reports an error.
struct Inventory {
  std::set<int> shelves;
  std::map<std::string, int> stock;
  bool operator==(const Inventory&) const = default;
};
BOOST_DESCRIBE_STRUCT(Inventory, (), (shelves, stock))

template <>
inline Inventory sample() {
  return {{4, 7}, {{"bolts", 12}, {"nuts", 0}}};
}

struct Meeting {
  std::chrono::year_month_day day{};
  std::chrono::sys_seconds booked{};
  std::chrono::sys_time<std::chrono::nanoseconds> logged{};
  std::chrono::hh_mm_ss<std::chrono::seconds> starts{};
  std::chrono::minutes length{};
  std::chrono::milliseconds delay{};

  bool operator==(const Meeting& other) const {
    return day == other.day && booked == other.booked && logged == other.logged &&
           starts.to_duration() == other.starts.to_duration() && length == other.length &&
           delay == other.delay;
  }
};
BOOST_DESCRIBE_STRUCT(Meeting, (), (day, booked, logged, starts, length, delay))

template <>
inline Meeting sample() {
  using namespace std::chrono;
  const year_month_day day = year{2028} / 2 / 29;
  return {day,     sys_days{day} - 90s, sys_days{day} + 123'456'789ns, hh_mm_ss<seconds>{9h + 30min}, 90min,
          61'500ms};
}

enum class Part { nail, on, once, online };
BOOST_DESCRIBE_ENUM(Part, nail, on, once, online)
STRICTLY_ANNOTATE(Part, enumerator<Part::nail>{.name = "5\" nail"})

struct Empty {
  bool operator==(const Empty&) const = default;
};
BOOST_DESCRIBE_STRUCT(Empty, (), ())

// Names that need escaping, an inherited member and an empty struct.
struct Parcel : Cat {
  int size = 0, height = 0, dashed = 0, a_b = 0;
  Part root = Part::on;
  Empty extra;
  bool operator==(const Parcel&) const = default;
};
BOOST_DESCRIBE_STRUCT(Parcel, (Cat), (size, height, dashed, a_b, root, extra))
STRICTLY_ANNOTATE(Parcel,
                  field<&Parcel::size>{.name = "size (cm)", .description = "Longest side,\nrounded up"},
                  field<&Parcel::height>{.name = "größe"}, field<&Parcel::dashed>{.name = "a-b"})

template <>
inline Parcel sample() {
  return {{"box"}, 30, 12, 1, 2, Part::nail, {}};
}

// It could be mistaken for a local model's refusal.
struct Verdict {
  std::string refusal;
  bool operator==(const Verdict&) const = default;
};
BOOST_DESCRIBE_STRUCT(Verdict, (), (refusal))

template <>
inline Verdict sample() {
  return {"none"};
}

// A root that is no object.
template <>
inline std::vector<Colour> sample() {
  return {Colour::green, Colour::green, Colour::dark_blue};
}

// Every text that a mask finishes for one of these is a value of it.
using sample_types =
    boost::mp11::mp_list<Solution, Widths, Profile, Contact, Reading, Tree, Folder, Drawing, Household,
                         Palette, Meeting, Parcel, Verdict, std::vector<Colour>, Inventory>;

}  // namespace strictly::test
