#include "measure/bias_search.h"

#include <algorithm>

#include "core/significant_digits.h"

namespace gnomon {
namespace {

constexpr int levels = 4;
constexpr int trials_for_biases = 80;
constexpr int trials_per_parameter = 20;
constexpr double min_gain = 0.002;  // Of the cost; less is the luck of one picture.

double rounded(double value, double unit) {
    return std::round(value / unit) / std::round(1 / unit);
}

/// A `step` of 1 is a quarter of the parameter's range.
double moved(const Parameter& parameter, double value, double step) {
    const double share = step / 4;
    const double change = parameter.is_logarithmic ? value * (std::pow(parameter.max / parameter.min, share) - 1)
                                                   : share * (parameter.max - parameter.min);
    if (parameter.is_integer) {
        value += std::copysign(std::max(std::round(std::abs(change)), 1.0), step);
    } else {
        // To two digits of the change. Dividing by a whole power of ten gives the double that its decimal form has.
        const double digits = 1 - std::floor(std::log10(std::abs(change)));
        const double power = std::pow(10.0, std::abs(digits));
        value =
            digits > 0 ? std::round((value + change) * power) / power : std::round((value + change) / power) * power;
    }
    return std::clamp(value, parameter.min, parameter.max);
}

}  // namespace

BiasSearch::BiasSearch(const Biases& start, const Technique& technique, TuneGoal goal)
    : goal_(goal), max_trials_(trials_for_biases), defaults_(technique.biases), next_(start) {
    result_.biases_before = result_.biases_after = start;
    for (const auto bias : {&Biases::depth_bias, &Biases::normal_bias, &Biases::bleed, &Biases::moment_bias}) {
        const bool always_used = bias == &Biases::depth_bias || bias == &Biases::normal_bias;
        if (always_used || defaults_.*bias != 0) {
            moves_.insert(moves_.end(), {{bias, -1}, {bias, 1}});
        } else {
            defaults_.*bias = start.*bias;
        }
    }
    for (const Parameter& parameter : technique.parameters) {
        if (parameter.is_tuned) {
            moves_.insert(moves_.end(), {{nullptr, -1, parameter}, {nullptr, 1, parameter}});
            max_trials_ += trials_per_parameter;
        } else {
            defaults_.parameters[parameter.name] = start.parameters.at(parameter.name);
        }
    }
}

/// Values are rounded to what a person would type.
Biases BiasSearch::after(const Move& move) const {
    Biases biases = result_.biases_after;
    double& value = move.bias != nullptr ? biases.*move.bias : biases.parameters.at(move.parameter.name);
    const double step = move.sign * std::exp2(-level_);
    if (move.bias == nullptr) {
        value = moved(move.parameter, value, step);
    } else if (move.bias == &Biases::moment_bias) {
        const double scaled = std::clamp(value * std::pow(8.0, step), 1e-9, 0.1);
        value = to_significant_digits(scaled, 2);
    } else if (move.bias == &Biases::bleed) {
        value = std::clamp(rounded(value + 0.16 * step, 0.001), 0.0, 0.95);
    } else {
        value = std::clamp(rounded(value + 0.8 * step, 0.001), 0.0, 1000.0);
    }
    return biases;
}

/// A black picture has no leak, and a white one no acne. So with those goals, the other two figures count a little.
double BiasSearch::cost_of(const Score& score) const {
    constexpr double weight_of_others = 0.1;
    if (goal_ == &Score::error) return score.error;
    return score.*goal_ + weight_of_others * (score.error + score.leak + score.acne - score.*goal_);
}

void BiasSearch::record(const Score& score) {
    const Biases trial = next_.value_or(Biases{});
    if (tried_.empty()) result_.before = result_.after = score;
    tried_.push_back(trial);
    ++result_.trials;
    if (cost_of(score) < cost_of(result_.after) * (1 - min_gain) && score.*goal_ <= result_.before.*goal_) {
        result_.after = score;
        result_.biases_after = trial;
        failures_ = 0;
    }
    plan();
}

/// A move that failed leads to a tried point, so it is passed over; one that helped is made again.
void BiasSearch::plan() {
    const auto is_new = [this](const Biases& biases) { return std::ranges::count(tried_, biases) == 0; };
    next_.reset();
    if (is_new(defaults_)) next_ = defaults_;
    while (!next_ && level_ < levels && result_.trials < max_trials_) {
        if (const Biases candidate = after(moves_[move_]); is_new(candidate)) {
            next_ = candidate;
            break;
        }
        move_ = (move_ + 1) % moves_.size();
        if (++failures_ == moves_.size()) {
            failures_ = 0;
            ++level_;
        }
    }
}

double BiasSearch::progress() const {
    if (!next_) return 1;
    const double usual_trials = 1.5 * levels * static_cast<double>(moves_.size());
    return std::min(result_.trials / usual_trials, 0.95);
}

}  // namespace gnomon
