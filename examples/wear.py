"""A bearing that wears over 24 months."""

import jtdesk

YES_NO = ["yes", "no"]
SOURCE = "Illustrative"

build = jtdesk.Builder(
    title="Bearing wear",
    description="A bearing is watched for two years. How worn is it in each month, and when "
    "has it probably overheated at least once? The numbers are illustrative: they come from no "
    "real machine.",
    steps=24,
    step_name="month",
    cost_unit="minutes",
)
build.chance(
    "Duty", ["heavy", "light"], table=[0.3, 0.7], source=SOURCE, static=True, position=(0, 0)
)
build.chance(
    "Wear",
    ["none", "slight", "severe"],
    ["Duty", "Wear@-1"],
    table=[
        [[0.88, 0.11, 0.01], [0, 0.85, 0.15], [0, 0, 1]],
        [[0.96, 0.038, 0.002], [0, 0.95, 0.05], [0, 0, 1]],
    ],
    first=[[0.97, 0.025, 0.005], [0.97, 0.025, 0.005]],
    source=SOURCE,
    cause="severe",
    position=(0, 170),
)
build.chance(
    "Vibration",
    ["high", "normal"],
    ["Wear"],
    table=[[0.03, 0.97], [0.3, 0.7], [0.85, 0.15]],
    source=SOURCE,
    cost=5,
    question="Is the vibration high?",
    position=(-240, 360),
)
build.chance(
    "Metal_in_oil",
    YES_NO,
    ["Wear"],
    table=[[0.01, 0.99], [0.45, 0.55], [0.95, 0.05]],
    source=SOURCE,
    title="Metal in the oil",
    cost=30,
    question="Does the oil sample hold metal?",
    position=(0, 360),
)
build.chance(
    "Overheats",
    YES_NO,
    ["Wear"],
    table=[[0.002, 0.998], [0.02, 0.98], [0.2, 0.8]],
    source=SOURCE,
    cause="yes",
    position=(240, 360),
)
build.case(
    "Rising vibration",
    {f"Vibration@{month}": "normal" if month < 9 else "high" for month in (0, 3, 6, 9, 10, 12)},
)
build.expect("Rising vibration", "Wear@12", "severe", between=(0.5, 1))
network = build.network()
