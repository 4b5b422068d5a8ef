"""PLACEHOLDER"""

from jtdesk.ui.actions.action import Group

CASES: Group = ()
