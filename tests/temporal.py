"""A small model with time, and its answers by the forward-backward algorithm."""

import numpy as np

import jtdesk

DUTY = np.array([0.3, 0.7])
FIRST = np.array([[0.1, 0.9], [0.02, 0.98]])
LATER = np.array([[[0.95, 0.05], [0.2, 0.8]], [[0.9, 0.1], [0.05, 0.95]]])
SIGN = np.array([[0.8, 0.2], [0.1, 0.9]])


def wear(steps=6):
    build, yes_no = jtdesk.Builder(steps=steps, step_name="month"), ["yes", "no"]
    build.chance("Duty", ["heavy", "light"], table=DUTY, static=True, position=(0, 0))
    parents = ["Duty", "Wear@-1"]
    build.chance("Wear", yes_no, parents, table=LATER, first=FIRST, cause="yes", position=(0, 150))
    build.chance("Sign", yes_no, ["Wear"], table=SIGN, position=(0, 300))
    return build.network()


def forward_backward(steps, signs):
    """The beliefs in Duty, and in Wear at each step. `signs` has a state's position by step."""
    seen = [SIGN[:, signs[step]] if step in signs else np.ones(2) for step in range(steps)]
    forward, backward = [DUTY[:, None] * FIRST * seen[0]], [np.ones((2, 2))]
    for step in range(1, steps):
        forward.append(np.einsum("da,dab->db", forward[-1] / forward[-1].sum(), LATER) * seen[step])
        later = backward[0] / backward[0].sum() * seen[steps - step]
        backward.insert(0, np.einsum("dab,db->da", LATER, later))
    joints = [a * b / (a * b).sum() for a, b in zip(forward, backward, strict=True)]
    return joints[0].sum(axis=1), [joint.sum(axis=0) for joint in joints]
