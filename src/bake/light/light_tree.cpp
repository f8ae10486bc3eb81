#include "bake/light/light_tree.h"

namespace gnomon::bake {
namespace {

/// While a cut is being found, its branches are a heap.
LightCut::Branch pop_strongest(LightCut& cut) {
    std::ranges::pop_heap(cut.rest, {}, &LightCut::Branch::weight);
    const LightCut::Branch branch = cut.rest.back();
    cut.rest.pop_back();
    return branch;
}

void accumulate_weights(LightCut& cut) {
    for (size_t index = 1; index < cut.rest.size(); ++index) cut.rest[index].weight += cut.rest[index - 1].weight;
}

}  // namespace

LightTree::LightTree(std::span<const LightBounds> lights, Importance importance) : importance_(std::move(importance)) {
    std::vector<uint32_t> members;
    for (uint32_t light = 0; light < lights.size(); ++light) {
        if (!lights[light].box.empty()) {
            members.push_back(light);
            continue;
        }
        roots_.push_back(nodes_.size());
        nodes_.push_back({.light = light});
    }
    if (members.empty()) return;
    roots_.push_back(nodes_.size());
    nodes_.emplace_back();
    build(roots_.back(), lights, members, 0);
}

void LightTree::build(uint32_t node, std::span<const LightBounds> lights, std::span<uint32_t> members, int depth) {
    Node summary{.bounds = {.range = 0}, .light = members.front()};
    Bounds centres;
    for (const uint32_t member : members) {
        const LightBounds& light = lights[member];
        summary.bounds.box.add(light.box);
        summary.bounds.power += light.power;
        summary.bounds.range = std::max(summary.bounds.range, light.range);
        summary.most_power = std::max(summary.most_power, light.power);
        centres.add(light.box.centre());
    }
    if (members.size() > 1) summary.children = nodes_.size();
    nodes_[node] = summary;
    if (members.size() == 1) return;

    // A split in the middle of space keeps separate objects apart. Halving the list instead bounds the depth.
    constexpr int max_uneven_depth = 40;
    const vec3 size = centres.size();
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
    const auto is_low = [&](uint32_t member) { return lights[member].box.centre()[axis] < centres.centre()[axis]; };
    size_t low = std::stable_partition(members.begin(), members.end(), is_low) - members.begin();
    if (low == 0 || low == members.size() || depth > max_uneven_depth) low = members.size() / 2;
    nodes_.resize(nodes_.size() + 2);
    build(summary.children, lights, members.first(low), depth + 1);
    build(summary.children + 1, lights, members.subspan(low), depth + 1);
}

float LightTree::importance_of(uint32_t index, const Receiver& receiver, Measure measure) const {
    const Node& node = nodes_[index];
    if (node.children == 0) return importance_(node.light, receiver);
    const Bounds& box = node.bounds.box;
    const float nearest = glm::distance(receiver.position, glm::clamp(receiver.position, box.min, box.max));
    if (nearest - receiver.radius >= node.bounds.range) return 0;

    // No point of the box has a greater cosine than this.
    const vec3 offset = box.centre() - receiver.position;
    const vec3 half = box.size() / 2.0F;
    const float height = glm::dot(receiver.normal, offset) + glm::dot(glm::abs(receiver.normal), half);
    const float slant = height > 0 ? std::max(nearest, height) : glm::length(glm::abs(offset) + half) + receiver.radius;
    const float cosine = std::clamp(height / slant + receiver.normal_spread, 0.0F, 1.0F);
    if (measure == Measure::strongest_light) {
        const float distance = std::max(nearest - receiver.radius, receiver.radius);
        return node.most_power * cosine / (distance * distance);
    }
    return node.bounds.power * cosine /
           std::max({glm::dot(offset, offset), glm::dot(half, half), receiver.radius * receiver.radius});
}

void LightTree::push(uint32_t node, const Receiver& receiver, Measure measure, LightCut& cut) const {
    const float importance = importance_of(node, receiver, measure);
    if (!(importance > 0)) return;
    cut.rest.push_back({node, importance});
    std::ranges::push_heap(cut.rest, {}, &LightCut::Branch::weight);
}

void LightTree::start(const Receiver& receiver, Measure measure, LightCut& cut) const {
    cut.exact.clear();
    cut.rest.clear();
    for (const uint32_t root : roots_) push(root, receiver, measure, cut);
}

void LightTree::find_strongest(const Receiver& receiver, size_t count, bool blend, LightCut& cut) const {
    constexpr size_t max_branches = 256;  // Bounds the search where very many lights are about equally strong.
    start(receiver, Measure::strongest_light, cut);
    while (!cut.rest.empty()) {
        const Node& node = nodes_[cut.rest.front().node];
        if (node.children == 0 ? cut.exact.size() == count : cut.rest.size() >= max_branches) break;
        const LightCut::Branch branch = pop_strongest(cut);
        if (node.children == 0) {
            cut.exact.push_back({node.light, branch.node, branch.weight});
            continue;
        }
        for (const uint32_t child : {node.children, node.children + 1})
            push(child, receiver, Measure::strongest_light, cut);
    }
    if (cut.rest.empty()) return;

    const float runner_up = cut.rest.front().weight;
    for (LightCut::Branch& branch : cut.rest) {
        if (nodes_[branch.node].children != 0)
            branch.weight = importance_of(branch.node, receiver, Measure::whole_branch);
    }
    for (LightCut::Exact& light : cut.exact) {
        if (blend) light.share = glm::smoothstep(runner_up, 2 * runner_up, light.importance);
        if (light.share < 1) cut.rest.push_back({light.node, light.importance * (1 - light.share), 1 - light.share});
    }
    accumulate_weights(cut);
}

void LightTree::divide(const Receiver& receiver, size_t count, LightCut& cut) const {
    start(receiver, Measure::whole_branch, cut);
    while (!cut.rest.empty() && cut.rest.size() + cut.exact.size() < count) {
        const LightCut::Branch branch = pop_strongest(cut);
        const Node& node = nodes_[branch.node];
        if (node.children == 0) {
            cut.exact.push_back({node.light, branch.node, branch.weight});  // Only until the heap is done with.
            continue;
        }
        for (const uint32_t child : {node.children, node.children + 1})
            push(child, receiver, Measure::whole_branch, cut);
    }
    for (const LightCut::Exact& leaf : cut.exact) cut.rest.push_back({leaf.node, leaf.importance});
    cut.exact.clear();
    // In the tree's order, neighbouring choices are mostly neighbouring lights, which stratifies their shadows.
    std::ranges::sort(cut.rest, {}, &LightCut::Branch::node);
    accumulate_weights(cut);
}

std::optional<LightTree::Choice> LightTree::choose(const LightCut& cut, const Receiver& receiver, double choice) const {
    if (cut.rest.empty()) return std::nullopt;
    const double position = choice * cut.rest_importance();
    const auto branch =
        std::ranges::upper_bound(cut.rest.begin(), cut.rest.end() - 1, position, {},
                                 [](const LightCut::Branch& each) { return static_cast<double>(each.weight); });
    const double before = branch == cut.rest.begin() ? 0 : (branch - 1)->weight;
    if (!(branch->weight > before)) return std::nullopt;
    double probability = (branch->weight - before) / cut.rest_importance();
    choice = (position - before) / (branch->weight - before);

    uint32_t index = branch->node;
    while (nodes_[index].children != 0) {
        index = nodes_[index].children;
        const double first = importance_of(index, receiver, Measure::whole_branch);
        const double second = importance_of(index + 1, receiver, Measure::whole_branch);
        if (!(first + second > 0)) return std::nullopt;
        const double split = first / (first + second);
        const bool takes_first = choice < split || split == 1;
        probability *= takes_first ? split : 1 - split;
        choice = takes_first ? choice / split : (choice - split) / (1 - split);
        index += takes_first ? 0 : 1;
    }
    return Choice{nodes_[index].light, static_cast<float>(branch->share / probability)};
}

}  // namespace gnomon::bake
