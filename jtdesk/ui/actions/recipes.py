"""PLACEHOLDER"""

from jtdesk.ui.actions.action import Group

RECIPES: Group = ()
