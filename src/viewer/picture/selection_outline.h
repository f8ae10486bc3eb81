#pragma once

#include "gl/programs.h"
#include "render/frame.h"

namespace gnomon::viewer {

/// A line round the silhouette of the selected model, hidden parts included. It is a picture of its own, which is laid
/// over the scene's, so no capture has it.
class SelectionOutline {
public:
    explicit SelectionOutline(std::optional<Path> shader_folder) : programs_(std::move(shader_folder)) {}

    struct Subject {
        size_t model = 0;          // Index into the frame's scene's models.
        ModelPlacement placement;  // Where it stands now, which the scene may not have caught up with.
        ivec2 size{1};             // Of the outline's picture.
        int width = 1;             // Pixels, to each side of the silhouette.
        std::string part;          // Empty for the whole model.
    };

    /// Draws only if something has changed.
    void update(const Frame& frame, const Subject& subject);
    void clear();

    /// White, with the line in its alpha; the first row is the bottom. 0 if there is none.
    unsigned texture() const { return picture_.id(); }

private:
    void upload(const Scene& scene, const Subject& subject, double time);

    gl::Programs programs_;
    gl::Buffer positions_{"the selection's positions"};
    gl::Buffer triangles_{"the selection's triangles"};
    gl::Texture mask_;
    gl::Texture picture_;
    std::tuple<std::shared_ptr<const Scene>, size_t, std::string, double>
        uploaded_;                                       // With the model, the part and the time.
    std::optional<std::tuple<mat4, ivec2, int>> drawn_;  // The matrix, the size and the width.
};

}  // namespace gnomon::viewer
