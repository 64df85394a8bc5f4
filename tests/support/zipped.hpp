#pragma once

#include <zip.h>

#include <map>
#include <string>

namespace tidegate::testing {

/// The bytes of a zip archive of these files, by name.
inline std::string zipped(const std::map<std::string, std::string>& parts, int method = ZIP_CM_DEFLATE) {
  zip_source_t* memory = zip_source_buffer_create(nullptr, 0, 0, nullptr);
  zip_source_keep(memory);
  zip_t* zip = zip_open_from_source(memory, ZIP_TRUNCATE, nullptr);
  for (const auto& [name, text] : parts) {
    zip_source_t* part = zip_source_buffer(zip, text.data(), text.size(), 0);
    const zip_int64_t entry = zip_file_add(zip, name.c_str(), part, 0);
    if (entry < 0) zip_source_free(part);
    zip_set_file_compression(zip, entry, method, 1);
  }
  if (zip_close(zip) != 0) zip_discard(zip);

  std::string bytes;
  if (zip_stat_t whole; zip_source_stat(memory, &whole) == 0 && zip_source_open(memory) == 0) {
    bytes.resize(whole.size);
    zip_source_read(memory, bytes.data(), bytes.size());
    zip_source_close(memory);
  }
  zip_source_free(memory);
  return bytes;
}

}  // namespace tidegate::testing
