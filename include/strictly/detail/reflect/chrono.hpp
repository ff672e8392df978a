#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <ratio>
#include <string>
#include <string_view>
#include <type_traits>

#include <strictly/detail/core/static_text.hpp>
#include <strictly/detail/reflect/duration_reader.hpp>
#include <strictly/detail/reflect/duration_text.hpp>
#include <strictly/detail/reflect/options.hpp>
#include <strictly/detail/reflect/time_text.hpp>
#include <strictly/travels_as.hpp>

// How the types of <chrono> travel. Each `from_wire` can convert all text that meets its `constraints`. That
// of a duration also gets text that matches `also_parsed`, and throws if it cannot hold the value exactly.

namespace strictly {
namespace detail {

// Whether a time point with this duration reaches that many years to either side of 1970.
template <class Duration, int Years>
concept spans_years = std::is_signed_v<typename Duration::rep> &&
                      (static_cast<long double>(std::numeric_limits<typename Duration::rep>::max()) /
                           (Years * 31'556'952.0L) * Duration::period::num / Duration::period::den >
                       1);

template <class Duration>
constexpr instant to_instant(Duration time) {
  // A count of coarser units, or a floating-point one, might overflow as a count of seconds.
  const double rough = std::chrono::duration<double>{time}.count();
  if (!(rough > -1e15 && rough < 1e15)) throw_unwritable("a time that far from the present");
  // Rounding down to a second could overflow at the least count, so this rounds toward zero and corrects
  // after.
  const auto whole = std::chrono::duration_cast<std::chrono::seconds>(time);
  const std::int64_t rest = std::chrono::floor<std::chrono::nanoseconds>(time - whole).count();
  return rest < 0 ? instant{whole.count() - 1, rest + nanoseconds_per_second} : instant{whole.count(), rest};
}

template <class Duration>
constexpr Duration from_instant(instant time) {
  return std::chrono::floor<Duration>(std::chrono::seconds{time.seconds}) +
         std::chrono::floor<Duration>(std::chrono::nanoseconds{time.nanoseconds});
}

template <class Rep, class Period>
inline constexpr duration_form duration_form_of{Period::num, Period::den,
                                                static_cast<std::uint64_t>(std::numeric_limits<Rep>::max()),
                                                std::is_signed_v<Rep>};

template <class Rep, class Period>
struct duration_pattern_writer {
  static constexpr void write(text_sink& out) { append_duration_pattern(out, duration_form_of<Rep, Period>); }
};

}  // namespace detail

template <>
struct travels_as<std::chrono::year_month_day> {
  using type = std::string;
  static constexpr auto constraints = options<type>{.format = "date"};

  static type to_wire(std::chrono::year_month_day date) { return detail::date_text(date); }
  static std::chrono::year_month_day from_wire(const type& text) { return detail::read_date(text); }
};

template <>
struct travels_as<std::chrono::sys_days> : travels_as<std::chrono::year_month_day> {
  static std::chrono::sys_days from_wire(const type& text) { return detail::read_date(text); }
};

template <class Duration>
  requires detail::spans_years<Duration, 292>
struct travels_as<std::chrono::sys_time<Duration>> {
  // 64 bits of nanoseconds hold these years and no others.
  static constexpr bool is_narrow = !detail::spans_years<Duration, 8100>;
  static constexpr detail::year_range years =
      is_narrow ? detail::year_range{1678, 2261} : detail::year_range{};

  using type = std::string;
  static constexpr auto constraints = options<type>{
      .pattern = is_narrow ? "^(167[89]|16[89]|1[7-9]|2[01]|22[0-5]|226[01])" : "", .format = "date-time"};

  static type to_wire(std::chrono::sys_time<Duration> time) {
    return detail::date_time_text(detail::to_instant(time.time_since_epoch()), years);
  }
  static std::chrono::sys_time<Duration> from_wire(const type& text) {
    return std::chrono::sys_time<Duration>{detail::from_instant<Duration>(detail::read_date_time(text))};
  }
};

template <class Duration>
struct travels_as<std::chrono::hh_mm_ss<Duration>> {
  using type = std::string;
  // GCC 16.2 crashes on `options<type> constraints{...}` in a template.
  static constexpr auto constraints = options<type>{.format = "time"};

  static type to_wire(const std::chrono::hh_mm_ss<Duration>& time) {
    return detail::time_text(detail::to_instant(time.to_duration()));
  }
  static std::chrono::hh_mm_ss<Duration> from_wire(const type& text) {
    return std::chrono::hh_mm_ss<Duration>{detail::from_instant<Duration>(detail::read_time(text))};
  }
};

template <class Rep, class Period>
  requires(std::is_integral_v<Rep> && detail::duration_form_of<Rep, Period>.is_usable())
struct travels_as<std::chrono::duration<Rep, Period>> {
  using type = std::string;
  // The format has no fractions, so a finer duration has only the pattern.
  static constexpr auto constraints =
      options<type>{.description = Period::den == 1 ? "" : "An ISO 8601 duration, such as PT1M2.5S",
                    .pattern = detail::static_text<detail::duration_pattern_writer<Rep, Period>>,
                    .format = Period::den == 1 ? "duration" : ""};
  static constexpr std::string_view also_parsed = detail::any_duration_pattern;

  static type to_wire(std::chrono::duration<Rep, Period> span) {
    if (span < span.zero()) detail::throw_unwritable("a negative duration");
    return detail::duration_text(static_cast<std::uint64_t>(span.count()),
                                 detail::duration_form_of<Rep, Period>);
  }
  static std::chrono::duration<Rep, Period> from_wire(const type& text) {
    return std::chrono::duration<Rep, Period>{
        static_cast<Rep>(detail::read_duration(text, detail::duration_form_of<Rep, Period>))};
  }
};

template <class Rep, class Period>
  requires std::is_floating_point_v<Rep>
struct travels_as<std::chrono::duration<Rep, Period>> {
  using type = std::chrono::nanoseconds;

  static type to_wire(std::chrono::duration<Rep, Period> span) {
    if (!(span >= span.zero() && span < type::max()))
      detail::throw_unwritable("a duration outside 0 to 292 years");
    return std::chrono::round<type>(std::chrono::duration<long double, Period>{span});
  }
  static std::chrono::duration<Rep, Period> from_wire(type span) { return span; }
};

}  // namespace strictly
