"""Fits a known face onto a cutout: inverse-compositional Gauss-Newton over a homography."""

import numpy as np

from vision.cards.face import Cutout, crisp, rough, unit
from vision.reading import Array

# Share of the print's mean stiffness that resists every step, so that a lone pip can't twist the whole card.
DAMPING = 0.004
# Steps are lengthened by this much: blur and noise make the plain step fall short.
STRIDE = 1.3
# A step that moves the card's ends by less than this many px ends the fit.
SETTLED_PX = 0.15
MOST_STEPS = 7


class Aligner:
    """All that can be worked out in advance for one face, at full or at rough resolution."""

    def __init__(self, ink: Array, *, is_rough: bool) -> None:
        self._view, self._px = (rough, 2) if is_rough else (crisp, 1)
        self._half_px = ink.shape[1] / 2
        centre_x, centre_y = (ink.shape[1] - 1) / 2, (ink.shape[0] - 1) / 2
        self._from_unit = np.array([[self._half_px, 0, centre_x], [0, self._half_px, centre_y], [0, 0, 1]])
        self._to_unit = np.linalg.inv(self._from_unit)
        ink, step = self._view(ink), self._px
        self._target = unit(ink)
        dy, dx = np.gradient(self._target.reshape(ink.shape) * np.float32(self._half_px / step), axis=(0, 1))
        x = ((np.arange(ink.shape[1], dtype=np.float32) * step - centre_x) / self._half_px)[None, :, None]
        y = ((np.arange(ink.shape[0], dtype=np.float32) * step - centre_y) / self._half_px)[:, None, None]
        outward = -(dx * x + dy * y)
        slopes = np.stack([dx * x, dx * y, dx, dy * x, dy * y, dy, outward * x, outward * y]).reshape(8, -1)
        slopes -= np.outer(slopes @ self._target, self._target)  # a change of contrast is no movement
        stiffness = slopes @ slopes.T
        damping = (DAMPING * np.trace(stiffness) / 8 + 1e-6) * np.diag([1, 1, 1, 1, 1, 1, 8, 8])
        self._solve = np.linalg.inv(stiffness + damping).astype(np.float32) @ slopes

    def fit(self, cutout: Cutout, pose: Array) -> tuple[Array, float]:
        """The best pose near `pose`, and the correlation there."""
        best, best_score = pose, -1.0
        for _ in range(MOST_STEPS):
            seen = unit(self._view(cutout.ink(pose)))
            score = float(seen @ self._target)
            if score <= best_score:
                break
            best, best_score = pose, score
            step = np.clip(self._solve @ seen * (STRIDE / max(score, 0.5)), -0.12, 0.12)
            if np.abs(step).max() * self._half_px < SETTLED_PX * self._px:
                break
            pose = pose @ self._from_unit @ np.linalg.inv(np.eye(3) + np.append(step, 0).reshape(3, 3)) @ self._to_unit
        return best, best_score
