"""The CUSUM explorer's numbers, against published run lengths and a second way to find W."""

import numpy as np
import pytest

from helpers.explorers.alarms import BEFORE, cusum_explorer, mean_wait, stream
from tests.explorers.reading import shows


def alarm_times(steps, h):
    """W is the height of the plain sum above its lowest point since the last alarm."""
    sums, times = np.append(0, np.cumsum(steps)), [0]
    for now in range(1, len(sums)):
        if sums[now] - sums[times[-1] : now + 1].min() >= h:
            times.append(now)
    return np.array(times[1:])


@pytest.mark.slow
def test_cusum_explorer():
    explorer = cusum_explorer()
    for h, run_length, delay in (4, 335.4, 8.38), (5, 930.9, 10.38):
        shows(explorer.set(h=h).readout, "means", run_length=run_length, mean_delay=delay)
    for gamma, h in (0, 4), (-0.3, 2), (0.3, 6):
        readout, times = explorer.set(gamma=gamma, h=h).readout, alarm_times(stream() - gamma, h)
        shows(readout, "false alarms", count=np.sum(times <= BEFORE))
        shows(readout, "detected", delay=times[times > BEFORE][0] - BEFORE)
        assert not {"low gamma", "high gamma"} & readout.named.keys()


@pytest.mark.slow
def test_it_says_when_the_drift_is_wrong_and_when_there_is_no_alarm_yet():
    explorer = cusum_explorer()
    assert "low gamma" in explorer.set(gamma=-0.5).readout.named
    assert "high gamma" in explorer.set(gamma=0.5).readout.named
    assert "no change" in explorer.set(seen=BEFORE).readout.named
    assert "undetected" in explorer.set(h=9, seen=BEFORE + 10).readout.named


@pytest.mark.parametrize("drift", [-1.1, -0.5, -0.1, 0.4, 1.1])
def test_the_mean_wait_is_near_siegmunds_approximation(drift):
    exponent = -2 * drift * (9 + 1.166)
    approximation = (np.expm1(exponent) - exponent) / (2 * drift**2)
    assert np.log(mean_wait(drift, 9)) == pytest.approx(np.log(approximation), rel=0.01)
