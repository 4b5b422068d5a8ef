"""PLACEHOLDER"""

from jtdesk.ui.actions.action import Group

PROBLEMS: Group = ()
