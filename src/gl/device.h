// The device of the current context: its limits, and the profile that the renderer follows on it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gl/errors.h"
#include "gl/profile.h"

namespace gnomon::gl {

struct DeviceOptions {
    std::string device;              // An index, part of a name, or "software". Empty: the best one.
    std::optional<Profile> profile;  // Empty: the one that suits the device.
    bool debug = false;              // Synchronous debug output.
};

struct Device {
    std::string renderer;
    std::string version;  // As the driver words it.
    bool software = false;
    bool usable = false;  // It has OpenGL 4.5. The limits below are known only then.
    int max_texture_size = 0;
    int max_array_layers = 0;
    std::vector<int> sample_counts{1};  // Ascending: those that depth and colour textures both allow.
    float max_anisotropy = 1;

    /// The greatest sample count up to `wanted`. A driver may round any other count up.
    int available_samples(int wanted) const;
};

using FunctionLoader = void (*(*)(const char* name))();

/// Loads OpenGL's functions from the current context, which may be of any version, and describes its device.
Device query_device(FunctionLoader loader);

/// Call once the context that will draw is current. It refuses a version below 4.5, and chooses the profile.
void start_device(FunctionLoader loader, const DeviceOptions& options);

/// The loader that `start_device` was given.
FunctionLoader function_loader();

const Device& device();
const Profile& profile();

/// For tests, which draw with both profiles in one context.
void set_profile(const Profile& chosen);

/// What the user should know about the device that was started.
const Warnings& device_warnings();

/// Waits until all submitted work is done.
void finish();

}  // namespace gnomon::gl
