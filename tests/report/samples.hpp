#pragma once

#include <tidegate/models/report/report.hpp>

/// Consecutive hours from midnight on 1 March 2024, in ISO 8601.
std::vector<std::string> hours(int count, const std::string& offset = "");

/// A fit of a made-up hourly load, with something in every section.
tidegate::Report full_report(int horizon = 24, int traces = 1, double scale = 1000);

/// A baseline with no test part and no forecast, on a constant series of numbered steps.
tidegate::Report bare_report();

/// A full report with this text in every place that takes some.
tidegate::Report report_naming(const std::string& text);
