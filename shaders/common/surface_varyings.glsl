// Centroids keep multisampled edge pixels from reading light outside their triangle, behind a wall or in a gutter.
VARYING vec3 from_eye;  // At the pixel's centre, for derivatives.
VARYING vec4 texture_uvs;
centroid VARYING vec3 scene_position;
centroid VARYING vec3 smooth_normal;
centroid VARYING vec4 vertex_color;
centroid VARYING vec4 atlas_uvs;  // Front, then back.
flat VARYING vec4 atlas_pages;    // The front's page, the back's page, and a number for each one's chart.
