"""The features of Table 1 in Arapakis, Lalmas & Valkanas (2014), under the paper's names in snake case."""

import math

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.compiled import kernel

_AXES = (("euc", ""), ("pxl", "_x"), ("pxl", "_y"))
_SUMMARIES = ("total", "min", "max", "avg", "sd")
FEATURES = [
    "duration_ms",
    "no_pnts",
    "dispersal",
    *(f"{kind}_dist_{summary}{axis}" for kind, axis in _AXES for summary in _SUMMARIES),
    *(f"{kind}_dist_vel_{summary}{axis}" for kind, axis in _AXES for summary in _SUMMARIES),
    *(f"{kind}_dist_acc_{summary}{axis}" for kind, axis in _AXES for summary in ("min", "max", "avg_sq_rt")),
    *(f"angle_{low}_{low + 15}" for low in range(0, 180, 15)),
    "rot_clck_wise",
    "rot_cnt_clck_wise",
    *(f"fft_{signal}_{axis}" for signal in ("vel", "acc") for axis in ("eucl", "pxl_x", "pxl_y")),
]
# The first column of each group of features.
_DISPERSAL = FEATURES.index("dispersal")
_DISTANCE = FEATURES.index("euc_dist_total")
_SPEED = FEATURES.index("euc_dist_vel_total")
_ACCELERATION = FEATURES.index("euc_dist_acc_min")
_ANGLE = FEATURES.index("angle_0_15")
_ROTATION = FEATURES.index("rot_clck_wise")
_FFT = FEATURES.index("fft_vel_eucl")

# Differences below this, in pixels, degrees or as a share, are the rounding of floating point.
_NOISE = 1e-6
MAX_EXACT_PLACES = 4096
_DIRECTIONS = 64


def step_lengths(x: Floats, y: Floats) -> Floats:
    """Return the Euclidean, |x| and |y| distance from each point to the next, with shape (3, n). The last are 0."""
    lengths = np.zeros((3, x.size))
    np.subtract(x[1:], x[:-1], out=lengths[1, :-1])
    np.subtract(y[1:], y[:-1], out=lengths[2, :-1])
    np.abs(lengths[1:], out=lengths[1:])
    np.sqrt(np.einsum("ij,ij->j", lengths[1:], lengths[1:]), out=lengths[0])
    return lengths


def measure(x: Floats, y: Floats, lengths: Floats, first: Ints, steps: Ints, step_ms: Floats) -> Floats:
    """Return a row of FEATURES for each gesture, which holds the points first:first + steps + 1."""
    table = np.zeros((first.size, len(FEATURES)))
    table[:, 0], table[:, 1] = steps * step_ms, steps + 1
    rate_hz = 1000 / step_ms
    _kinematics(lengths, first, steps, rate_hz, table)
    _directions(x, y, lengths, first, steps, table)
    _dispersal(x, y, first, steps, np.empty((3, MAX_EXACT_PLACES + 1)), table)
    for row in np.flatnonzero(np.isnan(table[:, _DISPERSAL])):
        points = slice(first[row], first[row] + steps[row] + 1)
        table[row, _DISPERSAL] = _projected_dispersal(x[points], y[points])
    _frequencies(lengths, first, steps, rate_hz, table)
    return table


@kernel(error_model="numpy")
def _kinematics(lengths: Floats, first: Ints, steps: Ints, rate_hz: Floats, table: Floats) -> None:
    for row in range(first.size):
        begin, count, rate = first[row], steps[row], rate_hz[row]
        for axis in range(3):
            total = low = high = lengths[axis, begin]
            change_low = change_high = lengths[axis, begin + 1] - total if count > 1 else 0.0
            change_squares = squares = 0.0
            for i in range(begin + 1, begin + count):
                length = lengths[axis, i]
                change = length - lengths[axis, i - 1]
                total += length
                change_squares += change * change
                low, high = min(low, length), max(high, length)
                change_low, change_high = min(change_low, change), max(change_high, change)
            mean = total / count
            for i in range(begin, begin + count):
                squares += (lengths[axis, i] - mean) * (lengths[axis, i] - mean)
            for place, value in enumerate((total, low, high, mean, math.sqrt(squares / count))):
                table[row, _DISTANCE + 5 * axis + place] = value
                table[row, _SPEED + 5 * axis + place] = value * rate
            table[row, _SPEED + 5 * axis] = mean * rate  # Total distance over duration.
            for place, value in enumerate((change_low, change_high, math.sqrt(change_squares / max(count - 1, 1)))):
                table[row, _ACCELERATION + 3 * axis + place] = value * rate * rate


@kernel(error_model="numpy")
def _directions(x: Floats, y: Floats, lengths: Floats, first: Ints, steps: Ints, table: Floats) -> None:
    for row in range(first.size):
        moved, heading, turned = 0, 0.0, 0.0
        for i in range(first[row], first[row] + steps[row]):
            if lengths[0, i] < _NOISE:
                continue
            # As y points down, the angle grows clockwise on the screen.
            angle = math.degrees(math.atan2(y[i + 1] - y[i], x[i + 1] - x[i]))
            table[row, _ANGLE + int((angle + 180 + _NOISE) / 15) % 12] += 1
            turn = angle - heading
            if abs(turn) > 180:
                turn -= math.copysign(360.0, turn)
            if moved and abs(turn) < 180 - _NOISE:  # Doubling straight back turns neither way.
                turned += turn
                if abs(turned) > 360 - _NOISE:
                    table[row, _ROTATION + (turned < 0)] += 1
                    turned -= math.copysign(360.0, turned)
            moved, heading = moved + 1, angle
        for column in range(_ANGLE, _ANGLE + 12):
            table[row, column] /= max(moved, 1)


@kernel(fastmath={"reassoc", "nsz"})
def _dispersal(x: Floats, y: Floats, first: Ints, steps: Ints, places: Floats, table: Floats) -> None:
    """Sum the distances of all pairs of points, taking a held position once, with a weight. NaN if too many remain."""
    for row in range(first.size):
        count = 0
        for i in range(first[row], first[row] + steps[row] + 1):
            if count and x[i] == x[i - 1] and y[i] == y[i - 1]:
                places[2, count - 1] += 1
            elif count <= MAX_EXACT_PLACES:
                places[0, count], places[1, count], places[2, count] = x[i], y[i], 1.0
                count += 1
        if count > MAX_EXACT_PLACES:
            table[row, _DISPERSAL] = np.nan
            continue
        for one in range(count):
            total = 0.0
            for other in range(one):
                dx, dy = places[0, one] - places[0, other], places[1, one] - places[1, other]
                total += places[2, other] * math.sqrt(dx * dx + dy * dy)
            table[row, _DISPERSAL] += places[2, one] * total


def _projected_dispersal(x: Floats, y: Floats) -> float:
    """Return the sum of pairwise distances to within 0.03%, in n log n time.

    A length is π/2 times the mean of its projections over all directions, and on a line the sum follows from a sort.
    """
    x, y = x - x[0], y - y[0]
    weights = np.arange(1.0 - x.size, x.size, 2)
    angles = np.arange(_DIRECTIONS) * np.pi / _DIRECTIONS
    sums = [np.einsum("i,i", np.sort(x * np.cos(angle) + y * np.sin(angle)), weights) for angle in angles]
    return float(np.mean(sums) * np.pi / 2)


def _frequencies(lengths: Floats, first: Ints, steps: Ints, rate_hz: Floats, table: Floats) -> None:
    """Fill in the strongest frequencies, transforming all the gestures of one length together."""
    varying = np.flatnonzero((steps > 1) & (table[:, _DISTANCE] > 0))
    order = varying[np.argsort(steps[varying], kind="stable")]
    counts, begins = np.unique(steps[order], return_index=True)
    for count, rows in zip(counts.tolist(), np.split(order, begins)[1:], strict=True):
        speeds = lengths.take(first[rows, None] + np.arange(count), axis=1)
        _strongest(np.fft.rfft(speeds), count, rows, rate_hz, _FFT, table)
        _strongest(np.fft.rfft(speeds[..., 1:] - speeds[..., :-1]), count - 1, rows, rate_hz, _FFT + 3, table)


@kernel(error_model="numpy")
def _strongest(spectra: np.ndarray, count: int, rows: Ints, rate_hz: Floats, column: int, table: Floats) -> None:
    """Take the lowest of equally strong frequencies, since a lone twitch has a flat spectrum. A constant has none."""
    for axis in range(3):
        for i in range(rows.size):
            best, to_beat = 0, _NOISE * _NOISE
            for cycles in range(1, spectra.shape[2]):
                value = spectra[axis, i, cycles]
                power = value.real * value.real + value.imag * value.imag
                if power > to_beat:
                    best, to_beat = cycles, power * (1 + _NOISE)
            table[rows[i], column + axis] = best * rate_hz[rows[i]] / count
