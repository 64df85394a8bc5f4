// Writes the pages that browser_test.js inspects into the current folder.

#include <fstream>
#include <iostream>

#include <tidegate/tests/report/samples.hpp>

int main() {
  const std::string hostile =
      R"(<script>alert(1)</script>"'><img src=x onerror=alert(1)></title></svg>&amp;{0}=1+1)";
  const std::pair<std::string, tidegate::Report> pages[] = {
      {"full", full_report()},
      {"bare", bare_report()},
      {"one_step", full_report(1, 1, 1e-9)},
      {"long", full_report(2000, 6, 1e10)},
      {"hostile", report_naming(hostile)},
      {"harmless", report_naming("harmless")},
      {"long_names", report_naming(std::string(120, 'W'))},
  };
  for (const auto& [name, report] : pages) {
    if (!(std::ofstream(name + ".html") << tidegate::render_html(report) << std::flush)) {
      std::cerr << "Could not write " << name << ".html\n";
      return 1;
    }
  }
}
