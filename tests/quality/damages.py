"""More ways to make good capture slide, in the form of the referee's own. Needs the referee on sys.path."""

import numpy as np
from damage import GROUND, drift, hover, move_pelvis, retarget, root_scaled, smooth_noise, wobble
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation


def ground_path(clip, body):
    path = clip.translation(body.pelvis) * GROUND
    return path - path[0]


def creep(clip, body, rng):
    """An inertial suit: the root drifts one way at 0.15 m/s."""
    heading = rng.uniform(0, 2 * np.pi)
    times = np.arange(len(clip.values))[:, None] * clip.dt
    move_pelvis(clip, body, times * 0.15 * np.array([np.cos(heading), 0, np.sin(heading)]) / body.metres)


def veer(clip, body, _rng):
    """The path is turned by 12 degrees, and the body is not."""
    path = ground_path(clip, body)
    move_pelvis(clip, body, Rotation.from_euler("y", 12, degrees=True).apply(path) - path)


def surge(clip, body, rng):
    """The root's speed is off by about 20%, now too fast and now too slow."""
    steps = np.diff(ground_path(clip, body), axis=0, prepend=0)
    move_pelvis(clip, body, np.cumsum(steps * 0.2 * smooth_noise(clip, rng, 1, 0.6), axis=0))


def jitter(clip, body, rng):
    """A pose estimator: new noise in every frame, 2 mm at the root and a quarter degree in the legs."""
    move_pelvis(clip, body, rng.standard_normal((len(clip.values), 3)) * 0.002 / body.metres)
    for joint in body.legs[:, :3].ravel():
        columns = list(clip.joints[joint].columns("rotation").values())
        clip.values[:, columns] += rng.standard_normal((len(clip.values), 3)) * 0.25


def smoothed(clip, body, _rng):
    """A filter on the root's path, and on nothing else."""
    path = ground_path(clip, body)
    padded = np.pad(path, ((len(path) - 1,) * 2, (0, 0)), mode="reflect", reflect_type="odd")
    smooth = gaussian_filter1d(padded, 0.25 / clip.dt, axis=0)[len(path) - 1 : 2 * len(path) - 1]
    move_pelvis(clip, body, smooth - path)


def lag(clip, body, _rng):
    """The root's path comes a tenth of a second late."""
    path = ground_path(clip, body)
    late = round(0.1 / clip.dt)
    move_pelvis(clip, body, np.pad(path, ((late, 0), (0, 0)), mode="reflect", reflect_type="odd")[: len(path)] - path)


def heading(clip, body, rng):
    """The body's heading wanders by about 4 degrees, which swivels its planted feet."""
    turn = Rotation.from_euler("y", 4 * smooth_noise(clip, rng, 1, 0.3)[:, 0], degrees=True)
    clip.set_rotation(body.pelvis, turn * clip.rotation(body.pelvis))


def strides(clip, body, _rng):
    """The hips swing 15% further than they did."""
    for hip in body.legs[:, 0]:
        mean = clip.rotation(hip).mean()
        clip.set_rotation(hip, mean * Rotation.from_rotvec((mean.inv() * clip.rotation(hip)).as_rotvec() * 1.15))


def stepped(clip, body, _rng):
    """The root's path is keyed only three times a second, with straight lines between."""
    path = ground_path(clip, body)
    frames = np.arange(len(path))
    keys = np.r_[frames[:: round(1 / 3 / clip.dt)], frames[-1]]
    move_pelvis(clip, body, np.stack([np.interp(frames, keys, axis[keys]) for axis in path.T], 1) - path)


def together(*damages):
    def apply(clip, body, rng):
        for damage in damages:
            damage(clip, body, rng)

    return apply


# The constants of the method were chosen with these in view.
SEEN = {
    "slower": root_scaled(0.65),
    "faster": root_scaled(1.35),
    "creep": creep,
    "surge": surge,
    "jitter": jitter,
    "lag": lag,
    "video": together(drift, hover, wobble),
}
# They were not chosen on these.
HELD_OUT = {
    "veer": veer,
    "smoothed": smoothed,
    "heading": heading,
    "strides": strides,
    "stepped": stepped,
    "retargeted": together(retarget, root_scaled(1.15)),
}
