#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <vector>

#include "core/files.h"

namespace gnomon::test {

/// Gives a test an OpenGL context, and fails it on any debug error.
class GlTest : public testing::Test {
public:
    GlTest();
    ~GlTest() override;

    /// Passes every shader that the context holds to Khronos' compiler, which is stricter than Mesa's.
    static void validate_shaders();
    static void validate_files(const std::vector<Path>& files);

private:
    std::shared_ptr<void> context_;
};

}  // namespace gnomon::test
