"""The medical differential: an adult with chest pain or breathlessness. Costs are relative."""

from math import inf

from example_draft import Draft, intervals

from jtdesk.model.network import Network

# With effects on both sides of the causes, far fewer arcs cross.
_HISTORY, _SYMPTOMS, _CAUSES, _BEDSIDE, _TESTS = 0, 230, 450, 680, 920


def chest() -> Network:
    draft = Draft(
        "Chest pain and breathlessness",
        "An adult comes to an emergency department with new chest pain or breathlessness. Seven "
        "causes are weighed; there may be several, or none of them. Costs are relative: a question "
        "is 1 and a CT scan 200. The numbers are illustrative and not for medical use.",
    )
    for part in (_history, _causes, _symptoms, _bedside, _tests, _cases):
        part(draft)
    text = "The numbers are illustrative and not for medical use. Many other causes are left out."
    draft.note(2, _HISTORY - 63, 680, text)
    return draft.network()


def _history(draft: Draft) -> None:
    node, top = draft.node, _HISTORY
    draft.group("Background", "#4c8bf0")
    node("Smoker", 0, top, ask=(1, "Does the patient smoke, or did they for years?")).table(35)
    node("Known COPD", 1, top, ask=(1, "Has COPD been diagnosed?")).table(30, 3, given=["Smoker"])
    node(
        "Surgery or bed rest", 4, top, ask=(1, "Any surgery or days in bed in the past month?")
    ).table(8)
    node("Active cancer", 2, top, ask=(1, "Is the patient being treated for cancer?")).table(6)
    node("Prone to clots", 3, top).any_of(
        {"Surgery or bed rest": ["yes"], "Active cancer": ["yes"]}
    )
    node(
        "Age", 6, top, intervals(18, 45, 70, 100), unit="years", ask=(1, "How old is the patient?")
    ).table((30, 38))
    node(
        "Known heart disease", 5, top, ask=(1, "Any earlier heart attack or heart failure?")
    ).table(2, 18, 38, given=["Age"])


def _causes(draft: Draft) -> None:
    def cause(title: str, column: int, about: str) -> Draft:
        return draft.node(title, column, _CAUSES, is_cause=True, about=about)

    heart = '(Known_heart_disease = "yes")'
    draft.group("Causes", "#ec8b3c")
    cause("COPD flare", 2, "An acute exacerbation of obstructive lung disease.").noisy(
        0.5, {"Known COPD": 50, "Smoker": 4}
    )
    cause("Pneumonia", 1, "An infection of the lung, caught outside hospital.").table(
        20, 11, given=["Known COPD"]
    )
    cause("Pneumothorax", 0, "Air in the chest has let a lung collapse.").table(
        3, 0.8, given=["Smoker"]
    )
    cause("Pulmonary embolism", 3, "A clot has lodged in the arteries of the lung.").table(
        16, 3, given=["Prone to clots"]
    )
    cause("Heart attack", 5, "An acute myocardial infarction.").formula(
        f'bernoulli(logistic(-5.2 + 0.035 * Age + 0.8 * {heart} + 0.6 * (Smoker = "yes")))'
    )
    cause("Heart failure", 4, "Acute heart failure, with fluid in the lungs.").formula(
        f'bernoulli(logistic(-5.8 + 0.045 * Age + 1.6 * {heart} + (Heart_attack = "yes")))'
    )
    cause("Panic attack", 6, "To be accepted only once the others are unlikely.").table(
        16, 6, 2, given=["Age"]
    )


def _symptoms(draft: Draft) -> None:
    draft.group("Symptoms", "#2aa9b0")
    for column, (title, question, leak, strengths) in enumerate(
        [
            (
                "Pain on breathing",
                "Is there a sharp pain on breathing in?",
                12,
                {"Pneumonia": 30, "Pneumothorax": 88, "Pulmonary embolism": 50},
            ),
            (
                "Coloured sputum",
                "Is there a cough with yellow or green sputum?",
                5,
                {"COPD flare": 50, "Pneumonia": 60},
            ),
            (
                "Wheeze",
                "Is the patient wheezing?",
                5,
                {"COPD flare": 80, "Heart failure": 18, "Pneumonia": 12},
            ),
            (
                "Worse lying flat",
                "Is the breathing worse when lying flat?",
                8,
                {"Heart failure": 65, "COPD flare": 25},
            ),
            ("One swollen leg", "Is one calf swollen or tender?", 2, {"Pulmonary embolism": 30}),
            (
                "Crushing pain",
                "Is there a pressing pain that spreads to an arm or the jaw?",
                9,
                {"Heart attack": 65, "Panic attack": 12},
            ),
            ("Tingling fingers", "Do the fingers or lips tingle?", 3, {"Panic attack": 60}),
        ]
    ):
        draft.node(title, column, _SYMPTOMS, ask=(1, question)).noisy(leak, strengths)


def _sum(**sizes: float) -> str:
    """A formula's terms: each size counts if its cause is present."""
    return " + ".join(f'{size} * ({cause} = "yes")' for cause, size in sizes.items())


def _bedside(draft: Draft) -> None:
    node, top = draft.node, _BEDSIDE
    draft.group("At the bedside", "#52ab5a")
    node(
        "Temperature",
        1,
        top,
        intervals(-inf, 37.5, 38.5, inf),
        unit="°C",
        ask=(2, "What is the temperature?"),
    ).formula(
        'if Pneumonia = "yes" then normal(38.2, 0.9)\n'
        f"else normal(36.8 + {_sum(COPD_flare=0.3, Pulmonary_embolism=0.3)}, 0.6)"
    )
    node("Quiet on one side", 0, top, ask=(3, "Are the breath sounds faint on one side?")).noisy(
        2, {"Pneumothorax": 75, "Pneumonia": 20}
    )
    drop = _sum(COPD_flare=6, Pneumonia=4, Pneumothorax=3, Pulmonary_embolism=4, Heart_failure=4)
    node(
        "Oxygen saturation",
        2,
        top,
        intervals(-inf, 90, 95, 100),
        unit="%",
        ask=(2, "What is the oxygen saturation on room air?"),
    ).formula(f"100 - lognormal(ln(2.5 + {drop}), 0.5)")
    node("Crackles", 3, top, ask=(3, "Are there crackles over the lungs?")).noisy(
        5, {"Pneumonia": 60, "Heart failure": 65, "COPD flare": 12}
    )
    rise = _sum(Pneumonia=15, Pulmonary_embolism=20, Heart_failure=12, Panic_attack=17)
    node(
        "Pulse",
        4,
        top,
        intervals(-inf, 100, 120, inf),
        unit="/min",
        ask=(2, "What is the pulse?"),
    ).formula(f"normal(83 + {rise}, 16)")


def _tests(draft: Draft) -> None:
    node, top = draft.node, _TESTS
    draft.group("Tests", "#9a6ee0")
    node(
        "CRP",
        2,
        top,
        intervals(0, 20, 100, inf),
        unit="mg/L",
        ask=(15, "What is the C-reactive protein?"),
    ).formula(
        f"lognormal(ln(5 + {_sum(Pneumonia=100, COPD_flare=15, Pulmonary_embolism=15)}), 1.1)"
    )
    node(
        "Chest X-ray",
        1,
        top,
        ("collapsed lung", "consolidation", "congestion", "clear"),
        ask=(40, "What is the main finding on the chest X-ray?"),
    ).noisy(
        (0.1, 2, 2),
        {"Pneumothorax": (90, 0, 0), "Pneumonia": (0, 75, 3), "Heart failure": (0, 4, 70)},
    )
    node("D-dimer raised", 0, top, ask=(20, "Is the D-dimer above the limit for the age?")).noisy(
        25, {"Pulmonary embolism": 95, "Pneumonia": 45, "Active cancer": 55}
    )
    node("Clot on CT", 3, top, ask=(200, "Does CT angiography show a clot in the lungs?")).table(
        93, 1.5, given=["Pulmonary embolism"]
    )
    strain = _sum(Heart_failure=3500, Pulmonary_embolism=400, Heart_attack=400)
    node(
        "NT-proBNP",
        5,
        top,
        intervals(0, 300, 1800, inf),
        unit="ng/L",
        ask=(35, "What is the NT-proBNP?"),
    ).formula(f"lognormal(ln(120 + {strain}), 1.2)")
    node(
        "Troponin", 6, top, ("high", "borderline", "normal"), ask=(25, "What is the troponin?")
    ).noisy(
        (1, 8),
        {"Heart attack": (80, 16), "Heart failure": (10, 40), "Pulmonary embolism": (10, 30)},
    )
    node("Ischaemic ECG", 4, top, ask=(10, "Does the ECG show new ST or T-wave changes?")).noisy(
        5, {"Heart attack": 62, "Pulmonary embolism": 15, "Heart failure": 12}
    )


def _cases(draft: Draft) -> None:
    after_surgery = {
        "Age": 58,
        "Surgery or bed rest": "yes",
        "Pain on breathing": "yes",
        "One swollen leg": "yes",
        "Pulse": 112,
        "Oxygen saturation": 92,
        "Temperature": 37.2,
    }
    draft.case(
        "Fever and cough",
        "Three days of fever, with rusty sputum.",
        {
            "Age": 67,
            "Coloured sputum": "yes",
            "Temperature": 38.9,
            "Crackles": "yes",
            "Wheeze": "no",
        },
        "Pneumonia",
        {"Pneumonia": (90, 100), "Pneumothorax": (0, 5)},
    )
    draft.case(
        "After a knee operation",
        "Suddenly breathless, ten days after surgery.",
        after_surgery,
        "Pulmonary embolism",
        {"Pulmonary embolism": (80, 100)},
    )
    draft.case(
        "Breathless at night",
        "Sleeps on three pillows. The X-ray is poor, and shows only that no lung has collapsed.",
        {
            "Age": 81,
            "Known heart disease": "yes",
            "Worse lying flat": "yes",
            "Crackles": "yes",
            "Temperature": 36.7,
            "Chest X-ray": {"not": ["collapsed lung"]},
        },
        "Heart failure",
        {"Heart failure": (85, 100), "Pneumonia": (0, 20)},
    )
    draft.case(
        "Pain on the stairs",
        "The ambulance's ECG is noisy, so it is entered as a report that is right 80% of the time.",
        {
            "Age": 62,
            "Smoker": "yes",
            "Crushing pain": "yes",
            "Ischaemic ECG": [0.8, 0.2],
            "Troponin": "high",
        },
        "Heart attack",
        {"Heart attack": (90, 100)},
    )
    draft.case(
        "Young and frightened",
        "Normal tests make the dangerous causes unlikely.",
        {
            "Age": 24,
            "Tingling fingers": "yes",
            "Pulse": 108,
            "Oxygen saturation": 99,
            "Ischaemic ECG": "no",
            "D-dimer raised": "no",
            "Chest X-ray": "clear",
        },
        "Panic attack",
        {"Pulmonary embolism": (0, 1), "Heart attack": (0, 2)},
    )
    draft.case(
        "Wheezy smoker",
        "Known COPD, and worse for a week.",
        {
            "Known COPD": "yes",
            "Smoker": "yes",
            "Wheeze": "yes",
            "Oxygen saturation": 88,
            "Chest X-ray": "clear",
        },
        "COPD flare",
        {"COPD flare": (90, 100), "Pneumonia": (0, 20)},
    )
