#include "workflow/check/check_reports.h"

#include "check_sources.h"
#include "core/output_folder.h"
#include "workflow/data_uri.h"
#include "workflow/markup.h"

namespace gnomon {
namespace {

/// The same wherever the folder is, so that CI can follow a test from run to run.
std::string capture_name(const CheckedCapture& checked, const CheckResult& result) {
    const std::u8string name = checked.file.lexically_relative(result.folder).generic_u8string();
    return markup_text(std::string(name.begin(), name.end()));
}

std::string figures_sentence(const CheckedCapture& checked) {
    const std::optional<Difference>& found = checked.difference;
    if (!found) return "";
    return fmt::format("{} of {} pixels differ: by {:.3g}% on average over all, and by {:.3g}% at most.",
                       found->differing_pixels, found->judged_pixels, found->score.error, found->largest);
}

std::string section_of(const CheckedCapture& checked, const CheckResult& result) {
    const char* state = checked.outcome == CheckOutcome::updated  ? "Updated"
                        : checked.outcome == CheckOutcome::broken ? "Could not be checked"
                                                                  : "Failed";
    std::string figures;
    for (const CheckPicture& picture : checked.pictures) {
        figures += fmt::format("<figure><img src=\"{0}\" alt=\"{1}\"><figcaption>{1}</figcaption></figure>\n",
                               data_uri("image/png", picture.png), markup_text(picture.caption));
    }
    return fmt::format(
        "<section>\n<h2>{}</h2>\n<p><b>{}:</b> {}. {}</p>\n<div class=\"pictures\">\n{}</div>\n</section>\n",
        capture_name(checked, result), state, markup_text(checked.cause), figures_sentence(checked), figures);
}

/// A test case for each capture. One that differs is a <failure>, and one that is broken an <error>.
std::string check_junit(const CheckResult& result) {
    std::string cases;
    double seconds = 0;
    for (const CheckedCapture& checked : result.captures) {
        seconds += checked.seconds;
        cases += fmt::format("    <testcase classname=\"gnomon.check\" name=\"{}\" time=\"{:.3f}\">",
                             capture_name(checked, result), checked.seconds);
        if (!checked.passed()) {
            cases += fmt::format("<{0} message=\"{1}\">{1}. {2}</{0}>",
                                 checked.outcome == CheckOutcome::broken ? "error" : "failure",
                                 markup_text(checked.cause), figures_sentence(checked));
        }
        cases += "</testcase>\n";
    }
    const std::string totals = fmt::format(
        "name=\"gnomon check\" tests=\"{}\" failures=\"{}\" errors=\"{}\" time=\"{:.3f}\"", result.captures.size(),
        result.count(CheckOutcome::differs), result.count(CheckOutcome::broken), seconds);
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n{1}  "
        "</testsuite>\n</testsuites>\n",
        totals, cases);
}

/// One page that needs no other file, with the captures that differ or are broken.
std::string check_html(const CheckResult& result, std::string_view device) {
    using fmt::arg;
    std::string sections;
    for (const CheckedCapture& checked : result.captures) {
        if (checked.outcome != CheckOutcome::same) sections += section_of(checked, result);
    }
    return fmt::format(fmt::runtime(check_page), arg("style", check_style), arg("summary", result.summary()),
                       arg("folder", markup_text(to_utf8(result.folder))), arg("device", markup_text(device)),
                       arg("sections", sections));
}

/// Every release has written these words, so they must not change.
bool check_has_made(const Path& file) {
    return file_holds(file, file.filename() == check_page_name ? "<p class=\"brand\">Gnomon check</p>"
                                                               : "<testsuites name=\"gnomon check\"");
}

OutputFolder reports_folder(const Path& folder) {
    return {folder, {"check", check_has_made}};
}

}  // namespace

void check_reports_folder(const Path& folder) {
    const OutputFolder output = reports_folder(folder);
    for (const char* name : {check_page_name, check_junit_name}) output.check(name);
}

void write_check_reports(const CheckResult& result, std::string_view device, const Path& folder) {
    OutputFolder output = reports_folder(folder);
    output.add(check_page_name, check_html(result, device));
    output.add(check_junit_name, check_junit(result));
    output.commit();
}

}  // namespace gnomon
