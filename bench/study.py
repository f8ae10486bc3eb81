"""What every section is given."""
from dataclasses import dataclass

from programs import Gnomon, Peer
from scenes import Scene


@dataclass(frozen=True)
class Study:
    gnomon: Gnomon
    scored: list[Scene]  # Each has a reference.
    timed: Scene
    size: str  # Of the timed frames, as WxH.
    frames: int
    blender: Peer | None
    godot: Peer | None

    def real_scenes(self) -> list[Scene]:
        """The outside scenes, or the test cases if there are none."""
        return [scene for scene in self.scored if scene.is_outside] or self.scored
