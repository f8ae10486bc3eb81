#include "core/staged_files.h"

#include <gmock/gmock.h>

#include <csignal>
#include <fstream>
#include <map>

#include "core/error.h"
#include "core/system.h"
#include "support/folders.h"

namespace gnomon {
namespace {

class Staging : public testing::Test {
protected:
    using Contents = std::map<std::string, std::string>;

    Staging() {
        for (const auto& [name, text] : earlier) folder.write(name, text);
    }

    /// A folder is listed with no text.
    Contents contents() const {
        Contents all;
        for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
            all[to_utf8(entry.path().filename())] = entry.is_directory() ? "" : read_file(entry);
        }
        return all;
    }

    void replace(int signal_between_files = 0) const {
        StagedFiles staged(folder.path());
        staged.add("picture", "new");
        if (signal_between_files != 0) std::raise(signal_between_files);
        staged.add("side", "new");
        staged.remove("stale");
        staged.commit();
    }

    /// As a process that was killed in the middle of a commit leaves it.
    void plant(const std::string& name, const std::string& text) const {
        const Path file = folder / (".gnomon-0.partial/" + name);
        std::filesystem::create_directories(file.parent_path());
        std::ofstream(file) << text;
    }

    const Contents earlier{{"picture", "old"}, {"side", "old"}, {"stale", "old"}};
    const Contents later{{"picture", "new"}, {"side", "new"}};
    test::TempFolder folder;
};

TEST_F(Staging, ReplacesAllOrNothing) {
    {
        StagedFiles staged(folder.path());
        staged.add("picture", "new");
        staged.add("side/under a file", "new");
        staged.remove("stale");
        EXPECT_THROW(staged.commit(), Error);
    }
    EXPECT_EQ(contents(), earlier);
    replace();
    EXPECT_EQ(contents(), later);
}

TEST_F(Staging, CtrlCAndSigtermLeaveOnlyTheEarlierFiles) {
    for (const int number : {SIGINT, SIGTERM}) {
        const auto interrupted = [&] {
            std::signal(number, SIG_DFL);  // A shell has its background jobs ignore SIGINT.
            handle_termination_signals();
            replace(number);
        };
        EXPECT_EXIT(interrupted(), testing::KilledBySignal(number), "");
        EXPECT_EQ(contents(), earlier);
    }
}

TEST_F(Staging, WhatAKillLeftIsRemovedButNotWhatIsInUse) {
    EXPECT_EXIT(replace(SIGKILL), testing::KilledBySignal(SIGKILL), "");
    EXPECT_EQ(contents().size(), earlier.size() + 1);
    StagedFiles living(folder.path());
    living.add("side", "old");
    remove_abandoned_files(folder.path());
    EXPECT_EQ(contents().size(), earlier.size() + 1);
    EXPECT_NO_THROW(living.commit());
}

TEST_F(Staging, ACommitThatWasCutOffIsUndoneOrFinished) {
    std::filesystem::remove(folder / "side");
    plant("leaving/side", "old");
    plant("new/picture", "new");
    remove_abandoned_files(folder.path());
    EXPECT_EQ(contents(), earlier);

    for (const auto& [name, text] : earlier) std::filesystem::remove(folder / name);
    folder.write("picture", "new");
    plant("replaced/side", "old");
    plant("new/side", "new");
    remove_abandoned_files(folder.path());
    EXPECT_EQ(contents(), later);
}

TEST_F(Staging, FlushingToDiskReportsAFailure) {
    EXPECT_FALSE(flush_to_disk(folder.write("kept", "text")));
    EXPECT_EQ(flush_to_disk(folder / "absent"), std::errc::no_such_file_or_directory);
}

}  // namespace
}  // namespace gnomon
