"""The pump troubleshooter: a centrifugal pump at a fixed speed. Costs are minutes of work."""

from math import inf

from example_draft import Draft, intervals

from jtdesk.model.network import Network

_HISTORY, _FAULTS, _INSIDE, _GAUGES, _OPENED = 0, 240, 440, 720, 990


def pump() -> Network:
    draft = Draft(
        "Pump troubleshooter",
        "A centrifugal process pump, driven at a fixed speed, has been reported as running badly. "
        "Which fault is it, and what is worth checking next? A check's cost is the minutes of work "
        "that it takes. The numbers are illustrative: they come from no real plant.",
    )
    for part in (_history, _faults, _hydraulics, _mechanics, _inspections, _cases):
        part(draft)
    text = "Enter findings, or switch to a case. Costs are minutes. The numbers are illustrative."
    draft.note(4, _HISTORY - 63, 680, text)
    return draft.network()


def _history(draft: Draft) -> None:
    node, top = draft.node, _HISTORY
    draft.group("Duty and history", "#4c8bf0")
    node("Low tank level", 0, top, ask=(2, "Is the supply tank nearly empty?")).table(12)
    node("Hot liquid", 1, top, ask=(2, "Is the liquid hotter than usual?")).table(10)
    node("Dirty liquid", 2, top, ask=(3, "Does the liquid carry sand, scale or fibres?")).table(25)
    node(
        "Hours since service",
        4,
        top,
        intervals(0, 4000, 12000, 24000),
        unit="h",
        ask=(3, "How many hours has the pump run since its last full service?"),
    ).table((35, 45))
    node(
        "Wear and tear", 3, top, ("low", "medium", "high"), about="How hard a life it has had."
    ).ranked({"Dirty liquid": 1, "Hours since service": 2}, spread=0.15)
    node(
        "Recent work", 5, top, ask=(1, "Has anyone worked on the pump or its pipes this month?")
    ).table(15)


def _faults(draft: Draft) -> None:
    def fault(title: str, column: int, about: str) -> Draft:
        return draft.node(title, column, _FAULTS, is_cause=True, about=about)

    draft.group("Faults", "#ec8b3c")
    fault(
        "Low suction head", 0, "The supply leaves too little margin over the liquid's boiling."
    ).noisy(1.5, {"Low tank level": 45, "Hot liquid": 30})
    fault("Blocked strainer", 1, "Debris chokes the strainer in the suction line.").table(
        35, 5, given=["Dirty liquid"]
    )
    fault("Air leak", 2, "A joint in the suction line draws in air.").table(
        18, 5, given=["Recent work"]
    )
    fault("Worn impeller", 3, "Eroded vanes or wear rings let the liquid slip back.").table(
        2, 9, 35, given=["Wear and tear"]
    )
    fault("Throttled valve", 4, "The discharge valve is partly shut.").table(
        20, 4, given=["Recent work"]
    )
    fault("Misalignment", 5, "The shafts of the pump and the motor are out of line.").table(
        30, 7, given=["Recent work"]
    )
    fault("Worn bearing", 6, "A rolling bearing is pitted, or has lost its grease.").formula(
        'bernoulli(logistic(-3.2 + Hours_since_service / 9000 + 1.2 * (Misalignment = "yes")))'
    )
    fault("Failed seal", 7, "The mechanical seal on the shaft no longer holds.").noisy(
        7, {"Worn bearing": 25, "Recent work": 6}
    )


def _hydraulics(draft: Draft) -> None:
    node = draft.node
    draft.group("Inside the pump", "#9a6ee0")
    node(
        "Cavitation", 1.5, _INSIDE, about="Bubbles of vapour form at the inlet, and collapse."
    ).noisy(1, {"Low suction head": 85, "Blocked strainer": 70})
    node(
        "Loss of head",
        2.7,
        _INSIDE + 75,
        ("severe", "slight", "none"),
        about="Against the pump's curve.",
    ).noisy((0.5, 3), {"Cavitation": (40, 50), "Air leak": (45, 45), "Worn impeller": (35, 60)})

    draft.group("Flow and pressure", "#2aa9b0")
    node(
        "Suction pressure",
        0,
        _GAUGES,
        intervals(-inf, -0.4, -0.1, 0.2, inf),
        unit="bar",
        ask=(2, "What does the gauge at the pump's inlet read?"),
    ).formula(
        'normal(0.3 - 0.4 * (Low_suction_head = "yes") - 0.65 * (Blocked_strainer = "yes"), 0.18)'
    )
    node(
        "Noise like gravel", 1, _GAUGES, ask=(1, "Does it crackle, as if it were pumping gravel?")
    ).noisy(2, {"Cavitation": 85, "Air leak": 30})
    lost = '(if Loss_of_head = "severe" then {} else if Loss_of_head = "slight" then {} else 0)'
    throttled = '(Throttled_valve = "yes")'
    node(
        "Flow",
        2,
        _GAUGES,
        intervals(0, 60, 75, 90, 120),
        unit="% of rated",
        ask=(2, "What is the flow, as a percentage of the rated flow?"),
    ).formula(f"normal(100 - {lost.format(40, 18)} - 32 * {throttled}, 8)")
    node(
        "Discharge pressure",
        3,
        _GAUGES,
        intervals(0, 3, 3.7, 4.4, 6),
        unit="bar",
        ask=(2, "What does the gauge before the discharge valve read? It should be 4 bar."),
    ).formula(f"normal(4 - {lost.format(1.3, 0.6)} + 0.8 * {throttled}, 0.28)")
    node(
        "Unsteady gauge", 4, _GAUGES, ask=(2, "Does the needle of the discharge gauge swing?")
    ).noisy(3, {"Cavitation": 55, "Air leak": 85})


def _mechanics(draft: Draft) -> None:
    node = draft.node
    bearing, misaligned = '(Worn_bearing = "yes")', '(Misalignment = "yes")'
    draft.group("Shaft and bearings", "#52ab5a")
    node(
        "Vibration",
        5.2,
        _INSIDE,
        intervals(0, 2.8, 4.5, 7.1, inf),
        unit="mm/s",
        ask=(10, "What is the vibration at the bearing housing (RMS velocity)?"),
    ).formula(
        f'lognormal(ln(2 + 4 * {misaligned} + 3.5 * {bearing} + 2 * (Cavitation = "yes")), 0.35)'
    )
    node(
        "Bearing temperature",
        6.2,
        _INSIDE,
        intervals(20, 65, 80, 95, 130),
        unit="°C",
        ask=(5, "How hot is the bearing housing?"),
    ).formula(f"normal(55 + 28 * {bearing} + 10 * {misaligned}, 10)")
    node("Drip at the shaft", 7.2, _INSIDE, ask=(1, "Is liquid dripping at the shaft?")).table(
        92, 2, given=["Failed seal"]
    )
    node(
        "Alarm",
        5.7,
        _GAUGES,
        ask=(1, "Has the control room had an alarm from this pump?"),
        about="It sounds on low flow, high vibration or a hot bearing.",
    ).any_of(
        {"Flow": ["0 to 60"], "Vibration": ["7.1 or more"], "Bearing temperature": ["95 to 130"]}
    )
    node("Grinding noise", 6.8, _GAUGES, ask=(2, "Does a bearing grind or squeal?")).noisy(
        3, {"Worn bearing": 70, "Misalignment": 8}
    )


def _inspections(draft: Draft) -> None:
    draft.group("Inspections", "#dcb526")
    for title, column, fault, found, false_alarm, cost, question in (
        ("Debris in strainer", 0.4, "Blocked strainer", 97, 4, 30, "Is the strainer clogged?"),
        ("Leak test fails", 1.5, "Air leak", 90, 2, 60, "Does the suction line lose pressure?"),
        (
            "Wide ring gap",
            2.7,
            "Worn impeller",
            95,
            3,
            240,
            "Is the wear ring's gap over its limit?",
        ),
        (
            "Valve part shut",
            3.8,
            "Throttled valve",
            90,
            1,
            10,
            "Is the discharge valve partly shut?",
        ),
        (
            "Coupling off line",
            4.9,
            "Misalignment",
            96,
            3,
            90,
            "Does a laser show the shafts out of line?",
        ),
    ):
        node = draft.node(title, column, _OPENED, ask=(cost, question))
        node.table(found, false_alarm, given=[fault])


def _cases(draft: Draft) -> None:
    draft.case(
        "Crackling after a storm",
        "The tank is full of muddy water, yet the pump is starved.",
        {
            "Dirty liquid": "yes",
            "Low tank level": "no",
            "Noise like gravel": "yes",
            "Suction pressure": -0.5,
            "Flow": 70,
        },
        "Blocked strainer",
        {"Blocked strainer": (90, 100), "Worn bearing": (0, 25)},
    )
    draft.case(
        "Shaking since the refit",
        "The motor was changed last week. Flow is as it should be.",
        {
            "Recent work": "yes",
            "Vibration": 7.8,
            "Flow": 98,
            "Bearing temperature": 68,
            "Grinding noise": "no",
        },
        "Misalignment",
        {"Misalignment": (80, 100), "Blocked strainer": (0, 10)},
    )
    draft.case(
        "Slowly losing flow",
        "Two years of gritty duty. It runs quietly, but delivers less each month.",
        {
            "Dirty liquid": "yes",
            "Hours since service": 17000,
            "Flow": 78,
            "Discharge pressure": 3.3,
            "Noise like gravel": "no",
            "Unsteady gauge": "no",
        },
        "Worn impeller",
        {"Worn impeller": (70, 100), "Throttled valve": (0, 5)},
    )
    draft.case(
        "Low flow, high pressure",
        "The pump pushes hard, so something downstream holds it back.",
        {"Flow": 65, "Discharge pressure": 4.8, "Suction pressure": {"not": ["below -0.4"]}},
        "Throttled valve",
        {"Throttled valve": (90, 100), "Air leak": (0, 10)},
    )
    draft.case(
        "Night shift heard grinding",
        "The noise is hearsay, so it is entered as a report that is right 75% of the time.",
        {"Grinding noise": [0.75, 0.25], "Bearing temperature": 88, "Hours since service": 14000},
        "Worn bearing",
        {"Worn bearing": (85, 100)},
    )
    draft.case(
        "What if we fit a new strainer?",
        "The storm's dirty water again, with the strainer forced to be clear.",
        {"Dirty liquid": "yes", "Low tank level": "no", "Blocked strainer": {"force": "no"}},
        within={"Cavitation": (0, 10)},
    )
