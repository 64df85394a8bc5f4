#include <tidegate/tests/datasets/samples.hpp>

namespace {

/// Writes evenly spaced times with a strftime pattern, and checks that they are read back, also with the
/// options that the first reading settled on.
void check_round_trip(const std::string& header, const char* pattern, std::time_t step,
                      const ReadOptions& options = {}) {
  CAPTURE(header, pattern);
  std::vector<Time> expected;
  const std::string text = csv(header + ";y", 400, [&](int row) {
    expected.push_back((kMonday + row * step) * 1000);
    return written(kMonday + row * step, pattern) + ";" + wiggle_text(row);
  });
  const Table table = parse_table(text, options);
  CHECK(table.times == expected);
  CHECK(parse_table(text, table.options).times == expected);
}

std::string times_of(const std::string& text, const ReadOptions& options = {}) {
  std::vector<std::string> times;
  for (const Time time : parse_table(text, options).times)
    times.push_back(written(time / 1000, "%Y-%m-%d %H:%M"));
  return fmt::format("{}", fmt::join(times, ", "));
}

}  // namespace

TEST_CASE("dates are read in any usual spelling") {
  for (const char* pattern :
       {"%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m/%d/%y", "%y-%m-%d", "%Y%m%d",
        "%d-%b-%y", "%b %e, %Y", "%A, %d %B %Y", "%Y年%m月%d日"}) {
    check_round_trip("when", pattern, kDay);
  }
  check_round_trip("when", "%G-W%V", 7 * kDay);
}

TEST_CASE("times of day are read in any usual spelling") {
  for (const char* pattern :
       {"%FT%T", "%F %R", "%FT%T.000Z", "%F %T +0000", "%m/%d/%Y  %l:%M:%S %p", "%d %m %Y %H.%M",
        "%Y%m%d:%H%M", "%Y%m%d%H%M", "%Y%m%dT%H%M%S", "%a %b %e %T UTC %Y", "%R %d/%m/%Y"}) {
    check_round_trip("time", pattern, kHour / 2);
  }
}

TEST_CASE("the time may be spread over columns") {
  check_round_trip("Year;Month;Day;Hour", "%Y;%m;%d;%H", kHour);
  check_round_trip("minute;hour;day;month;year", "%M;%H;%d;%b;%Y", kHour / 6);
  check_round_trip("year;week", "%G;%V", 7 * kDay);
  check_round_trip("YEAR;DOY", "%Y;%j", kDay);
  check_round_trip("dteday;yr;hr", "%F;0;%H", kHour);
  check_round_trip("Date;Time", "%d/%m/%Y;%H.%M.%S", kHour);
  check_round_trip("Date;Hour;Time", "%F;%H;%R", kHour / 2);
  check_round_trip("Date;Hour", "%F;%R", kHour / 2);
  check_round_trip("Date;Time", "%Y%m%d;%-H%M", kHour / 2);
  check_round_trip("day;stamp", "%F;%F %R", kHour);
  check_round_trip("a;b;c;d", "%Y;%m;%d;%H", kHour, {.time = {"a,b", "c,d"}});
  check_round_trip("hour;date", "%H;%F", kHour, {.time = {"hour,date"}});
  CHECK(times_of("date,hour,y\n2024-01-01,23,1\n2024-01-01,24,2\n") == "2024-01-01 23:00, 2024-01-02 00:00");
  CHECK(times_of("1749;01;5\n1749;02;6\n") == "1749-01-01 00:00, 1749-02-01 00:00");
  CHECK(times_of("year,quarter,y\n2020,Q4,1\n2021,Q1,2\n") == "2020-10-01 00:00, 2021-01-01 00:00");
}

TEST_CASE("an hour that does not tell rows apart is not part of the time") {
  CHECK(times_of("date,hour,y\n2024-01-01,17,1\n2024-01-02,9,2\n") == "2024-01-01 00:00, 2024-01-02 00:00");
}

TEST_CASE("months, quarters and years start on their first day") {
  const std::string pair = GENERATE("2020-01,1\n2021-01", "Jan 2020,1\nJanuary 2021", "01/2020,1\n01/2021",
                                    "Jan-20,1\nJan-21", "2020 Q1,1\n2021Q1", "Q1 2020,1\nQ1-2021",
                                    "2020M01,1\n2021M01", "202001,1\n202101", "2020,1\n2021");
  CHECK(times_of("period,y\n" + pair + ",2\n") == "2020-01-01 00:00, 2021-01-01 00:00");
}

TEST_CASE("numbers are times only where the column says so") {
  const std::string noon = "2024-01-01 00:00, 2024-01-01 12:00";
  CHECK(times_of("timestamp,y\n1704067200,1\n1704110400,2\n") == noon);
  CHECK(times_of("ds,y\n1704067200000,1\n1704110400000,2\n") == noon);
  CHECK(times_of("Date,y\n45292,1\n45292.5,2\n") == noon);
  CHECK_FALSE(parse_table("demand,y\n45292,1\n45293,2\n").has_calendar);
  CHECK_FALSE(parse_table("load,y\n2010,1\n1990,2\n2005,3\n").has_calendar);
  CHECK_FALSE(parse_table("time,y\n0,1\n0.5,2\n").has_calendar);
  CHECK(parse_table("t,y\n10,1\n30,2\n", {.time = {"t"}}).times == std::vector<Time>{10, 30});
  CHECK(parse_table("date,y\n2024-01-05,1\n2024-01-01,2\n", {.time = {"none"}}).times ==
        std::vector<Time>{1, 2});
}

TEST_CASE("offsets are taken off") {
  const Table table = parse_table("time,y\n2024-01-01 05:30+05:30,1\n2023-12-31 18:00:00.250-07,2\n");
  CHECK(table.times == std::vector<Time>{kMonday * 1000, (kMonday + kHour) * 1000 + 250});
  CHECK(table.utc_offsets == std::vector<int16_t>{330, -420});
  CHECK_THAT(read_refusal("time,y\n2024-01-01 00:00Z,1\n2024-01-01 01:00,2\n"),
             mentions("row 3") && mentions("offset"));
}

TEST_CASE("the whole column decides between day and month") {
  const auto month_starts = [](int row) {
    return fmt::format("01/{:02}/{},1", row % 12 + 1, 2020 + row / 12);
  };
  CHECK(parse_table(csv("date,y", 30, month_starts)).step().iso() == "P1M");
  CHECK(times_of("t,y\n6/11/2001 23:00,1\n6/12/2001 0:00,2\n6/12/2001 1:00,2\n") ==
        "2001-06-11 23:00, 2001-06-12 00:00, 2001-06-12 01:00");

  const std::string doubtful = csv("date,y", 3, month_starts);
  CHECK_THAT(read_refusal(doubtful), mentions("--time-format day-first") && mentions("month-first"));
  CHECK(parse_table(doubtful, {.time_format = "month-first"}).step().iso() == "P1D");
  CHECK_THAT(read_refusal("date,y\n13/01/2024,1\n14/01/2024,2\n01/15/2024,3\n"), mentions("row 4"));
}

TEST_CASE("a pattern reads what nothing else can") {
  check_round_trip("when", "%d%m%Y", kDay, {.time_format = "%d%m%Y"});
  check_round_trip("when", "%Y~%j~%H.000", kHour, {.time_format = "%Y~%j~%H.%f"});
  check_round_trip("a;b", "%d%m%y;%Hh", kHour, {.time = {"a,b"}, .time_format = "%d%m%y %Hh"});
  CHECK_THAT(read_refusal("a,y\n2024-01-01,1\n", {.time_format = "%d.%m.%Y"}), mentions("--time-format"));
  CHECK_THAT(read_refusal("a,y\n2024-01-01,1\n", {.time_format = "dd.mm"}), mentions("not 'dd.mm'"));
}

TEST_CASE("an impossible time is refused with its row") {
  const std::string bad = GENERATE("2023-02-29", "2024-13-01", "2024-01-02 25:00", "soon");
  CHECK_THAT(read_refusal("date,y\n2024-01-01,1\n" + bad + ",2\n2024-01-03,3\n"),
             mentions("row 3, column 'date'"));
  CHECK_THAT(read_refusal("date,y\n" + bad + ",2\n2024-01-02,1\n2024-01-03,3\n"),
             mentions("row 2, column 'date'"));
}

TEST_CASE("times that cannot be placed are refused or reported") {
  CHECK_THAT(read_refusal("year,month,day,y\n2023,2,28,1\n2023,2,29,2\n"), mentions("row 3, column 'day'"));
  CHECK_THAT(read_refusal("Month,y\n1-01,1\n1-02,2\n"),
             mentions("no calendar year") && mentions("--time none"));
  CHECK_THAT(read_refusal("date,y\nJan-30,1\nJan-31,2\nFeb-01,3\n"), mentions("no year"));
  const Table table = parse_table("date,y\n2024-01-01,1\n,2\n2024-01-03,3\n");
  CHECK(table.columns[1].numbers == std::vector<double>{1, 3});
  CHECK_THAT(joined(table.notes), mentions("without a time, first row 3"));
}
