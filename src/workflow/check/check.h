// A regression test for a folder of captures: each is drawn again from its side file, and compared with its picture.
#pragma once

#include "core/error.h"
#include "core/files.h"
#include "core/progress.h"
#include "measure/difference.h"

namespace gnomon {

class Renderer;

struct CheckRequest {
    Path folder;
    Thresholds thresholds;             // With neither set, any difference fails.
    bool update = false;               // A picture that fails, or is missing, is replaced.
    std::optional<Path> cache_folder;  // For the bakes.
    Progress progress;
};

enum class CheckOutcome {
    same,     // Within the thresholds.
    differs,  // Past one; or the stored picture is missing, unreadable or of another size.
    updated,  // It differed, and has been replaced.
    broken,   // It could not be drawn, or could not be replaced.
};

struct CheckPicture {
    std::string caption;
    std::string png;
};

struct CheckedCapture {
    Path file;  // The picture.
    CheckOutcome outcome = CheckOutcome::same;
    std::string cause;                     // Of any outcome but `same`.
    std::optional<Difference> difference;  // With no map. None if there were not two pictures of one size.
    std::vector<CheckPicture> pictures;    // To show what differs. Only the first captures that do have them.
    double seconds = 0;

    bool passed() const { return outcome == CheckOutcome::same || outcome == CheckOutcome::updated; }
};

struct CheckResult {
    Path folder;
    std::vector<CheckedCapture> captures;  // In the order of their paths.
    Warnings warnings;

    size_t count(CheckOutcome outcome) const;

    /// Such as "12 captures: 11 passed, 1 failed".
    std::string summary() const;
};

/// The pictures that have side files in the folder and below it, whether or not they exist. Throws if there is none.
std::vector<Path> find_captures(const Path& folder);

/// Draws into slot 0. A capture that cannot be drawn does not stop the others.
CheckResult check_captures(Renderer& renderer, const CheckRequest& request);

}  // namespace gnomon
