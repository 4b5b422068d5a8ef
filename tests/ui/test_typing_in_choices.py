from jtdesk.model.table import Table
from tests.journeys.recipes import click_cell, define, grid_rows
from tests.model.recipes.families import LEVELS, family_of, intervals


def test_typing_in_an_open_list_of_choices_goes_to_the_one_that_begins_so(user):
    heat = intervals(10, 12, 16, 20)
    user.start_with(family_of(LEVELS, lambda _: Table.unfilled(3, len(LEVELS)), heat=heat))
    define(user, "child", "Ranked")
    click_cell(user, 0, 1)
    middle = user.node("heat").states[1].label
    user.type(f"{middle}\n")
    assert grid_rows(user)[0][1] == middle
