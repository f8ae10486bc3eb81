// The motion that a scene file describes: the `path` of a model, light or camera, and a model's `spin`.
#pragma once

#include <span>

#include <vector>

#include "settings/description.h"

namespace gnomon {

// Each returns a copy that stands where its path is at `time`, and has no path.
Camera camera_at(const Camera& camera, double time);
std::vector<Light> lights_at(const std::vector<Light>& lights, double time);

/// Scales, then rotates, then translates. Only a dynamic model follows its spin and path.
dmat4 world_from_model(const ModelPlacement& model, double time);

/// Seconds until a path repeats: the time of its last key.
double period_of(const std::vector<PathKey>& path);

/// Seconds: the longer of the path's loop and the slowest full turn of the spin. 0 for a model that stands still.
double period_of(const ModelPlacement& model);

/// Seconds: the path's loop, and a full turn about each axis of the spin. Each is 0 if there is none.
std::vector<double> loops_of(const ModelPlacement& model);

/// When all the loops first end together. None if that takes too long for keys to cover.
std::optional<double> common_period(std::span<const double> loops);

/// Wraps a time into 0 to `period`. A time of exactly `period` is not wrapped, so that the last key can be reached.
double time_in_loop(double time, double period);

/// Evenly spaced times over one loop, with both ends: 30 a second, but from 32 to `max_steps` steps. Just 0 if the
/// period is 0.
std::vector<double> loop_sample_times(double period, int max_steps);

/// For motion that is stored as keys: five minutes at the full rate.
inline constexpr int most_key_steps = 9000;

/// The translations of `world_from_model`, with the path read only once.
std::vector<dvec3> positions_at(const ModelPlacement& model, std::span<const double> times);

}  // namespace gnomon
