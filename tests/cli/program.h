// Runs the real executable as a user would.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/image.h"
#include "support/folders.h"

namespace gnomon::test {

using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second);

/// `--set` before each.
Words set(const Words& assignments);

/// A scene of tests/data/cases.
std::string case_scene(const std::string& name);

struct Outcome {
    int status = 0;
    std::string output, errors;
};

/// Each test has an empty working folder, an empty cache and no display.
class Program : public testing::Test {
protected:
    Outcome run_shell(const std::string& command) const;
    Outcome run(const Words& arguments) const;

    /// Expects success and no complaint from OpenGL; returns what --json printed.
    nlohmann::json succeed(const Words& arguments) const;

    /// Expects that status, and one line on standard error that holds `cause`.
    void expect_refusal(const Words& arguments, int status, const std::string& cause) const;

    Image<vec4> picture(const std::string& name) const;

    /// Mean absolute difference in percent.
    double difference(const std::string& first, const std::string& second) const;

    /// Small pictures, maps and bakes, for tests that are not about their quality.
    const Words quick_bake = set({"bake.texels_per_metre=2", "bake.samples=4", "bake.bounces=1"});
    const Words quick = Words{"--size", "160x90"} + quick_bake;
    TempFolder folder;

private:
    TempFolder scratch_;
};

}  // namespace gnomon::test
