"""The distributions that a formula can name, each by its two tails."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType

import numpy as np

from jtdesk.model.arrays import Flags, Floats

Tails = tuple[Floats, Floats]
"""P(X ≤ x) and P(X > x). Each is worked out by itself, so that a far tail is not rounded to 0."""

_MOST = 1e6
"""Special functions grow slow beyond this."""
FEW = 4096
"""Up to this many numbers are not worth importing SciPy for."""
_erfc = np.vectorize(math.erfc, otypes=[float])


def special() -> ModuleType:
    """SciPy's special functions, which take too long to import for every start."""
    import scipy.special

    module: ModuleType = scipy.special
    return module


def between(below: Floats, above: Floats) -> Floats:
    """The mass between neighbouring points on the last axis, from whichever tail is smaller."""
    masses = np.where(below[..., 1:] <= 0.5, np.diff(below), -np.diff(above))
    return np.maximum(masses, 0.0)


def normal_tails(z: Floats) -> Tails:
    tail = _erfc(np.abs(z) / math.sqrt(2)) / 2 if z.size <= FEW else special().ndtr(-np.abs(z))
    return np.where(z < 0, tail, 1 - tail), np.where(z < 0, 1 - tail, tail)


def _lognormal(x: Floats, mean: Floats, spread: Floats) -> Tails:
    return normal_tails((np.log(np.maximum(x, 0)) - mean) / spread)


def _uniform(x: Floats, low: Floats, high: Floats) -> Tails:
    x = np.clip(x, low, high)
    return (x - low) / (high - low), (high - x) / (high - low)


def _triangular(x: Floats, low: Floats, mode: Floats, high: Floats) -> Tails:
    x = np.clip(x, low, high)
    left = (x - low) ** 2 / ((high - low) * (mode - low))
    right = (high - x) ** 2 / ((high - low) * (high - mode))
    is_left = (x < mode) | (mode == high)
    return np.where(is_left, left, 1 - right), np.where(is_left, 1 - left, right)


def _beta(x: Floats, a: Floats, b: Floats) -> Tails:
    x = np.clip(x, 0, 1)
    return special().betainc(a, b, x), special().betainc(b, a, 1 - x)


def _gamma(x: Floats, shape: Floats, scale: Floats) -> Tails:
    x = np.maximum(x, 0) / scale
    return special().gammainc(shape, x), special().gammaincc(shape, x)


def _survival(hazard: Floats) -> Tails:
    return -np.expm1(-hazard), np.exp(-hazard)


def _binomial(x: Floats, trials: Floats, chance: Floats) -> Tails:
    trials = np.round(trials)
    whole = np.clip(np.floor(x), 0, np.maximum(trials - 1, 0))
    above, below = _beta(chance, whole + 1, np.maximum(trials - whole, 1))
    is_inside = (x >= 0) & (x < trials)
    return np.where(is_inside, below, x >= 0), np.where(is_inside, above, x < 0)


def _poisson(x: Floats, mean: Floats) -> Tails:
    above, below = _gamma(mean, np.clip(np.floor(x), 0, 100 * _MOST) + 1, np.ones(()))
    return np.where(x < 0, 0.0, below), np.where(x < 0, 1.0, above)


def log_gamma(x: Floats) -> Floats:
    if x.size > FEW:
        return np.asarray(special().gammaln(x))
    return np.reshape([math.lgamma(each) if each > 0 else math.nan for each in x.flat], x.shape)


def _log_power(x: Floats, power: Floats) -> Floats:
    return np.where(power == 0, 0, power * np.log(x))


def _normal_log(z: Floats) -> Floats:
    return -z * z / 2 - math.log(2 * math.pi) / 2


def _lognormal_log(x: Floats, mean: Floats, spread: Floats) -> Floats:
    return _inside(x > 0, _normal_log((np.log(x) - mean) / spread) - np.log(x * spread))


def _triangular_log(x: Floats, low: Floats, mode: Floats, high: Floats) -> Floats:
    is_left = (x < mode) | (mode == high)
    height = np.where(is_left, (x - low) / (mode - low), (high - x) / (high - mode))
    return _inside((low <= x) & (x <= high), np.log(2 * height / (high - low)))


def _beta_log(x: Floats, a: Floats, b: Floats) -> Floats:
    logs = (
        _log_power(x, a - 1)
        + _log_power(1 - x, b - 1)
        + log_gamma(a + b)
        - log_gamma(a)
        - log_gamma(b)
    )
    return _inside(is_chance(x), logs)


def _gamma_log(x: Floats, shape: Floats, scale: Floats) -> Floats:
    logs = _log_power(x / scale, shape - 1) - x / scale - log_gamma(shape)
    return _inside(x >= 0, logs - np.log(scale))


def _weibull_log(x: Floats, shape: Floats, scale: Floats) -> Floats:
    logs = _log_power(x / scale, shape - 1) - (x / scale) ** shape
    return _inside(x >= 0, logs + np.log(shape / scale))


def _binomial_log(x: Floats, trials: Floats, chance: Floats) -> Floats:
    rest = np.round(trials) - x
    ways = log_gamma(x + rest + 1) - log_gamma(x + 1) - log_gamma(rest + 1)
    logs = ways + _log_power(chance, x) + _log_power(1 - chance, rest)
    return _inside((x >= 0) & (rest >= 0), logs)


def _inside(is_inside: Flags, logs: Floats) -> Floats:
    return np.where(is_inside, logs, -np.inf)


def _is_moderate(x: Floats) -> Flags:
    return (x > 0) & (x <= _MOST)


def is_chance(x: Floats) -> Flags:
    return (x >= 0) & (x <= 1)


@dataclass(frozen=True)
class Distribution:
    parameters: tuple[str, ...]
    tails: Callable[..., Tails]
    """Takes the points, then the parameters."""
    log_density: Callable[..., Floats]
    """Takes the same. Of whole numbers, it is the log of their probability."""
    is_valid: Callable[..., Flags]
    needs: str
    """What `is_valid` asks, in tokens."""
    cost: int = 10
    """The time for one point, in steps of plain arithmetic."""
    is_whole: bool = False


DISTRIBUTIONS = {
    # The mean and the spread are applied as a shift and a scale, so the spread may be 0.
    "normal": Distribution(
        ("mean", "spread"),
        normal_tails,
        _normal_log,
        lambda _, s: s >= 0,
        "a spread that is not negative",
        15,
    ),
    "lognormal": Distribution(
        ("mean of log", "spread of log"),
        _lognormal,
        _lognormal_log,
        lambda _, s: s > 0,
        "a spread above 0",
        20,
    ),
    "uniform": Distribution(
        ("low", "high"),
        _uniform,
        lambda x, low, high: _inside((low <= x) & (x <= high), -np.log(high - low)),
        lambda low, high: low < high,
        "low to be less than high",
    ),
    "triangular": Distribution(
        ("low", "likeliest", "high"),
        _triangular,
        _triangular_log,
        lambda low, mode, high: (low <= mode) & (mode <= high) & (low < high),
        "low, likeliest and high in rising order",
    ),
    "beta": Distribution(
        ("a", "b"),
        _beta,
        _beta_log,
        lambda a, b: _is_moderate(a) & _is_moderate(b),
        "two numbers above 0, up to a million",
        200,
    ),
    "gamma": Distribution(
        ("shape", "scale"),
        _gamma,
        _gamma_log,
        lambda shape, scale: _is_moderate(shape) & (scale > 0),
        "a shape above 0, up to a million, and a scale above 0",
        100,
    ),
    "exponential": Distribution(
        ("rate",),
        lambda x, rate: _survival(np.maximum(x, 0) * rate),
        lambda x, rate: _inside(x >= 0, np.log(rate) - rate * x),
        lambda rate: rate > 0,
        "a rate above 0",
    ),
    "weibull": Distribution(
        ("shape", "scale"),
        lambda x, shape, scale: _survival((np.maximum(x, 0) / scale) ** shape),
        _weibull_log,
        lambda shape, scale: (shape > 0) & (scale > 0),
        "a shape and a scale above 0",
        20,
    ),
    "bernoulli": Distribution(
        ("chance",),
        lambda x, p: (
            np.where(x < 0, 0.0, np.where(x < 1, 1 - p, 1.0)),
            np.where(x < 0, 1.0, np.where(x < 1, p, 0.0)),
        ),
        lambda x, p: _inside(is_chance(x), np.log(np.where(x == 1, p, 1 - p))),
        is_chance,
        "a chance between 0 and 1",
        is_whole=True,
    ),
    "binomial": Distribution(
        ("trials", "chance"),
        _binomial,
        _binomial_log,
        lambda n, p: (np.abs(n - np.round(n)) < 1e-9) & (n >= 0) & (n <= _MOST) & is_chance(p),
        "a whole number of trials, up to a million, and a chance between 0 and 1",
        200,
        is_whole=True,
    ),
    "poisson": Distribution(
        ("mean",),
        _poisson,
        lambda x, mean: _inside(x >= 0, _log_power(mean, x) - mean - log_gamma(x + 1)),
        lambda mean: (mean >= 0) & (mean <= _MOST),
        "a mean between 0 and a million",
        100,
        is_whole=True,
    ),
}
