"""The lifelike agent's compiled loops: the forward-backward algorithm, and stepping a crowd.

Importing this module loads numba, so the others import it on use. `agents` and `models` are record
arrays, whose fields `lifelike_agent` defines.
"""

import math
from typing import Any

import numpy as np

from lookwalk._core.compiled import kernel
from lookwalk.head.profiles.lifelike_profile import (
    FIRST_LAG_COLUMN,
    NEAR_PULL_COLUMN,
    NOISE_COLUMN,
    PITCH_LAGS,
    PULL_COLUMN,
    STATE_COUNT,
    YAW_LAGS,
)

# The share of any excess over the usual range that is taken back in a tick, so no agent drifts.
EXCESS_RETURN_PER_TICK = 0.03
SPLINE_INCREMENTS = 3  # between the four knots of a Catmull-Rom spline
# Relative to the likeliest state. It keeps every likelihood from underflowing to zero.
MIN_LOG_LIKELIHOOD = -200.0


@kernel
def forward_backward(
    squared_residuals: np.ndarray, variance: np.ndarray, transitions: np.ndarray, zone: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Infer the hidden states by the scaled forward-backward algorithm: the E-step.

    Emissions are Gaussian, and before the first tick all states are equally probable.

    Parameters
    ----------
    squared_residuals
        Of each increment from each state's prediction, in square degrees, of shape (ticks, states).
    variance
        Each state's noise variance in square degrees, of shape (states,).
    transitions
        Transition probabilities, of shape (zones, previous state, next state).
    zone
        Which matrix of transition probabilities leads into each tick, of shape (ticks,).

    Returns
    -------
    posterior : numpy.ndarray
        The probability of each state given all the data, of shape (ticks, states).
    transition_counts : numpy.ndarray
        The expected number of each transition between ticks, shaped like `transitions`.
    """
    likelihood = _emission_likelihoods(squared_residuals, variance)
    probability = _forward_pass(likelihood, transitions, zone)
    transition_counts = _backward_pass(probability, likelihood, transitions, zone)
    return probability, transition_counts


@kernel
def _emission_likelihoods(squared_residuals: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """Each state's Gaussian likelihood at each tick, relative to that of the likeliest state."""
    likelihood = np.empty(squared_residuals.shape)
    log_variance = np.log(variance)
    deviance = np.empty(STATE_COUNT)  # minus twice the log likelihood, up to a constant
    for tick in range(len(squared_residuals)):
        least_deviance = math.inf
        for state in range(STATE_COUNT):
            deviance[state] = squared_residuals[tick, state] / variance[state] + log_variance[state]
            least_deviance = min(least_deviance, deviance[state])
        for state in range(STATE_COUNT):
            log_likelihood = (least_deviance - deviance[state]) / 2
            likelihood[tick, state] = math.exp(max(log_likelihood, MIN_LOG_LIKELIHOOD))
    return likelihood


@kernel
def _forward_pass(likelihood: np.ndarray, transitions: np.ndarray, zone: np.ndarray) -> np.ndarray:
    """The filtered state probabilities, alpha. `likelihood` is divided by each tick's scale."""
    alpha = np.empty(likelihood.shape)
    previous_alpha = np.full(STATE_COUNT, 1 / STATE_COUNT)
    for tick in range(len(likelihood)):
        scale = 0.0
        for state in range(STATE_COUNT):
            predicted = 0.0
            for previous in range(STATE_COUNT):
                predicted += previous_alpha[previous] * transitions[zone[tick], previous, state]
            alpha[tick, state] = predicted * likelihood[tick, state]
            scale += alpha[tick, state]
        for state in range(STATE_COUNT):
            alpha[tick, state] /= scale
            previous_alpha[state] = alpha[tick, state]
            likelihood[tick, state] /= scale
    return alpha


@kernel
def _backward_pass(
    alpha: np.ndarray, scaled_likelihood: np.ndarray, transitions: np.ndarray, zone: np.ndarray
) -> np.ndarray:
    """The expected transition counts. `alpha` is multiplied by beta, and becomes the posterior."""
    counts = np.zeros(transitions.shape)
    beta = np.ones(STATE_COUNT)
    evidence = np.empty(STATE_COUNT)  # the likelihood of this tick and all later ones
    for tick in range(len(alpha) - 1, 0, -1):
        for state in range(STATE_COUNT):
            evidence[state] = beta[state] * scaled_likelihood[tick, state]
        for previous in range(STATE_COUNT):
            beta[previous] = 0.0
            for state in range(STATE_COUNT):
                via_state = transitions[zone[tick], previous, state] * evidence[state]
                beta[previous] += via_state
                counts[zone[tick], previous, state] += alpha[tick - 1, previous] * via_state
            alpha[tick - 1, previous] *= beta[previous]
    return counts


@kernel
def advance_agents(
    agents: np.ndarray,
    models: np.ndarray,
    model_index: np.ndarray,
    uniform: np.ndarray,
    normal: np.ndarray,
) -> None:
    """Sample each agent's next hidden state, and then its increments of yaw and pitch, in place.

    Parameters
    ----------
    agents
        Records of `AGENT_DTYPE`, of shape (agents,).
    models
        Records of `MODEL_DTYPE`, one for each individual.
    model_index
        The model that each agent follows, of shape (agents,).
    uniform
        A uniform number in [0, 1) for each agent's transition.
    normal
        Standard normal numbers for the noise of yaw and pitch, of shape (agents, 2).
    """
    for number in range(len(agents)):
        agent = agents[number]
        model = models[model_index[number]]
        is_far = abs(agent.yaw.angle_deg - model.yaw.centre_deg) > model.far_deg
        cumulative = model.cumulative_transitions[int(is_far), agent.state]
        state = 0
        for boundary in range(STATE_COUNT - 1):
            state += uniform[number] >= cumulative[boundary]
        agent.state = state
        _advance_axis(agent.yaw, model.yaw, state, YAW_LAGS, normal[number, 0])
        _advance_axis(agent.pitch, model.pitch, state, PITCH_LAGS, normal[number, 1])


@kernel
def _advance_axis(history: Any, axis: Any, state: int, lags: int, normal: float) -> None:
    """Add one increment from a state's autoregression to an angle and to its history."""
    offset_deg = history.angle_deg - axis.centre_deg
    coefficients = axis.states[state]
    clamped_deg = min(max(offset_deg, axis.low_deg), axis.high_deg)

    increment_deg = coefficients[NOISE_COLUMN] * normal + coefficients[PULL_COLUMN] * clamped_deg
    increment_deg -= EXCESS_RETURN_PER_TICK * (offset_deg - clamped_deg)
    saturation_deg = math.sqrt(clamped_deg * clamped_deg + axis.near_deg * axis.near_deg)
    increment_deg += coefficients[NEAR_PULL_COLUMN] * clamped_deg / saturation_deg
    for lag in range(lags):
        increment_deg += coefficients[FIRST_LAG_COLUMN + lag] * history.increments_deg[lag]

    for lag in range(max(lags, SPLINE_INCREMENTS) - 1, 0, -1):
        history.increments_deg[lag] = history.increments_deg[lag - 1]
    history.increments_deg[0] = min(max(increment_deg, -axis.step_deg), axis.step_deg)
    history.angle_deg += history.increments_deg[0]


@kernel
def interpolate_angles(
    agents: np.ndarray, fraction: float, limits_deg: tuple[float, float], angles_deg: np.ndarray
) -> None:
    """Interpolate the angles to display between ticks.

    Parameters
    ----------
    agents
        Records of `AGENT_DTYPE`, of shape (agents,).
    fraction
        How far the time is through the present tick, from 0 to 1.
    limits_deg
        The yaw and the pitch that are approached but never reached; infinite for no limit.
    angles_deg
        Receives yaw and pitch in degrees, of shape (agents, 2).
    """
    yaw_limit_deg, pitch_limit_deg = limits_deg
    for number in range(len(agents)):
        agent = agents[number]
        angles_deg[number, 0] = _soft_limit(_catmull_rom(agent.yaw, fraction), yaw_limit_deg)
        angles_deg[number, 1] = _soft_limit(_catmull_rom(agent.pitch, fraction), pitch_limit_deg)


@kernel
def _catmull_rom(history: Any, fraction: float) -> float:
    """A Catmull-Rom spline over the last increment but one, which makes speed continuous."""
    newest_deg = history.increments_deg[0]
    middle_deg = history.increments_deg[1]
    oldest_deg = history.increments_deg[2]
    bend_deg = (oldest_deg - middle_deg) * (1 - fraction) - (newest_deg - middle_deg) * fraction
    remaining_deg = (1 - fraction) * (middle_deg - fraction * bend_deg / 2)
    return history.angle_deg - newest_deg - remaining_deg


@kernel
def _soft_limit(angle_deg: float, limit_deg: float) -> float:
    """Saturate smoothly, as angle / (1 + (angle / limit) ** 4) ** (1 / 4)."""
    squared = (angle_deg / limit_deg) * (angle_deg / limit_deg)
    return angle_deg / math.sqrt(math.sqrt(1 + squared * squared))
