#pragma once

// All the JSON that the server reads and writes.

#include <tidegate/models/forecast.hpp>

namespace tidegate::http {

/// From [{"column": value, ...}, ...], bare or as {"rows": [...]}. A null or absent value is missing.
Table table_of_json(const std::string& text, ReadOptions options, const std::string& source);

/// {"forecast": [rows with forecast.csv's columns], "notes": [...]}
std::string to_json(const Forecast& forecast);

/// What a client needs to know to ask for a forecast.
std::string to_json(const Model& model, const ReadOptions& read);

/// The first notes as one line of ASCII, short enough for a header.
std::string notes_header(const std::vector<std::string>& notes);

}  // namespace tidegate::http
