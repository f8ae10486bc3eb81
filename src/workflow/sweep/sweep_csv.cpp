#include "workflow/sweep/sweep_csv.h"

#include "core/format.h"
#include "core/number_in.h"

namespace gnomon {
namespace {

/// With its comma. A spreadsheet would run text that starts like a formula, unless an apostrophe comes first.
std::string csv_field(std::string text) {
    if (text.find_first_of("=+-@\t\r") == 0 && !number_in(text)) text.insert(0, 1, '\'');
    if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text + ",";
    std::string quoted = "\"";
    for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + "\",";
}

}  // namespace

std::string sweep_csv(const Sweep& result) {
    std::string csv;
    for (const Variation& variation : result.variations) csv += csv_field(variation.key);
    csv += "error,leak,acne,frame_ms,bytes,file\r\n";
    for (const SweepRow& row : result.rows) {
        for (const std::string& value : row.values) csv += csv_field(value);
        csv += row.score ? fmt::format("{},{},{}", row.score->error, row.score->leak, row.score->acne) : ",,";
        csv += fmt::format(",{},{},{}\r\n", row.frame_ms, row.bytes, to_utf8(row.file.filename()));
    }
    return csv;
}

}  // namespace gnomon
